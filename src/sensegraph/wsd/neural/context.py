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
from sensegraph.wsd.neural.given_tokens import held_to_tokens
from sensegraph.wsd.neural.lemmas import choose_lemmas
from sensegraph.wsd.neural.scorer import Scorer, WordVectors
from sensegraph.wsd.neural.sense_vectors import sense_vectors


class Targets(NamedTuple):
    """Spans that were read as entries, in order."""

    chunk: np.ndarray
    start: np.ndarray
    end: np.ndarray
    sentence: np.ndarray
    entry: np.ndarray
    certainty: np.ndarray  # that the span has a sense, and that the span and the entry are right
    # The span of a split phrasal verb's particle, or else -1.
    particle_start: np.ndarray
    particle_end: np.ndarray


class Found(NamedTuple):
    targets: Targets
    probabilities: np.ndarray  # of each target's senses
    foreign_sentences: list[int]  # by chunk: how many were passed over as not English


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

    def find_targets(self, work: list[DocumentChunk]) -> Found:
        """The words and multiwords that have a sense."""
        if not any(chunk.windows for chunk in work):
            return Found(
                Targets(*[np.zeros(0, int)] * len(Targets._fields)), np.zeros(0), [0] * len(work)
            )
        batch, words, sentence = self._encode(work)
        candidates, bonus = held_to_tokens(work, batch, self._lexicon)
        foreign = words.outputs[:, self.spec.description.outputs.foreign]
        logits, probabilities = self.scorer.score(batch, words, candidates)
        sizes = self._lexicon.sizes[candidates.entry]
        best, certainty = choose_lemmas(
            candidates, logits + bonus, ragged.maxima(probabilities, sizes), foreign
        )
        first, last, entry, _, split = (column[best] for column in candidates)
        targets = Targets(
            batch.chunk[first],
            batch.start[first],
            batch.end[np.where(split, first, last)],
            sentence[first],
            entry,
            certainty,
            np.where(split, batch.start[last], -1),
            np.where(split, batch.end[last], -1),
        )
        firsts = ragged.offsets(batch.sentence_lengths)
        passed_over = np.bincount(batch.chunk[firsts[foreign[firsts] > 0]], minlength=len(work))
        probabilities = ragged.take(probabilities, sizes, best)
        return Found(targets, probabilities, passed_over.tolist())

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
        batch, words, sentence = self._encode(work)
        results = []
        for number, chunk in enumerate(work):
            low, high = np.searchsorted(batch.chunk, [number, number + 1])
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
            candidates = LemmaCandidates(
                low + first, low + last, asked.entry[here], asked.inflected[here], 0 * first
            )
            logits, probabilities = self.scorer.score(batch, words, candidates)
            results.append((chunk.last, (logits, sentence[candidates.first], probabilities)))
        return results

    def _encode(self, work: list[DocumentChunk]) -> tuple[Batch, WordVectors, np.ndarray]:
        """The batch, its words' vectors, and each word's sentence in its document."""
        batch = Batch([chunk.windows for chunk in work], self.vocabulary)
        first_sentences = np.array([chunk.first_sentence for chunk in work])[batch.chunk]
        within = batch.sentence - batch.sentence[np.searchsorted(batch.chunk, batch.chunk)]
        return batch, self.scorer.words(batch), first_sentences + within
