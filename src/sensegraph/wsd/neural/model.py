"""What the context model's training and inference must agree on.

The encoder gives each word a vector: a query to hold against sense vectors, then weights for the
traits of a sense and of a reading. docs/model.md has the formula.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from sensegraph.core.graph_arrays import GraphArrays
from sensegraph.core.lexicon import Lexicon
from sensegraph.core.schema import HYPERNYMS, POINTERS

if TYPE_CHECKING:
    from scipy.sparse import csr_array

    from sensegraph.encoder.batch import Batch, LemmaCandidates

NEIGHBOURS = ("hypernyms", "pointers", "commonsense")


def reading_traits(batch: Batch, readings: LemmaCandidates, all_proper: np.ndarray) -> np.ndarray:
    """Yes-or-no facts about each reading."""
    pos = readings.entry[:, None] % 4 == np.arange(4)
    multi = readings.last > readings.first
    return np.column_stack(
        [
            pos & ~multi[:, None],
            pos & multi[:, None],
            pos & (readings.inflected > 0)[:, None],
            all_proper[readings.entry],
            readings.last > readings.first + 1,
            multi & (batch.hyphen[readings.first] > 0),
            ~multi & (batch.hyphen[readings.first] > 0),
            multi & (batch.function[readings.first] > 0),
            multi & (batch.function[readings.last] > 0),
        ]
    )


def proper_entries(lexicon: Lexicon) -> np.ndarray:
    """Whether WordNet capitalises every sense of each entry."""
    return lexicon.by_entry(lexicon.proper) == lexicon.sizes


def neighbour_means(knowledge: GraphArrays, shrinkage: dict[str, float]) -> dict[str, csr_array]:
    """For each of `NEIGHBOURS`, the matrix that averages over a synset's neighbours."""
    pointers, links, up = knowledge.pointers, knowledge.links, knowledge.hypernyms
    others = knowledge.adjacency(pointers.of(set(POINTERS) - {*HYPERNYMS, "ANTONYM"})) + up.T
    weights = (links.confidence * np.where(links.exact, 1, 0.5)).astype(np.float32)
    matrices = up, others, knowledge.adjacency(links.ends, weights)
    return {
        name: (matrix * (1 / (matrix.sum(axis=1) + shrinkage[name]))[:, None]).tocsr()
        for name, matrix in zip(NEIGHBOURS, matrices, strict=True)
    }
