"""A document in blocks of targets, each with the words around it that serve as its clues."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from sensegraph._util import ragged
from sensegraph.core.contexts import Context
from sensegraph.core.lexicon import NOUN, Lexicon

_COMMON_COUNT = 30  # a word that SemCor has this often gets half a vote


@dataclass(frozen=True)
class Block:
    entries: np.ndarray  # by target
    sentence: np.ndarray  # by target: its row of `counts`
    clues: np.ndarray  # the distinct entries within reach
    counts: np.ndarray  # sentences by clues: how often, and how near, each stands

    @property
    def same_word(self) -> np.ndarray:
        """Targets by clues."""
        return self.entries[:, None] // 4 == self.clues // 4

    @property
    def others(self) -> np.ndarray:
        """Targets by clues: the counts of the words other than the target's own."""
        return self.counts[self.sentence] * ~self.same_word


@dataclass(frozen=True)
class _Bundle:
    """Contexts that are scored as one, since a block costs much the same however few its words."""

    entry: np.ndarray
    sentence: np.ndarray
    cuts: np.ndarray  # where one context's scores end and the next one's start


@dataclass(frozen=True)
class ContextWindow:
    """`window` sentences on either side count; one that is n away counts 1 / (1 + decay * n)."""

    lexicon: Lexicon
    window: int
    decay: float = 0
    targets_per_block: int = 500

    def scores(
        self, score: Callable[[Block], np.ndarray], contexts: Iterable[Context], each: Callable
    ) -> Iterator[np.ndarray]:
        """The scores of each context's blocks, joined. `each` is `map`, or a parallel one."""

        def work(task: tuple[_Bundle, int]) -> tuple[np.ndarray, _Bundle | None]:
            bundle, first = task
            scores = score(self._block(bundle, first)) if len(bundle.entry) else np.zeros(0)
            return scores, bundle if first + self.targets_per_block >= len(bundle.entry) else None

        tasks = (
            (bundle, first)
            for bundle in map(self._bundle, self._groups(contexts))
            for first in range(0, len(bundle.entry) or 1, self.targets_per_block)
        )
        pieces = []
        for scores, finished in each(work, tasks):
            pieces.append(scores)
            if finished:
                yield from np.split(np.concatenate(pieces), finished.cuts)
                pieces = []

    def _groups(self, contexts: Iterable[Context]) -> Iterator[list[Context]]:
        """A long context alone, or as many short ones as fit in a block."""
        group: list[Context] = []
        size = 0
        try:
            for context in contexts:
                if group and size + len(context.entry) > self.targets_per_block:
                    yield group
                    group, size = [], 0
                group.append(context)
                size += len(context.entry) or 1
        except Exception:
            if group:
                yield group  # a bad document must not cost the results of those before it
            raise
        if group:
            yield group

    def _bundle(self, group: list[Context]) -> _Bundle:
        """The contexts end to end, each beyond the others' windows."""
        spans = np.array([each.sentence.max(initial=0) + self.window + 1 for each in group])
        sentences = [e.sentence + at for e, at in zip(group, ragged.offsets(spans), strict=True)]
        entries = np.concatenate([each.entry for each in group])
        ends = np.cumsum([self.lexicon.sizes[each.entry].sum() for each in group])
        return _Bundle(entries, np.concatenate(sentences), ends[:-1])

    def _block(self, bundle: _Bundle, first: int) -> Block:
        targets = slice(first, first + self.targets_per_block)
        sentences, sentence_of = np.unique(bundle.sentence[targets], return_inverse=True)
        reach = sentences[0] - self.window, sentences[-1] + self.window + 1
        low, high = np.searchsorted(bundle.sentence, reach)
        # Without this cap, a text that is all one sentence would take quadratic time.
        most = 100 * (self.window + 1)
        around = slice(max(low, first - most), min(high, targets.stop + most))
        clues, clue_of = np.unique(bundle.entry[around], return_inverse=True)
        distances = abs(sentences[:, None] - bundle.sentence[around])
        rows, columns = np.nonzero(distances <= self.window)
        counts = np.bincount(
            rows * len(clues) + clue_of[columns],
            1 / (1 + self.decay * distances[rows, columns]),
            minlength=len(sentences) * len(clues),
        )
        return Block(bundle.entry[targets], sentence_of, clues, counts.reshape(-1, len(clues)))


def rarity(lexicon: Lexicon, entries: np.ndarray) -> np.ndarray:
    """The say of each clue: a common word tells little about its neighbours."""
    return 1 / (1 + lexicon.entry_counts[entries] / _COMMON_COUNT)


def with_prior(
    lexicon: Lexicon,
    senses: np.ndarray,
    evidence: np.ndarray,
    noun_power: float,
    other_power: float,
) -> np.ndarray:
    """The context says more about a noun than about another word."""
    nouns = lexicon.entries[senses] % 4 == NOUN
    return lexicon.prior[senses] * evidence ** np.where(nouns, noun_power, other_power)


def meanings(lexicon: Lexicon, entries: np.ndarray, shares: np.ndarray) -> sparse.csr_array:
    """Entries by synsets, given a share for each of `lexicon.senses(entries)`."""
    places = ragged.owners(lexicon.sizes[entries]), lexicon.synsets[lexicon.senses(entries)]
    return sparse.csr_array((shares, places), (len(entries), len(lexicon.synset_ids)))
