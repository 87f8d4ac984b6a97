"""Degree (Navigli and Lapata 2010): a sense scores by its edges that lead to the context."""

from collections.abc import Iterable, Iterator

import numpy as np
from scipy import sparse

from sensegraph._util import ragged
from sensegraph._util.workers.threads import in_threads
from sensegraph.core.contexts import Context
from sensegraph.core.graph_arrays import GraphArrays
from sensegraph.core.options import LONGEST_DEGREE_PATH, MethodOptions
from sensegraph.wsd.context_window import Block, ContextWindow, meanings
from sensegraph.wsd.walks.path_rules import PathRules


class Degree:
    WINDOW = 1

    def __init__(self, knowledge: GraphArrays, options: MethodOptions) -> None:
        reach = PathRules.of(options, LONGEST_DEGREE_PATH)
        self._lexicon, self._length = knowledge.lexicon, reach.max_length
        self._steps = reach.steps(knowledge).astype(np.float32)
        self._context_window = ContextWindow(
            self._lexicon, options.window_or(self.WINDOW), targets_per_block=60
        )

    def scores(self, contexts: Iterable[Context]) -> Iterator[np.ndarray]:
        return self._context_window.scores(self._block, contexts, in_threads)

    def _block(self, block: Block) -> np.ndarray:
        lexicon, steps, sizes = self._lexicon, self._steps, self._lexicon.sizes[block.entries]
        synsets, owners = lexicon.synsets[lexicon.senses(block.entries)], ragged.owners(sizes)
        clues = meanings(lexicon, block.clues, np.ones(lexicon.sizes[block.clues].sum()))
        # Targets by synsets: the senses of the other words, and the walks of one step to them.
        goals = sparse.csr_array(block.others * (sizes > 1)[:, None] > 0) @ clues
        near = (goals @ steps).T.tocsr()
        goals = goals.T.tocsr()

        edges = steps[synsets].tocoo()
        if not edges.nnz:
            return np.zeros(len(synsets))
        neighbours, row_of = np.unique(edges.col, return_inverse=True)
        walks = goals[neighbours]
        if self._length > 1:
            walks += near[neighbours]
        if self._length > 2:
            walks += steps[neighbours] @ near
        onward = walks.toarray()[row_of, owners[edges.row]]
        if self._length > 2:  # a walk that turns back through the candidate is no path
            onward -= near[synsets, owners][edges.row]
        return np.bincount(edges.row, onward > 0, minlength=len(synsets))
