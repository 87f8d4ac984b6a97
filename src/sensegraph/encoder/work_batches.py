"""Dividing a stream of documents, short or long, into even batches of work for the encoder."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from sensegraph.core.chunks import DocumentChunk
from sensegraph.encoder.windows import windows
from sensegraph.encoder.words import Vocabulary

_PIECES_PER_BATCH = 3072
_Payload = TypeVar("_Payload")


def work_batches(
    documents: Iterable[tuple[_Payload, Iterable[str]]], vocabulary: Vocabulary
) -> Iterator[list[DocumentChunk[_Payload]]]:
    """Every document gives at least one chunk, and exactly one that is `last`.

    Words inform each other within a chunk, so where it ends depends on its own document alone.
    """
    work: list[DocumentChunk[_Payload]] = []
    size = 0
    try:
        for payload, text in documents:
            chunk, pieces, sentences = DocumentChunk(payload), 0, 0
            work.append(chunk)
            for window in windows(text, vocabulary):
                if pieces >= _PIECES_PER_BATCH:
                    yield work
                    chunk, pieces, size = DocumentChunk(payload, sentences), 0, 0
                    work = [chunk]
                chunk.windows.append(window)
                sentences += len(window.sentences)
                pieces += window.size
            chunk.last = True
            if (size := size + pieces + 1) >= _PIECES_PER_BATCH:
                yield work
                work, size = [], 0
    except Exception:
        yield work  # a bad document must not cost the results of those before it
        raise
    yield work
