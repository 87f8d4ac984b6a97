"""Cutting text into words, and what is known of a word before its context is seen."""

import re
from array import array
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain

import msgspec
from tokenizers import Tokenizer

from sensegraph.core.lexicon import Lexicon
from sensegraph.core.morphology import (
    FUNCTION_WORDS,
    INVISIBLE,
    PARTICLES,
    Form,
    Morphology,
    normal,
)

# Groups are atomic, not possessive, since those match wrongly in Python 3.11.2.
_LINE_END_HYPHEN = r"[-‐\u00ad](?:\r\n?|\n)[ \t]{0,16}+"
_LETTERS = (
    rf"[^\W_]++(?>(?:(?<=[a-z]){_LINE_END_HYPHEN}[a-z][^\W_]*+"
    rf"|[\u0300-\u036f]++[^\W_]*+|[{INVISIBLE}]++[^\W_]++)*)"
)
_CLITIC = r"(?i:s|d|m|re|ve|ll)\b"
# Each match is a word with the space before it, so the matches tile the text.
_WORD = re.compile(
    rf"""\s*+(?:
        (?:https?://|www\.)\S++ | [\w.+-]{{1,64}}+@[\w-]++\.[\w.-]++
      | (?>(?:[A-Za-z]\.){{2,}}) | (?:Mrs?|Ms|Dr|Prof|St|Mt|Jr|Sr|Inc|Corp|Ltd|vs)\.
      | \d++(?>(?:[.,:]\d++)+)
      | {_LETTERS}(?>(?:['’ʼ](?!{_CLITIC}){_LETTERS})*)(?:[-‐‑_](?=[^\W_]))?
      | (?<=\w)['’ʼ]{_CLITIC}
      | \x1b\[[\d;]{{0,20}}+m  # a terminal's colour code
      | \.++ | -++ | \S
    )""",
    re.VERBOSE,
)
_BLANK_LINE = re.compile(r"\n[^\S\n]*+\n|\r[^\S\r\n]*+\r|[\f\u2029]")
_BROKEN = re.compile(_LINE_END_HYPHEN)
_TO_LAST_GAP = re.compile(r".*[^\s\-‐\u00ad](?=\s)", re.DOTALL)
_BLOCK = 1 << 15
_MAX_PIECES = 8
_CACHED = 1 << 16

_ACRONYMS = ("US", "IT", "WHO")  # function words, unless their neighbours are in lower case

# The full stop after these never ends a sentence, and after the others only before a capital.
_TITLES = frozenset(
    "Adm Capt Col Gen Gov Hon Lt Maj Messrs Mme Pres Rep Rev Sen Sgt cf viz".split()
)
_ABBREVIATIONS = frozenset(
    """
    al approx apt art assn ave avg blvd bros ca ch co dept ed eds eq esp est etc fig figs ft gal hr
    hrs incl lb lbs max min misc no nos op oz para pp pt qt rd ref sec sq tbsp tel tsp univ vol vols
    jan feb mar apr jun jul aug sep sept oct nov dec mon tue tues wed thu thurs fri
    """.split()
)

LOWER, CAPITALISED, UPPER = range(3)


class Word(msgspec.Struct, frozen=True, gc=False):
    """A word or a mark, with the space before it and any hyphen that joins it to the next."""

    form: Form
    pieces: bytes  # int32 ids for the encoder
    size: int  # how many pieces
    # For quick assembly into arrays, as int32: the columns of `FIELDS`, and for each lemma
    # candidate of the word alone, its entry and whether it is inflected.
    fields: bytes
    candidates: bytes
    spaced: bool
    opens_paragraph: bool
    ends_sentence: bool
    title: bool  # or an initial
    abbreviation: bool


FIELDS = (
    "width",
    "space",
    "hyphen",
    "size",
    "case",
    "function",
    "particle",
    "negation",
    "stem",
    "candidates",
)


def split(text: Iterable[str]) -> Iterator[str]:
    """Words with the space before them, from a text that is whole or comes in pieces."""
    return chain.from_iterable(_blocks([text] if isinstance(text, str) else text))


def _blocks(pieces: Iterable[str]) -> Iterator[list[str]]:
    held: list[str] = []  # what may be only the start of a word
    for piece in pieces:
        for at in range(0, len(piece), _BLOCK):
            block = piece[at : at + _BLOCK]
            if held and (whole := _TO_LAST_GAP.match(block)):
                yield _WORD.findall("".join([*held, whole[0]]))
                held, block = [], block[whole.end() :]
            held.append(block)
    yield _WORD.findall("".join(held).rstrip())


def has_hyphen(word: str) -> bool:
    """Whether the word ends in a hyphen or underscore that joins it to the next."""
    return len(word) > 1 and word[-1] in "-‐‑_" and word[0] != "-"


class Vocabulary:
    def __init__(self, lexicon: Lexicon, tokenizer: Tokenizer, window_pieces: int) -> None:
        self.lexicon, self.window_pieces = lexicon, window_pieces
        self.morphology = Morphology(lexicon)
        self._tokenizer = tokenizer
        self.opening, self._unknown, self.mask, self.closing = tokenizer.encode("[UNK] [MASK]").ids
        self.word = lru_cache(_CACHED)(self._word)

    def _word(self, raw: str) -> Word:
        text = raw.lstrip()
        space = len(raw) - len(text)
        hyphen = has_hyphen(text)
        bare = normal(text[: -1 if hyphen else None][:100])
        if _BROKEN.search(text):
            bare = self._mended(text[: -1 if hyphen else None][:100])
        form = self.morphology.form(bare)
        if not (form.matches or form.followers) and bare.endswith(".") and len(bare) > 1:
            form = self.morphology.form(bare.replace(".", ""))
        case = UPPER if len(text) > 1 and text.isupper() else int(text[0].isupper())
        function = bare in FUNCTION_WORDS
        content = (not function or text in _ACRONYMS) and len(bare) > 1 and not bare.isdigit()
        matches = form.matches if content else ()
        stem = matches[-1].entry // 4 if matches else -1
        pieces = self._pieces(bare + "-" * hyphen)
        kinds = bare in PARTICLES, bare == "n't"
        fields = len(raw), space, hyphen, len(pieces), case, function, *kinds, stem
        return Word(
            form=form,
            pieces=array("i", pieces).tobytes(),
            size=len(pieces),
            fields=array("i", (*fields, len(matches))).tobytes(),
            candidates=array("i", [value for match in matches for value in match[:2]]).tobytes(),
            spaced=space > 0,
            opens_paragraph=space > 1 and _BLANK_LINE.search(raw) is not None,
            ends_sentence=text[0] in ".!?…",
            title=text in _TITLES or (len(text) == 1 and text.isupper() and text != "I"),
            abbreviation=bare in _ABBREVIATIONS,
        )

    def _mended(self, broken: str) -> str:
        """A word that a line's end cut keeps its hyphen only where WordNet spells it so."""
        spellings = [normal(_BROKEN.sub(joint, broken)) for joint in ("", "-", " ")]
        return next((s for s in spellings if self.morphology.form(s).matches), spellings[0])

    def _pieces(self, text: str) -> list[int]:
        # The tokenizer refuses lone surrogates.
        text = text.translate(_MARKS).encode(errors="replace").decode()
        if (whole := self._tokenizer.token_to_id(text)) is not None:
            return [whole]
        pieces = self._tokenizer.encode(text, add_special_tokens=False).ids
        return pieces[:_MAX_PIECES] or [self._unknown]


_MARKS = str.maketrans({"“": '"', "”": '"', "„": '"', "—": "-", "–": "-"})
