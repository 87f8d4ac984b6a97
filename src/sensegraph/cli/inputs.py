"""The documents that a command is given."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

from sensegraph.errors import SensegraphError
from sensegraph.loaders.files import decode, files_below, read_text


def documents(text: str | None, paths: list[Path]) -> Iterator[tuple[str, str]]:
    if text is not None and paths:
        raise SensegraphError("Give a text or --file, not both.")
    if text is not None:
        decode(os.fsencode(text), "The text")
        yield "<text>", text
    elif paths:
        files = dict.fromkeys(file for path in paths for file in files_below(path))
        yield from ((name_of(file), read_text(file)) for file in files)
    elif sys.stdin.isatty():
        raise SensegraphError('Give a text, as in: wsd tag "The plane took off."')
    else:
        yield "<stdin>", decode(sys.stdin.buffer.read(), "Standard input")


def name_of(file: Path) -> str:
    """A file's name need not be UTF-8, but JSON must be."""
    return os.fsencode(file).decode(errors="backslashreplace")
