"""What the learned linker sees of each candidate sense of an end."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from sensegraph._util import ragged
from sensegraph._util.workers import THREADS, Workers
from sensegraph.core.graph_arrays import GraphArrays, row_means
from sensegraph.core.options import LinkOptions
from sensegraph.core.schema import HYPERNYMS
from sensegraph.encoder.glosses import SomeGlosses
from sensegraph.encoder.runtime import Encoder
from sensegraph.encoder.vectors import centred, embed, unit
from sensegraph.linking import profiles
from sensegraph.linking.evidence import Evidence
from sensegraph.linking.ngd import binary

# The paper's six resources would take as long as all the other features together.
_SHORT_PROFILE = LinkOptions(resources=("gloss", "synonymy", "hypernymy"), top_n=3)
_ANCESTOR_STEPS = 10


Weights = dict[str, np.ndarray]


@dataclass(frozen=True)
class Candidates:
    """For n ends with k candidates each."""

    senses: np.ndarray  # n, k
    features: np.ndarray  # n, k, features
    about_end: np.ndarray  # n, facts that bear on whether the assertion makes sense


def synset_vectors(
    knowledge: GraphArrays, synsets: np.ndarray, glosses: SomeGlosses
) -> tuple[np.ndarray, np.ndarray]:
    """The vector of each synset's gloss, and the mean of its WordNet neighbours'."""
    own, near = glosses.of(synsets), row_means(binary(knowledge.neighbours[synsets]))
    return own, unit(glosses.mixed(near) + 0.1 * own)


def tower(weights: Weights, name: str, vectors: np.ndarray, kinds: np.ndarray) -> np.ndarray:
    """One of two small networks that place a sense near the ends that it is asserted with."""
    hidden = np.maximum(vectors @ weights[f"{name}.in"] + weights[f"{name}.kinds"][kinds], 0)
    return unit(vectors @ weights[f"{name}.direct"] + hidden @ weights[f"{name}.out"])


class Features:
    """Vectors come from the frozen encoder, one for each concept and none for an assertion."""

    def __init__(
        self,
        evidence: Evidence,
        wanted: np.ndarray,
        encoder: Encoder,
        weights: Weights,
        workers: Workers = THREADS,
    ) -> None:
        self._evidence, self._ends, self._weights = evidence, evidence.ends, weights
        self._lexicon = evidence.knowledge.lexicon
        self._term_synsets = self._lexicon.synsets[self._ends.term_senses]
        # The tables below have a row for each of these.
        self._synsets, self._row = np.unique(self._term_synsets, return_inverse=True)
        self._profile(wanted, workers)  # first, as it needs the most memory for a while
        self._encode(encoder, wanted, workers)
        self._static = self._static_features()
        self._overlaps = self._overlap_flags()
        glosses_per_word = evidence.background.gloss_words.sum(axis=0)
        self._rarity = np.log(len(self._lexicon.glosses) / (1 + glosses_per_word)).clip(0)

    def _encode(self, encoder: Encoder, wanted: np.ndarray, workers: Workers) -> None:
        ends, lexicon, weights, synsets = self._ends, self._lexicon, self._weights, self._synsets
        knowledge, background = self._evidence.knowledge, self._evidence.background
        # A term's company is what stands at the other ends of all its assertions.
        company = background.company_of(ends)
        met = np.unique(company.indices)
        meanings = background.meanings[met]
        needed = [synsets, knowledge.neighbours[synsets].indices, meanings.indices]
        glosses = SomeGlosses(encoder, lexicon, weights["centre"], needed, workers)
        self._company = unit(company[:, met] @ unit(glosses.mixed(meanings)))
        self._company_size = np.log1p(company.sum(axis=1))
        self._glosses, self._neighbours = tables = synset_vectors(knowledge, synsets, glosses)
        del glosses
        self._placed = tower(weights, "sense", np.hstack(tables), lexicon.lexnames[synsets])

        shape = (len(ends.term_sizes), len(synsets))
        places = ragged.owners(ends.term_sizes), self._row
        priors = sparse.csr_array((ends.prior.astype(np.float32), places), shape)
        self._term_vectors = unit(priors @ self._glosses)

        self._encoded = np.union1d(ends.concept[wanted], ends.concept[ends.other(wanted)])
        texts = [ends.concepts[concept] for concept in self._encoded]
        self._concepts = embed(encoder, texts, "Encoding concepts", workers)

    def concept_vectors(self, chosen: np.ndarray) -> np.ndarray:
        rows = np.searchsorted(self._encoded, self._ends.concept[chosen])
        return centred(self._concepts[rows], self._weights["centre"])

    def _static_features(self) -> np.ndarray:
        knowledge, lexicon = self._evidence.knowledge, self._lexicon
        senses, synsets, size = self._ends.term_senses, self._term_synsets, len(lexicon.glosses)
        counts = [
            lexicon.counts[senses],
            lexicon.ranks[senses],
            np.bincount(lexicon.synsets, minlength=size)[synsets],
            np.bincount(lexicon.synsets, lexicon.counts, minlength=size)[synsets],
            np.bincount(knowledge.pointers.ends.ravel(), minlength=size)[synsets],
            np.bincount(knowledge.pointers.of(HYPERNYMS)[:, 1], minlength=size)[synsets],
            self._evidence.background.gloss_words.sum(axis=1)[synsets],
        ]
        names_it = [
            lexicon.names[synset].rsplit(".", 2)[0] == lexicon.keys[sense].partition("%")[0]
            for sense, synset in zip(senses.tolist(), synsets.tolist(), strict=True)
        ]
        flags = [lexicon.ranks[senses] == 0, lexicon.proper[senses], names_it]
        return np.column_stack([np.log(self._ends.prior), *np.log1p(counts), *flags]).astype(
            np.float32
        )

    def _overlap_flags(self) -> sparse.csr_array:
        """Synsets by words, with a bit for each place near the synset where the word stands."""
        evidence, knowledge = self._evidence, self._evidence.knowledge
        lemmas, glosses = knowledge.lemmas, evidence.background.gloss_words
        synsets, up = self._synsets, knowledge.hypernyms
        near = knowledge.neighbours[synsets]
        places = [each[synsets] for each in (glosses, evidence.background.example_words, lemmas)]
        places += [near @ lemmas, near @ glosses]
        for step in (up, up.T.tocsr()):
            reached = first = step[synsets]
            for _ in range(_ANCESTOR_STEPS):
                reached = first + reached @ step
            places.append(reached @ lemmas)
        flags = sum(
            binary(place).astype(np.uint8) * np.uint8(1 << bit) for bit, place in enumerate(places)
        )
        self._overlap_bits = np.arange(len(places), dtype=np.uint8)
        flags = sparse.csr_array(flags)
        flags.sum_duplicates()  # sorts each row, so that a look-up is a binary search
        return flags

    def _profile(self, wanted: np.ndarray, workers: Workers) -> None:
        evidence, ends = self._evidence, self._ends
        self._profile_start = np.zeros(len(ends.term), np.int64)
        self._profile_start[wanted] = ragged.offsets(ends.sizes(wanted))
        self._distances = profiles.distances(evidence, wanted, _SHORT_PROFILE, workers)

    def of(self, chosen: np.ndarray) -> Candidates:
        """`chosen` are wanted ends that have equally many candidates."""
        ends, others = self._ends, self._ends.other(chosen)
        places = ends.candidates(chosen).reshape(len(chosen), -1)
        own, other = self.concept_vectors(chosen), self.concept_vectors(others)
        terms, other_terms = ends.term[chosen], ends.term[others]
        clues = np.stack(
            [
                own,
                other,
                self._term_vectors[other_terms],
                self._company[terms],
                self._company[other_terms],
            ],
            axis=1,
        )
        rows = self._row[places]
        columns = clues.transpose(0, 2, 1)
        expected = tower(self._weights, "end", other, ends.role[chosen])
        distances = self._distances[self._profile_start[chosen, None] + np.arange(places.shape[1])]
        parts = [
            self._static[places],
            self._placed[rows] @ expected[:, :, None],
            self._glosses[rows] @ columns,
            self._neighbours[rows] @ columns,
            self._overlap(chosen, rows),
            distances[:, :, None],
        ]
        weights = self._evidence.assertions["weight"].to_numpy()[np.minimum(chosen, others)]
        about_end = [
            *np.einsum("nd,ncd->cn", own, clues[:, 1:]),
            np.einsum("nd,nd->n", other, clues[:, 3]),
            np.log(weights.clip(0.25, 8)),
            self._company_size[terms],
        ]
        features = np.concatenate(parts, axis=2, dtype=np.float32)
        return Candidates(ends.term_senses[places], features, np.column_stack(about_end))

    def _overlap(self, chosen: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """The rarity of the other end's words that stand in each place near each candidate."""
        words = self._ends.other_words(chosen).tocoo()
        count, size = rows.shape
        if not words.nnz:
            return np.zeros((count, size, len(self._overlap_bits)))
        flags = self._overlaps[rows[words.row].ravel(), np.repeat(words.col, size)]
        bits = (flags[:, None] >> self._overlap_bits & 1).reshape(words.nnz, -1)
        sums = sparse.csr_array(
            (self._rarity[words.col], (words.row, np.arange(words.nnz))), (count, words.nnz)
        )
        return np.log1p(sums @ bits).reshape(count, size, -1)
