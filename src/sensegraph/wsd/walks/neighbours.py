"""The synsets around a synset, by distance, from the database or from sparse matrices.

Paths are found where the rings around their two ends meet. The cost of that grows with the
number of synsets, where a search for each pair grows with its square.
"""

from typing import Protocol

import numpy as np
from scipy import sparse

from sensegraph.core.graph_arrays import GraphArrays
from sensegraph.core.relations import OPPOSITES
from sensegraph.core.schema import HYPERNYMS
from sensegraph.cypher.session import Session
from sensegraph.wsd.walks.path_rules import PathRules

_REMEMBERED = 30_000_000  # synsets in rings, at 4 bytes each


# The synsets that are 0, 1, ... `radius` steps from one synset. A ring may repeat nearer ones.
NeighboursByDistance = list[np.ndarray]


class Expander(Protocol):
    def around(self, synsets: list[int]) -> list[NeighboursByDistance]: ...


class CypherExpander:
    def __init__(self, session: Session, knowledge: GraphArrays, reach: PathRules) -> None:
        self._session, self._radius = session, reach.radius
        self._ids = knowledge.lexicon.synset_ids
        self._numbers = {id_: number for number, id_ in enumerate(self._ids)}
        # A filter slows the search, so a graph without opposites gets none.
        avoiding = knowledge.has_opposites and reach.commonsense
        allowed = f"NOT coalesce(edge.relation, '') IN {OPPOSITES}" if avoiding else "true"
        self._query = session.statement(
            "gm" if reach.gm else "extgm",
            allowed=allowed,
            filter=f"(edge, node | WHERE {allowed})" if avoiding else "",
            types="|".join(reach.types),
            radius=reach.radius,
            siblings=reach.siblings,
        )
        self._known: dict[int, NeighboursByDistance] = {}
        self._known_size = 0

    def around(self, synsets: list[int]) -> list[NeighboursByDistance]:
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
    def __init__(self, knowledge: GraphArrays, reach: PathRules) -> None:
        self._reach = reach
        self._steps = reach.steps(knowledge)
        self._up = knowledge.matrix(knowledge.pointers.of(HYPERNYMS * reach.siblings)).astype(bool)

    def around(self, synsets: list[int]) -> list[NeighboursByDistance]:
        levels = [self._steps[synsets]]
        while len(levels) < self._reach.radius:
            levels.append(
                self._up[synsets] @ self._up.T if self._reach.gm else levels[-1] @ self._steps
            )
        rings = (
            np.split(level.indices, level.indptr[1:-1]) for level in map(sparse.csr_array, levels)
        )
        return [list(each) for each in zip(np.array(synsets)[:, None], *rings, strict=True)]
