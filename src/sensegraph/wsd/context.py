"""The default method: a small encoder holds each word in its context against sense vectors.

The same pass decides which words have a sense, their parts of speech, and the multiwords.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sensegraph import ragged
from sensegraph.cache import Snapshot
from sensegraph.contexts import Context
from sensegraph.encoder.runtime import Encoder
from sensegraph.knowledge import Knowledge
from sensegraph.options import GraphPart
from sensegraph.text.batch import Batch, Readings
from sensegraph.text.parts import Part, loads
from sensegraph.text.words import Vocabulary
from sensegraph.workers.threads import in_threads
from sensegraph.wsd.model import WEIGHTS
from sensegraph.wsd.scorer import Scorer
from sensegraph.wsd.sense_vectors import sense_vectors


class Targets(NamedTuple):
    """Spans that were read as entries, in order."""

    part: np.ndarray
    start: np.ndarray
    end: np.ndarray
    sentence: np.ndarray
    entry: np.ndarray
    certainty: np.ndarray  # that the entry is right, if the span has a sense at all


@dataclass(frozen=True)
class Proposals:
    """Entries that the caller proposes for spans, in order of `start`."""

    start: np.ndarray
    end: np.ndarray
    entry: np.ndarray
    inflected: np.ndarray


class ContextModel:
    def __init__(self, knowledge: Knowledge, encoder: Encoder, vectors: np.ndarray) -> None:
        self.knowledge, self._lexicon = knowledge, knowledge.lexicon
        self.vocabulary = Vocabulary(self._lexicon, encoder.tokenizer)
        self.scorer = Scorer(knowledge, encoder, vectors)
        self._ingredients = knowledge, encoder, vectors

    def __reduce__(self) -> tuple:
        return ContextModel, self._ingredients

    @classmethod
    def open(cls, snapshot: Snapshot, cache: Path, graph: str) -> "ContextModel":
        knowledge = snapshot.knowledge
        return cls(
            knowledge.without_links() if graph == GraphPart.WORDNET else knowledge,
            Encoder(cache, WEIGHTS),
            sense_vectors(snapshot, cache, graph),
        )

    def read(self, load: list[Part]) -> tuple[Targets, np.ndarray]:
        """The words and multiwords that have a sense, and their senses' probabilities."""
        if not any(part.windows for part in load):
            return Targets(*[np.zeros(0, int)] * len(Targets._fields)), np.zeros(0)
        batch, words, part, sentence = self._encode(load)
        readings = batch.readings
        logits, probabilities = self.scorer.score(batch, words, readings)
        lengths = np.unique(readings.first, return_counts=True)[1]
        best = ragged.argmax(logits, lengths)
        # Having no sense is the rival reading, and its logit is 0.
        best = best[(ragged.logsumexp(logits, lengths) > 0) | batch.certain[readings.first[best]]]
        best = best[_without_overlaps(readings.first[best], readings.last[best])]
        first, sizes = readings.first[best], self._lexicon.sizes[readings.entry]
        targets = Targets(
            part[first],
            batch.start[first],
            batch.end[readings.last[best]],
            sentence[first],
            readings.entry[best],
            ragged.softmax(logits, lengths)[best],
        )
        return targets, ragged.take(probabilities, sizes, best)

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
                *np.searchsorted(asked.start, [part.start, np.inf if part.last else reach])
            )
            first = np.searchsorted(ends, asked.start[here], "right").clip(max=high - low - 1)
            last = np.maximum(np.searchsorted(starts, asked.end[here]) - 1, first)
            readings = Readings(low + first, low + last, asked.entry[here], asked.inflected[here])
            logits, probabilities = self.scorer.score(batch, words, readings)
            results.append((part.last, (logits, sentence[readings.first], probabilities)))
        return results

    def _encode(self, load: list[Part]) -> tuple[Batch, np.ndarray, np.ndarray, np.ndarray]:
        """The batch and, for each word, its vector, its part and its sentence in the document."""
        batch = Batch([window for part in load for window in part.windows], self.vocabulary)
        part = ragged.owners(np.array([len(each.windows) for each in load]))[batch.window]
        first_sentences = np.array([each.first_sentence for each in load])
        sentence = (
            batch.sentence - batch.sentence[np.searchsorted(part, part)] + first_sentences[part]
        )
        return batch, self.scorer.words(batch), part, sentence


def _without_overlaps(first: np.ndarray, last: np.ndarray) -> np.ndarray:
    """Which spans to keep, reading from the left."""
    keep = np.ones(len(first), bool)
    for at in np.flatnonzero(last > first).tolist():
        if keep[at]:
            keep[at + 1 : np.searchsorted(first, last[at], "right")] = False
    return keep
