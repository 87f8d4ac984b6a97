"""How far an F1 can be trusted. An outcome is a word's credit, or NaN if it has no answer."""

import numpy as np
from scipy import stats

_RESAMPLES = 2000
_CELLS_AT_ONCE = 2_000_000


def f1(outcomes: np.ndarray, axis: int = -1) -> np.ndarray:
    return (
        200 * np.nansum(outcomes, axis) / (np.isfinite(outcomes).sum(axis) + outcomes.shape[axis])
    )


def interval(outcomes: np.ndarray) -> tuple[float, float]:
    """F1's 95% bootstrap interval."""
    if len(np.unique(outcomes)) < 2:
        return float(f1(outcomes)), float(f1(outcomes))
    result = stats.bootstrap((outcomes,), f1, method="percentile", **_resampling(outcomes))
    return float(result.confidence_interval.low), float(result.confidence_interval.high)


def p_value(first: np.ndarray, second: np.ndarray) -> float:
    """That two methods are equally good, by a two-sided randomisation test paired by word."""
    if len(first) < 2:
        return 1.0

    def gap(a: np.ndarray, b: np.ndarray, axis: int) -> np.ndarray:
        return abs(f1(a, axis) - f1(b, axis))

    test = stats.permutation_test(
        (first, second),
        gap,
        permutation_type="samples",
        alternative="greater",
        **_resampling(first),
    )
    return float(test.pvalue)


def _resampling(outcomes: np.ndarray) -> dict:
    batch = max(1, _CELLS_AT_ONCE // len(outcomes))
    return {"n_resamples": _RESAMPLES, "batch": batch, "vectorized": True, "rng": 0}
