"""Distances between synsets, from the database or from sparse matrices."""

from dataclasses import dataclass
from itertools import chain
from typing import Protocol

import numpy as np
from scipy import sparse

from sensegraph import ragged
from sensegraph.cypher.schema import HYPERNYMS, OWNER, POINTERS
from sensegraph.cypher.store import Session
from sensegraph.knowledge import Knowledge
from sensegraph.options import GraphPart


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


class Distances(Protocol):
    def between(self, sources: np.ndarray, targets: np.ndarray, needed: np.ndarray) -> np.ndarray:
        """Sources by targets, with 0 where no path counts. Both are sorted, and the targets
        include the sources. Only the pairs of different synsets in `needed` have to be right."""


class CypherDistances:
    def __init__(self, session: Session, knowledge: Knowledge, reach: Reach) -> None:
        self._session, self._reach = session, reach
        self._ids = knowledge.lexicon.synset_ids
        self._pairwise = session.dialect == "neo4j" and not reach.gm
        self._query = session.statement(
            "gm" if reach.gm else "extgm",
            types="|".join(reach.pointers + ("COMMONSENSE",) * reach.commonsense),
            max_length=reach.max_length,
            synset=f"{OWNER}:Synset" if session.dialect == "neo4j" else "Synset",
        )

    def between(self, sources: np.ndarray, targets: np.ndarray, needed: np.ndarray) -> np.ndarray:
        source_ids, target_ids = (
            [self._ids[s] for s in each.tolist()] for each in (sources, targets)
        )
        parameters: dict = {"sources": source_ids, "targets": target_ids}
        own_columns = np.searchsorted(targets, sources)
        if self._reach.gm:
            parameters["siblings"] = self._reach.siblings
        elif self._pairwise:
            asked = needed.copy()
            among_sources = needed[:, own_columns]
            asked[:, own_columns] = np.triu(among_sources | among_sources.T, 1)
            parameters["partners"] = [np.flatnonzero(row).tolist() for row in asked]
        found = self._session.frame(self._query, **parameters)

        row_of, column_of = (
            {id_: n for n, id_ in enumerate(ids)} for ids in (source_ids, target_ids)
        )
        rows = np.repeat(
            [row_of[id_] for id_ in found["source"]], [len(ids) for ids in found["targets"]]
        )
        columns = [column_of[id_] for id_ in chain.from_iterable(found["targets"])]
        lengths = np.fromiter(chain.from_iterable(found["distances"]), np.uint8)
        distances = np.full(needed.shape, 255, np.uint8)
        np.minimum.at(distances, (rows.astype(int), np.array(columns, int)), lengths)
        distances[:, own_columns] = np.minimum(
            distances[:, own_columns], distances[:, own_columns].T
        )
        return distances % 255


class MatrixDistances:
    def __init__(self, knowledge: Knowledge, reach: Reach) -> None:
        self._reach = reach
        ends = [knowledge.pointers.of(reach.pointers), *[knowledge.links.ends] * reach.commonsense]
        self._steps = knowledge.adjacency(np.concatenate(ends)).astype(bool)
        self._up = knowledge.matrix(knowledge.pointers.of(HYPERNYMS)).astype(bool)
        self.degrees = np.diff(self._steps.indptr)

    def between(self, sources: np.ndarray, targets: np.ndarray, needed: np.ndarray) -> np.ndarray:
        if not self._reach.gm:
            return self._shortest(sources, targets)
        siblings = (self._up[sources] @ self._up[targets].T).toarray() & self._reach.siblings
        return np.where(self._steps[sources][:, targets].toarray(), 1, 2 * siblings).astype(
            np.uint8
        )

    def _shortest(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """A breadth-first search from all sources at once, with one bit for each source."""
        seen = np.zeros((self._steps.shape[0], -(-len(sources) // 64)), np.uint64)
        number = np.arange(len(sources), dtype=np.uint64)
        seen[sources, number // 64] = np.uint64(1) << number % 64
        # A synset matters at a step only if some target is within the steps that remain.
        useful = [np.isin(np.arange(len(seen)), targets)]
        for _ in range(self._reach.max_length - 1):
            useful.append(useful[-1] | (self._steps @ useful[-1]))
        reached = np.isin(np.arange(len(seen)), sources)
        times_reached = np.zeros((len(targets), len(sources)), np.uint8)
        for wanted in reversed(useful):
            _spread(seen, reached, wanted, self._steps)
            bits = np.unpackbits(
                seen[targets].view(np.uint8), axis=1, count=len(sources), bitorder="little"
            )
            times_reached += bits
        return np.where(times_reached.T > 0, self._reach.max_length + 1 - times_reached.T, 0)


def _spread(
    seen: np.ndarray, reached: np.ndarray, wanted: np.ndarray, steps: sparse.csr_array
) -> None:
    """Give each wanted synset the bits of its reached neighbours."""
    rows = np.flatnonzero(wanted & (steps @ reached))
    lengths = np.diff(steps.indptr)[rows]
    neighbours = steps.indices[ragged.ranges(steps.indptr[rows], lengths)]
    live = reached[neighbours]
    if len(rows):
        starts = ragged.offsets(ragged.sums(live, lengths).astype(int))
        seen[rows] |= np.bitwise_or.reduceat(seen[neighbours[live]], starts)
    reached[rows] = True
