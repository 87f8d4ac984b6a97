"""Batches of windows from the arrays that prepare.py wrote."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from sensegraph import ragged
from sensegraph.knowledge import Knowledge, Links, Pointers
from sensegraph.lexicon import Lexicon, smoothing
from sensegraph.wsd.model import FIRST_GLOSS_KIND, TRAIT_COUNT

SOURCES = (
    "semcor", "held-out", "semeval2007", "examples", "links", "glosses", "unlabelled", "assertions"
)  # fmt: skip
UNKNOWN, NO_SENSE, READING = range(3)  # what the labels say of a word
ROW = 192  # texts are packed into rows of this many pieces
_OPENING, _CLOSING = 101, 102

Arrays = dict[str, np.ndarray]


def _bounds(lengths: np.ndarray) -> np.ndarray:
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def pack(pieces: np.ndarray, kinds: np.ndarray, lengths: np.ndarray) -> Arrays:
    """Texts side by side in rows, where `segments` keeps them apart and `slots` finds them."""
    starts, used = np.empty(len(lengths), np.int64), 0
    order = np.argsort(-lengths, kind="stable")
    for text, length in zip(order.tolist(), lengths[order].tolist(), strict=True):
        if used % ROW + length > ROW:
            used += -used % ROW
        starts[text] = used
        used += length
    slots, owners = ragged.ranges(starts, lengths), ragged.owners(lengths)
    table = np.zeros((4, used + -used % ROW), np.int64)
    table[:, slots] = pieces, kinds, slots - starts[owners], owners + 1
    names = ("pieces", "kinds", "positions", "segments")
    return dict(zip(names, table.reshape(4, -1, ROW), strict=True)) | {"slots": slots}


class Corpus:
    def __init__(self, path: Path) -> None:
        self.arrays = arrays = dict(np.load(path))
        self.lexicon = lexicon = Lexicon(
            synset_ids=[""] * len(arrays["lexnames"]), names=[], glosses=[], words=[], irregular={},
            keys=[""] * len(arrays["synsets"]),
            **{name: arrays[name] for name in ("lexnames", "synsets", "counts", "proper", "first_sense")},
        )  # fmt: skip
        self.word_piece = _bounds(arrays["word_size"])
        self.word_reading = _bounds(arrays["word_readings"])
        self.sentence_word = _bounds(arrays["sentence_words"])
        self.sentence_piece = self.word_piece[self.sentence_word]
        self.sentence_document = ragged.owners(arrays["document_sentences"])
        self.document_end = _bounds(arrays["document_sentences"])[1:]
        sentence_source = arrays["document_source"][self.sentence_document]
        self.sentences = {
            name: np.flatnonzero(sentence_source == n) for n, name in enumerate(SOURCES)
        }
        self.gloss_start = ragged.offsets(arrays["gloss_lengths"])

        readings, senses = arrays["gold"].astype(np.int64).T
        self.gold = np.unique(readings * len(lexicon.keys) + senses)
        words = np.searchsorted(self.word_reading, readings, "right") - 1
        documents = self.sentence_document[np.searchsorted(self.sentence_word, words, "right") - 1]
        counted = arrays["document_source"][documents] == SOURCES.index("semcor")
        self.seen = np.sort((documents * len(lexicon.keys) + senses)[counted])

    def knowledge(self, links: Links) -> Knowledge:
        pointers = Pointers(self.arrays["pointer_ends"], self.arrays["pointer_types"])
        return Knowledge(self.lexicon, pointers, links)

    def glosses(self, synsets: np.ndarray) -> Arrays:
        lengths = self.arrays["gloss_lengths"][synsets]
        pieces = self.arrays["gloss_pieces"][ragged.ranges(self.gloss_start[synsets], lengths)]
        return pack(
            pieces, np.repeat(FIRST_GLOSS_KIND + self.lexicon.lexnames[synsets], lengths), lengths
        )

    def _stops(self, firsts: np.ndarray, limits: np.ndarray | int) -> np.ndarray:
        """The sentence after the window that starts at each of `firsts`."""
        stops = (
            np.searchsorted(self.sentence_piece, self.sentence_piece[firsts] + limits, "right") - 1
        )
        return stops.clip(firsts + 1, self.document_end[self.sentence_document[firsts]])

    def sample(self, counts: dict[str, int], rng: np.random.Generator) -> Arrays:
        """So many windows from each source, of mixed sizes, some with their letter case lost."""
        firsts = np.concatenate([rng.choice(self.sentences[name], n) for name, n in counts.items()])
        limits = rng.choice([1, 64, 126, ROW - 2], len(firsts), p=[0.25, 0.15, 0.45, 0.15])
        cases = rng.choice([-1, 0, 2], len(firsts), p=[0.91, 0.06, 0.03])
        return self.batch(firsts, self._stops(firsts, limits), cases)

    def sweep(self, source: str, limit: int, pieces: int = 100_000) -> Iterator[Arrays]:
        """Every word of a source once, in order."""
        sentences = self.sentences[source]
        stops, firsts, at = self._stops(sentences, limit).tolist(), [], int(sentences[0])
        while at <= sentences[-1]:
            firsts.append(at)
            at = stops[at - sentences[0]]
        firsts = np.array(firsts)
        groups = np.flatnonzero(np.diff(self.sentence_piece[firsts] // pieces)) + 1
        for group in np.split(firsts, groups):
            yield self.batch(group, self._stops(group, limit), np.full(len(group), -1))

    def batch(self, firsts: np.ndarray, stops: np.ndarray, cases: np.ndarray) -> Arrays:
        """A *row* is one sense of one reading."""
        arrays, lexicon = self.arrays, self.lexicon
        word_counts = self.sentence_word[stops] - self.sentence_word[firsts]
        words, window = (
            ragged.ranges(self.sentence_word[firsts], word_counts),
            ragged.owners(word_counts),
        )
        sizes = arrays["word_size"][words].astype(np.int64)
        lengths = self.sentence_piece[stops] - self.sentence_piece[firsts] + 2
        word_piece = ragged.offsets(sizes) + 2 * window + 1
        inside = ragged.ranges(word_piece, sizes)
        pieces, kinds = np.full(lengths.sum(), _CLOSING), np.zeros(lengths.sum(), np.int64)
        pieces[ragged.offsets(lengths)] = _OPENING
        pieces[inside] = arrays["pieces"][ragged.ranges(self.word_piece[words], sizes)]
        lettered = (arrays["word_readings"][words] > 0) | (pieces[word_piece] > 1995)
        case = np.where(cases[window] < 0, arrays["word_case"][words], cases[window] * lettered)
        kinds[inside] = np.repeat(case, sizes)
        packed = pack(pieces, kinds, lengths)

        reading_counts = arrays["word_readings"][words].astype(np.int64)
        readings = ragged.ranges(self.word_reading[words], reading_counts)
        first = ragged.owners(reading_counts)
        entries = arrays["reading_entry"][readings]
        senses, sense_counts = lexicon.senses(entries), lexicon.sizes[entries]
        row_reading = ragged.owners(sense_counts)
        documents = self.sentence_document[firsts][window][first]
        # WordNet's counts include this very document, which no user's text enjoys.
        own = _occurrences(self.seen, documents[row_reading] * len(lexicon.keys) + senses)
        counts = np.maximum(lexicon.counts[senses] - own, 0)
        weights = counts + smoothing(lexicon.ranks[senses])
        prior = np.log(weights / ragged.sums(weights, sense_counts)[row_reading])
        # Examples show each sense about equally often, so the prior does not apply to them.
        natural = arrays["document_source"][documents] != SOURCES.index("examples")
        prior = np.where(natural[row_reading], prior, -np.log(sense_counts)[row_reading])
        synsets, row_synset = np.unique(lexicon.synsets[senses], return_inverse=True)
        return packed | {
            "slots": packed["slots"][word_piece],
            "words": words,
            "state": arrays["word_state"][words],
            "readings": readings,
            "first": first,
            "last": first + arrays["reading_span"][readings],
            "traits": (arrays["reading_traits"][readings, None] >> np.arange(TRAIT_COUNT) & 1) > 0,
            "count": np.where(natural, np.log1p(ragged.sums(counts, sense_counts)), 2).astype(
                np.float32
            ),
            "synsets": synsets.astype(np.int64),
            "row_reading": row_reading,
            "row_synset": row_synset,
            "row_proper": lexicon.proper[senses],
            "row_prior": prior.astype(np.float32),
            "row_gold": _occurrences(self.gold, readings[row_reading] * len(lexicon.keys) + senses)
            > 0,
        }


def _occurrences(ordered: np.ndarray, values: np.ndarray) -> np.ndarray:
    return np.searchsorted(ordered, values, "right") - np.searchsorted(ordered, values)
