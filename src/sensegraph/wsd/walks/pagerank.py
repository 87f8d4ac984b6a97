"""Personalised PageRank (Agirre and Soroa 2009): where walks from the context's senses end up."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from sensegraph._util import ragged
from sensegraph._util.workers.threads import in_threads
from sensegraph.core.contexts import Context
from sensegraph.core.graph_arrays import GraphArrays
from sensegraph.core.options import MethodOptions
from sensegraph.wsd.context_window import Block, ContextWindow, meanings, rarity, with_prior
from sensegraph.wsd.walks.path_rules import PathRules, Strengths

DAMPING = 0.85
_STEPS = 9  # benchmarks/pagerank.py holds the result against an exact solver
_WALKS_AT_ONCE = 16  # more fall out of the processor's cache
_ROUNDING = 1e-5  # of a sum in single precision


class Walks:
    """PageRank on an undirected graph, for many restart vectors at once."""

    def __init__(self, weights: sparse.csr_array) -> None:
        # With the best-connected nodes together, most of a product's reads hit the cache.
        order = np.argsort(-np.diff(weights.indptr), kind="stable")
        self._place = np.argsort(order)
        step = (weights * (DAMPING / np.maximum(weights.sum(axis=0), 1e-9))).tocsr()
        step = step[order][:, order].astype(np.float32)
        step.sort_indices()
        step.indices, step.indptr = sparse.safely_cast_index_arrays(step)
        self._step = step

    def ranks(self, restarts: sparse.csr_array, walks: np.ndarray, nodes: np.ndarray) -> np.ndarray:
        """The rank of each of `nodes` in the walk beside it, which is a row of `restarts`."""
        ranks = np.empty(len(nodes))
        for first in range(0, restarts.shape[0], _WALKS_AT_ONCE):
            solved = self._solve(restarts[first : first + _WALKS_AT_ONCE].tocoo())
            asked = (first <= walks) & (walks < first + _WALKS_AT_ONCE)
            ranks[asked] = solved[self._place[nodes[asked]], walks[asked] - first]
        return (1 - DAMPING) * ranks

    def _solve(self, restarts: sparse.coo_array) -> np.ndarray:
        """Chebyshev's iteration, which needs a quarter of the steps of the power method.

        The number of steps is fixed, so the result is linear in the restarts.
        """
        places = self._place[restarts.col], restarts.row
        before, now = np.zeros((2, *restarts.shape[::-1]), np.float32)
        now[places], weight = restarts.data, 2.0
        for _ in range(_STEPS):
            weight = 1 / (1 - DAMPING**2 * weight / 4)
            after = self._step @ now
            after[places] += restarts.data
            after -= before
            after *= weight
            after += before
            before, now = now, after
        return now


@dataclass(frozen=True)
class Settings(Strengths):
    """Chosen on held-out SemCor with training/tune.py."""

    hub_power: float = 0.5
    decay: float = 2
    noun_power: float = 1.3
    other_power: float = 0.7


class PageRank:
    WINDOW = 50

    def __init__(
        self, knowledge: GraphArrays, options: MethodOptions, settings: Settings | None = None
    ) -> None:
        self._lexicon, self._plain = knowledge.lexicon, options.plain
        self._settings = settings = settings or Settings()
        window = options.window_or(self.WINDOW)
        self.context_window = ContextWindow(
            self._lexicon, window, settings.decay, targets_per_block=250
        )
        weights = PathRules.of(options, 1).weights(knowledge, settings)
        scale = (1 + weights.sum(axis=1)) ** -settings.hub_power
        self.weights = (weights * scale * scale[:, None]).tocsr()
        self._walks = Walks(self.weights)
        self._own: dict[int, np.ndarray] = {}

    def scores(self, contexts: Iterable[Context]) -> Iterator[np.ndarray]:
        return self.context_window.scores(self._block, contexts, in_threads)

    def restarts(self, entries: np.ndarray) -> sparse.csr_array:
        """Entries by synsets: what one mention of each adds to a restart vector."""
        lexicon = self._lexicon
        votes = np.repeat(rarity(lexicon, entries), lexicon.sizes[entries])
        return meanings(lexicon, entries, lexicon.prior[lexicon.senses(entries)] * votes)

    def weigh(self, senses: np.ndarray, ranks: np.ndarray) -> np.ndarray:
        powers = self._settings.noun_power, self._settings.other_power
        return with_prior(self._lexicon, senses, ranks.clip(0), *powers)

    def _block(self, block: Block) -> np.ndarray:
        lexicon, sizes = self._lexicon, self._lexicon.sizes[block.entries]
        senses, owners = lexicon.senses(block.entries), ragged.owners(sizes)
        undecided = (sizes > 1) & block.others.any(axis=1)
        asked, ranks = undecided[owners], np.zeros(len(senses))
        sentences, walks = np.unique(block.sentence[owners[asked]], return_inverse=True)
        restarts = sparse.csr_array(block.counts[sentences]) @ self.restarts(block.clues)
        ranks[asked] = self._walks.ranks(restarts, walks, lexicon.synsets[senses[asked]])
        if not self._plain:
            others = ranks - self._own_ranks(block, undecided)
            ranks = others * (others > _ROUNDING * ranks)
        return self.weigh(senses, ranks)

    def _own_ranks(self, block: Block, undecided: np.ndarray) -> np.ndarray:
        """What each candidate's rank owes to its own word.

        Word-to-word PageRank leaves the target's word out of the restart. Ranks are linear in the
        restart, so its share can be subtracted, and that takes one walk for each entry ever met
        in place of one for each target.
        """
        lexicon, sizes = self._lexicon, self._lexicon.sizes[block.entries]
        counts = block.counts[block.sentence] * (block.same_word & undecided[:, None])
        targets, clues = np.nonzero(counts)
        self._learn(np.array([e for e in np.unique(block.clues[clues]) if e not in self._own], int))
        ranks, starts = np.zeros(sizes.sum()), ragged.offsets(sizes)
        skipped = lexicon.first_sense[block.entries] - lexicon.first_sense[block.entries // 4 * 4]
        for target, clue in zip(targets.tolist(), clues.tolist(), strict=True):
            own = self._own[block.clues[clue]][skipped[target] :][: sizes[target]]
            ranks[starts[target] :][: sizes[target]] += counts[target, clue] * own
        return ranks

    def _learn(self, entries: np.ndarray) -> None:
        """Remember the ranks of all the senses of each entry's word, in a walk from that entry."""
        lexicon = self._lexicon
        first, stop = (lexicon.first_sense[entries // 4 * 4 + step] for step in (0, 4))
        synsets = lexicon.synsets[ragged.ranges(first, stop - first)]
        ranks = self._walks.ranks(self.restarts(entries), ragged.owners(stop - first), synsets)
        self._own.update(zip(entries, np.split(ranks, np.cumsum(stop - first)), strict=False))
