"""The linker's vectors. They come from the frozen encoder: one for a concept, none for a row."""

from dataclasses import dataclass

import numpy as np

from sensegraph._util.workers import THREADS, Workers
from sensegraph.core.graph_arrays import GraphArrays, row_means
from sensegraph.encoder.glosses import SomeGlosses
from sensegraph.encoder.runtime import Encoder
from sensegraph.encoder.vectors import centred, embed, unit
from sensegraph.linking.evidence import Evidence
from sensegraph.linking.ngd import binary

Weights = dict[str, np.ndarray]


@dataclass(frozen=True)
class Vectors:
    # By candidate synset.
    glosses: np.ndarray
    neighbours: np.ndarray
    placed: np.ndarray  # by the sense tower
    # By candidate set: its glosses, and those at the other ends of all its assertions.
    meanings: np.ndarray
    cooccurrences: np.ndarray
    # The concepts that were encoded, and their vectors before centring.
    concept_numbers: np.ndarray
    concepts: np.ndarray
    centre: np.ndarray

    def of_concepts(self, numbers: np.ndarray) -> np.ndarray:
        return centred(self.concepts[np.searchsorted(self.concept_numbers, numbers)], self.centre)


def encode(
    evidence: Evidence,
    wanted: np.ndarray,
    synsets: np.ndarray,
    encoder: Encoder,
    weights: Weights,
    workers: Workers = THREADS,
) -> Vectors:
    """For the `wanted` ends and the ends that face them. `synsets` are all the candidates."""
    ends, knowledge, background = evidence.ends, evidence.knowledge, evidence.background
    lexicon, centre = knowledge.lexicon, weights["centre"]
    cooccurrences = background.cooccurrences_of(ends)
    met = np.unique(cooccurrences.indices)
    meanings = background.meanings[met]
    needed = [synsets, knowledge.neighbours[synsets].indices, meanings.indices]
    glosses = SomeGlosses(encoder, lexicon, centre, needed, workers)
    tables = synset_vectors(knowledge, synsets, glosses)
    numbers = np.union1d(ends.concept[wanted], ends.concept[ends.other(wanted)])
    texts = [ends.concepts[number] for number in numbers]
    return Vectors(
        glosses=tables[0],
        neighbours=tables[1],
        placed=tower(weights, "sense", np.hstack(tables), lexicon.lexnames[synsets]),
        meanings=unit(glosses.mixed(ends.by_synset())),
        cooccurrences=unit(cooccurrences[:, met] @ unit(glosses.mixed(meanings))),
        concept_numbers=numbers,
        concepts=embed(encoder, texts, "Encoding concepts", workers),
        centre=centre,
    )


def synset_vectors(
    knowledge: GraphArrays, synsets: np.ndarray, glosses: SomeGlosses
) -> tuple[np.ndarray, np.ndarray]:
    """The vector of each synset's gloss, and the mean of its WordNet neighbours'."""
    gloss_vectors, near = glosses.of(synsets), row_means(binary(knowledge.neighbours[synsets]))
    return gloss_vectors, unit(glosses.mixed(near) + 0.1 * gloss_vectors)


def tower(weights: Weights, name: str, vectors: np.ndarray, kinds: np.ndarray) -> np.ndarray:
    """One of two small networks that place a sense near the ends that it is asserted with."""
    hidden = np.maximum(vectors @ weights[f"{name}.in"] + weights[f"{name}.kinds"][kinds], 0)
    return unit(vectors @ weights[f"{name}.direct"] + hidden @ weights[f"{name}.out"])
