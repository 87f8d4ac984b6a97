"""The learned linker: a small network over each candidate's features. training/linker.py fits it."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from scipy.special import expit, softmax
from threadpoolctl import threadpool_limits

from sensegraph import progress
from sensegraph.encoder.runtime import Encoder, in_threads
from sensegraph.linking.evidence import Evidence
from sensegraph.linking.features import Candidates, Features

WEIGHTS = Path(__file__).parents[1] / "weights" / "linker.safetensors"
_CANDIDATES_PER_STEP = 4096


def groups(evidence: Evidence, wanted: np.ndarray) -> Iterator[np.ndarray]:
    """Places in `wanted`, in steps whose ends have equally many candidates."""
    sizes = evidence.ends.sizes(wanted)
    by_term = np.argsort(evidence.ends.term[wanted], kind="stable")  # keeps vectors in the cache
    for size in np.unique(sizes).tolist():
        places = by_term[sizes[by_term] == size]
        yield from np.array_split(
            places, min(len(places), 1 + len(places) * size // _CANDIDATES_PER_STEP)
        )


def choose(evidence: Evidence, wanted: np.ndarray, cache: Path) -> tuple[np.ndarray, np.ndarray]:
    """Each wanted end's best sense, and the probability that it is right."""
    weights = {name: value.astype(np.float32) for name, value in load_file(WEIGHTS).items()}
    features = Features(evidence, wanted, Encoder(cache), weights["centre"])
    lexicon = evidence.knowledge.lexicon

    def decide(places: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        candidates, roles = features.of(wanted[places]), evidence.ends.role[wanted[places]]
        lexnames = lexicon.lexnames[lexicon.synsets[candidates.senses]]
        probabilities = softmax(_scores(weights, candidates, roles, lexnames), axis=1)
        best = np.arange(len(places)), probabilities.argmax(axis=1)
        facts = np.column_stack([candidates.features[best], candidates.about_end])
        sensible = expit(facts @ weights["sensible"] + weights["sensible.role"][roles])
        return places, candidates.senses[best], probabilities[best] * sensible

    senses, confidence = np.empty(len(wanted), np.int64), np.empty(len(wanted))
    with threadpool_limits(1), progress.bar("Linking", len(wanted), "ends") as bar:
        for places, senses[places], confidence[places] in in_threads(
            decide, groups(evidence, wanted)
        ):
            bar.update(len(places))
    return senses, confidence


def _scores(
    weights: dict[str, np.ndarray], candidates: Candidates, roles: np.ndarray, lexnames: np.ndarray
) -> np.ndarray:
    return (
        candidates.features @ weights["features"]
        + weights["role.lexname"][roles[:, None], lexnames]
    )
