"""What the learned linker sees of each candidate sense of an end. The weights go by these names."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from sensegraph._util import ragged
from sensegraph._util.workers import THREADS, Workers
from sensegraph.core.lexicon import Lexicon
from sensegraph.core.options import LinkOptions
from sensegraph.core.schema import HYPERNYMS
from sensegraph.encoder.runtime import Encoder
from sensegraph.linking import profiles
from sensegraph.linking.ends import Ends
from sensegraph.linking.evidence import Evidence
from sensegraph.linking.ngd import binary
from sensegraph.linking.vectors import Vectors, Weights, encode, tower

# The paper's six resources would take as long as all the other features together.
_SHORT_PROFILE = LinkOptions(resources=("gloss", "synonymy", "hypernymy"), top_n=3)
_ANCESTOR_STEPS = 10
_USAGE_SMOOTHING = 0.3

Named = dict[str, np.ndarray]


@dataclass(frozen=True)
class Candidates:
    """For n ends with k candidates each."""

    senses: np.ndarray  # n, k
    features: Named  # each n, k
    about_end: Named  # each n: facts that bear on whether the assertion makes sense


@dataclass(frozen=True)
class Overlaps:
    """Which words stand near each candidate synset, and where."""

    places: list[str]
    flags: sparse.csr_array  # synsets by words, with a bit for each of the places
    rarity: np.ndarray  # by word

    def of(self, words: sparse.csr_array, rows: np.ndarray) -> Named:
        """How rare each end's `words` are that stand in each place near its candidates, `rows`."""
        cells, (count, size) = words.tocoo(), rows.shape
        found = np.zeros((count, size, len(self.places)))
        if cells.nnz:
            flags = self.flags[rows[cells.row].ravel(), np.repeat(cells.col, size)]
            bits = flags[:, None] >> np.arange(len(self.places), dtype=np.uint8) & 1
            sums = sparse.csr_array(
                (self.rarity[cells.col], (cells.row, np.arange(cells.nnz))), (count, cells.nnz)
            )
            found = np.log1p(sums @ bits.reshape(cells.nnz, -1)).reshape(found.shape)
        return {f"overlap with {place}": found[:, :, at] for at, place in enumerate(self.places)}


@dataclass(frozen=True)
class Features:
    """The tables from which `of` gathers the features of any of the wanted ends."""

    ends: Ends
    weights: Weights
    vectors: Vectors
    overlaps: Overlaps
    # Beside `ends.set_senses`.
    synset_row: np.ndarray  # in `vectors` and `overlaps`
    of_senses: Named
    # By end.
    of_ends: Named
    first_distance: np.ndarray  # where its candidates start in `distances`
    distances: np.ndarray

    def of(self, chosen: np.ndarray) -> Candidates:
        """`chosen` are wanted ends that have equally many candidates."""
        ends, vectors, others = self.ends, self.vectors, self.ends.other(chosen)
        places = ends.candidates(chosen).reshape(len(chosen), -1)
        rows, ranks = self.synset_row[places], np.arange(places.shape[1])
        contexts = {
            "concept": vectors.of_concepts(ends.concept[chosen]),
            "other concept": vectors.of_concepts(ends.concept[others]),
            "other's senses": vectors.meanings[ends.candidate_set[others]],
            "cooccurrences": vectors.cooccurrences[ends.candidate_set[chosen]],
            "other's cooccurrences": vectors.cooccurrences[ends.candidate_set[others]],
        }
        features = {name: column[places] for name, column in self.of_senses.items()}
        expected = tower(self.weights, "end", contexts["other concept"], ends.role[chosen])
        features["towers"] = (vectors.placed[rows] @ expected[:, :, None])[:, :, 0]
        columns = np.stack(list(contexts.values()), axis=2)
        for side, table in (("gloss", vectors.glosses), ("neighbours", vectors.neighbours)):
            cosines = table[rows] @ columns
            features |= {f"{side} ~ {name}": cosines[:, :, at] for at, name in enumerate(contexts)}
        features |= self.overlaps.of(ends.other_words(chosen), rows)
        features["profile distance"] = self.distances[self.first_distance[chosen, None] + ranks]

        pairs = [("concept", name) for name in contexts if name != "concept"]
        about_end = {
            f"{first} ~ {second}": np.einsum("nd,nd->n", contexts[first], contexts[second])
            for first, second in [*pairs, ("other concept", "cooccurrences")]
        }
        about_end |= {name: column[chosen] for name, column in self.of_ends.items()}
        return Candidates(ends.set_senses[places], features, about_end)


