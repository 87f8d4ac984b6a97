"""A blend after its SVD."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Vectors:
    """Rows as unit vectors in half precision, and their lengths."""

    units: np.ndarray
    lengths: np.ndarray

    @classmethod
    def of(cls, rows: np.ndarray) -> "Vectors":
        lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))
        rows /= lengths[:, None] + 1e-30
        return cls(rows.astype(np.float16), lengths)

    def directions(self, rows: np.ndarray | int) -> np.ndarray:
        return self.units[rows].astype(np.float32)

    def whole(self, rows: np.ndarray | int) -> np.ndarray:
        return self.directions(rows) * self.lengths[rows, None]


@dataclass(frozen=True)
class Space:
    """A concept's dot product with a feature is the blend's smoothed value for the pair.

    Concepts are numbered: WordNet's words, then its senses, then `phrases`.
    """

    concepts: Vectors
    phrases: list[str]
    known: np.ndarray  # by concept: how many features the sources gave it
    associated: Vectors  # by word: the feature associated/WORD
    # The commonest features of the other relations. "IsA pet" has `pet` at its end.
    features: Vectors
    feature_relations: list[str]
    feature_concepts: np.ndarray
    feature_at_end: np.ndarray
