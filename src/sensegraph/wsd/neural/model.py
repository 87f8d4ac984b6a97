"""What the context model's training and inference must agree on.

The encoder gives each word a vector: a query to hold against sense vectors, then weights for the
traits of a sense and of a lemma. docs/model.md has the formula.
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

TRAITS = 23  # the columns of `lemma_traits`
NEIGHBOURS = ("hypernyms", "pointers", "commonsense")


def lemma_traits(batch: Batch, candidates: LemmaCandidates, proper: np.ndarray) -> np.ndarray:
    """Yes-or-no facts about each candidate. `proper` is `proper_shares`."""
    first, last, entry, inflected, split = candidates
    pos, split = entry[:, None] % 4 == np.arange(4), split > 0
    multi = (last > first) & ~split
    return np.column_stack(
        [
            pos & (last == first)[:, None],
            pos & multi[:, None],
            pos & (inflected > 0)[:, None],
            proper[entry] == 1,
            multi & (last > first + 1),
            multi & (batch.hyphen[first] > 0),
            ~multi & (batch.hyphen[first] > 0),
            multi & (batch.function[first] > 0),
            multi & (batch.function[last] > 0),
            proper[entry] > 0,
            split,
            split & (last == first + 2),
            split & (last > first + 4),
            split & (batch.function[last] > 0),
        ]
    )


def proper_shares(lexicon: Lexicon) -> np.ndarray:
    """The share of each entry's senses that WordNet capitalises."""
    return lexicon.by_entry(lexicon.proper) / np.maximum(lexicon.sizes, 1)


def neighbour_means(knowledge: GraphArrays, shrinkage: dict[str, float]) -> dict[str, csr_array]:
    """For each of `NEIGHBOURS`, the matrix that averages over a synset's neighbours."""
    pointers, links, up = knowledge.pointers, knowledge.links, knowledge.hypernyms
    others = knowledge.adjacency(pointers.of(set(POINTERS) - {*HYPERNYMS, "ANTONYM"})) + up.T
    weights = (links.weights * np.where(links.exact, 1, 0.5)).astype(np.float32)
    matrices = up, others, knowledge.adjacency(links.ends, weights)
    return {
        name: (matrix * (1 / (matrix.sum(axis=1) + shrinkage[name]))[:, None]).tocsr()
        for name, matrix in zip(NEIGHBOURS, matrices, strict=True)
    }
