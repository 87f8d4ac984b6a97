"""Assertions to link, with all that bears on them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from sensegraph._util.errors import SensegraphError
from sensegraph.core.graph_arrays import GraphArrays
from sensegraph.linking import ngd
from sensegraph.linking.background import Background
from sensegraph.linking.ends import Ends, find_ends
from sensegraph.loaders.files import files_below, read_lines


@dataclass(frozen=True)
class Evidence:
    knowledge: GraphArrays
    assertions: pd.DataFrame
    ends: Ends
    background: Background

    @classmethod
    def of(cls, knowledge: GraphArrays, rows: pd.DataFrame, background: Background) -> "Evidence":
        return cls(knowledge, rows, find_ends(rows, knowledge.lexicon), background)

    def closeness(self, words: np.ndarray, corpus: str | None) -> sparse.csr_array:
        """NGD's counts are over the user's corpus, or else over each synset and each assertion."""
        if corpus:
            documents = ngd.BagOfWords(self.ends.morphology).matrices(_documents(Path(corpus)))
            return ngd.closeness(documents, words)
        return ngd.closeness([self._synset_words, self.background.assertion_words], words)

    @cached_property
    def _synset_words(self) -> sparse.csr_array:
        texts = self.background.gloss_words + self.background.example_words
        return ngd.binary(texts + self.knowledge.lemmas)


def _documents(path: Path) -> Iterator[str]:
    """Each line of each file is a document."""
    empty = True
    for file in files_below(path):
        for line in filter(str.strip, read_lines(file)):
            empty = False
            yield line
    if empty:
        raise SensegraphError(f"The corpus {path} has no text.")
