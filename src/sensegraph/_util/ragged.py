"""Runs of different lengths, laid end to end in one array and worked on without loops."""

import numpy as np


def offsets(lengths: np.ndarray) -> np.ndarray:
    """Where each run starts."""
    return np.cumsum(lengths) - lengths


def owners(lengths: np.ndarray) -> np.ndarray:
    """The run that each element belongs to."""
    return np.repeat(np.arange(len(lengths)), lengths)


def ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """`range(start, start + length)` for each pair, concatenated."""
    return np.repeat(starts - offsets(lengths), lengths) + np.arange(lengths.sum())


def take(values: np.ndarray, lengths: np.ndarray, runs: np.ndarray) -> np.ndarray:
    """The chosen runs of `values`, concatenated."""
    return values[ranges(offsets(lengths)[runs], lengths[runs])]


def sums(values: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    return np.bincount(owners(lengths), values, minlength=len(lengths))


def maxima(values: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The largest value in each run. Here and below, no run may be empty."""
    return np.maximum.reduceat(values, offsets(lengths))


def argmax(values: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The position in `values` of each run's first maximum."""
    best = np.flatnonzero(values == np.repeat(maxima(values, lengths), lengths, axis=0))
    return best[np.searchsorted(best, offsets(lengths))]


def logsumexp(values: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    top = maxima(values, lengths)
    return top + np.log(sums(np.exp(values - np.repeat(top, lengths)), lengths))


def softmax(values: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    return np.exp(values - np.repeat(logsumexp(values, lengths), lengths))


def means(rows: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The mean of each run of rows. On wide rows, `np.add.reduceat` is slower than this loop."""
    ends = np.cumsum(lengths).tolist()
    totals = [rows[start:end].sum(axis=0) for start, end in zip([0, *ends], ends, strict=False)]
    return np.array(totals) / lengths[:, None].astype(rows.dtype)
