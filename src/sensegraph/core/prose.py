"""Text that was taken out of a source, such as a web page, and the way back to that source."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from msgspec.structs import replace

from sensegraph.core.chunks import DocumentChunk, Sentence
from sensegraph.core.lexicon import Lexicon
from sensegraph.core.tags import Tag


class Prose(str, ABC):
    """The string is what the model reads. A tag's offsets count in the source."""

    source: str  # the source as text: the same source gives the same tags

    @abstractmethod
    def locate(self, start: int, end: int) -> tuple[int, int]:
        """Where a span of the prose lies in the source."""

    @abstractmethod
    def revise(self, tags: list[Tag], lexicon: Lexicon) -> list[Tag]:
        """The model's tags, brought into line with what the source says of its words."""

    def sentences(self) -> list[Sentence] | None:
        """The sentences, if the source marks them."""
        return None

    @abstractmethod
    def quote(self, tag: Tag) -> str:
        """The tag's words as the source has them."""

    def in_source(self, tag: Tag) -> Tag:
        return moved(tag, self.locate, self.quote(tag))


def moved(tag: Tag, locate: Callable[[int, int], tuple[int, int]], text: str) -> Tag:
    """The tag with other offsets and text."""
    start, end = locate(tag.start, tag.end)
    particle = tag.particle and locate(*tag.particle)
    return replace(tag, start=start, end=end, text=text, particle=particle)


@dataclass(kw_only=True)
class ProseChunk(DocumentChunk):
    """A whole document of prose. Its `windows` and `tags` count in the prose."""

    prose: Prose
    tags: list[Tag] = field(default_factory=list)

    def sentences(self) -> Iterator[Sentence]:
        """Each starts at its first word, and counts in the source."""
        for number, start, (first, *rest) in self.prose.sentences() or super().sentences():
            start += len(first) - len(first := first.lstrip())
            yield Sentence(number, self.prose.locate(start, start + 1)[0], [first, *rest])
