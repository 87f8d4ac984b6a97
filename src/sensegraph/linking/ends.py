"""The senses that each end of an assertion could mean."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from sensegraph._util import ragged
from sensegraph.core.lexicon import ADJECTIVE, NOUN, POS, VERB, Lexicon
from sensegraph.core.morphology import FUNCTION_WORDS, Form, Match, Morphology
from sensegraph.core.relations import ACTION, ANY, QUALITY, RELATIONS, THING, family
from sensegraph.linking.ngd import BagOfWords

# "go golf course" is about the golf course, not about going.
_LIGHT = frozenset(
    "be become can come do feel get give go have make may must put take use will".split()
)
_VAGUE = frozenset("else one other something someone thing up down out off lot more very".split())
# The head of a noun phrase stands before these.
_MODIFIER_STARTS = frozenset("of for in on at with that which who to from by".split())
_ARTICLES = frozenset(("a", "an", "the", "to"))
# In a longer phrase, what is asserted seldom holds of the head.
_LONGEST_PHRASE = 3
_SLOTS = [slot for slots in RELATIONS.values() for slot in slots]


@dataclass(frozen=True)
class Ends:
    """The starts of n assertions, then their ends.

    A *term* is a set of candidate senses, which many ends share. Term 0 has none.
    """

    morphology: Morphology
    concepts: list[str]
    # By end. A role is a family of relations and a side: 2 * family + side.
    concept: np.ndarray
    role: np.ndarray
    term: np.ndarray
    exact: np.ndarray
    # By term, and the terms' senses end to end.
    terms: list[tuple[int, ...]]  # their entries
    term_sizes: np.ndarray
    term_senses: np.ndarray

    @property
    def lexicon(self) -> Lexicon:
        return self.morphology.lexicon

    def other(self, ends: np.ndarray) -> np.ndarray:
        return (ends + len(self.term) // 2) % len(self.term)

    def other_words(self, ends: np.ndarray) -> sparse.csr_array:
        """For each end, the words of the concept at the other end."""
        return self._concept_words[self.concept[self.other(ends)]]

    @cached_property
    def _concept_words(self) -> sparse.csr_array:
        return BagOfWords(self.morphology).matrix(self.concepts)

    def sizes(self, ends: np.ndarray) -> np.ndarray:
        return self.term_sizes[self.term[ends]]

    def candidates(self, ends: np.ndarray) -> np.ndarray:
        """Places in `term_senses` of the candidates of each end, concatenated."""
        return ragged.ranges(self._term_starts[self.term[ends]], self.sizes(ends))

    @cached_property
    def _term_starts(self) -> np.ndarray:
        return ragged.offsets(self.term_sizes)

    @cached_property
    def prior(self) -> np.ndarray:
        """P(sense | term), beside `term_senses`."""
        weights = self.lexicon.frequencies[self.term_senses]
        return weights / np.repeat(ragged.sums(weights, self.term_sizes), self.term_sizes)


def find_ends(assertions: pd.DataFrame, lexicon: Lexicon) -> Ends:
    morphology = Morphology(lexicon)
    concept, concepts = pd.factorize(pd.concat([assertions["start"], assertions["end"]]))
    relation, relations = pd.factorize(assertions["relation"])
    families = np.array([list(RELATIONS).index(family(name)) for name in relations], int)
    role = np.concatenate([2 * families[relation], 2 * families[relation] + 1])
    hints = pd.concat([assertions["start_pos"], assertions["end_pos"]])
    hint = hints.map({pos: number for number, pos in enumerate(POS)}).fillna(-1).to_numpy(int)

    kinds = [THING, ACTION, QUALITY, ANY]
    kind = np.array([kinds.index(slot) for slot in _SLOTS])[role]
    cases, case = np.unique((concept * 4 + kind) * 5 + hint + 1, return_inverse=True)
    texts = concepts.tolist()
    terms: dict[tuple[int, ...], int] = {(): 0}
    found = []
    for code in cases.tolist():
        forms = morphology.forms(texts[code // 20])
        entries = _whole(forms, morphology, code % 5 - 1)
        exact = bool(entries)
        entries = entries or _head(forms, morphology, kinds[code // 5 % 4])
        found.append((terms.setdefault(entries, len(terms)), exact))
    term, is_exact = np.array(found, int).reshape(-1, 2)[case].T
    term_entries = np.array([entry for entries in terms for entry in entries], int)
    sizes = ragged.sums(lexicon.sizes[term_entries], np.array([len(each) for each in terms]))
    return Ends(
        morphology,
        texts,
        concept,
        role,
        term,
        is_exact > 0,
        list(terms),
        sizes.astype(int),
        lexicon.senses(term_entries),
    )


def _whole(forms: list[Form], morphology: Morphology, hint: int) -> tuple[int, ...]:
    matches = morphology.whole(forms)
    if not matches and len(forms) > 1 and forms[0].text in _ARTICLES:
        matches = morphology.whole(forms[1:])
    return _entries([match for match in matches if match.entry % 4 == hint] or matches)


def _entries(matches: list[Match]) -> tuple[int, ...]:
    """A word that WordNet lists as written means itself, but a plural may be just a plural."""
    if not all(match.inflected for match in matches):
        matches = [match for match in matches if not match.inflected or match.entry % 4 == NOUN]
    return tuple(sorted({match.entry for match in matches}))


def _head(forms: list[Form], morphology: Morphology, kind: str) -> tuple[int, ...]:
    """The entries of the word or multiword that a phrase is mainly about."""
    words = [form.text for form in forms]
    if not 0 < sum(word not in FUNCTION_WORDS for word in words) <= _LONGEST_PHRASE:
        return ()
    if any(word in ("not", "no", "never") or word.endswith("n't") for word in words):
        return ()

    def read(span: list[Form], *parts_of_speech: int) -> tuple[int, ...]:
        if len(span) == 1 and _is_empty(span[0]):
            return ()
        return _entries([m for m in morphology.whole(span) if m.entry % 4 in parts_of_speech])

    if kind == ACTION and (verb := read(forms[:2], VERB) or read(forms[:1], VERB)):
        return verb
    cut = next((at for at in range(1, len(forms)) if words[at] in _MODIFIER_STARTS), None)
    wanted = (NOUN, ADJECTIVE) if kind != THING else (NOUN,)
    for phrase in (forms[:cut], forms) if cut else (forms,):
        for start in range(len(phrase)):
            if entries := read(phrase[start:], *wanted):
                return entries
    return read(forms[:1], VERB) if kind == ANY else ()


def _is_empty(form: Form) -> bool:
    word = form.text
    return (
        not (word.isalpha() and len(word) > 1)
        or word in FUNCTION_WORDS
        or not form.spellings.isdisjoint(_LIGHT)
        or not form.spellings.isdisjoint(_VAGUE)
    )
