"""ConceptNet 4 stems every word, so "scissor", "clothe" and "live room" stand for longer lemmas."""

from collections import defaultdict
from functools import cache, cached_property
from itertools import product

from sensegraph.core.lexicon import ADJECTIVE, ADVERB, LEXNAMES, NOUN, VERB, Lexicon
from sensegraph.core.morphology import FUNCTION_WORDS
from sensegraph.core.relations import ANY, QUALITY, THING

Entries = tuple[int, ...]
Words = tuple[str, ...]

STEMMED_SOURCE = "conceptnet4"
_MOST_WORDS = 4
# A restored noun must have this share of the stem's own count: "building" has, "eats" has not.
_LEAST_SHARE = 0.15
# A noun in -ing from these files means what its verb does.
_DEEDS = frozenset(
    LEXNAMES.index(f"noun.{name}") for name in "act cognition communication process".split()
)


class Stems:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._unstem, self._followers = cache(self._find_spellings), cache(self._find_followers)
        self._latin_plurals = {  # "opus" for "opera"
            lexicon.words[entry // 4]: [form]
            for form, entries in lexicon.irregular.items()
            for entry in entries
            if entry % 4 == NOUN and form.endswith("a")
        }

    # Only phrases need these two, which are slow to build.
    @cached_property
    def _vocabulary(self) -> frozenset[str]:
        return frozenset(" ".join(self._lexicon.words).split())

    @cached_property
    def _second_words(self) -> dict[str, set[str]]:
        following = defaultdict(set)
        for first, second, *_ in (text.split() for text in self._lexicon.words if " " in text):
            following[first].add(second)
        return following

    def restore(self, words: Words, written: Entries, slot: str, stemmed: bool) -> Entries:
        """The likely lemmas that were cut to `words`, which spell the entries `written`.

        Where the source is not known to be `stemmed`, a word that fits its slot stays as it is.
        """
        if len(words) > _MOST_WORDS or (written and len(words) > 1):
            return ()
        if len(words) > 1 and self._followers(words[0]).isdisjoint(self._unstem(words[1])):
            return ()
        if len(words) == 1 and (len(words[0]) < 3 or words[0] in FUNCTION_WORDS):
            return ()
        if written and not stemmed and (slot != THING or any(e % 4 == NOUN for e in written)):
            return ()
        found = []
        for spelling in product(*map(self._unstem if len(words) > 1 else self._guesses, words)):
            if (word := self._lexicon.word(" ".join(spelling))) is None:
                continue
            for entry in range(4 * word, 4 * word + 4):
                if self._lexicon.sizes[entry] and (
                    self._phrase_fits(entry, words[0], spelling[0], slot)
                    if len(words) > 1
                    else not written or self._word_fits(entry, spelling[0], written, slot)
                ):
                    found.append(entry)
        return tuple(found)

    def _find_spellings(self, stem: str) -> list[str]:
        """The words in WordNet's lemmas that are this stem, or that a stemmer cuts to it."""
        return [word for word in self._guesses(stem) if word in self._vocabulary]

    def _guesses(self, stem: str) -> list[str]:
        plural = "es" if stem.endswith(("s", "x", "z", "ch", "sh", "o")) else "s"
        guesses = [stem, stem + plural, *self._latin_plurals.get(stem, ())]
        if self._is_verb(stem) or self._lexicon.word(stem) is None:
            roots = stem if stem.endswith(("ee", "ye")) else stem.removesuffix("e")
            guesses += map("".join, product((roots, stem + stem[-1]), ("ing", "ed")))
        if stem.endswith("y"):
            guesses += [f"{stem[:-1]}ies", f"{stem[:-1]}ied"]
        if stem.endswith("us"):  # "hawaius"
            guesses.append(f"{stem[:-2]}i")
        return guesses

    def _find_followers(self, stem: str) -> set[str]:
        """The second words of the lemmas whose first word may have been cut to this stem."""
        return set().union(*(self._second_words.get(word, ()) for word in self._unstem(stem)))

    def _is_verb(self, text: str) -> bool:
        word = self._lexicon.word(text)
        return word is not None and self._lexicon.sizes[4 * word + VERB] > 0

    def _phrase_fits(self, entry: int, stem: str, first_word: str, slot: str) -> bool:
        """As an action, "ride horse" is not the noun "riding horse"."""
        if entry % 4 == ADJECTIVE:
            return slot == QUALITY
        return entry % 4 == VERB or slot == THING or first_word == stem or not self._is_verb(stem)

    def _word_fits(self, entry: int, text: str, written: Entries, slot: str) -> bool:
        """Whether a restored lemma can rival the word as it is written."""
        lexicon, pos = self._lexicon, entry % 4
        counts = lexicon.entry_counts
        rivals = [counts[other] for other in written if other % 4 == pos]
        if pos == ADJECTIVE and slot == QUALITY:  # "excite" for "exciting"
            return not rivals and max(written, key=counts.__getitem__) % 4 == VERB
        if pos != NOUN or slot not in (THING, ANY):
            return False
        lexname = lexicon.lexnames[lexicon.synsets[lexicon.first_sense[entry]]]
        if text.endswith("ing") and lexname in _DEEDS:
            return False
        total = sum(counts[other] for other in written if other % 4 != ADVERB)
        common = counts[entry] + 1 >= _LEAST_SHARE * (total + 1)
        return common and (counts[entry] > 2 * max(rivals) if rivals else slot == THING)
