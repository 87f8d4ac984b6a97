"""The default method: a small encoder holds each word in its context against sense vectors.

The same pass decides which words have a sense, their parts of speech, and the multiwords.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from sensegraph import ragged
from sensegraph.contexts import Context
from sensegraph.encoder.runtime import Encoder
from sensegraph.encoder.vectors import unit
from sensegraph.knowledge import Knowledge
from sensegraph.text.batch import Batch, Readings
from sensegraph.text.parts import Part, loads
from sensegraph.text.words import Vocabulary
from sensegraph.threads import in_threads
from sensegraph.wsd import model
from sensegraph.wsd.sense_vectors import weight

# Added to the score of a sense that the user's own assertion joins to a word in the window.
OWN_LINK_BONUS = 4.0
_ROWS_PER_STEP = 256  # stays in the processor's cache


class Targets(NamedTuple):
    """Spans that were read as entries, in order, with the probabilities of the entries' senses."""

    part: np.ndarray
    start: np.ndarray
    end: np.ndarray
    sentence: np.ndarray
    entry: np.ndarray
    certainty: np.ndarray  # that the entry is right, if the span has a sense at all
    probabilities: np.ndarray


@dataclass(frozen=True)
class Proposals:
    """Entries that the caller proposes for spans, in order of `start`."""

    start: np.ndarray
    end: np.ndarray
    entry: np.ndarray
    inflected: np.ndarray


