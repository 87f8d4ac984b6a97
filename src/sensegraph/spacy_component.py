"""The spaCy component: `nlp.add_pipe("sensegraph")`. spaCy finds it by its entry point."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import tee
from operator import attrgetter
from typing import TYPE_CHECKING, Any

import msgspec
import srsly
from spacy.language import Language
from spacy.tokens import Doc, Span, Token

from sensegraph.core.tags import Tag

if TYPE_CHECKING:
    from sensegraph.tagger import Tagger

_PACKED = "sensegraph_tag"


@Language.factory(
    "sensegraph",
    assigns=["doc._.senses", "token._.sense", "span._.sense"],
    default_config={
        "method": "context",
        "min_probability": 0.0,
        "alternatives": 3,
        "coarse": False,
        "options": {},
    },
)
def make_component(
    nlp: Language,
    name: str,
    method: str,
    min_probability: float,
    alternatives: int,
    coarse: bool,
    options: dict[str, Any],
) -> "SenseComponent":
    common = {"min_probability": min_probability, "alternatives": alternatives, "coarse": coarse}
    return SenseComponent({"method": method} | common | options)


class SenseComponent:
    """Tags are found in the text and kept by their offsets, so any tokenisation will do."""

    def __init__(self, options: dict[str, Any]) -> None:
        self._options = options
        if not Doc.has_extension("senses"):
            Doc.set_extension("senses", default=())
        Token.set_extension("sense", getter=_of_token, force=True)
        Span.set_extension("sense", getter=_of_span, force=True)

    def __reduce__(self) -> tuple:
        return SenseComponent, (self._options,)

    @cached_property
    def _tagger(self) -> "Tagger":
        from sensegraph.tagger import Tagger

        return Tagger(**self._options)

    def __call__(self, doc: Doc) -> Doc:
        doc._.senses = self._tagger.tag(doc.text)
        return doc

    def pipe(self, docs: Iterable[Doc], batch_size: int | None = None) -> Iterator[Doc]:
        """The tagger makes its own batches, by the length of the texts."""
        ours, theirs = tee(docs)
        tagged = self._tagger.pipe_named((0, doc.text) for doc in theirs)
        for tags, doc in zip(tagged, ours, strict=True):
            doc._.senses = tags
            yield doc


def _overlapping(doc: Doc, start: int, end: int) -> list[Tag]:
    tags = doc._.senses
    first = bisect_left(tags, start + 1, key=attrgetter("end"))
    return tags[first : bisect_left(tags, end, key=attrgetter("start"))]


def _of_token(token: Token) -> Tag | None:
    """Each token of a multiword has its tag. A token that holds several words has the last's."""
    tags = [] if token.is_space else _overlapping(token.doc, token.idx, token.idx + len(token))
    return tags[-1] if tags else None


def _of_span(span: Span) -> Tag | None:
    """The tag that takes up exactly these tokens."""
    tag = span[-1]._.sense if len(span) else None
    if tag and span.start_char <= tag.start < span[0].idx + len(span[0]):
        return tag if tag.end <= span.end_char else None
    return None


# With these, docs pass between spaCy's processes and into a DocBin with their tags.
def _pack(value: object, chain: Callable | None = None) -> object:
    if isinstance(value, Tag):
        return {_PACKED: msgspec.msgpack.encode(value)}
    return chain(value) if chain else value


def _unpack(value: dict, chain: Callable | None = None) -> object:
    if _PACKED in value:
        return msgspec.msgpack.decode(value[_PACKED], type=Tag)
    return chain(value) if chain else value


srsly.msgpack_encoders.register("sensegraph", func=_pack)
srsly.msgpack_decoders.register("sensegraph", func=_unpack)
