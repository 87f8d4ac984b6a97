"""The learned linker: a softmax over each candidate's features. See training/linking/."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from scipy.special import expit, logit, softmax
from threadpoolctl import threadpool_limits

from sensegraph._util import progress, ragged
from sensegraph._util.workers import THREADS, Workers
from sensegraph.encoder.runtime import Encoder
from sensegraph.encoder.spec import SHIPPED
from sensegraph.linking.ends import Ends
from sensegraph.linking.evidence import Evidence
from sensegraph.linking.features import Features, Named, build_features
from sensegraph.linking.spec import WEIGHTS, LinkerSpec
from sensegraph.linking.vectors import Weights

_CANDIDATES_PER_STEP = 4096


@dataclass(frozen=True)
class Choices:
    # By end: its best sense, and the probability that it is right.
    senses: np.ndarray
    confidence: np.ndarray
    # The softmax over each end's candidates, end to end.
    shares: np.ndarray


def load_weights() -> Weights:
    return {
        name: value.astype(np.float32) if value.dtype == np.float16 else value
        for name, value in load_file(SHIPPED / WEIGHTS).items()
    }


def groups(ends: Ends, wanted: np.ndarray) -> Iterator[np.ndarray]:
    """Places in `wanted`, in steps whose ends have equally many candidates."""
    sizes = ends.sizes(wanted)
    by_set = np.argsort(ends.candidate_set[wanted], kind="stable")  # keeps vectors in the cache
    for size in np.unique(sizes).tolist():
        places = by_set[sizes[by_set] == size]
        yield from np.array_split(
            places, min(len(places), 1 + len(places) * size // _CANDIDATES_PER_STEP)
        )


def weighted_sum(weights: Weights, model: str, features: Named) -> np.ndarray:
    return sum((weights[f"{model}: {name}"] * each for name, each in features.items()), np.zeros(1))


def confidence_facts(share: np.ndarray, winner: Named, about_end: Named) -> Named:
    """The winner's share is not enough: several senses may be right, or the assertion nonsense."""
    return {"share": logit(share.clip(0.01, 0.99)), **winner, **about_end}


def choose(
    evidence: Evidence, wanted: np.ndarray, cache: Path, workers: Workers = THREADS
) -> Choices:
    encoder = Encoder(cache, LinkerSpec.read().encoder)
    features = build_features(evidence, wanted, encoder, load_weights(), workers)
    return decide(features, wanted, workers)


def decide(features: Features, wanted: np.ndarray, workers: Workers = THREADS) -> Choices:
    sizes, steps = features.ends.sizes(wanted), list(groups(features.ends, wanted))
    firsts = ragged.offsets(sizes)
    senses, confidence = np.empty(len(wanted), np.int64), np.empty(len(wanted))
    shares = np.empty(sizes.sum(), np.float32)
    with threadpool_limits(1), progress.bar("Linking", len(wanted), "ends") as bar:
        decided = workers.map(partial(_decide, features), (wanted[places] for places in steps))
        for step, places in zip(decided, steps, strict=True):
            senses[places], confidence[places] = step.senses, step.confidence
            shares[ragged.ranges(firsts[places], sizes[places])] = step.shares
            bar.update(len(places))
    return Choices(senses, confidence, shares)


def _decide(features: Features, chosen: np.ndarray) -> Choices:
    weights, lexicon = features.weights, features.ends.lexicon
    candidates, roles = features.of(chosen), features.ends.role[chosen]
    lexnames = lexicon.lexnames[lexicon.synsets[candidates.senses]]
    scores = weighted_sum(weights, "score", candidates.features)
    shares = softmax(scores + weights["role.lexname"][roles[:, None], lexnames], axis=1)
    best = np.arange(len(chosen)), shares.argmax(axis=1)
    winner = {name: column[best] for name, column in candidates.features.items()}
    facts = confidence_facts(shares[best], winner, candidates.about_end)
    odds = weighted_sum(weights, "confidence", facts) + weights["confidence.role"][roles]
    return Choices(candidates.senses[best], expit(odds), shares.ravel())
