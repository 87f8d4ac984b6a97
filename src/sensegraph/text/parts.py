"""Dividing a stream of documents, short or long, into even loads of work for the encoder."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

from sensegraph.text.windows import Window, windows
from sensegraph.text.words import Vocabulary

_PIECES_PER_LOAD = 3072
_Note = TypeVar("_Note")


class Sentence(NamedTuple):
    number: int
    start: int  # where the space before its first word starts
    words: list[str]  # each with the space before it


@dataclass
class Part(Generic[_Note]):
    """A run of one document's windows. `note` is whatever came with the document."""

    note: _Note
    first_sentence: int = 0
    windows: list[Window] = field(default_factory=list)
    last: bool = False

    @property
    def start(self) -> int:
        return self.windows[0].start if self.windows else 0

    def text(self) -> str:
        """The document from `start` to this part's last word."""
        return "".join(["".join(window.words) for window in self.windows])

    def sentences(self) -> Iterator[Sentence]:
        number, start = self.first_sentence, self.start
        for window in self.windows:
            words = window.words.copy()
            for length in window.sentences:
                yield Sentence(number, start, words[:length])
                number, start = number + 1, start + sum(map(len, words[:length]))
                del words[:length]


def loads(
    documents: Iterable[tuple[_Note, Iterable[str]]], vocabulary: Vocabulary
) -> Iterator[list[Part[_Note]]]:
    """Every document gives at least one part, and exactly one that is `last`."""
    load: list[Part[_Note]] = []
    size = 0
    try:
        for note, text in documents:
            load.append(Part(note))
            sentences = 0
            for window in windows(text, vocabulary):
                if size >= _PIECES_PER_LOAD:
                    yield load
                    load, size = [Part(note, sentences)], 0
                load[-1].windows.append(window)
                sentences += len(window.sentences)
                size += window.size
            load[-1].last = True
            if (size := size + 1) >= _PIECES_PER_LOAD:
                yield load
                load, size = [], 0
    except Exception:
        yield load  # a bad document must not cost the results of those before it
        raise
    yield load
