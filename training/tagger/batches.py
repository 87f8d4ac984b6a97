"""Labelled text as training batches, through the product's own front end."""

from bisect import bisect_left, bisect_right
from collections import Counter
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from torch import Tensor

from sensegraph._util import ragged
from sensegraph.core.chunks import Window
from sensegraph.core.lexicon import Lexicon, smoothing
from sensegraph.encoder.batch import Batch
from sensegraph.encoder.windows import windows
from sensegraph.encoder.words import CAPITALISED, LOWER, UPPER, Vocabulary
from sensegraph.wsd.neural import model
from training.tagger.sources import Labelled

_MASKED_SHARE = 0.08
_FIRST_WORD_PIECE = 1996  # before it stand marks and single characters

Arrays = dict[str, np.ndarray]
Tensors = dict[str, Tensor]


class Document(NamedTuple):
    """`counted` is how often it has each sense, if WordNet's counts include it."""

    labelled: Labelled
    counted: Counter[int] | None
    teaches_lemmas: bool = True


@dataclass(frozen=True)
class Example:
    document: Document
    window: Window

    @property
    def sentences(self) -> list[str]:
        widths = [0, *accumulate(map(len, self.window.words))]
        cuts = [
            self.window.start + widths[words] for words in (0, *accumulate(self.window.sentences))
        ]
        return [self.document.labelled.text[low:high].strip() for low, high in pairwise(cuts)]


def examples(
    documents: list[Document], vocabulary: Vocabulary, rng: np.random.Generator
) -> list[Example]:
    """Every window once, shuffled. Each pass cuts a text anew, and some into single sentences."""
    found = []
    for document in documents:
        for window in windows(
            document.labelled.text, vocabulary, int(rng.integers(80, vocabulary.window_pieces + 1))
        ):
            found += [
                Example(document, each)
                for each in (_apart(window, vocabulary) if rng.random() < 0.2 else [window])
            ]
    return [found[at] for at in rng.permutation(len(found))]


def _apart(window: Window, vocabulary: Vocabulary) -> list[Window]:
    parts, start, first = [], window.start, 0
    for count in window.sentences:
        words = window.words[first : first + count]
        parts.append(
            Window(start, words, [count], sum(vocabulary.word(each).size for each in words))
        )
        start, first = start + sum(map(len, words)), first + count
    return parts


