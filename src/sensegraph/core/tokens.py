"""A document that its owner has cut into tokens, perhaps with lemmas and parts of speech."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from typing import Self

from msgspec.structs import replace

from sensegraph._util.errors import SensegraphError
from sensegraph.core.chunks import Sentence
from sensegraph.core.contexts import join_tokens
from sensegraph.core.lexicon import POS, Lexicon
from sensegraph.core.morphology import FUNCTION_WORDS
from sensegraph.core.parts_of_speech import CLOSED, PROPER_NOUNS, WORDNET_POS
from sensegraph.core.prose import Prose, TagSpans
from sensegraph.core.tags import Span, Tag

_CLITICS = frozenset(("s", "d", "m", "re", "ve", "ll"))
_SECOND_HALVES = frozenset(("n't", "n’t", *(f"’{each}" for each in _CLITICS)))
_SPLIT_WORDS = frozenset((("gon", "na"), ("wan", "na"), ("got", "ta"), ("can", "not")))
_AUXILIARIES = re.compile(r"(?i)be|been|being|am|is|are|was|were|ha(ve|s|d|ving)|do|does|did")
_NO_WORD = re.compile(r"(?:\W|_)*+|['’][sS]\W*")


class Tokens(Prose):
    """Tokens to tag as they are. A tag's `start` and `end` count tokens.

    `lemmas` and `pos` hold an item, or None, for each token. A part of speech is a universal or
    Penn tag, or n, v, a or r. `spaces` says whether a space follows each token, `sentences` how
    many tokens each sentence has, and `names` where named entities start and end. A name, like a
    proper noun, gets only a sense that WordNet capitalises.

    >>> tokens = Tokens(["I", "ca", "n't", "fly"], pos=["PRP", "MD", "RB", "VB"])
    >>> [(tag.start, tag.end, tag.pos) for tag in Tagger().tag(tokens)]
    [(3, 4, 'v')]
    """

    words: list[str]
    starts: list[int]
    ends: list[int]
    bounds: list[int]  # where the sentences start and end, if that is known
    _lemmas: Sequence[str | None] | None
    _tags: list[str] | None
    _names: dict[int, range]  # by token

    def __new__(
        cls,
        words: Sequence[str],
        lemmas: Sequence[str | None] | None = None,
        pos: Sequence[str | None] | None = None,
        *,
        spaces: Sequence[bool] | None = None,
        sentences: Sequence[int] | None = None,
        names: Iterable[tuple[int, int]] = (),
    ) -> Self:
        if isinstance(words, str) or not all(isinstance(word, str) for word in words):
            raise TypeError("Tokens are a list of strings.")
        bounds = [] if sentences is None else sorted({0, *accumulate(sentences)})
        sizes = {len(each) for each in (lemmas, pos, spaces) if each is not None} | {*bounds[-1:]}
        if sizes - {len(words)}:
            raise SensegraphError(
                f"lemmas, pos, spaces and sentences must each cover all {len(words)} tokens."
            )
        tags = None if pos is None else [(tag or "_").upper() for tag in pos]
        if unknown := set(tags or ()).difference(WORDNET_POS):
            raise SensegraphError(
                f"Unknown part of speech {min(unknown)!r}. Give universal or Penn tags."
            )
        spelt = ["n't" if word == "nt" else word for word in words]
        lower = [word.lower() for word in spelt]
        gaps = [
            None,
            *map(_gap, lower, lower[1:], [None] * len(words) if spaces is None else spaces),
        ]
        for at in bounds[1:-1]:
            gaps[at] = "\n\n"
        text, spans = join_tokens(spelt, gaps)
        self = super().__new__(cls, text)
        self.words, self.bounds, self._lemmas, self._tags = list(words), bounds, lemmas, tags
        self.starts, self.ends = [start for start, _ in spans], [end for _, end in spans]
        self._names = {at: range(*name) for name in names for at in range(*name)}
        self.source = repr((text, self.words, lemmas, tags, self._names))
        return self

    def __reduce__(self) -> tuple:
        return str.__new__, (type(self), str(self)), vars(self)

    def indices(self, start: int, end: int) -> tuple[int, int]:
        """The first token that a span of the prose touches, and the one after its last."""
        return bisect_right(self.ends, start), bisect_left(self.starts, end)

    def locate(self, start: int, end: int) -> tuple[int, int]:
        return self.indices(start, end)

    def quote(self, tag: Tag) -> str:
        return " ".join(self.words[slice(*self.indices(tag.start, tag.end))])

    def sentences(self) -> list[Sentence] | None:
        return [
            Sentence(number, start := self.starts[first], [self[start : self.ends[stop - 1]]])
            for number, (first, stop) in enumerate(pairwise(self.bounds))
        ] or None

    def revise(self, tags: list[Tag], lexicon: Lexicon, tag_spans: TagSpans) -> list[Tag]:
        """A token is asked about again if its tag takes only a part of it, or goes against its
        lemma or part of speech, or if it has none though its part of speech calls for one."""
        kept, covered, doubtful = [], set[int](), set[int]()
        for tag in tags:
            tokens = range(*self.indices(tag.start, tag.end))
            if self._agrees(tag, tokens, lexicon):
                kept.append(tag)
                covered.update(tokens)
                if particle := getattr(tag, "particle", None):
                    covered.add(self.indices(*particle)[0])
            else:
                doubtful.update(tokens)
        doubtful.update(at for at, tag in enumerate(self._tags or ()) if WORDNET_POS[tag])
        asked = [at for at in sorted(doubtful - covered) if self._may_have_a_sense(at)]
        if asked:
            spans = [
                Span(self.starts[at], self.ends[at], self._lemma(at, lexicon), self._pos(at))
                for at in asked
            ]
            kept += filter(None, tag_spans(self._sentences_of(asked), spans))
            kept.sort(key=lambda tag: tag.start)
        if self._tags or self._names:
            kept = [tag for tag in kept if not self._misreads_a_name(tag, lexicon)]
        if self.bounds:
            firsts = [self.starts[at] for at in self.bounds[1:-1]]
            kept = [replace(tag, sentence=bisect_right(firsts, tag.start)) for tag in kept]
        return kept

    def _pos(self, at: int) -> str | None:
        return WORDNET_POS[self._tags[at]] if self._tags else None

    def _lemma(self, at: int, lexicon: Lexicon) -> str | None:
        """The given lemma, if WordNet has it in the given part of speech."""
        lemma = self._lemmas[at] if self._lemmas is not None else None
        parts = map(POS.index, self._pos(at) or POS)
        known = lemma and any(lexicon.entry(lemma, pos) is not None for pos in parts)
        return lemma if known else None

    def _agrees(self, tag: Tag, tokens: range, lexicon: Lexicon) -> bool:
        first, last = tokens[0], tokens[-1]
        left_over = self[self.starts[first] : tag.start] + self[tag.end : self.ends[last]]
        if left_over and not _NO_WORD.fullmatch(left_over):
            return False
        if len(tokens) > 1 or getattr(tag, "particle", None):
            # An adverb such as "in fact" may be made of any words; a noun or verb holds one.
            return tag.pos in "ar" or any(self._pos(at) in (None, tag.pos) for at in tokens)
        if self._pos(first) not in (None, tag.pos):
            return False
        if self._lemmas is None or self._lemmas[first] == tag.lemma:
            return True
        return (self._lemma(first, lexicon) or tag.lemma).lower().replace(" ", "_") == tag.lemma

    def _may_have_a_sense(self, at: int) -> bool:
        word, tag = self.words[at], self._tags[at] if self._tags else "_"
        # Penn's tags do not tell auxiliaries from other verbs.
        auxiliary = tag.startswith("VB") and _AUXILIARIES.fullmatch(word)
        grammatical = auxiliary or word.lower() in FUNCTION_WORDS or WORDNET_POS[tag] == CLOSED
        return not grammatical and word[:1].isalpha() and word.lower() not in _SECOND_HALVES

    def _misreads_a_name(self, tag: Tag, lexicon: Lexicon) -> bool:
        first, stop = self.indices(tag.start, tag.end)
        if name := self._names.get(first):
            rest = (self.words[at].lower() for at in name if not first <= at < stop)
            if any(word not in FUNCTION_WORDS and not _NO_WORD.fullmatch(word) for word in rest):
                return True
        elif not (self._tags and PROPER_NOUNS.issuperset(self._tags[first:stop])):
            return False
        return not lexicon.proper[lexicon.sense(tag.sense_key)]

    def _sentences_of(self, tokens: list[int]) -> str:
        """The prose, with spaces in the place of the sentences that hold none of these tokens."""
        if not self.bounds:
            return str(self)
        parts, at = [], 0
        for number in sorted({bisect_right(self.bounds, token) for token in tokens}):
            start, end = self.starts[self.bounds[number - 1]], self.ends[self.bounds[number] - 1]
            parts += ["\n" * (start - at), self[start:end]]
            at = end
        return "".join(parts)


def _gap(before: str, word: str, spaced: bool | None) -> str | None:
    """What to put between two tokens in lower case, or None to leave that to `join_tokens`."""
    if word in _SECOND_HALVES or (not spaced and (before, word) in _SPLIT_WORDS):
        return ""
    if spaced is None:
        return "" if "-" in (before, word) else None
    if spaced:
        return None
    if before[-1:].isalnum() and word[:1].isalnum():  # "we", "re" must not be read as "were"
        return "'" if word in _CLITICS else " "
    return ""
