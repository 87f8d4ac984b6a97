"""The senses that each end of an assertion could mean."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from sensegraph._util import ragged
from sensegraph.core.lexicon import POS, Lexicon
from sensegraph.core.morphology import Morphology
from sensegraph.core.relations import RELATIONS, family
from sensegraph.linking.concepts import ConceptReader
from sensegraph.linking.ngd import BagOfWords
from sensegraph.linking.stems import STEMMED_SOURCE, Entries

_SLOTS = [slot for slots in RELATIONS.values() for slot in slots]


@dataclass(frozen=True)
class Ends:
    """The starts of n assertions, then their ends.

    Many ends share one set of candidate senses. Set 0 is empty.
    """

    morphology: Morphology
    concepts: list[str]
    # By end. A role is a family of relations and a side: 2 * family + side.
    concept: np.ndarray
    role: np.ndarray
    candidate_set: np.ndarray
    exact: np.ndarray
    # By candidate set, and the sets' senses end to end.
    set_entries: list[Entries]
    set_sizes: np.ndarray
    set_senses: np.ndarray

    @property
    def lexicon(self) -> Lexicon:
        return self.morphology.lexicon

    def other(self, ends: np.ndarray) -> np.ndarray:
        return (ends + len(self.candidate_set) // 2) % len(self.candidate_set)

    def other_words(self, ends: np.ndarray) -> sparse.csr_array:
        """For each end, the words of the concept at the other end."""
        return self._concept_words[self.concept[self.other(ends)]]

    @cached_property
    def _concept_words(self) -> sparse.csr_array:
        return BagOfWords(self.morphology).matrix(self.concepts)

    def sizes(self, ends: np.ndarray) -> np.ndarray:
        return self.set_sizes[self.candidate_set[ends]]

    def candidates(self, ends: np.ndarray) -> np.ndarray:
        """Places in `set_senses` of the candidates of each end, concatenated."""
        return ragged.ranges(self._set_starts[self.candidate_set[ends]], self.sizes(ends))

    @cached_property
    def _set_starts(self) -> np.ndarray:
        return ragged.offsets(self.set_sizes)

    @cached_property
    def prior(self) -> np.ndarray:
        """P(sense | candidate set), beside `set_senses`."""
        weights = self.lexicon.frequencies[self.set_senses]
        return weights / np.repeat(ragged.sums(weights, self.set_sizes), self.set_sizes)

    def by_synset(self) -> sparse.csr_array:
        """Candidate sets by synsets: the prior."""
        places = ragged.owners(self.set_sizes), self.lexicon.synsets[self.set_senses]
        shape = len(self.set_sizes), len(self.lexicon.names)
        return sparse.csr_array((self.prior.astype(np.float32), places), shape)


def find_ends(assertions: pd.DataFrame, lexicon: Lexicon) -> Ends:
    morphology = Morphology(lexicon)
    concept, concepts = pd.factorize(pd.concat([assertions["start"], assertions["end"]]))
    relation, relations = pd.factorize(assertions["relation"])
    families = np.array([list(RELATIONS).index(family(name)) for name in relations], int)
    role = np.concatenate([2 * families[relation], 2 * families[relation] + 1])
    hints = pd.concat([assertions["start_pos"], assertions["end_pos"]])
    hint = hints.map({pos: number for number, pos in enumerate(POS)}).fillna(-1).to_numpy(int)

    # Ends that agree in all of these are read once.
    slot, slots = pd.factorize(pd.Series(_SLOTS))
    stemmed = np.tile(assertions["source"] == STEMMED_SOURCE, 2)
    facts = concept, slot[role], hint + 1, stemmed
    shape = len(concepts), len(slots), len(POS) + 1, 2
    cases, case = np.unique(np.ravel_multi_index(facts, shape), return_inverse=True)
    texts, slot_names, reader = concepts.tolist(), slots.tolist(), ConceptReader(morphology)
    numbers: dict[Entries, int] = {(): 0}
    found = []
    columns = (column.tolist() for column in np.unravel_index(cases, shape))
    for text, kind, pos, stems in zip(*columns, strict=True):
        entries, exact, named = reader.read(texts[text], slot_names[kind], pos - 1, stems > 0)
        found.append((numbers.setdefault(entries, len(numbers)), exact, named))
    candidate_set, is_exact, is_named = np.array(found, int).reshape(-1, 3)[case].T
    # What is stated of "alpena county" does not hold of counties.
    is_subject = (role % 2 == 0) & (role // 2 != list(RELATIONS).index("RelatedTo"))
    candidate_set[is_subject & (is_named > 0)] = 0
    every_entry = np.array([entry for entries in numbers for entry in entries], int)
    sizes = ragged.sums(lexicon.sizes[every_entry], np.array([len(each) for each in numbers]))
    return Ends(
        morphology=morphology,
        concepts=texts,
        concept=concept,
        role=role,
        candidate_set=candidate_set,
        exact=is_exact > 0,
        set_entries=list(numbers),
        set_sizes=sizes.astype(int),
        set_senses=lexicon.senses(every_entry),
    )
