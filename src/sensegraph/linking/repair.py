"""Letting the verdicts on pairs of senses correct the learned linker, which sees one end alone."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.special import expit, logit

from sensegraph._util import ragged
from sensegraph.core.lexicon import Lexicon
from sensegraph.linking.ends import Ends
from sensegraph.linking.learned import Choices
from sensegraph.linking.verdicts import Triples, Verdicts

RANKS = 3


@dataclass(frozen=True)
class Shortlists:
    """The best senses of each end and the chance of each, by rank. A missing one is -1, with 0.

    The ends are the starts of n rows, then their ends.
    """

    senses: np.ndarray
    chances: np.ndarray

    @classmethod
    def empty(cls, ends: int) -> "Shortlists":
        return cls(np.full((RANKS, ends), -1), np.zeros((RANKS, ends)))

    def fill(self, places: np.ndarray, ends: Ends, wanted: np.ndarray, choices: Choices) -> None:
        """Put the linker's choices for the `wanted` ends in these places."""
        candidates, sizes = ends.set_senses[ends.candidates(wanted)], ends.sizes(wanted)
        left = choices.shares.copy()
        scale = choices.confidence / ragged.maxima(left, sizes)
        for rank in range(RANKS):
            best = ragged.argmax(left, sizes)
            self.senses[rank, places] = np.where(left[best] > 0, candidates[best], -1)
            self.chances[rank, places] = scale * left[best]
            left[best] = 0

    def pair(self, ranks: tuple[int, int] | np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each end's sense and chance, given a rank for the starts and one for the ends."""
        ends = np.arange(self.senses.shape[1]).reshape(2, -1)
        cells = np.reshape(ranks, (2, -1)), ends
        return self.senses[cells].ravel(), self.chances[cells].ravel()


def triples_of(senses: np.ndarray, predicates: np.ndarray, lexicon: Lexicon) -> Triples:
    start, end = np.where(senses < 0, -1, lexicon.synsets[senses]).reshape(2, -1)
    return Triples(start, predicates, end)


def repair(
    shortlists: Shortlists,
    predicates: np.ndarray,
    lexicon: Lexicon,
    verdicts: Verdicts,
    gains: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each end's sense in the likeliest pair, and its chance before and after the verdict."""
    pairs, scores = np.array(list(product(range(RANKS), repeat=2))), []
    # A sense whose edges are mostly false is one that the linker chooses too often.
    record = verdicts.true_shares(len(lexicon.glosses))[lexicon.synsets]
    for ranks in pairs:
        senses, chances = shortlists.pair(ranks)
        verdict = verdicts.on(triples_of(senses, predicates, lexicon))
        # An end with no sense must not blur the choice of the other.
        by_end = np.log(chances * record[senses] + 1e-9)
        scores.append(by_end.reshape(2, -1).sum(axis=0) + gains[verdict])
    senses, chances = shortlists.pair(pairs[np.argmax(scores, axis=0)].T)
    gained = gains[verdicts.on(triples_of(senses, predicates, lexicon))]
    return senses, chances, expit(logit(chances) + np.tile(gained, 2))
