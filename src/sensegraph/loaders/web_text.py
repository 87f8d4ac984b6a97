"""The prose of HTML and Markdown, with the place of each piece in the source."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np

from sensegraph._util.errors import SensegraphError
from sensegraph.core.lexicon import Lexicon
from sensegraph.core.prose import Prose
from sensegraph.core.tags import Tag

_DEEPEST = 10_000
_BREAK = "\n\n"
_NOT_PROSE = frozenset(
    "script style pre xmp template svg math title textarea select iframe noscript noembed "
    "noframes".split()
)
_CODE = frozenset("code kbd samp tt var".split())
_UNTAGGED = _NOT_PROSE | _CODE
_BLOCKS = frozenset(
    "address article aside blockquote body button caption center dd details dialog div dl dt "
    "fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main menu nav "
    "ol p pre section summary table td th tr ul".split()
)
_APART = frozenset("br img input label math q select sub sup svg textarea".split())
# These need no end tag, so they say nothing about nesting.
_UNCLOSED = frozenset(
    "area base br col dd dt embed hr img input li link meta option p param source td th tr "
    "track wbr".split()
)
_DECLARES_ENTITIES = re.compile(r"[^>]*<!ENTITY")
_BLANKS = str.maketrans("\r\0\f", "   ")
_MARKDOWN_INLINE = frozenset(("Emphasis", "Strong", "Strikethrough", "Link"))
_MARKDOWN_NOT_PROSE = frozenset(("CodeBlock", "MetadataBlock", "Image"))


class MarkedUp(Prose):
    """Inline code stays in the prose, as context, but gets no tags."""

    offsets: list[int]  # where each piece starts in the prose
    pieces: list[tuple[int, int, bool, bool]]  # its start and end in the source; verbatim; code

    def locate(self, start: int, end: int) -> tuple[int, int]:
        first, last = bisect_right(self.offsets, start) - 1, bisect_right(self.offsets, end - 1) - 1
        low, _, verbatim, _ = self.pieces[first]
        start = low + (start - self.offsets[first]) * verbatim
        low, high, verbatim, _ = self.pieces[last]
        return start, low + end - self.offsets[last] if verbatim else high

    def quote(self, tag: Tag) -> str:
        return self.source[slice(*self.locate(tag.start, tag.end))]

    def revise(self, tags: list[Tag], lexicon: Lexicon) -> list[Tag]:
        return [t for t in tags if not self.pieces[bisect_right(self.offsets, t.start) - 1][3]]


class _Collector:
    def __init__(self, source: str, name: str) -> None:
        self.source, self._name = source, name
        self._texts: list[str] = []
        self._pieces: list[tuple[int, int, bool, bool]] = []
        self.open: Counter[str] = Counter()
        self.depth = self.hidden = self.code = 0

    def text(self, text: str, start: int, end: int) -> None:
        after_break = not self._texts or self._texts[-1] == _BREAK
        if text and not self.hidden and not (after_break and text.isspace()):
            self._texts.append(text)
            self._pieces.append((start, end, len(text) == end - start, self.code > 0))

    def mark(self, text: str, at: int) -> None:
        """Put in what the source implies, such as the end of a paragraph."""
        self.text(text, at, at)

    def inline_code(self, text: str, start: int, end: int) -> None:
        self.code += 1
        self.text(f"`{text}`", start, end)
        self.code -= 1

    def nest(self, step: int, at: int) -> None:
        self.depth += step
        if self.depth > _DEEPEST:
            self._refuse(at, f"elements are nested over the limit of {_DEEPEST:,} deep")

    def html(self, low: int, high: int) -> None:
        """Read this part of the source as HTML."""
        from turbohtml import TokenType, tokenize

        # The tokenizer would shorten CRLF and drop "</>", and so lose count.
        text = self.source[low:high].translate(_BLANKS).replace("</>", "<!>")
        lines = [low, *(low + found.end() for found in re.finditer("\n", text))]
        for token in tokenize(text, resolve_references=False, capture_attributes=False):
            kind, data, at = token.type, token.data or "", lines[token.line - 1] + token.col
            if kind == TokenType.TEXT:
                self.text(data.replace("\n", " "), at, at + len(data))
            elif kind == TokenType.CHARACTER_REFERENCE:
                self.text(data, at, at + len(token.source or ""))
            elif token.tag:
                step = -1 if kind == TokenType.END_TAG else int(not token.self_closing)
                self._element(token.tag, step, at)
            elif kind == TokenType.DOCTYPE and _DECLARES_ENTITIES.match(text, at - low):
                self._refuse(at, "entities are declared, and those are not expanded")

    def _element(self, name: str, step: int, at: int) -> None:
        if name not in _UNCLOSED and self.open[name] + step >= 0:
            self._count(name, step)
            self.nest(step, at)
        if name in _BLOCKS:
            self.mark(_BREAK, at)
        elif name in _CODE:
            self.mark("`", at)
        elif name in _APART:
            self.mark("\n" if name == "br" else " ", at)

    def _count(self, name: str, step: int) -> None:
        self.open[name] += step
        self.hidden += step * (name in _NOT_PROSE)
        self.code += step * (name in _CODE)

    def close_html(self) -> None:
        """In Markdown, a tag such as <code> that is left open ends with its paragraph."""
        for name in _UNTAGGED.intersection(self.open) if self.hidden or self.code else ():
            self._count(name, -self.open[name])

    def _refuse(self, at: int, cause: str) -> None:
        line = self.source.count("\n", 0, at) + 1
        raise SensegraphError(f"{self._name}, line {line}: {cause}.")

    def prose(self) -> MarkedUp:
        prose = MarkedUp("".join(self._texts))
        prose.source, prose.pieces = self.source, self._pieces
        prose.offsets = np.cumsum([0, *map(len, self._texts[:-1])]).tolist()
        return prose


def read_html(source: str, name: str) -> MarkedUp:
    collector = _Collector(source, name)
    collector.html(0, len(source))
    return collector.prose()


def read_markdown(source: str, name: str) -> MarkedUp:
    """CommonMark, with GitHub's extensions, front matter and maths."""
    from pyromark import Options, events_with_range

    options = (
        Options.ENABLE_TABLES | Options.ENABLE_FOOTNOTES | Options.ENABLE_STRIKETHROUGH
        | Options.ENABLE_TASKLISTS | Options.ENABLE_GFM | Options.ENABLE_MATH
        | Options.ENABLE_YAML_STYLE_METADATA_BLOCKS | Options.ENABLE_HEADING_ATTRIBUTES
        | Options.ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS
    )  # fmt: skip
    # The parser does not see a code fence after a lone CR.
    data = re.sub(r"\r(?!\n)", "\n", source).encode(errors="replace")
    collector, place = _Collector(source, name), _character_offsets(data)
    for event, span in events_with_range(data.decode(), options=options):
        start, end = place(span["start"]), place(span["end"])
        kind, value = _named(event)
        if kind == "Text":
            collector.text(value, start, end)
        elif kind in ("Code", "InlineMath"):
            collector.inline_code(value, start, end)
        elif kind == "InlineHtml" or (kind, value) == ("Start", "HtmlBlock"):
            collector.html(start, end)
        elif kind in ("Start", "End"):
            _markdown_element(collector, *_named(value), opens=kind == "Start", at=start)
        elif kind != "Html":  # a line's end, a footnote's mark, a rule or a formula
            collector.mark(" ", start)
    return collector.prose()


def _markdown_element(
    collector: _Collector, name: str, details: Any, *, opens: bool, at: int
) -> None:
    step = 1 if opens else -1
    if name != "HtmlBlock":
        collector.nest(step, at)
    collector.hidden += step * (name in _MARKDOWN_NOT_PROSE)
    if name == "Link":  # the text of an autolink is its target
        automatic = opens and details["link_type"] in ("Autolink", "Email")
        collector.code += automatic - collector.open["Autolink"]
        collector.open["Autolink"] = automatic
    elif name == "Image":
        collector.mark(" ", at)
    elif name not in _MARKDOWN_INLINE:
        if not opens and name != "HtmlBlock":
            collector.close_html()
        collector.mark(_BREAK, at)


def _named(item: Any) -> tuple[str, Any]:
    """pyromark gives a name alone, or a dictionary of one name and its details."""
    return (item, None) if isinstance(item, str) else next(iter(item.items()))


def _character_offsets(data: bytes) -> Callable[[int], int]:
    """From an offset in UTF-8 to one in characters."""
    continuations = np.flatnonzero(np.frombuffer(data, np.uint8) >> 6 == 2).data
    return lambda offset: offset - bisect_right(continuations, offset - 1)
