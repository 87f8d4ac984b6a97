"""The learned linker: a softmax over each candidate's features. See training/linker_model.py."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from scipy.special import expit, logit, softmax
from threadpoolctl import threadpool_limits

from sensegraph import progress
from sensegraph.encoder.runtime import Encoder
from sensegraph.linking.evidence import Evidence
from sensegraph.linking.features import Features, Weights
from sensegraph.threads import in_threads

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


def choose(evidence: Evidence, wanted: np.ndarray, cache: Path) -> tuple[np.ndarray, np.ndarray]:
    """Each wanted end's best sense, and the probability that it is right."""
    weights = {name: value.astype(np.float32) for name, value in load_file(WEIGHTS).items()}
    return decide(evidence, wanted, Features(evidence, wanted, Encoder(cache), weights), weights)


def decide(
    evidence: Evidence, wanted: np.ndarray, features: Features, weights: Weights
) -> tuple[np.ndarray, np.ndarray]:
    lexicon = evidence.knowledge.lexicon
    senses, confidence = np.empty(len(wanted), np.int64), np.empty(len(wanted))

    def fill(places: np.ndarray) -> int:
        candidates, roles = features.of(wanted[places]), evidence.ends.role[wanted[places]]
        lexnames = lexicon.lexnames[lexicon.synsets[candidates.senses]]
        scores = (
            candidates.features @ weights["features"]
            + weights["role.lexname"][roles[:, None], lexnames]
        )
        probabilities = softmax(scores, axis=1)
        best = np.arange(len(places)), probabilities.argmax(axis=1)
        facts = confidence_facts(
            probabilities[best], candidates.features[best], candidates.about_end
        )
        senses[places] = candidates.senses[best]
        confidence[places] = expit(
            facts @ weights["confidence"] + weights["confidence.role"][roles]
        )
        return len(places)

    with threadpool_limits(1), progress.bar("Linking", len(wanted), "ends") as bar:
        for count in in_threads(fill, groups(evidence, wanted)):
            bar.update(count)
    return senses, confidence
