"""The default method: a small encoder holds each word in its context against sense vectors.

The same pass decides which words have a sense, their parts of speech, and the multiwords.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sensegraph._util import ragged
from sensegraph._util.workers.threads import in_threads
from sensegraph.core.chunks import DocumentChunk
from sensegraph.core.contexts import Context
from sensegraph.core.graph_arrays import GraphArrays
from sensegraph.core.options import GraphPart
from sensegraph.cypher.snapshot import Snapshot
from sensegraph.encoder.batch import Batch, LemmaCandidates
from sensegraph.encoder.runtime import Encoder
from sensegraph.encoder.spec import ModelSpec
from sensegraph.encoder.words import Vocabulary
from sensegraph.encoder.work_batches import work_batches
from sensegraph.wsd.neural.scorer import Scorer
from sensegraph.wsd.neural.sense_vectors import sense_vectors


class Targets(NamedTuple):
    """Spans that were read as entries, in order."""

    chunk: np.ndarray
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
    def __init__(
        self, spec: ModelSpec, knowledge: GraphArrays, encoder: Encoder, vectors: np.ndarray
    ) -> None:
        self.spec, self.knowledge, self._lexicon = spec, knowledge, knowledge.lexicon
        self.vocabulary = Vocabulary(
            self._lexicon, encoder.tokenizer, spec.description.window_pieces
        )
        self.scorer = Scorer(spec, knowledge, encoder, vectors)
        self._ingredients = spec, knowledge, encoder, vectors

    def __reduce__(self) -> tuple:
        return ContextModel, self._ingredients

    @classmethod
    def open(cls, spec: ModelSpec, snapshot: Snapshot, cache: Path, graph: str) -> "ContextModel":
        knowledge = snapshot.knowledge
        return cls(
            spec,
            knowledge.without_links() if graph == GraphPart.WORDNET else knowledge,
            Encoder(cache, spec.description.base, spec.weights),
            sense_vectors(spec, snapshot, cache, graph),
        )

    def find_targets(self, work: list[DocumentChunk]) -> tuple[Targets, np.ndarray]:
        """The words and multiwords that have a sense, and their senses' probabilities."""
        if not any(chunk.windows for chunk in work):
            return Targets(*[np.zeros(0, int)] * len(Targets._fields)), np.zeros(0)
        batch, words, chunk, sentence = self._encode(work)
        readings = batch.readings
        logits, probabilities = self.scorer.score(batch, words, readings)
        lengths = np.unique(readings.first, return_counts=True)[1]
        best = ragged.argmax(logits, lengths)
        # Having no sense is the rival reading, and its logit is 0.
        best = best[(ragged.logsumexp(logits, lengths) > 0) | batch.certain[readings.first[best]]]
        best = best[_without_overlaps(readings.first[best], readings.last[best])]
        first, sizes = readings.first[best], self._lexicon.sizes[readings.entry]
        targets = Targets(
            chunk[first],
            batch.start[first],
            batch.end[readings.last[best]],
            sentence[first],
            readings.entry[best],
            ragged.softmax(logits, lengths)[best],
        )
        return targets, ragged.take(probabilities, sizes, best)

    def score_spans(self, documents: Iterable[tuple[Proposals, str]]) -> Iterator[list[np.ndarray]]:
        """For each document: each proposal's logit, its sentence, and its senses' probabilities."""
        pieces = []
        for results in in_threads(self._score_spans, work_batches(documents, self.vocabulary)):
            for last, result in results:
                pieces.append(result)
                if last:
                    yield [np.concatenate(column) for column in zip(*pieces, strict=True)]
                    pieces = []

    def scores(self, contexts: Iterable[Context]) -> Iterator[np.ndarray]:
        documents = ((Proposals(c.start, c.end, c.entry, 0 * c.entry), c.text) for c in contexts)
        return (probabilities for _, _, probabilities in self.score_spans(documents))

    def _score_spans(self, work: list[DocumentChunk[Proposals]]) -> list[tuple[bool, tuple]]:
        nothing = (np.zeros(0), np.zeros(0, int), np.zeros(0))
        if not any(chunk.windows for chunk in work):
            return [(chunk.last, nothing) for chunk in work]
        batch, words, chunk_of, sentence = self._encode(work)
        results = []
        for number, chunk in enumerate(work):
            low, high = np.searchsorted(chunk_of, [number, number + 1])
            if low == high:
                results.append((chunk.last, nothing))
                continue
            asked, starts, ends = chunk.payload, batch.start[low:high], batch.end[low:high]
            reach = ends[-1] + batch.hyphen[high - 1]
            here = slice(
                *np.searchsorted(asked.start, [chunk.start, np.inf if chunk.last else reach])
            )
            first = np.searchsorted(ends, asked.start[here], "right").clip(max=high - low - 1)
            last = np.maximum(np.searchsorted(starts, asked.end[here]) - 1, first)
            readings = LemmaCandidates(
                low + first, low + last, asked.entry[here], asked.inflected[here]
            )
            logits, probabilities = self.scorer.score(batch, words, readings)
            results.append((chunk.last, (logits, sentence[readings.first], probabilities)))
        return results

    def _encode(
        self, work: list[DocumentChunk]
    ) -> tuple[Batch, np.ndarray, np.ndarray, np.ndarray]:
        """The batch and, for each word, its vector, its chunk and its sentence in the document."""
        batch = Batch([window for chunk in work for window in chunk.windows], self.vocabulary)
        chunk = ragged.owners(np.array([len(each.windows) for each in work]))[batch.window]
        first_sentences = np.array([each.first_sentence for each in work])
        sentence = (
            batch.sentence - batch.sentence[np.searchsorted(chunk, chunk)] + first_sentences[chunk]
        )
        return batch, self.scorer.words(batch), chunk, sentence


def _without_overlaps(first: np.ndarray, last: np.ndarray) -> np.ndarray:
    """Which spans to keep, reading from the left."""
    keep = np.ones(len(first), bool)
    for at in np.flatnonzero(last > first).tolist():
        if keep[at]:
            keep[at + 1 : np.searchsorted(first, last[at], "right")] = False
    return keep
