"""Labelled text as training batches, through the product's own front end."""

from bisect import bisect_left, bisect_right
from collections import Counter
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np
from sources import Labelled

from sensegraph._util import ragged
from sensegraph.core.chunks import Window
from sensegraph.core.lexicon import smoothing
from sensegraph.encoder.batch import Batch
from sensegraph.encoder.windows import WINDOW_PIECES, windows
from sensegraph.encoder.words import LOWER, UPPER, Vocabulary
from sensegraph.wsd.neural import model

ROW = WINDOW_PIECES + 2  # texts are packed into rows of this many pieces
_MASKED_SHARE = 0.08
_FIRST_WORD_PIECE = 1996  # before it stand marks and single characters

Arrays = dict[str, np.ndarray]


@dataclass(frozen=True)
class Document:
    """`counted` is how often it has each sense, if WordNet's counts include it."""

    labelled: Labelled
    counted: Counter[int] | None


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
            document.labelled.text, vocabulary, int(rng.integers(80, WINDOW_PIECES + 1))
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
    all_proper: np.ndarray,
    rng: np.random.Generator | None,
) -> Arrays:
    """A *row* is one sense of one reading. With `rng`, the text is disturbed.

    In a text with labels, only the readings of labelled words are kept.
    """
    lexicon = vocabulary.lexicon
    batch = Batch([example.window for example in chosen], vocabulary)
    no_sense, gold = _gold(chosen, batch, lexicon.entries)
    readings = batch.readings
    labelled = np.zeros(len(no_sense), bool)
    labelled[readings.first[list(gold)]] = True
    plain = np.array([not example.document.labelled.labels for example in chosen])[batch.window]
    kept = np.flatnonzero((labelled | no_sense | plain)[readings.first])
    first, entries = readings.first[kept], readings.entry[kept]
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

    masked, cases = np.zeros_like(labelled), batch.cases
    if rng:
        # Hiding a word now and then makes the model read the context, not recall the word.
        masked = labelled & (rng.random(len(labelled)) < _MASKED_SHARE)
        batch.hide(masked)
        # Users' text is sometimes all in one case.
        case = rng.choice([-1, LOWER, UPPER], len(chosen), p=[0.92, 0.05, 0.03]).repeat(
            batch.lengths
        )
        cases = np.where((case < 0) | (batch.pieces < _FIRST_WORD_PIECE), cases, case)

    synsets, row_synset = np.unique(lexicon.synsets[senses], return_inverse=True)
    packed, slots = _pack(batch.pieces, cases, batch.lengths)
    return packed | {
        "slots": slots[batch.piece],
        "sentence": batch.sentence,
        "no_sense": no_sense,
        "masked": masked,
        "first": first,
        "last": readings.last[kept],
        "traits": model.reading_traits(batch, readings, all_proper)[kept],
        "count": np.where(natural, np.log1p(ragged.sums(counts, sizes)), 2).astype(np.float32),
        "synsets": synsets.astype(np.int64),
        "row_reading": owners,
        "row_synset": row_synset,
        "row_proper": lexicon.proper[senses],
        "row_prior": np.log(weights / ragged.sums(weights, sizes)[owners]).astype(np.float32),
        "row_gold": np.array([sense in gold.get(kept[owner], ()) for owner, sense in rows]),
    }


def _gold(
    chosen: list[Example], batch: Batch, entries: np.ndarray
) -> tuple[np.ndarray, dict[int, list[int]]]:
    """Which words have no sense, and the right senses by reading: the longest that fits a label."""
    readings, starts, ends = batch.readings, batch.start.tolist(), batch.end.tolist()
    by_word = np.searchsorted(readings.first, np.arange(len(starts) + 1))
    no_sense, gold = np.zeros(len(starts), bool), {}
    for example, begin, count in zip(
        chosen, ragged.offsets(batch.word_counts), batch.word_counts, strict=True
    ):
        labels = example.document.labelled.labels
        here = slice(
            *(
                bisect_left(labels, at, key=lambda label: label.start)
                for at in (example.window.start, ends[begin + count - 1])
            )
        )
        for label in labels[here]:
            low = bisect_left(starts, label.start, begin, begin + count)
            high = bisect_right(ends, label.end, begin, begin + count)
            wanted = entries[label.senses].tolist()
            inside = range(by_word[low], by_word[max(low, high)])
            if fitting := [
                r for r in inside if readings.entry[r] in wanted and readings.last[r] < high
            ]:
                gold[max(fitting, key=lambda r: readings.last[r] - readings.first[r])] = (
                    label.senses
                )
            no_sense[low:high] = not label.senses
    return no_sense, gold


def _pack(pieces: np.ndarray, cases: np.ndarray, lengths: np.ndarray) -> tuple[Arrays, np.ndarray]:
    """Texts side by side in rows, which `segments` keeps apart, and where each piece went."""
    starts, used = np.empty(len(lengths), np.int64), []
    for text in np.argsort(-lengths, kind="stable"):
        row = next((n for n, taken in enumerate(used) if taken + lengths[text] <= ROW), len(used))
        used += [0] * (row == len(used))
        starts[text] = row * ROW + used[row]
        used[row] += lengths[text]
    slots, owners = ragged.ranges(starts, lengths), ragged.owners(lengths)
    table = np.zeros((4, len(used) * ROW), np.int64)
    table[:, slots] = pieces, cases, slots - starts[owners], owners + 1
    names = ("pieces", "cases", "positions", "segments")
    return dict(zip(names, table.reshape(4, -1, ROW), strict=True)), slots
