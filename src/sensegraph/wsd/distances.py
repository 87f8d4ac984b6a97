"""Distances between synsets, found by expanding from both ends.

An engine, which is the database or sparse matrices, gives the synsets around each end. The cost
of that grows with the number of synsets, where a search for each pair grows with its square.
"""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy import sparse

from sensegraph.cypher.schema import HYPERNYMS, OWNER, POINTERS
from sensegraph.cypher.store import Session
from sensegraph.knowledge import Knowledge
from sensegraph.options import GraphPart

_REMEMBERED = 30_000_000  # synsets in rings, at 4 bytes each


@dataclass(frozen=True)
class Reach:
    """The paths that count. GM takes a single step, or two to a sibling."""

    graph: str
    max_length: int
    gm: bool

    @property
    def pointers(self) -> tuple[str, ...]:
        return () if self.graph == GraphPart.CONCEPTNET else HYPERNYMS if self.gm else POINTERS

    @property
    def commonsense(self) -> bool:
        return self.graph != GraphPart.WORDNET

    @property
    def siblings(self) -> bool:
        return self.gm and self.max_length > 1 and self.graph != GraphPart.CONCEPTNET

    @property
    def radius(self) -> int:
        return min(self.max_length, 2) if self.gm else (self.max_length + 1) // 2

    def split(self, length: int) -> tuple[int, int]:
        """The steps to take from each end to find the paths of this length."""
        return (length, 0) if self.gm else ((length + 1) // 2, length // 2)


# The synsets that are 0, 1, ... `radius` steps from one synset. A ring may repeat nearer ones.
Rings = list[np.ndarray]


class Expander(Protocol):
    def around(self, synsets: list[int]) -> list[Rings]: ...


class CypherExpander:
    def __init__(self, session: Session, knowledge: Knowledge, reach: Reach) -> None:
        self._session, self._radius = session, reach.radius
        self._ids = knowledge.lexicon.synset_ids
        self._numbers = {id_: number for number, id_ in enumerate(self._ids)}
        self._query = session.statement(
            "gm" if reach.gm else "extgm",
            types="|".join(reach.pointers + ("COMMONSENSE",) * reach.commonsense),
            radius=reach.radius,
            siblings=reach.siblings,
            synset=f"{OWNER}:Synset" if session.dialect == "neo4j" else "Synset",
        )
        self._known: dict[int, Rings] = {}
        self._known_size = 0

    def around(self, synsets: list[int]) -> list[Rings]:
        """One query, for the synsets that no earlier context had."""
        if self._known_size > _REMEMBERED:
            self._known, self._known_size = {}, 0
        new = [synset for synset in synsets if synset not in self._known]
        if new:
            found = self._session.frame(self._query, synsets=[self._ids[each] for each in new])
            for synset in new:
                self._known[synset] = [np.array([synset]), *[np.zeros(0, int)] * self._radius]
            for id_, distance, reached in found.itertuples(index=False):
                ring = np.fromiter(map(self._numbers.__getitem__, reached), np.int32, len(reached))
                self._known[self._numbers[id_]][distance] = ring
                self._known_size += len(ring)
        return [self._known[synset] for synset in synsets]


class MatrixExpander:
    def __init__(self, knowledge: Knowledge, reach: Reach) -> None:
        self._reach = reach
        ends = [knowledge.pointers.of(reach.pointers), *[knowledge.links.ends] * reach.commonsense]
        self.steps = knowledge.adjacency(np.concatenate(ends)).astype(bool)
        self._up = knowledge.matrix(knowledge.pointers.of(HYPERNYMS * reach.siblings)).astype(bool)

    def around(self, synsets: list[int]) -> list[Rings]:
        levels = [self.steps[synsets]]
        while len(levels) < self._reach.radius:
            levels.append(
                self._up[synsets] @ self._up.T if self._reach.gm else levels[-1] @ self.steps
            )
        rings = (
            np.split(level.indices, level.indptr[1:-1]) for level in map(sparse.csr_array, levels)
        )
        return [list(each) for each in zip(np.array(synsets)[:, None], *rings, strict=True)]


def between(sources: list[Rings], targets: list[Rings], reach: Reach, size: int) -> np.ndarray:
    """Sources by targets: the distance, or 0 where no path counts. A synset is 1 from itself.

    Each of the graph's `size` synsets gets a bit for each target that reaches it. A source then
    collects the bits of the synsets that it reaches.
    """
    bits = np.zeros((size, -(-len(targets) // 64)), np.uint64)
    distances = np.zeros((len(sources), len(targets)), np.uint8)
    marked = -1
    for length in range(1, reach.radius + 1 if reach.gm else reach.max_length + 1):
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
