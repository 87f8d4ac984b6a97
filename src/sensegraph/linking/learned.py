"""The learned linker: a softmax over each candidate's features. See training/linker_model.py."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from scipy.special import expit, logit, softmax
from threadpoolctl import threadpool_limits

from sensegraph._util import progress
from sensegraph._util.workers import THREADS, Workers
from sensegraph.encoder.runtime import Encoder
from sensegraph.linking.ends import Ends
from sensegraph.linking.evidence import Evidence
from sensegraph.linking.features import Features, Weights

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


def confidence_facts(share: np.ndarray, features: np.ndarray, about_end: np.ndarray) -> np.ndarray:
    """The winner's share is not enough: several senses may be right, or the assertion nonsense."""
    return np.column_stack([logit(share.clip(0.01, 0.99)), features, about_end])


def choose(
    evidence: Evidence, wanted: np.ndarray, cache: Path, workers: Workers
) -> tuple[np.ndarray, np.ndarray]:
    """Each wanted end's best sense, and the probability that it is right."""
    weights = {name: value.astype(np.float32) for name, value in load_file(WEIGHTS).items()}
    features = Features(evidence, wanted, Encoder(cache), weights, workers)
    return decide(evidence, wanted, features, weights, workers)


def decide(
    evidence: Evidence,
    wanted: np.ndarray,
    features: Features,
    weights: Weights,
    workers: Workers = THREADS,
) -> tuple[np.ndarray, np.ndarray]:
    senses, confidence = np.empty(len(wanted), np.int64), np.empty(len(wanted))
    steps = list(groups(evidence, wanted))
    with threadpool_limits(1), progress.bar("Linking", len(wanted), "ends") as bar:
        work = partial(_decide, evidence.ends, features, weights)
        decided = workers.map(work, (wanted[places] for places in steps))
        for results, places in zip(decided, steps, strict=True):
            senses[places], confidence[places] = results
            bar.update(len(places))
    return senses, confidence


def _decide(
    ends: Ends, features: Features, weights: Weights, chosen: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    candidates, roles = features.of(chosen), ends.role[chosen]
    lexnames = ends.lexicon.lexnames[ends.lexicon.synsets[candidates.senses]]
    scores = (
        candidates.features @ weights["features"]
        + weights["role.lexname"][roles[:, None], lexnames]
    )
    probabilities = softmax(scores, axis=1)
    best = np.arange(len(chosen)), probabilities.argmax(axis=1)
    facts = confidence_facts(probabilities[best], candidates.features[best], candidates.about_end)
    return candidates.senses[best], expit(
        facts @ weights["confidence"] + weights["confidence.role"][roles]
    )
