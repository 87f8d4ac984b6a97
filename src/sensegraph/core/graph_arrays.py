"""What the methods need from the graph, as arrays that open without a database."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from sensegraph._util import disk
from sensegraph.core.lexicon import Lexicon
from sensegraph.core.schema import HYPERNYMS, POINTERS

if TYPE_CHECKING:
    from scipy.sparse import csr_array


@dataclass(frozen=True)
class Pointers:
    """WordNet's edges. `ends` has a row of two synsets for each; `types` indexes `POINTERS`.

    `glosses` has the ends of the GLOSS edges.
    """

    ends: np.ndarray
    types: np.ndarray
    glosses: np.ndarray

    def of(self, names: Iterable[str]) -> np.ndarray:
        return self.ends[np.isin(self.types, [POINTERS.index(name) for name in names])]


@dataclass(frozen=True)
class Links:
    """The COMMONSENSE edges but for opposites. `by_user` marks those from the user's assertions."""

    ends: np.ndarray
    confidence: np.ndarray
    exact: np.ndarray
    by_user: np.ndarray
    support: np.ndarray

    @property
    def weights(self) -> np.ndarray:
        """An edge counts once for each assertion behind it."""
        return self.confidence * self.support


@dataclass(frozen=True)
class GraphArrays:
    lexicon: Lexicon
    pointers: Pointers
    links: Links
    has_opposites: bool = False  # whether a path in the database has edges to avoid

    @cached_property
    def wordnet_digest(self) -> str:
        """A hash that linking does not change."""
        lexicon, pointers = self.lexicon, self.pointers
        columns = lexicon.synsets, lexicon.counts, pointers.ends, pointers.types
        texts = "\n".join(lexicon.keys + lexicon.glosses).encode()
        return disk.digest(texts, *(column.tobytes() for column in columns))

    def without_links(self) -> GraphArrays:
        return replace(self, links=Links(*(column[:0] for column in vars(self.links).values())))

    def matrix(self, ends: np.ndarray, weights: np.ndarray | None = None) -> csr_array:
        """Synsets by synsets, with the summed weight of the edges from each row to each column."""
        from scipy.sparse import csr_array

        weights = np.ones(len(ends), np.float32) if weights is None else weights
        size = len(self.lexicon.synset_ids)
        return csr_array((weights, (ends[:, 0], ends[:, 1])), shape=(size, size))

    def adjacency(self, ends: np.ndarray, weights: np.ndarray | None = None) -> csr_array:
        """The same, ignoring direction."""
        directed = self.matrix(ends, weights)
        return (directed + directed.T).tocsr()

    @cached_property
    def hypernyms(self) -> csr_array:
        return self.matrix(self.pointers.of(HYPERNYMS))

    @cached_property
    def neighbours(self) -> csr_array:
        """By any of WordNet's pointers."""
        return self.adjacency(self.pointers.ends)

    @cached_property
    def lemmas(self) -> csr_array:
        """Synsets by words."""
        from scipy.sparse import csr_array

        lexicon = self.lexicon
        ones = np.ones(len(lexicon.keys), np.float32)
        shape = (len(lexicon.synset_ids), len(lexicon.words))
        return csr_array((ones, (lexicon.synsets, lexicon.entries // 4)), shape)


def row_means(matrix: csr_array) -> csr_array:
    """Rows scaled to sum to 1, so that a product with them averages over neighbours."""
    return (matrix * (1 / np.maximum(matrix.sum(axis=1), 1e-9))[:, None]).tocsr()
