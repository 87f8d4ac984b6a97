"""The synsets around a synset, by distance, from the database or from sparse matrices.

Paths are found where the rings around their two ends meet. The cost of that grows with the
number of synsets, where a search for each pair grows with its square.
"""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy import sparse

from sensegraph.cypher.schema import HYPERNYMS, POINTERS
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
    glosses: bool

    @property
    def pointers(self) -> tuple[str, ...]:
        return () if self.graph == GraphPart.CONCEPTNET else HYPERNYMS if self.gm else POINTERS

    @property
    def commonsense(self) -> bool:
        return self.graph != GraphPart.WORDNET

    @property
    def types(self) -> tuple[str, ...]:
        return self.pointers + ("COMMONSENSE",) * self.commonsense + ("GLOSS",) * self.glosses

    def edges(self, knowledge: Knowledge) -> dict[str, np.ndarray]:
        """The ends of the edges that a path may take, by kind."""
        edges = {"pointers": knowledge.pointers.of(self.pointers)}
        if self.commonsense:
            edges["links"] = knowledge.links.ends
        if self.glosses:
            edges["glosses"] = knowledge.pointers.glosses
        return edges

    @property
    def siblings(self) -> bool:
        return self.gm and self.max_length > 1 and self.graph != GraphPart.CONCEPTNET

    @property
    def longest(self) -> int:
        return min(self.max_length, 2) if self.gm else self.max_length

    @property
    def radius(self) -> int:
        return self.split(self.longest)[0]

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
            types="|".join(reach.types),
            radius=reach.radius,
            siblings=reach.siblings,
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
        self._steps = knowledge.adjacency(
            np.concatenate([*reach.edges(knowledge).values()])
        ).astype(bool)
        self._up = knowledge.matrix(knowledge.pointers.of(HYPERNYMS * reach.siblings)).astype(bool)

    def around(self, synsets: list[int]) -> list[Rings]:
        levels = [self._steps[synsets]]
        while len(levels) < self._reach.radius:
            levels.append(
                self._up[synsets] @ self._up.T if self._reach.gm else levels[-1] @ self._steps
            )
        rings = (
            np.split(level.indices, level.indptr[1:-1]) for level in map(sparse.csr_array, levels)
        )
        return [list(each) for each in zip(np.array(synsets)[:, None], *rings, strict=True)]
