"""The documents that a command is given."""

import sys
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from sensegraph._util.errors import SensegraphError
from sensegraph.loaders.documents import Document, Layout
from sensegraph.loaders.files import checked, whole

_TEXT_FILES = Layout("text")


def documents(
    text: str | None, paths: list[Path], layout: Layout = _TEXT_FILES
) -> Iterator[Document]:
    if text is not None and paths:
        raise SensegraphError("Give a text or --file, not both.")
    if text is not None:
        if layout not in (Layout(), _TEXT_FILES):
            raise SensegraphError("--input and --column are for --file or standard input.")
        return iter([("<text>", checked(text, "The text"))])
    if not paths and sys.stdin.isatty():
        raise SensegraphError('Give a text, as in: wsd tag "The plane took off."')
    return started(layout.read_paths(paths) if paths else layout.read(sys.stdin.buffer, "<stdin>"))


def started(found: Iterator[Document]) -> Iterator[Any]:
    """With the first one read already, since bad input should not wait for a build."""
    return chain(list(islice(found, 1)), found)


def held_whole(found: Iterator[Document]) -> Iterator[tuple[str, str]]:
    return ((name, whole(text, name)) for name, text in found)
