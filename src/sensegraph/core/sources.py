"""Keeping hold of documents' sources while their text goes through the tagger in chunks."""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any

from sensegraph.core.chunks import DocumentChunk
from sensegraph.core.lexicon import Lexicon
from sensegraph.core.prose import Prose, ProseChunk
from sensegraph.core.tags import Tag
from sensegraph.core.tokens import Tokens

_Tagged = Iterator[tuple[DocumentChunk, list[Tag]]]


class Sources:
    """Chunks keep their documents' order, so each stage takes the sources from a queue."""

    def __init__(self) -> None:
        self._unbatched, self._untagged = deque[Prose | None](), deque[Prose | None]()

    def noting(
        self, documents: Iterable[tuple[Any, Iterable[str]]]
    ) -> Iterator[tuple[Any, Iterable[str]]]:
        for name, text in documents:
            for queue in (self._unbatched, self._untagged):
                queue.append(text if isinstance(text, Prose) else None)
            yield name, text

    def with_tokens(self, work: list[DocumentChunk]) -> list[DocumentChunk]:
        for chunk in work:
            if isinstance(source := _source(chunk, self._unbatched), Tokens):
                chunk.tokens = source.given(chunk.start, chunk.start + len(chunk.text()))
        return work

    def restored(self, tagged: _Tagged, lexicon: Lexicon) -> _Tagged:
        """`Prose` is held until its last chunk, and its tags then go back to its source."""
        whole = None
        for chunk, tags in tagged:
            if (prose := _source(chunk, self._untagged)) is None:
                yield chunk, tags
                continue
            whole = whole or ProseChunk(chunk.payload, last=True, prose=prose)
            whole.windows += chunk.windows
            whole.foreign_sentences += chunk.foreign_sentences
            whole.tags += tags
            if chunk.last:
                whole.tags = prose.revise(whole.tags, lexicon)
                yield whole, list(map(prose.in_source, whole.tags))
                whole = None


def _source(chunk: DocumentChunk, queue: deque[Prose | None]) -> Prose | None:
    return queue.popleft() if chunk.last else queue[0]
