"""Dividing a stream of documents, short or long, into even loads of work for the encoder."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from sensegraph.text.windows import Window, windows
from sensegraph.text.words import Vocabulary

_PIECES_PER_LOAD = 3072
_Note = TypeVar("_Note")


@dataclass
class Part(Generic[_Note]):
    """A run of one document's windows. `note` is whatever came with the document."""

    note: _Note
    text: str
    first_sentence: int = 0
    windows: list[Window] = field(default_factory=list)
    last: bool = False


def loads(
    documents: Iterable[tuple[_Note, str]], vocabulary: Vocabulary
) -> Iterator[list[Part[_Note]]]:
    """Every document gives at least one part, and exactly one that is `last`."""
    load: list[Part[_Note]] = []
    size = 0
    try:
        for note, text in documents:
            load.append(Part(note, text))
            sentences = 0
            for window in windows(text, vocabulary):
                if size >= _PIECES_PER_LOAD:
                    yield load
                    load, size = [Part(note, text, sentences)], 0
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
