"""The spaCy component: `nlp.add_pipe("sensegraph")`. spaCy finds it by its entry point."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import tee
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple
from weakref import WeakKeyDictionary

import msgspec
import srsly
from spacy.language import Language
from spacy.tokens import Doc, Span, Token

from sensegraph.core.prose import moved
from sensegraph.core.tags import Tag

if TYPE_CHECKING:
    from sensegraph.tagger import Tagger

_PACKED = "sensegraph_tag"
# A tag is kept as a span's attribute, which spaCy moves when it cuts or joins docs. It also keeps
# those outside a cut, so the attribute's name holds the tagged text, by which they are told apart.
_STORED = "sense of "
_WHOLE_LIST = ("._.", "senses", None, None)  # where docs that 0.3 saved have their tags
_NOT_NAMES = ("CARDINAL", "DATE", "MONEY", "ORDINAL", "PERCENT", "QUANTITY", "TIME")


@Language.factory(
    "sensegraph",
    assigns=["doc._.senses", "token._.sense", "span._.sense"],
    default_config={
        "method": "context",
        "model": "fast",
        "min_probability": 0.0,
        "alternatives": 3,
        "coarse": False,
        "use_annotations": False,
        "options": {},
    },
)
def make_component(
    nlp: Language,
    name: str,
    method: str,
    model: str,
    min_probability: float,
    alternatives: int,
    coarse: bool,
    use_annotations: bool,
    options: dict[str, Any],
) -> "SenseComponent":
    common = {"min_probability": min_probability, "alternatives": alternatives, "coarse": coarse}
    return SenseComponent({"method": method, "model": model} | common | options, use_annotations)


class SenseComponent:
    """Tags are kept by their offsets, so any tokenisation will do."""

    def __init__(self, options: dict[str, Any], use_annotations: bool = False) -> None:
        self._options, self._use_annotations = options, use_annotations
        Doc.set_extension("senses", getter=_of_doc, setter=_store, force=True)
        Token.set_extension("sense", getter=_of_token, force=True)
        Span.set_extension("sense", getter=_of_span, force=True)

    def __reduce__(self) -> tuple:
        return SenseComponent, (self._options, self._use_annotations)

    @cached_property
    def _tagger(self) -> "Tagger":
        from sensegraph.tagger import Tagger

        return Tagger(**self._options)

    def __call__(self, doc: Doc) -> Doc:
        return self._with(doc, self._tagger.tag(self._text(doc)))

    def pipe(self, docs: Iterable[Doc], batch_size: int | None = None) -> Iterator[Doc]:
        """The tagger makes its own batches, by the length of the texts."""
        ours, theirs = tee(docs)
        tagged = self._tagger.pipe_named((0, self._text(doc)) for doc in theirs)
        return (self._with(doc, tags) for tags, doc in zip(tagged, ours, strict=True))

    def _text(self, doc: Doc) -> str:
        if not self._use_annotations:
            return doc.text
        from sensegraph.core.parts_of_speech import WORDNET_POS
        from sensegraph.core.tokens import Tokens

        return Tokens(
            [token.text for token in doc],
            [token.lemma_ or None for token in doc],
            [token.pos_ or (token.tag_ if token.tag_ in WORDNET_POS else None) for token in doc],
            spaces=[bool(token.whitespace_) for token in doc],
            sentences=list(map(len, doc.sents)) if doc.has_annotation("SENT_START") else None,
            names=[(each.start, each.end) for each in doc.ents if each.label_ not in _NOT_NAMES],
        )

    def _with(self, doc: Doc, tags: list[Tag]) -> Doc:
        _store(doc, [_in_characters(doc, tag) for tag in tags] if self._use_annotations else tags)
        return doc


def _in_characters(doc: Doc, tag: Tag) -> Tag:
    def locate(first: int, stop: int) -> tuple[int, int]:
        return doc[first].idx, doc[first:stop].end_char

    return moved(tag, locate, doc[tag.start : tag.end].text)


class JsonTag(dict):
    """A `Tag` that is also the dictionary of its fields, which is all that `Doc.to_json` takes."""

    def __init__(self, tag: Tag) -> None:
        super().__init__(msgspec.to_builtins(tag))
        self.tag = tag

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "tag"), name)

    def __eq__(self, other: object) -> bool:
        return self.tag == other if isinstance(other, Tag) else super().__eq__(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(self.tag)

    def __reduce__(self) -> tuple:
        return JsonTag, (self.tag,)


class _Found(NamedTuple):
    size: int  # of the doc's user data, when this was read from it
    tags: list[Tag]
    by_particle: dict[int, Tag]


_found: WeakKeyDictionary[Doc, _Found] = WeakKeyDictionary()


def _is_ours(key: object) -> bool:
    return isinstance(key, tuple) and len(key) == 4 and str(key[1]).startswith(_STORED)


def _store(doc: Doc, tags: Iterable[Tag | dict]) -> None:
    data: dict[Any, Any] = doc.user_data
    for key in [key for key in data if _is_ours(key) or key == _WHOLE_LIST]:
        del data[key]
    for each in tags:
        tag = each if isinstance(each, Tag) else msgspec.convert(each, Tag)
        data["._.", _STORED + tag.text, tag.start, tag.end] = tag
    _found.pop(doc, None)


def _read(doc: Doc) -> _Found:
    data: dict[Any, Any] = doc.user_data
    if (found := _found.get(doc)) and found.size == len(data):
        return found
    text, tags = doc.text, list(data.get(_WHOLE_LIST, ()))
    for key, tag in data.items():
        if _is_ours(key) and key[2] >= 0 and text[key[2] : key[3]] == tag.text:
            tags.append(_shifted(tag, key[2] - tag.start))
    tags.sort(key=attrgetter("start"))
    particles = {tag.particle[0]: tag for tag in tags if tag.particle}
    found = _found[doc] = _Found(len(data), tags, particles)
    return found


def _shifted(tag: Tag, by: int) -> Tag:
    return moved(tag, lambda start, end: (start + by, end + by), tag.text)


def _of_doc(doc: Doc) -> list[JsonTag]:
    return list(map(JsonTag, _read(doc).tags))


def _of_token(token: Token) -> Tag | None:
    """Each token of a multiword has its tag. A token that holds several words has the last's."""
    _, tags, by_particle = _read(token.doc)
    last = bisect_left(tags, token.idx + len(token), key=attrgetter("start")) - 1
    if last >= 0 and tags[last].end > token.idx and not token.is_space:
        return tags[last]
    return by_particle.get(token.idx)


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