def arrays(
    chosen: list[Example],
    vocabulary: Vocabulary,
    proper: np.ndarray,
    rng: np.random.Generator | None,
) -> Arrays:
    """A *row* is one sense of one lemma candidate. With `rng`, the text is disturbed.

    In a text with labels, only the candidates of labelled words are kept.
    """
    lexicon, texts = vocabulary.lexicon, [example.document.labelled for example in chosen]
    batch = Batch([[example.window] for example in chosen], vocabulary)
    no_sense, gold = gold_labels([(e.document.labelled, e.window) for e in chosen], batch, lexicon)
    candidates = batch.candidates
    labelled = np.zeros(len(no_sense), bool)
    labelled[candidates.first[list(gold)]] = True
    plain = np.array([not text.labels for text in texts])[batch.window]
    kept = np.flatnonzero((labelled | no_sense | plain)[candidates.first])
    first, entries = candidates.first[kept], candidates.entry[kept]
    senses, sizes = lexicon.senses(entries), lexicon.sizes[entries]
    owners = ragged.owners(sizes)

    # WordNet's counts include this very document, which no user's text enjoys.
    counted = [chosen[window].document.counted for window in batch.window[first].tolist()]
    rows = list(zip(owners.tolist(), senses.tolist(), strict=True))
    own = [counted[owner][sense] if counted[owner] else 0 for owner, sense in rows]
    counts = np.maximum(lexicon.counts[senses] - own, 0)
    # Examples and links show rare senses as often as common ones, so they have a flat prior.
    natural = np.array([each is not None for each in counted])
    weights = np.where(natural[owners], counts + smoothing(lexicon.ranks[senses]), 1)
    right = np.array([sense in gold.get(kept[owner], ()) for owner, sense in rows], bool)
    # A sense goes missing with the others of its lexicographer file, which might fit too.
    kinds = first[owners] * 64 + lexicon.lexnames[lexicon.synsets[senses]]
    if_missing = np.where(np.isin(kinds, kinds[right]), 0, weights)

    def log_shares(values: np.ndarray) -> np.ndarray:
        shares = values / np.maximum(ragged.sums(values, sizes), 1e-9)[owners]
        return np.where(values > 0, np.log(shares + 1e-30), -1e3).astype(np.float32)

    masked, cases = np.zeros_like(labelled), batch.cases
    if rng:
        # Hiding a word now and then makes the model read the context, not recall the word.
        masked = labelled & (rng.random(len(labelled)) < _MASKED_SHARE)
        batch.hide(masked)
        # Users' text is sometimes all in one case.
        case = rng.choice([-1, LOWER, CAPITALISED, UPPER], len(chosen), p=[0.89, 0.05, 0.04, 0.02])
        case = case.repeat(batch.lengths)
        cases = np.where((case < 0) | (batch.pieces < _FIRST_WORD_PIECE), cases, case)

    synsets, row_synset = np.unique(lexicon.synsets[senses], return_inverse=True)
    packed, slots = _pack(batch.pieces, cases, batch.lengths, vocabulary.window_pieces + 2)
    foreign = batch.start < np.array([text.foreign_until for text in texts])[batch.window]
    teaches = np.array([example.document.teaches_lemmas for example in chosen])[batch.window]
    return packed | {
        "slots": slots[batch.piece],
        "sentence": batch.sentence,
        "no_sense": no_sense,
        "foreign": foreign[ragged.offsets(batch.sentence_lengths)],
        "teaches_lemma": (teaches & ~masked)[first],
        "first": first,
        "last": candidates.last[kept],
        "traits": model.lemma_traits(batch, candidates, proper)[kept],
        "count": np.where(natural, np.log1p(ragged.sums(counts, sizes)), 2).astype(np.float32),
        "synsets": synsets.astype(np.int64),
        "row_lemma": owners,
        "row_synset": row_synset,
        "row_proper": lexicon.proper[senses],
        "row_prior": log_shares(weights),
        "row_prior_if_missing": log_shares(if_missing),
        "row_gold": right,
    }


def gold_labels(
    texts: list[tuple[Labelled, Window]], batch: Batch, lexicon: Lexicon
) -> tuple[np.ndarray, dict[int, list[int]]]:
    """Which words have no sense, and the right senses by candidate: the longest that fits."""
    candidates, starts, ends = batch.candidates, batch.start.tolist(), batch.end.tolist()
    by_word = np.searchsorted(candidates.first, np.arange(len(starts) + 1))
    lengths = np.where(candidates.split, 0.5, candidates.last - candidates.first)
    no_sense, gold = np.zeros(len(starts), bool), {}
    for (text, window), begin in zip(texts, ragged.offsets(batch.word_counts), strict=True):
        stop = begin + len(window.words)
        here = (bisect_left(text.labels, (at,)) for at in (window.start, ends[stop - 1]))
        for label in text.labels[slice(*here)]:
            low = bisect_left(starts, label.start, begin, stop)
            high = bisect_right(ends, label.end, begin, stop)
            wanted = lexicon.entries[label.senses].tolist()
            inside = range(by_word[low], by_word[max(low, high)])
            if fitting := [at for at in inside if candidates.entry[at] in wanted]:
                gold[max(fitting, key=lengths.__getitem__)] = label.senses
            no_sense[low:high] = not label.senses
    return no_sense, gold


def _pack(
    pieces: np.ndarray, cases: np.ndarray, lengths: np.ndarray, width: int
) -> tuple[Arrays, np.ndarray]:
    """Texts side by side in rows, which `segments` keeps apart, and where each piece went."""
    starts, used = np.empty(len(lengths), np.int64), []
    for text in np.argsort(-lengths, kind="stable"):
        row = next((n for n, taken in enumerate(used) if taken + lengths[text] <= width), len(used))
        used += [0] * (row == len(used))
        starts[text] = row * width + used[row]
        used[row] += lengths[text]
    slots, owners = ragged.ranges(starts, lengths), ragged.owners(lengths)
    table = np.zeros((4, len(used) * width), np.int64)
    table[:, slots] = pieces, cases, slots - starts[owners], owners + 1
    names = ("pieces", "cases", "positions", "segments")
    return dict(zip(names, table.reshape(4, -1, width), strict=True)), slots