def build_features(
    evidence: Evidence,
    wanted: np.ndarray,
    encoder: Encoder,
    weights: Weights,
    workers: Workers = THREADS,
) -> Features:
    ends = evidence.ends
    distances = profiles.distances(evidence, wanted, _SHORT_PROFILE, workers)  # needs most memory
    first_distance = np.zeros(len(ends.role), np.int64)
    first_distance[wanted] = ragged.offsets(ends.sizes(wanted))
    synsets, synset_row = np.unique(ends.lexicon.synsets[ends.set_senses], return_inverse=True)
    return Features(
        ends=ends,
        weights=weights,
        vectors=encode(evidence, wanted, synsets, encoder, weights, workers),
        overlaps=_overlaps(evidence, synsets),
        synset_row=synset_row,
        of_senses=_of_senses(evidence, weights),
        of_ends=_of_ends(evidence),
        first_distance=first_distance,
        distances=distances,
    )


def key_hashes(lexicon: Lexicon, senses: np.ndarray) -> np.ndarray:
    """Numbers for sense keys, which other wordnets share."""
    keys = np.array([lexicon.keys[sense] for sense in senses.tolist()], object)
    return pd.util.hash_array(keys, categorize=False).view(np.int64)


def _usage(ends: Ends, weights: Weights) -> np.ndarray:
    """Each candidate's share of all that ConceptNet states about its concept."""
    counts = pd.Series(weights["usage"], weights["usage.keys"])
    found = counts.reindex(key_hashes(ends.lexicon, ends.set_senses), fill_value=0).to_numpy()
    return ragged.softmax(np.log(found + _USAGE_SMOOTHING), ends.set_sizes[1:])


def _of_senses(evidence: Evidence, weights: Weights) -> Named:
    pointers, lexicon, ends = evidence.knowledge.pointers, evidence.ends.lexicon, evidence.ends
    senses, size = ends.set_senses, len(lexicon.glosses)
    synsets = lexicon.synsets[senses]
    counts = {
        "count": lexicon.counts[senses],
        "rank": lexicon.ranks[senses],
        "synonyms": np.bincount(lexicon.synsets, minlength=size)[synsets],
        "synset count": np.bincount(lexicon.synsets, lexicon.counts, minlength=size)[synsets],
        "pointers": np.bincount(pointers.ends.ravel(), minlength=size)[synsets],
        "hyponyms": np.bincount(pointers.of(HYPERNYMS)[:, 1], minlength=size)[synsets],
        "gloss length": evidence.background.gloss_words.sum(axis=1)[synsets],
    }
    names_synset = [
        lexicon.names[synset].rsplit(".", 2)[0] == lexicon.keys[sense].partition("%")[0]
        for sense, synset in zip(senses.tolist(), synsets.tolist(), strict=True)
    ]
    features = {
        "prior": np.log(ends.prior),
        "usage": np.log(_usage(ends, weights)),
        **{name: np.log1p(column) for name, column in counts.items()},
        "is first": lexicon.ranks[senses] == 0,
        "is a name": lexicon.proper[senses],
        "names its synset": np.array(names_synset),
    }
    return {name: column.astype(np.float32) for name, column in features.items()}


def _of_ends(evidence: Evidence) -> Named:
    ends = evidence.ends
    assertions = evidence.background.cooccurrences_of(ends).sum(axis=1)
    return {"assertions": np.log1p(assertions)[ends.candidate_set]}


def _overlaps(evidence: Evidence, synsets: np.ndarray) -> Overlaps:
    knowledge, background = evidence.knowledge, evidence.background
    lemmas, glosses = knowledge.lemmas, background.gloss_words
    near = knowledge.neighbours[synsets]

    def closure(step: sparse.csr_array) -> sparse.csr_array:
        reached = first = step[synsets]
        for _ in range(_ANCESTOR_STEPS):
            reached = first + reached @ step
        return reached

    places = {
        "gloss": glosses[synsets],
        "examples": background.example_words[synsets],
        "synonyms": lemmas[synsets],
        "neighbours": near @ lemmas,
        "neighbours' glosses": near @ glosses,
        "ancestors": closure(knowledge.hypernyms) @ lemmas,
        "descendants": closure(knowledge.hypernyms.T.tocsr()) @ lemmas,
    }
    flags = sparse.csr_array(
        sum(
            binary(words).astype(np.uint8) * np.uint8(1 << bit)
            for bit, words in enumerate(places.values())
        )
    )
    flags.sum_duplicates()  # sorts each row, so that a look-up is a binary search
    rarity = np.log(glosses.shape[0] / (1 + glosses.sum(axis=0))).clip(0)
    return Overlaps(list(places), flags, rarity)
