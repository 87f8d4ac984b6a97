"""A document that its owner has cut into tokens, perhaps with lemmas and parts of speech."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise, repeat
from typing import Self

from msgspec.structs import replace

from sensegraph._util.errors import SensegraphError
from sensegraph.core.chunks import Sentence
from sensegraph.core.contexts import join_tokens
from sensegraph.core.lexicon import Lexicon
from sensegraph.core.morphology import FUNCTION_WORDS
from sensegraph.core.parts_of_speech import PROPER_NOUNS, WORDNET_POS
from sensegraph.core.prose import Prose
from sensegraph.core.tags import Tag

_CLITICS = frozenset(("s", "d", "m", "re", "ve", "ll"))
_SECOND_HALVES = frozenset(("n't", "n’t", *(f"’{each}" for each in _CLITICS)))
_SPLIT_WORDS = frozenset((("gon", "na"), ("wan", "na"), ("got", "ta"), ("can", "not")))
_AUXILIARIES = frozenset("be been being am is are was were have has had having do does did".split())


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
        if tags:  # Penn's tags do not tell auxiliaries from other verbs, so the model must
            pairs = zip(tags, lower, strict=True)
            tags = ["_" if word in _AUXILIARIES and tag[:2] == "VB" else tag for tag, word in pairs]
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

    def given(self, start: int, end: int) -> list[tuple[int, str, str | None, str]]:
        """The tokens that touch a span of the prose, as `DocumentChunk.tokens` holds them."""
        here = slice(*self.indices(start, end))
        starts, forms = self.starts[here], map(slice, self.starts[here], self.ends[here])
        lemmas = repeat(None) if self._lemmas is None else self._lemmas[here]
        tags = self._tags[here] if self._tags else repeat("_")
        return list(zip(starts, map(self.__getitem__, forms), lemmas, tags, strict=False))

    def revise(self, tags: list[Tag], lexicon: Lexicon) -> list[Tag]:
        if self._tags or self._names:
            tags = [tag for tag in tags if not self._misreads_a_name(tag, lexicon)]
        if self.bounds:
            firsts = [self.starts[at] for at in self.bounds[1:-1]]
            tags = [replace(tag, sentence=bisect_right(firsts, tag.start)) for tag in tags]
        return tags

    def _misreads_a_name(self, tag: Tag, lexicon: Lexicon) -> bool:
        first, stop = self.indices(tag.start, tag.end)
        if name := self._names.get(first):
            rest = (self.words[at].lower() for at in name if not first <= at < stop)
            if any(word[:1].isalnum() and word not in FUNCTION_WORDS for word in rest):
                return True
        elif not (self._tags and PROPER_NOUNS.issuperset(self._tags[first:stop])):
            return False
        return not lexicon.proper[lexicon.sense(tag.sense_key)]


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
