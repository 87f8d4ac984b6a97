"""What the context model's training and inference must agree on.

The encoder gives each word a vector: a query to hold against sense vectors, then weights for the
traits of a sense and of a reading. docs/model.md has the formula.
"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from sensegraph.core.graph_arrays import GraphArrays
from sensegraph.core.lexicon import Lexicon
from sensegraph.core.schema import HYPERNYMS, POINTERS

if TYPE_CHECKING:
    from scipy.sparse import csr_array

    from sensegraph.encoder.batch import Batch, LemmaCandidates

WEIGHTS = Path(__file__).parents[2] / "weights" / "context.safetensors"

QUERY = 256  # a word's own part of the query
DIMENSIONS = QUERY + 128  # the rest is averaged over its sentence, and gives the topic
PROPER = DIMENSIONS  # weighs "WordNet capitalises this sense"
COUNT = PROPER + 1  # weighs the log of the reading's count
TRAITS = COUNT + 1  # from here on, the weights of `reading_traits`
TRAIT_COUNT = 18
OUTPUTS = TRAITS + TRAIT_COUNT

# The weights of the word's score, the log prior, and the sentence's topic.
# training/calibrate.py prints them.
CALIBRATION = (0.71, 0.31, 0.72)

# Added to the logit of an inflected reading and of a multiword. On the development sets, the model
# takes too many participles for adjectives and too many phrases for multiwords.
INFLECTED_SHIFT, MULTIWORD_SHIFT = 0.75, -1.0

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


def neighbour_means(knowledge: GraphArrays) -> dict[str, csr_array]:
    """For each of `NEIGHBOURS`, the matrix that averages over a synset's neighbours."""
    pointers, links, up = knowledge.pointers, knowledge.links, knowledge.hypernyms
    others = knowledge.adjacency(pointers.of(set(POINTERS) - {*HYPERNYMS, "ANTONYM"})) + up.T
    weights = (links.confidence * np.where(links.exact, 1, 0.5)).astype(np.float32)
    # The constants shrink a mean over few neighbours, most of all for the noisiest kind.
    matrices = ((up, 0.01), (others, 0.5), (knowledge.adjacency(links.ends, weights), 2))
    return {
        name: (matrix * (1 / (matrix.sum(axis=1) + constant))[:, None]).tocsr()
        for name, (matrix, constant) in zip(NEIGHBOURS, matrices, strict=True)
    }
