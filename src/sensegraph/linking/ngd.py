"""Normalised Google Distance (Cilibrasi and Vitányi), with a local corpus in place of Google."""

from collections.abc import Iterable
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from sensegraph.core.morphology import FUNCTION_WORDS, Morphology

_STOP_WORDS = FUNCTION_WORDS | frozenset("be is are was were been have has do any".split())
_DOCUMENTS_PER_STEP = 100_000


class BagOfWords:
    """Reads texts as sets of WordNet's words."""

    def __init__(self, morphology: Morphology) -> None:
        self._lexicon, self._morphology = morphology.lexicon, morphology
        self._words = pa.array(self._lexicon.words, pa.string())

    def matrix(self, texts: list[str]) -> sparse.csr_array:
        """Texts by words: 1 where a text has a word, in any inflection, or a two-word lemma."""
        split = pc.split_pattern_regex(pc.utf8_lower(pa.array(texts, pa.string())), r"[^\pL\pN'-]+")
        tokens, rows = split.flatten(), np.asarray(pc.list_parent_indices(split))
        coded = tokens.dictionary_encode()
        lemmas = np.array([self._lemma(token) for token in coded.dictionary.to_pylist()], int)
        pairs = pc.binary_join_element_wise(tokens[:-1], tokens[1:], " ")
        multiwords = np.asarray(pc.index_in(pairs, self._words).fill_null(-1))
        words = np.concatenate(
            [lemmas[np.asarray(coded.indices)], np.where(rows[:-1] == rows[1:], multiwords, -1)]
        )
        rows = np.concatenate([rows, rows[:-1]])[words >= 0]
        shape = (len(texts), len(self._lexicon.words))
        return binary(sparse.csr_array((np.ones(len(rows)), (rows, words[words >= 0])), shape))

    def _lemma(self, token: str) -> int:
        matches = self._morphology.form(token.removesuffix("'s").strip("'")).matches
        if not matches or token in _STOP_WORDS or len(token) < 2:
            return -1
        return max(matches, key=lambda match: self._lexicon.entry_counts[match.entry]).entry // 4

    def matrices(self, texts: Iterable[str]) -> Iterable[sparse.csr_array]:
        remaining = iter(texts)
        while step := list(islice(remaining, _DOCUMENTS_PER_STEP)):
            yield self.matrix(step)


def binary(matrix: sparse.sparray) -> sparse.csr_array:
    return sparse.csr_array(matrix > 0).astype(np.float32)


def closeness(documents: Iterable[sparse.csr_array], words: np.ndarray) -> sparse.csr_array:
    """`words` by all words: 1 - NGD. NGD is capped at 1, as for words that never meet."""
    total, counts, together = 0, np.float32(0), None
    for part in documents:
        total, counts = total + part.shape[0], counts + part.sum(axis=0)
        met = part[:, words].T.tocsr() @ part
        together = met if together is None else together + met
    assert together is not None
    log_counts = np.log(np.maximum(counts, 1))
    first = np.repeat(log_counts[words], np.diff(together.indptr))
    second = log_counts[together.indices]
    # The extra document keeps the divisor above 0 for a word that is in every one.
    divisor = np.float32(np.log(total + 1)) - np.minimum(first, second)
    distance = (np.maximum(first, second) - np.log(together.data)) / divisor
    together.data = np.maximum(1 - distance, 0)
    return together
