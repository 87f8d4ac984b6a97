"""Two ways to score the paths between senses: the paper's, and one that weighs them."""

from dataclasses import dataclass
from functools import reduce
from itertools import product

import numpy as np
from scipy import sparse

from sensegraph._util import ragged
from sensegraph.core.graph_arrays import GraphArrays
from sensegraph.wsd.context_window import rarity, with_prior
from sensegraph.wsd.walks.neighbours import NeighboursByDistance
from sensegraph.wsd.walks.path_rules import PathRules, Strengths


class Published:
    """The sum of 1 / distance to every sense of every other lemma in the window."""

    MAX_LENGTH, WINDOW = 4, 1

    def __init__(self, knowledge: GraphArrays, reach: PathRules) -> None:
        self._reach, self._size = reach, len(knowledge.lexicon.synset_ids)

    def nearness(
        self,
        sources: list[NeighboursByDistance],
        targets: list[NeighboursByDistance],
        clues: sparse.csr_array,
    ) -> np.ndarray:
        inverse = np.array([0, *(1 / length for length in range(1, self._reach.max_length + 1))])
        return inverse[distances(sources, targets, self._reach, self._size)] @ clues

    def shares(self, senses: np.ndarray) -> np.ndarray:
        return np.ones(len(senses))

    def votes(self, counts: np.ndarray, entries: np.ndarray) -> np.ndarray:
        return (counts > 0).astype(float)

    def scores(self, senses: np.ndarray, support: np.ndarray) -> np.ndarray:
        return support


@dataclass(frozen=True)
class Settings(Strengths):
    """Chosen on held-out SemCor with training/tune.py."""

    pointer: float = 0.6
    gloss: float = 0.35
    exact_link: float = 0.3
    sibling: float = 0.3
    further_step: float = 0.01
    hub_power: float = 0.6
    floor: float = 0.01
    noun_power: float = 1.3
    other_power: float = 0.8


class Weighted:
    """Adds up the places where short paths from two senses meet.

    Nearly every sense is two steps from "person", so a place counts for less the more edges it
    has. The prior weighs the context's senses and the candidate.
    """

    MAX_LENGTH, WINDOW = 2, 25

    def __init__(
        self, knowledge: GraphArrays, reach: PathRules, settings: Settings | None = None
    ) -> None:
        self._lexicon, self._reach = knowledge.lexicon, reach
        self._settings = settings = settings or Settings()
        self._strengths = reach.weights(knowledge, settings).minimum(1)
        self._degrees = self._strengths.sum(axis=1) / settings.pointer

    def nearness(
        self,
        sources: list[NeighboursByDistance],
        targets: list[NeighboursByDistance],
        clues: sparse.csr_array,
    ) -> np.ndarray:
        forward, backward = self._reach.split(self._reach.longest)
        return (
            self._vectors(sources, forward) @ (self._vectors(targets, backward).T @ clues)
        ).toarray()

    def _vectors(self, synsets: list[NeighboursByDistance], radius: int) -> sparse.csr_array:
        """A unit vector for each synset, over the synsets within the radius."""
        settings, levels = self._settings, []
        for distance in range(radius + 1):
            columns = np.concatenate([rings[distance] for rings in synsets])
            rows = ragged.owners(np.array([len(rings[distance]) for rings in synsets]))
            level = sparse.csr_array(
                (np.ones(len(rows), bool), (rows, columns)), (len(synsets), len(self._degrees))
            )
            if distance == 0:
                levels.append(level.astype(float))
            elif distance == 1:
                levels.append(level * self._strengths[levels[0].indices])
            else:
                further = settings.further_step ** (distance - 1)
                levels.append(level * (settings.sibling if self._reach.gm else further))
        vectors = reduce(sparse.csr_array.maximum, levels)
        vectors.data *= (2.0 + self._degrees[vectors.indices]) ** -settings.hub_power
        vectors.data /= np.repeat(np.sqrt((vectors * vectors).sum(axis=1)), np.diff(vectors.indptr))
        return vectors

    def shares(self, senses: np.ndarray) -> np.ndarray:
        return self._lexicon.prior[senses]

    def votes(self, counts: np.ndarray, entries: np.ndarray) -> np.ndarray:
        return counts * rarity(self._lexicon, entries)

    def scores(self, senses: np.ndarray, support: np.ndarray) -> np.ndarray:
        settings = self._settings
        evidence = settings.floor + support
        return with_prior(
            self._lexicon, senses, evidence, settings.noun_power, settings.other_power
        )


def distances(
    sources: list[NeighboursByDistance],
    targets: list[NeighboursByDistance],
    reach: PathRules,
    size: int,
) -> np.ndarray:
    """Sources by targets: the distance, or 0 where no path counts. A synset is 1 from itself.

    Each of the graph's `size` synsets gets a bit for each target that reaches it. A source then
    collects the bits of the synsets that it reaches.
    """
    bits = np.zeros((size, -(-len(targets) // 64)), np.uint64)
    distances = np.zeros((len(sources), len(targets)), np.uint8)
    marked = 0
    for length in range(1, reach.longest + 1):
        # Marks are kept from one length to the next, so the targets take the longer half.
        forward, backward = sorted(reach.split(length))
        for ring, (number, rings) in product(range(marked, backward + 1), enumerate(targets)):
            bits[:, number // 64][rings[ring]] |= np.uint64(1 << number % 64)
        marked = backward + 1
        reached = (bits.take(np.concatenate(rings[: forward + 1]), axis=0) for rings in sources)
        met = np.array([np.bitwise_or.reduce(each) for each in reached])
        found = np.unpackbits(met.view(np.uint8), axis=1, count=len(targets), bitorder="little")
        distances[(found > 0) & (distances == 0)] = length
    return distances
