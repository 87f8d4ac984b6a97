"""GM and ExtGM (Chen and Liu 2011): a sense scores by its nearness to the context's senses."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Protocol

import numpy as np
from scipy import sparse

from sensegraph._util import ragged
from sensegraph.core.contexts import Context
from sensegraph.core.graph_arrays import GraphArrays
from sensegraph.core.options import Engine, MethodOptions
from sensegraph.cypher.store import Store
from sensegraph.wsd.context_window import Block, ContextWindow
from sensegraph.wsd.walks.neighbours import (
    CypherExpander,
    Expander,
    MatrixExpander,
    NeighboursByDistance,
)
from sensegraph.wsd.walks.path_rules import PathRules
from sensegraph.wsd.walks.path_scoring import Published, Weighted


class Scoring(Protocol):
    def nearness(
        self,
        sources: list[NeighboursByDistance],
        targets: list[NeighboursByDistance],
        clues: sparse.csr_array,
    ) -> np.ndarray:
        """Sources by clues, where `clues` says how much each target stands for each clue."""

    def shares(self, senses: np.ndarray) -> np.ndarray:
        """How much each sense stands for its word."""

    def votes(self, counts: np.ndarray, entries: np.ndarray) -> np.ndarray:
        """The say of entries that stand in a window so many times."""

    def scores(self, senses: np.ndarray, support: np.ndarray) -> np.ndarray: ...


class Paths:
    def __init__(self, knowledge: GraphArrays, store: Store, options: MethodOptions) -> None:
        self._knowledge, self._store, self._engine = knowledge, store, options.engine
        kind = Published if options.paper else Weighted
        self._context_window = ContextWindow(knowledge.lexicon, options.window_or(kind.WINDOW))
        self.reach = PathRules.of(options, kind.MAX_LENGTH)
        self.scoring: Scoring = kind(knowledge, self.reach)

    @contextmanager
    def _expander(self) -> Iterator[Expander]:
        if self._engine == Engine.MATRIX:
            yield MatrixExpander(self._knowledge, self.reach)
        else:
            with self._store.reading() as session:
                yield CypherExpander(session, self._knowledge, self.reach)

    def scores(self, contexts: Iterable[Context]) -> Iterator[np.ndarray]:
        with self._expander() as expander:
            # The overlapping windows of a block share one query.
            yield from self._context_window.scores(partial(self._block, expander), contexts, map)

    def _block(self, expander: Expander, block: Block) -> np.ndarray:
        lexicon, scoring = self._knowledge.lexicon, self.scoring
        entries, clues, counts = block.entries, block.clues, block.others
        sizes = lexicon.sizes[entries]
        senses, owners = lexicon.senses(entries), ragged.owners(sizes)
        if not counts[sizes > 1].any():
            return np.zeros(len(senses))
        sources, source_of = np.unique(lexicon.synsets[senses], return_inverse=True)
        clue_senses = lexicon.senses(clues)
        targets, target_of = np.unique(lexicon.synsets[clue_senses], return_inverse=True)
        members = sparse.csr_array(
            (scoring.shares(clue_senses), (target_of, ragged.owners(lexicon.sizes[clues])))
        )
        rings = expander.around(targets.tolist())
        nearness = scoring.nearness(
            [rings[at] for at in np.searchsorted(targets, sources)], rings, members
        )
        support = np.einsum("ij,ij->i", nearness[source_of], scoring.votes(counts, clues)[owners])
        decided = (ragged.sums(support, sizes) > 0) & (sizes > 1)
        # Rounding lets equal sums tie, whatever the order of their terms.
        return (scoring.scores(senses, support) * decided[owners]).round(10)
