"""Two ways to score the paths between senses: the paper's, and one that weighs them."""

from dataclasses import dataclass
from functools import reduce
from operator import add

import numpy as np
from scipy import sparse

from sensegraph import ragged
from sensegraph.knowledge import Knowledge
from sensegraph.lexicon import NOUN
from sensegraph.wsd.rings import Reach, Rings


class Published:
    """The sum of 1 / distance to every sense of every other lemma in the window."""

    MAX_LENGTH, WINDOW = 4, 1

    def __init__(self, knowledge: Knowledge, reach: Reach) -> None:
        self._reach, self._size = reach, len(knowledge.lexicon.synset_ids)

    def nearness(
        self, sources: list[Rings], targets: list[Rings], clues: sparse.csr_array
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
class Settings:
    """Chosen on held-out SemCor with training/tune_paths.py."""

    # How near one step brings two synsets. A link's weight is also scaled by its confidence.
    pointer: float = 0.6
    gloss: float = 0.35
    exact_link: float = 0.3
    head_link: float = 0.1
    sibling: float = 0.3
    further_step: float = 0.01
    hub_power: float = 0.6
    common_count: float = 30  # a word that SemCor has this often gets half a vote
    floor: float = 0.01
    # Against the prior. The context says more about a noun than about another word.
    noun_power: float = 1.3
    other_power: float = 0.8


class Weighted:
    """Adds up the places where short paths from two senses meet.

    Nearly every sense is two steps from "person", so a place counts for less the more edges it
    has. The prior weighs the context's senses and the candidate.
    """

    MAX_LENGTH, WINDOW = 2, 25

    def __init__(
        self, knowledge: Knowledge, reach: Reach, settings: Settings | None = None
    ) -> None:
        self._lexicon, self._reach = knowledge.lexicon, reach
        self._settings = settings = settings or Settings()
        links, edges = knowledge.links, reach.edges(knowledge)
        link_weights = links.confidence * np.where(
            links.exact, settings.exact_link, settings.head_link
        )
        weights = {
            "pointers": settings.pointer,
            "glosses": settings.gloss,
            "links": np.where(links.own, 1, link_weights),
        }
        kinds = (
            knowledge.adjacency(ends, np.full(len(ends), weights[kind], float))
            for kind, ends in edges.items()
        )
        self._strengths = reduce(add, kinds).minimum(1)
        self._degrees = self._strengths.sum(axis=1) / settings.pointer

    def nearness(
        self, sources: list[Rings], targets: list[Rings], clues: sparse.csr_array
    ) -> np.ndarray:
        forward, backward = self._reach.split(self._reach.longest)
        return (
            self._vectors(sources, forward) @ (self._vectors(targets, backward).T @ clues)
        ).toarray()

    def _vectors(self, synsets: list[Rings], radius: int) -> sparse.csr_array:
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
                levels.append(
                    level
                    * (
                        settings.sibling
                        if self._reach.gm
                        else settings.further_step ** (distance - 1)
                    )
                )
        vectors = reduce(sparse.csr_array.maximum, levels)
        vectors.data *= (2.0 + self._degrees[vectors.indices]) ** -settings.hub_power
        vectors.data /= np.repeat(np.sqrt((vectors * vectors).sum(axis=1)), np.diff(vectors.indptr))
        return vectors

    def shares(self, senses: np.ndarray) -> np.ndarray:
        return self._lexicon.prior[senses]

    def votes(self, counts: np.ndarray, entries: np.ndarray) -> np.ndarray:
        return counts / (1 + self._lexicon.entry_counts[entries] / self._settings.common_count)

    def scores(self, senses: np.ndarray, support: np.ndarray) -> np.ndarray:
        settings = self._settings
        nouns = self._lexicon.entries[senses] % 4 == NOUN
        evidence = (settings.floor + support) ** np.where(
            nouns, settings.noun_power, settings.other_power
        )
        return self._lexicon.prior[senses] * evidence


def distances(sources: list[Rings], targets: list[Rings], reach: Reach, size: int) -> np.ndarray:
    """Sources by targets: the distance, or 0 where no path counts. A synset is 1 from itself.

    Each of the graph's `size` synsets gets a bit for each target that reaches it. A source then
    collects the bits of the synsets that it reaches.
    """
    bits = np.zeros((size, -(-len(targets) // 64)), np.uint64)
    distances = np.zeros((len(sources), len(targets)), np.uint8)
    marked = -1
    for length in range(1, reach.longest + 1):
        forward, backward = reach.split(length)
        if backward > marked:
            marked = backward
            for number, rings in enumerate(targets):
                bits[rings[backward], number // 64] |= np.uint64(1 << number % 64)
        met = [
            np.bitwise_or.reduce(bits[np.concatenate(rings[: forward + 1])]) for rings in sources
        ]
        found = np.unpackbits(
            np.array(met).view(np.uint8), axis=1, count=len(targets), bitorder="little"
        )
        distances[(found > 0) & (distances == 0)] = length
    return distances
