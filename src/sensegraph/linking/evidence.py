"""Assertions to link, with all that bears on them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from sensegraph import arrays, disk
from sensegraph.cypher.store import Session
from sensegraph.errors import SensegraphError
from sensegraph.knowledge import Knowledge
from sensegraph.linking import ngd
from sensegraph.linking.background import Background, survey
from sensegraph.linking.ends import Ends, find_ends
from sensegraph.loaders.files import files_below, read_lines
from sensegraph.reading import conceptnet_digest, read_assertions
from sensegraph.schema import TABLES

_VERSION = 1
_BACKGROUNDS_KEPT = 3


@dataclass(frozen=True)
class Evidence:
    knowledge: Knowledge
    assertions: pd.DataFrame
    ends: Ends
    background: Background

    def closeness(self, words: np.ndarray, corpus: str | None) -> sparse.csr_array:
        """NGD's counts are over the user's corpus, or else over each synset and each assertion."""
        if corpus:
            documents = ngd.Terms(self.ends.morphology).matrices(_documents(Path(corpus)))
            return ngd.closeness(documents, words)
        return ngd.closeness([self._synset_words, self.background.assertion_words], words)

    @cached_property
    def _synset_words(self) -> sparse.csr_array:
        texts = self.background.gloss_words + self.background.example_words
        return ngd.binary(texts + self.knowledge.lemma_matrix())


def gather(
    session: Session, knowledge: Knowledge, assertions: pd.DataFrame, cache: Path, *, whole: bool
) -> Evidence:
    """`whole` says that these are all the graph's assertions. The background is made once."""
    pa.default_memory_pool().release_unused()  # Arrow's spare memory is of no use to NumPy
    ends = find_ends(assertions, knowledge.lexicon)

    def build() -> Background:
        held = assertions if whole else read_assertions(session)
        held_ends = ends if whole else find_ends(held, knowledge.lexicon)
        return survey(knowledge, read_examples(session), held, held_ends)

    key = f"{_VERSION} {knowledge.wordnet_digest} {conceptnet_digest(session)}"
    path = cache / "backgrounds" / f"{disk.digest(key.encode())}.npz"
    return Evidence(
        knowledge, assertions, ends, arrays.kept(path, Background, build, _BACKGROUNDS_KEPT)
    )


def read_examples(session: Session) -> list[str]:
    synsets = session.read(TABLES["Synset"], ["id", "examples"]).dropna(subset="id")
    return [
        "" if each is None else " . ".join(each) for each in synsets.sort_values("id")["examples"]
    ]


def _documents(path: Path) -> Iterator[str]:
    """Each line of each file is a document."""
    empty = True
    for file in files_below(path):
        for line in filter(str.strip, read_lines(file)):
            empty = False
            yield line
    if empty:
        raise SensegraphError(f"The corpus {path} has no text.")
