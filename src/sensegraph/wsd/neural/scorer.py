"""The context model's scores for the readings of a batch. docs/model.md has the formula."""

from functools import cached_property
from typing import Any

import numpy as np

from sensegraph._util import ragged
from sensegraph.core.graph_arrays import GraphArrays
from sensegraph.encoder.batch import Batch, LemmaCandidates
from sensegraph.encoder.runtime import Encoder
from sensegraph.encoder.spec import ModelSpec
from sensegraph.encoder.vectors import unit
from sensegraph.wsd.neural import model

_ROWS_PER_STEP = 256  # stays in the processor's cache


class Scorer:
    def __init__(
        self, spec: ModelSpec, knowledge: GraphArrays, encoder: Encoder, vectors: np.ndarray
    ) -> None:
        self._knowledge, self._lexicon = knowledge, knowledge.lexicon
        self.encoder, self._vectors = encoder, vectors
        self._fit = spec.description.fit
        self._description, self._outputs = spec.description, spec.description.outputs
        self._all_proper = model.proper_entries(self._lexicon)
        self._log_prior = np.log(self._lexicon.prior)

    def words(self, batch: Batch) -> np.ndarray:
        """A vector for each word, whose topic part is its sentence's."""
        words = self.encoder.encode(batch.pieces, batch.cases, batch.lengths)[batch.piece]
        topics = words[:, self._outputs.topic]
        topics[:] = unit(ragged.means(topics, batch.sentence_lengths))[batch.sentence]
        return words

    def score(
        self, batch: Batch, words: np.ndarray, readings: LemmaCandidates
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each reading's logit, and the probabilities of its senses."""
        lexicon, spans = self._lexicon, span_vectors(words, readings)
        senses, sizes = lexicon.senses(readings.entry), lexicon.sizes[readings.entry]
        owners, synsets = ragged.owners(sizes), lexicon.synsets[senses]
        word, topic = np.empty((2, len(senses)))
        for at in range(0, len(senses), _ROWS_PER_STEP):
            rows = slice(at, at + _ROWS_PER_STEP)
            left, right = (
                spans[owners[rows], : self._outputs.dimensions],
                self._vectors[synsets[rows]],
            )
            word[rows] = np.einsum(
                "ij,ij->i",
                left[:, : self._outputs.query_size],
                right[:, : self._outputs.query_size],
            )
            topic[rows] = np.einsum(
                "ij,ij->i",
                left[:, self._outputs.query_size :],
                right[:, self._outputs.query_size :],
            )
        word += spans[owners, self._outputs.proper] * lexicon.proper[senses]
        prior = self._log_prior[senses]
        for_word, for_prior, for_topic = self._description.calibration.senses.values()
        final = for_word * word + for_prior * prior + for_topic * topic
        final += self.user_link_bonus(batch, batch.window[readings.first[owners]], synsets)

        traits = model.reading_traits(batch, readings, self._all_proper)
        logits = (
            (spans[:, self._outputs.traits] * traits).sum(axis=1)
            + spans[:, self._outputs.count] * np.log1p(lexicon.entry_counts[readings.entry])
            + self._fit * ragged.logsumexp(word + prior, sizes)
            + self._description.calibration.lemmas["inflected"] * readings.inflected
            + self._description.calibration.lemmas["multiword"] * (readings.last > readings.first)
        )
        return logits, ragged.softmax(final, sizes)

    @cached_property
    def _user_links(self) -> Any:
        links = self._knowledge.links
        return self._knowledge.adjacency(links.ends[links.by_user]) if links.by_user.any() else None

    def user_link_bonus(self, batch: Batch, windows: np.ndarray, synsets: np.ndarray) -> np.ndarray:
        """The bonus for each synset, by whether a link of the user's leads into its window."""
        if self._user_links is None:
            return np.zeros(len(synsets))
        lexicon, readings, size = self._lexicon, batch.readings, len(self._vectors)
        present = lexicon.synsets[lexicon.senses(readings.entry)]
        where = np.repeat(batch.window[readings.first], lexicon.sizes[readings.entry])
        rows, linked = self._user_links[present].nonzero()
        return self._description.user_link_bonus * np.isin(
            windows * size + synsets, where[rows] * size + linked
        )


def span_vectors(words: np.ndarray, readings: LemmaCandidates) -> np.ndarray:
    """A multiword's vector is the mean of its first and last words'."""
    spans = words[readings.first]
    multi = readings.last > readings.first
    spans[multi] = (spans[multi] + words[readings.last[multi]]) / 2
    return spans
