"""The context model's scores for a batch's lemma candidates. docs/model.md has the formula."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from sensegraph._util import ragged
from sensegraph.core.graph_arrays import GraphArrays
from sensegraph.core.lexicon import NOUN
from sensegraph.encoder.batch import Batch, LemmaCandidates
from sensegraph.encoder.runtime import Encoder
from sensegraph.encoder.spec import ModelSpec
from sensegraph.encoder.vectors import unit
from sensegraph.encoder.words import LOWER
from sensegraph.wsd.neural import model

Terms = dict[str, np.ndarray]

_ROWS_PER_STEP = 256  # stays in the processor's cache


class WordVectors(NamedTuple):
    """A row for each word."""

    outputs: np.ndarray  # its topic and its odds of being foreign are its sentence's
    # From the rest of its chunk: the same word's queries in other sentences, and the topic.
    document: np.ndarray


class Scorer:
    def __init__(
        self, spec: ModelSpec, knowledge: GraphArrays, encoder: Encoder, vectors: np.ndarray
    ) -> None:
        self._knowledge, self._lexicon = knowledge, knowledge.lexicon
        self.encoder, self._vectors = encoder, vectors
        self._description, self._outputs = spec.description, spec.description.outputs
        self._proper = model.proper_shares(self._lexicon)
        self._log_prior = np.log(self._lexicon.prior)

    def words(self, batch: Batch) -> WordVectors:
        layout, lengths = self._outputs, batch.sentence_lengths
        words = self.encoder.encode(batch.pieces, batch.cases, batch.lengths)[batch.piece]
        topics = unit(ragged.means(words[:, layout.topic], lengths))
        words[:, layout.topic] = topics[batch.sentence]
        foreign = ragged.sums(words[:, layout.foreign], lengths) / lengths
        words[:, layout.foreign] = foreign[batch.sentence]

        document = np.zeros((len(words), layout.dimensions), np.float32)
        _, chunk, sizes = np.unique(batch.chunk, return_inverse=True, return_counts=True)
        document[:, layout.topic] = unit(ragged.means(words[:, layout.topic], sizes))[chunk]
        repeated, elsewhere = _elsewhere(batch, words[:, layout.query])
        document[repeated, layout.query] = elsewhere
        return WordVectors(words, document)

    def score(
        self, batch: Batch, words: WordVectors, candidates: LemmaCandidates
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each candidate's log odds against having no sense, and its senses' probabilities."""
        lexicon, calibration = self._lexicon, self._description.calibration
        of_lemmas, of_senses = self.terms(batch, words, candidates)
        sizes = lexicon.sizes[candidates.entry]
        synsets = lexicon.synsets[lexicon.senses(candidates.entry)]
        bonus = self.user_link_bonus(batch, batch.window[candidates.first].repeat(sizes), synsets)
        scores = weighted(of_senses, calibration.senses) + bonus
        logits = weighted(of_lemmas, calibration.lemmas) + ragged.maxima(bonus, sizes)
        return logits, ragged.softmax(scores, sizes)

    def terms(
        self, batch: Batch, words: WordVectors, candidates: LemmaCandidates
    ) -> tuple[Terms, Terms]:
        """What calibration weighs: by candidate, and by each of their senses."""
        lexicon, layout, spans = self._lexicon, self._outputs, span_vectors(words, candidates)
        senses, sizes = lexicon.senses(candidates.entry), lexicon.sizes[candidates.entry]
        owners, synsets = ragged.owners(sizes), lexicon.synsets[senses]
        sides = {
            "word": (spans.outputs, layout.query),
            "topic": (spans.outputs, layout.topic),
            "document_word": (spans.document, layout.query),
            "document_topic": (spans.document, layout.topic),
        }
        of_senses = {name: np.empty(len(senses)) for name in sides}
        for at in range(0, len(senses), _ROWS_PER_STEP):
            rows = slice(at, at + _ROWS_PER_STEP)
            vectors = self._vectors[synsets[rows]]
            for name, (left, part) in sides.items():
                of_senses[name][rows] = np.einsum(
                    "ij,ij->i", left[owners[rows], part], vectors[:, part]
                )
        of_senses["word"] += spans.outputs[owners, layout.proper] * lexicon.proper[senses]
        of_senses["prior"] = self._log_prior[senses]

        traits = model.lemma_traits(batch, candidates, self._proper)
        fit = ragged.logsumexp(of_senses["word"] + of_senses["prior"], sizes)
        counts = np.log1p(lexicon.entry_counts[candidates.entry])
        multiword = (candidates.last > candidates.first) & (candidates.split == 0)
        of_lemmas = {
            "model": (spans.outputs[:, layout.traits] * traits).sum(axis=1)
            + spans.outputs[:, layout.count] * counts
            + self._description.fit * fit,
            "bias": np.ones(len(sizes)),
            "capitalised": batch.case[candidates.first] != LOWER,
            "inflected": candidates.inflected,
            "multiword": multiword,
            "compound": multiword & (candidates.entry % 4 == NOUN),
            "hyphenated": multiword & (batch.hyphen[candidates.first] > 0),
            "long": multiword & (candidates.last > candidates.first + 1),
            "count": counts,
            "fit": fit,
            "split": candidates.split,
        }
        return of_lemmas, of_senses

    @cached_property
    def _user_links(self) -> Any:
        links = self._knowledge.links
        return self._knowledge.adjacency(links.ends[links.by_user]) if links.by_user.any() else None

    def user_link_bonus(self, batch: Batch, windows: np.ndarray, synsets: np.ndarray) -> np.ndarray:
        """The bonus for each synset, by whether a link of the user's leads into its window."""
        if self._user_links is None:
            return np.zeros(len(synsets))
        lexicon, candidates, size = self._lexicon, batch.candidates, len(self._vectors)
        present = lexicon.synsets[lexicon.senses(candidates.entry)]
        where = np.repeat(batch.window[candidates.first], lexicon.sizes[candidates.entry])
        rows, linked = self._user_links[present].nonzero()
        return self._description.user_link_bonus * np.isin(
            windows * size + synsets, where[rows] * size + linked
        )


def weighted(terms: Terms, weights: dict[str, float]) -> np.ndarray:
    return np.sum([weights[name] * term for name, term in terms.items()], axis=0)


def span_vectors(words: WordVectors, candidates: LemmaCandidates) -> WordVectors:
    """A multiword's outputs are the mean of its first and last words'."""
    outputs, multi = words.outputs[candidates.first], candidates.last > candidates.first
    outputs[multi] = (outputs[multi] + words.outputs[candidates.last[multi]]) / 2
    return WordVectors(outputs, words.document[candidates.first])


def _elsewhere(batch: Batch, queries: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The words that recur in their chunk, and the shrunk mean of their other sentences' queries.

    A word that stands twice in one sentence often has two senses, so those do not count.
    """
    words = np.flatnonzero(batch.stem >= 0)
    stems = batch.chunk[words] << 32 | batch.stem[words]
    _, stem, counts = np.unique(stems, return_inverse=True, return_counts=True)
    order = np.argsort(stem, kind="stable")
    order = order[counts[stem[order]] > 1]
    words, stem = words[order], stem[order]

    def totals(groups: np.ndarray) -> np.ndarray:
        """For each word, its group's summed queries, and then their number."""
        _, starts, group = np.unique(groups, return_index=True, return_inverse=True)
        return np.add.reduceat(rows, starts)[group]

    rows = np.column_stack([queries[words], np.ones(len(words), np.float32)])
    others = totals(stem) - totals(stem << 32 | batch.sentence[words])
    return words, others[:, :-1] / (others[:, -1:] + 1)
