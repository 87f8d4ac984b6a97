"""From the form of a word or phrase to the WordNet entries that it may stand for."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from sensegraph.core.lexicon import ADJECTIVE, NOUN, VERB, Lexicon

# WordNet lists most of these, as abbreviations or rare nouns: "in" is an inch, "it" is IT.
FUNCTION_WORDS = frozenset(
    """
    a an the this that these those i me my myself you your yours yourself yourselves he him
    his himself she her hers herself it its itself we us our ours ourselves they them their theirs
    themselves who whom whose which what when where why how whether and or nor but if because
    although though unless than as at by for from in into of on onto to with without upon among
    via per not no cannot shall should would could ought
    """.split()
)

# These have a sense in some sentences and only a grammatical job in others.
TWO_FACED_WORDS = frozenset(
    """
    be am is are was were been being have has had having do does did can will may might must
    all another any both each either every neither one some such whatever whatsoever wherever there
    about above according across after along alongside around away before behind below beneath
    besides between beyond despite down except inside like near off out outside over past plus
    round since through throughout till under unlike up within however instead otherwise so while
    yet em etc. oh yeah yes
    """.split()
)

# A phrasal verb's object may stand before these: "turn it down".
PARTICLES = frozenset(
    """
    about across along apart around aside away back down forward in off on out over round through
    together up
    """.split()
)

# morphy(7WN)'s rules: an ending, and what the base form has in its place.
_ENDINGS = {
    NOUN: "s: ses:s xes:x zes:z ches:ch shes:sh men:man ies:y",
    VERB: "s: ies:y es:e es: ed:e ed: ing:e ing:",
    ADJECTIVE: "er: est: er:e est:e",
}
_RULES = [
    (pos, ending, replacement)
    for pos, rules in _ENDINGS.items()
    for ending, replacement in (rule.split(":") for rule in rules.split())
]
_SUFFIXES = tuple({ending for _, ending, _ in _RULES})
INVISIBLE = "\u00ad\u200b\u200c\u200d\u2060\ufeff"  # the soft hyphen, and those without width
_PLAIN = str.maketrans("’‘ʼ‐", "'''-", INVISIBLE)
_PARTS = re.compile(r"'s\b|[^ -]+?(?='s\b|[ -]|$)")
_CACHED = 1 << 17
UNINFLECTED = -1


def normal(word: str) -> str:
    """As WordNet spells: lower case, straight quotes, and no accents or ligatures."""
    if word.isascii():
        return word.lower()
    letters = unicodedata.normalize("NFKD", word).translate(_PLAIN)
    return "".join(letter for letter in letters if not unicodedata.combining(letter)).lower()


class Match(NamedTuple):
    entry: int
    inflected: bool
    length: int = 1


class Form(NamedTuple):
    """One word of a text, in normal form."""

    text: str
    # The word itself and its base forms, each with the part of speech that inflects to the word.
    stems: tuple[tuple[str, int], ...]
    spellings: frozenset[str]
    matches: tuple[Match, ...]
    # The second words of the multiwords that it can start.
    followers: frozenset[str]


class Morphology:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self._sizes = lexicon.sizes.data  # a memoryview is faster to index one item at a time
        self.form = lru_cache(_CACHED)(self._form)
        self._multiwords = lru_cache(_CACHED)(self._find_multiwords)

    def __reduce__(self) -> tuple:
        return Morphology, (self.lexicon,)

    def _form(self, text: str) -> Form:
        matches = [Match(entry, False) for entry in self._entries(self.lexicon.word(text))]
        stems = [(text, UNINFLECTED)]
        for entry in self._bases(text):
            stems.append((self.lexicon.words[entry // 4], entry % 4))
            matches.append(Match(entry, True))
        spellings = frozenset(stem for stem, _ in stems)
        followers = frozenset().union(*map(self._multiwords, spellings))
        return Form(text, tuple(stems), spellings, tuple(matches), followers)

    def _entries(self, word: int | None) -> list[int]:
        return [] if word is None else [e for e in range(4 * word, 4 * word + 4) if self._sizes[e]]

    def _bases(self, text: str) -> list[int]:
        bases = list(self.lexicon.irregular.get(text, ()))
        irregular = {entry % 4 for entry in bases}
        for pos, ending, replacement in _RULES if text.endswith(_SUFFIXES) else ():
            if not text.endswith(ending) or (pos in irregular and pos != NOUN):
                continue
            if ending == "s" and text.endswith("ss"):
                continue
            base = text.removesuffix(ending) + replacement
            word = self.lexicon.word(base) if len(base) > 1 else None
            if word is not None and self._sizes[4 * word + pos]:
                bases.append(4 * word + pos)
        return [entry for entry in dict.fromkeys(bases) if self.lexicon.words[entry // 4] != text]

    def _find_multiwords(self, first: str) -> dict[str, list[tuple[list[str], int]]]:
        """By second word: the parts and number of each multiword that starts with `first`."""
        if first.endswith("n't"):  # "don't know" is hardly ever the noun
            return {}
        words = self.lexicon.words
        found: dict[str, list[tuple[list[str], int]]] = {}
        # Spaces, apostrophes and hyphens all sort before the full stop.
        for word in range(bisect_left(words, f"{first} "), bisect_left(words, f"{first}.")):
            parts = _PARTS.findall(words[word])
            if len(parts) > 1 and parts[0] == first:
                found.setdefault(parts[1], []).append((parts, word))
        return found

    def multiwords(self, forms: Sequence[Form]) -> Iterator[Match]:
        """The multiwords that `forms`, which are two or more, begin with.

        The first or last word may be inflected: "took off", "fire engines".
        """
        for stem, first_pos in forms[0].stems:
            by_second = self._multiwords(stem)
            for second in sorted(forms[1].spellings.intersection(by_second)):
                for parts, word in by_second[second]:
                    if len(parts) > len(forms) or any(
                        parts[at] != forms[at].text for at in range(1, len(parts) - 1)
                    ):
                        continue
                    for last, last_pos in forms[len(parts) - 1].stems:
                        inflections = {first_pos, last_pos} - {UNINFLECTED}
                        for entry in self._entries(word) if last == parts[-1] else ():
                            if inflections <= {entry % 4}:
                                yield Match(entry, bool(inflections), len(parts))

    def forms(self, phrase: str) -> list[Form]:
        """The words of a short, plain phrase such as a concept."""
        return [self.form(part) for part in _PARTS.findall(normal(phrase))]

    def whole(self, forms: Sequence[Form]) -> list[Match]:
        """The entries that these words stand for together."""
        if len(forms) < 2:
            return list(forms[0].matches) if forms else []
        if forms[0].followers.isdisjoint(forms[1].spellings):
            return []
        return [match for match in self.multiwords(forms) if match.length == len(forms)]
