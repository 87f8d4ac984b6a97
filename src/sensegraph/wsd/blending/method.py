"""Blending's choice: the sense whose vector best matches the context's ad hoc category."""

from collections.abc import Iterable, Iterator

import numpy as np

from sensegraph._util import ragged
from sensegraph.core.contexts import Context
from sensegraph.core.lexicon import Lexicon
from sensegraph.core.options import MethodOptions
from sensegraph.wsd.blending.space import Space
from sensegraph.wsd.context_window import Block, ContextWindow, rarity


class AdHocCategory:
    """The paper averages the features associated/WORD of a sentence's words. The default looks
    further, leaves the word itself out, and lets no common word drown the others."""

    WINDOW, DECAY = 50, 1

    def __init__(
        self, space: Space, lexicon: Lexicon, clusters: np.ndarray, options: MethodOptions
    ) -> None:
        self._space, self._lexicon, self._paper = space, lexicon, options.paper
        self._concepts = len(lexicon.words) + clusters
        # A cluster's score goes to its first sense.
        _, firsts = np.unique(lexicon.entries * len(clusters) + clusters, return_index=True)
        self._leads = np.isin(np.arange(len(clusters)), firsts)
        window, decay = (0, 0) if options.paper else (self.WINDOW, self.DECAY)
        self._context_window = ContextWindow(lexicon, options.window_or(window), decay)

    def scores(self, contexts: Iterable[Context]) -> Iterator[np.ndarray]:
        return self._context_window.scores(self._block, contexts, map)

    def _block(self, block: Block) -> np.ndarray:
        lexicon, features = self._lexicon, self._space.associated
        if self._paper:
            categories = block.counts[block.sentence] @ features.whole(block.clues // 4)
        else:
            votes = block.others * rarity(lexicon, block.clues)
            categories = votes @ features.directions(block.clues // 4)
        senses, owners = lexicon.senses(block.entries), ragged.owners(lexicon.sizes[block.entries])
        vectors = self._space.concepts.whole(self._concepts[senses])
        return np.einsum("ij,ij->i", vectors, categories[owners]).clip(0) * self._leads[senses]
