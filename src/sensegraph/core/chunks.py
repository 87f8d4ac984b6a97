"""A document as sentences, windows of sentences, and chunks of windows."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

_Payload = TypeVar("_Payload")


class Window(NamedTuple):
    start: int  # where the space before its first word starts in the text
    words: list[str]  # each with the space before it; plain text travels to a worker quickly
    sentences: list[int]  # how many words each has
    size: int  # how many pieces


class Sentence(NamedTuple):
    number: int
    start: int  # where the space before its first word starts
    words: list[str]  # each with the space before it


@dataclass
class DocumentChunk(Generic[_Payload]):
    """A run of one document's windows. `payload` is whatever came with the document."""

    payload: _Payload
    first_sentence: int = 0
    windows: list[Window] = field(default_factory=list)
    last: bool = False
    foreign_sentences: int = 0  # how many the tagger passed over as not English
    # Where the text came as tokens: each one's start, form, lemma, and universal or Penn tag.
    tokens: list[tuple[int, str, str | None, str]] = field(default_factory=list)

    @property
    def start(self) -> int:
        return self.windows[0].start if self.windows else 0

    def text(self) -> str:
        """The document from `start` to this chunk's last word."""
        return "".join(["".join(window.words) for window in self.windows])

    def sentences(self) -> Iterator[Sentence]:
        number, start = self.first_sentence, self.start
        for window in self.windows:
            words = window.words.copy()
            for length in window.sentences:
                yield Sentence(number, start, words[:length])
                number, start = number + 1, start + sum(map(len, words[:length]))
                del words[:length]
