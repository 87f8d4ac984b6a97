"""The WordNet entries that a concept's words may stand for."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from sensegraph.core.lexicon import ADJECTIVE, NOUN, VERB
from sensegraph.core.morphology import FUNCTION_WORDS, TWO_FACED_WORDS, Form, Match, Morphology
from sensegraph.core.relations import ACTION, ANY, QUALITY, THING
from sensegraph.linking.stems import Entries, Stems, Words

# "go golf course" is about the golf course, not about going.
_LIGHT = frozenset(
    "be become can come do feel get give go have make may must put take use will".split()
)
_VAGUE = frozenset("else one other something someone thing up down out off lot more very".split())
_QUANTIFIERS = frozenset(
    """
    few first last less many most much next only same several two three four five six seven eight
    nine ten hundred thousand
    """.split()
)
_NEGATIONS = frozenset("not no never".split())
# What is said of a "fake diamond", or of "lack sleep", does not hold of the head.
_CANCELLING = frozenset(
    """
    anagram anti antonym avoid fake former homonym homophone imaginary lack non opposite prevent
    rhyme without
    """.split()
)
# The head of a noun phrase stands before these.
_MODIFIER_STARTS = frozenset("of for in on at with that which who to from by".split())
_ARTICLES = frozenset(("a", "an", "the", "to"))
# In a longer phrase, what is asserted seldom holds of the head.
_LONGEST_PHRASE = 3
_CACHED = 1 << 15


class Reading(NamedTuple):
    entries: Entries = ()
    exact: bool = False  # the entries stand for the whole concept, not for its head
    named: bool = False  # a name was dropped, as in "alpena county"


class ConceptReader:
    """A *slot* is what a relation expects at one of its ends: a thing, an action or a quality."""

    def __init__(self, morphology: Morphology) -> None:
        self._morphology, self._lexicon = morphology, morphology.lexicon
        self._stems = Stems(morphology.lexicon)
        # Many phrases share a head or a modifier.
        self._head_entries = lru_cache(_CACHED)(self._find_head_entries)
        self._is_name = lru_cache(_CACHED)(self._find_is_name)

    def read(self, concept: str, slot: str, pos: int, stemmed: bool) -> Reading:
        """`pos` is ConceptNet 5's hint, or -1."""
        forms = self._morphology.forms(concept)
        words, matches = tuple(form.text for form in forms), self._morphology.whole(forms)
        if not matches and len(words) > 1 and words[0] in _ARTICLES:
            matches = self._morphology.whole(forms[1:])
        entries = _entries([m for m in matches if m.entry % 4 == pos] or matches)
        if pos < 0:
            entries += self._stems.restore(words, entries, slot, stemmed)
        if entries:
            return Reading(_distinct(entries), exact=True)
        return self._head(words, slot, stemmed)

    def _head(self, words: Words, slot: str, stemmed: bool) -> Reading:
        """The word or multiword that a phrase is mainly about, if a statement can hold of it."""
        if not 0 < sum(word not in FUNCTION_WORDS for word in words) <= _LONGEST_PHRASE:
            return Reading()
        if any(word in _NEGATIONS or word.endswith("n't") for word in words):
            return Reading()
        read = self._head_entries
        if slot == ACTION and (verb := read(words[:2], (VERB,)) or read(words[:1], (VERB,))):
            return Reading(verb)
        if not _CANCELLING.isdisjoint(words[:-1]):
            return Reading()
        if slot == QUALITY and len(words) == 2 and self._is_attribute(*words):
            return Reading(read(words[:1], (ADJECTIVE,)))  # a "sticky substance" is sticky
        cut = next((at for at in range(1, len(words)) if words[at] in _MODIFIER_STARTS), None)
        wanted = (NOUN, ADJECTIVE) if slot != THING else (NOUN,)
        for phrase in (words[:cut], words) if cut else (words,):
            for start in range(len(phrase)):
                if entries := read(phrase[start:], wanted, stemmed and slot == THING):
                    return Reading(entries, named=any(map(self._is_name, phrase[:start])))
        return Reading(read(words[:1], (VERB,)) if slot == ANY else ())

    def _find_head_entries(
        self, words: Words, parts_of_speech: tuple[int, ...], restore: bool = False
    ) -> Entries:
        forms = list(map(self._morphology.form, words))
        if len(forms) == 1 and _is_empty(forms[0]):
            return ()
        matches = self._morphology.whole(forms)
        entries = _entries([match for match in matches if match.entry % 4 in parts_of_speech])
        if restore and (more := self._stems.restore(words, _entries(matches), THING, stemmed=True)):
            return _distinct(entry for entry in entries + more if entry % 4 in parts_of_speech)
        return entries

    def _is_attribute(self, first: str, second: str) -> bool:
        if first in TWO_FACED_WORDS or first in _QUANTIFIERS:
            return False
        usual = self._usual_pos(first), self._usual_pos(second)
        return usual == (ADJECTIVE, NOUN) and not _is_empty(self._morphology.form(first))

    def _usual_pos(self, word: str) -> int | None:
        entries = [match.entry for match in self._morphology.form(word).matches]
        return max(entries, key=self._lexicon.entry_counts.__getitem__) % 4 if entries else None

    def _find_is_name(self, word: str) -> bool:
        """Whether a word is unknown to WordNet, or known only as a name."""
        first, proper = self._lexicon.first_sense, self._lexicon.proper
        form = self._morphology.form(word)
        return not _is_empty(form) and all(
            entry % 4 == NOUN and proper[first[entry] : first[entry + 1]].all()
            for entry, _, _ in form.matches
        )


def _distinct(entries: Iterable[int]) -> Entries:
    return tuple(sorted(set(entries)))


def _entries(matches: list[Match]) -> Entries:
    """A word that WordNet lists as written means itself, but a plural may be just a plural."""
    if not matches:
        return ()
    if not all(match.inflected for match in matches):
        matches = [match for match in matches if not match.inflected or match.entry % 4 == NOUN]
    return _distinct(match.entry for match in matches)


def _is_empty(form: Form) -> bool:
    word = form.text
    return (
        not (word.isalpha() and len(word) > 1)
        or word in FUNCTION_WORDS
        or not form.spellings.isdisjoint(_LIGHT)
        or not form.spellings.isdisjoint(_VAGUE)
    )