class ContextModel:
    def __init__(self, knowledge: Knowledge, encoder: Encoder, vectors: np.ndarray) -> None:
        self._knowledge, self._lexicon = knowledge, knowledge.lexicon
        self._encoder, self._vectors = encoder, vectors
        self.vocabulary = Vocabulary(self._lexicon, encoder.tokenizer)
        self._fit = float(weight("fit"))
        self.calibration = model.CALIBRATION
        self._all_proper = model.proper_entries(self._lexicon)
        self._log_prior = np.log(self._lexicon.prior)

    def read(self, load: list[Part]) -> Targets:
        """Find the words and multiwords that have a sense."""
        if not any(part.windows for part in load):
            return Targets(*[np.zeros(0, int)] * len(Targets._fields))
        batch, words, part, sentence = self._encode(load)
        readings = batch.readings
        logits, probabilities = self._score(batch, words, readings)
        lengths = np.unique(readings.first, return_counts=True)[1]
        best = ragged.argmax(logits, lengths)
        # Having no sense is the rival reading, and its logit is 0.
        best = best[(ragged.logsumexp(logits, lengths) > 0) | batch.certain[readings.first[best]]]
        best = best[_without_overlaps(readings.first[best], readings.last[best])]
        first, sizes = readings.first[best], self._lexicon.sizes[readings.entry]
        return Targets(
            part[first],
            batch.start[first],
            batch.end[readings.last[best]],
            sentence[first],
            readings.entry[best],
            ragged.softmax(logits, lengths)[best],
            probabilities[ragged.ranges(ragged.offsets(sizes)[best], sizes[best])],
        )

    def weigh(self, documents: Iterable[tuple[Proposals, str]]) -> Iterator[list[np.ndarray]]:
        """For each document: each proposal's logit, its sentence, and its senses' probabilities."""
        pieces = []
        for results in in_threads(self._weigh, loads(documents, self.vocabulary)):
            for last, result in results:
                pieces.append(result)
                if last:
                    yield [np.concatenate(column) for column in zip(*pieces, strict=True)]
                    pieces = []

    def scores(self, contexts: Iterable[Context]) -> Iterator[np.ndarray]:
        documents = ((Proposals(c.start, c.end, c.entry, 0 * c.entry), c.text) for c in contexts)
        return (probabilities for _, _, probabilities in self.weigh(documents))

    def _weigh(self, load: list[Part[Proposals]]) -> list[tuple[bool, tuple]]:
        nothing = (np.zeros(0), np.zeros(0, int), np.zeros(0))
        if not any(part.windows for part in load):
            return [(part.last, nothing) for part in load]
        batch, words, part_of, sentence = self._encode(load)
        results = []
        for number, part in enumerate(load):
            low, high = np.searchsorted(part_of, [number, number + 1])
            if low == high:
                results.append((part.last, nothing))
                continue
            asked, starts, ends = part.note, batch.start[low:high], batch.end[low:high]
            reach = ends[-1] + batch.hyphen[high - 1]
            here = slice(
                *np.searchsorted(
                    asked.start, [part.windows[0].start, np.inf if part.last else reach]
                )
            )
            first = np.searchsorted(ends, asked.start[here], "right").clip(max=high - low - 1)
            last = np.maximum(np.searchsorted(starts, asked.end[here]) - 1, first)
            readings = Readings(low + first, low + last, asked.entry[here], asked.inflected[here])
            logits, probabilities = self._score(batch, words, readings)
            results.append((part.last, (logits, sentence[readings.first], probabilities)))
        return results

    def _encode(self, load: list[Part]) -> tuple[Batch, np.ndarray, np.ndarray, np.ndarray]:
        """The batch and, for each word, its vector, its part and its sentence in the document."""
        batch = Batch([window for part in load for window in part.windows], self.vocabulary)
        words = self._encoder.encode(batch.pieces, batch.cases, batch.lengths)[batch.piece]
        topics = words[:, model.QUERY : model.DIMENSIONS]
        topics[:] = unit(ragged.means(topics, batch.sentence_lengths))[batch.sentence]
        part = ragged.owners(np.array([len(each.windows) for each in load]))[batch.window]
        first_sentences = np.array([each.first_sentence for each in load])
        sentence = (
            batch.sentence - batch.sentence[np.searchsorted(part, part)] + first_sentences[part]
        )
        return batch, words, part, sentence

    def _score(
        self, batch: Batch, words: np.ndarray, readings: Readings
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each reading's logit, and the probabilities of its senses."""
        lexicon = self._lexicon
        spans = words[readings.first]
        multi = readings.last > readings.first
        spans[multi] = (spans[multi] + words[readings.last[multi]]) / 2
        senses, sizes = lexicon.senses(readings.entry), lexicon.sizes[readings.entry]
        owners, synsets = ragged.owners(sizes), lexicon.synsets[senses]
        # Columns: the word's score and the topic's.
        queries = spans[:, : model.DIMENSIONS]
        scores = np.empty((len(senses), 2))
        for rows in (
            slice(at, at + _ROWS_PER_STEP) for at in range(0, len(senses), _ROWS_PER_STEP)
        ):
            left, right = queries[owners[rows]], self._vectors[synsets[rows]]
            for column, part in enumerate((slice(model.QUERY), slice(model.QUERY, None))):
                scores[rows, column] = np.einsum("ij,ij->i", left[:, part], right[:, part])
        own = scores[:, 0] + spans[owners, model.PROPER] * lexicon.proper[senses]
        prior = self._log_prior[senses]
        for_word, for_prior, for_topic = self.calibration
        final = for_word * own + for_prior * prior + for_topic * scores[:, 1]
        if self._own_links is not None:
            final += OWN_LINK_BONUS * self._supported(
                batch, batch.window[readings.first[owners]], synsets
            )

        traits = model.reading_traits(batch, readings, self._all_proper)
        logits = (
            (spans[:, model.TRAITS :] * traits).sum(axis=1)
            + spans[:, model.COUNT] * np.log1p(lexicon.entry_counts[readings.entry])
            + self._fit * ragged.logsumexp(own + prior, sizes)
        )
        return logits, ragged.softmax(final, sizes)

    @cached_property
    def _own_links(self) -> Any:
        links = self._knowledge.links
        return self._knowledge.adjacency(links.ends[links.own]) if links.own.any() else None

    def _supported(self, batch: Batch, windows: np.ndarray, synsets: np.ndarray) -> np.ndarray:
        """Whether one of the user's links joins each synset to a word of its window."""
        lexicon, readings, size = self._lexicon, batch.readings, len(self._vectors)
        present = lexicon.synsets[lexicon.senses(readings.entry)]
        where = np.repeat(batch.window[readings.first], lexicon.sizes[readings.entry])
        rows, linked = self._own_links[present].nonzero()
        return np.isin(windows * size + synsets, where[rows] * size + linked)


def _without_overlaps(first: np.ndarray, last: np.ndarray) -> np.ndarray:
    """Which spans to keep, reading from the left."""
    keep = np.ones(len(first), bool)
    for at in np.flatnonzero(last > first).tolist():
        if keep[at]:
            keep[at + 1 : np.searchsorted(first, last[at], "right")] = False
    return keep
