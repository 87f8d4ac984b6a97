"""What both linkers know beyond the assertion at hand: glosses and the rest of ConceptNet."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from sensegraph.errors import SensegraphError
from sensegraph.knowledge import Knowledge
from sensegraph.linking import ngd
from sensegraph.linking.ends import Ends, find_ends
from sensegraph.loaders.files import files_below, read_lines
from sensegraph.text.morphology import Morphology


@dataclass(frozen=True)
class Evidence:
    """`background` marks the `assertions` that are ConceptNet's own and positive.

    Only those inform the linking of others, so a row's senses do not depend on the rows that
    come with it.
    """

    knowledge: Knowledge
    examples: list[str]  # by synset
    assertions: pd.DataFrame
    background: np.ndarray

    @cached_property
    def _morphology(self) -> Morphology:
        return Morphology(self.knowledge.lexicon)

    @cached_property
    def _terms(self) -> ngd.Terms:
        return ngd.Terms(self.knowledge.lexicon, self._morphology)

    @cached_property
    def ends(self) -> Ends:
        return find_ends(self.assertions, self._morphology, self.knowledge.lexicon)

    @cached_property
    def background_ends(self) -> np.ndarray:
        return np.flatnonzero(np.tile(self.background, 2))

    @cached_property
    def gloss_words(self) -> sparse.csr_array:
        return self._terms.matrix(self.knowledge.lexicon.glosses)

    @cached_property
    def example_words(self) -> sparse.csr_array:
        return self._terms.matrix(self.examples)

    @cached_property
    def concept_words(self) -> sparse.csr_array:
        return self._terms.matrix(self.ends.concepts)

    def other_words(self, ends: np.ndarray) -> sparse.csr_array:
        """For each end, the words of the concept at the other end."""
        return self.concept_words[self.ends.concept[self.ends.other(ends)]]

    def closeness(self, words: np.ndarray, corpus: str | None) -> sparse.csr_array:
        """NGD's counts are over the user's corpus, or else over each synset and each assertion."""
        given = self._terms.matrices(_documents(Path(corpus))) if corpus else None
        return ngd.closeness(given or self._own_corpus, words)

    @cached_property
    def _own_corpus(self) -> list[sparse.csr_array]:
        synsets = self.gloss_words + self.example_words + self.knowledge.lemma_matrix()
        starts = np.flatnonzero(self.background)
        assertions = self.other_words(starts) + self.other_words(self.ends.other(starts))
        return [ngd.binary(synsets), ngd.binary(assertions)]


def _documents(path: Path) -> Iterator[str]:
    """Each line of each file is a document."""
    empty = True
    for file in files_below(path):
        for line in read_lines(file):
            if line.strip():
                empty = False
                yield line
    if empty:
        raise SensegraphError(f"The corpus {path} has no text.")
