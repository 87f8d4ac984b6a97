"""Reading users' files as text, with errors that name the place."""

import codecs
import importlib
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path, PurePath
from typing import BinaryIO

from sensegraph._util import limits
from sensegraph._util.errors import SensegraphError

# What bad bytes decode to. UTF-16 without a byte-order mark would pass, but for its zero bytes.
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")
_GAP = re.compile(r"\S\s")
_CHUNK = 1 << 18
_PACKED = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}


def chunks(file: BinaryIO, name: str, encoding: str | None = None) -> Iterator[str]:
    """Text in pieces, with a byte-order mark dropped and line ends untouched.

    A name that ends in .gz, .bz2 or .xz is unpacked. `encoding` is for commands that let the user
    choose one; without it the text is UTF-8.
    """
    line, unbroken = 1, 0
    with _text(file, name, encoding) as text:
        chunk = text.read(_CHUNK).removeprefix("\ufeff")
        while chunk:
            checked(chunk, name, line, encoding)
            unbroken = 0 if _GAP.search(chunk) else unbroken + len(chunk)
            limits.check(unbroken, limits.LINE, f"{name}, line {line}: a run without a word's end")
            yield chunk
            line += chunk.count("\n")
            chunk = text.read(_CHUNK)


def lines(
    file: BinaryIO, name: str, encoding: str | None = None, *, longest: int | None = None
) -> Iterator[str]:
    """The same text in lines, each with its line end."""
    longest = longest or limits.LINE
    with _text(file, name, encoding) as text:
        for number, line in enumerate(iter(lambda: text.readline(longest + 1), ""), 1):
            checked(line, name, number, encoding)
            if len(line) > longest:
                limits.check(len(line), longest, f"{name}, line {number}")
            if line := line if number > 1 else line.removeprefix("\ufeff"):
                yield line


def first_line(lines: Iterable[str]) -> tuple[str, Iterator[str]]:
    """The first line that is not blank, trimmed, and all the lines again."""
    lines, seen = iter(lines), []
    for line in lines:
        seen.append(line)
        if line.strip() or len(seen) > _CHUNK:
            break
    return "".join(seen[-1:]).strip(), chain(seen, lines)


def ending(name: str) -> str:
    """In lower case, and without that of a compressor: `.csv` for `A.CSV.gz`."""
    path = PurePath(name.lower())
    return PurePath(path.stem).suffix if path.suffix in _PACKED else path.suffix


def is_text(text: str) -> bool:
    return not _NOT_TEXT.search(text)


def checked(text: str, name: str, first_line: int = 1, encoding: str | None = None) -> str:
    if bad := _NOT_TEXT.search(text):
        line = first_line + text.count("\n", 0, bad.start())
        cause = " (it has a zero byte)" if bad[0] == "\0" else ""
        raise _not_text(f"{name}, line {line}", cause, encoding)
    return text


def _not_text(place: str, cause: str, encoding: str | None) -> SensegraphError:
    option = ", or give its --encoding, such as cp1252 or utf-16" if encoding else ""
    kind = codecs.lookup(encoding or "utf-8").name.upper()
    return SensegraphError(f"{place}: not {kind} text{cause}. Save it as UTF-8{option}.")


@contextmanager
def unpacked(file: BinaryIO, name: str) -> Iterator[BinaryIO]:
    packer = _PACKED.get(suffix := PurePath(name.lower()).suffix)
    with file:
        try:
            yield importlib.import_module(packer).open(file) if packer else file
        except Exception as error:  # each compressor has errors of its own
            if not packer or isinstance(error, SensegraphError | MemoryError):
                raise
            raise SensegraphError(f"{name} is not a whole {suffix} file ({error}).") from None


@contextmanager
def _text(file: BinaryIO, name: str, encoding: str | None) -> Iterator[io.TextIOWrapper]:
    with unpacked(file, name) as data:
        try:
            with io.TextIOWrapper(data, encoding or "utf-8", "surrogateescape", "") as text:
                yield text
        except UnicodeError:
            raise _not_text(name, "", encoding) from None


def whole(pieces: Iterable[str], name: object) -> str:
    """A text that came in pieces, for work that cannot take it that way."""
    if isinstance(pieces, str):
        return pieces
    held, size = [], 0
    for piece in pieces:
        held.append(piece)
        limits.check(size := size + len(piece), limits.WHOLE_FILE, str(name))
    return "".join(held)


def read_lines(path: Path) -> Iterator[str]:
    return lines(path.open("rb"), str(path))


def files_below(path: Path) -> list[Path]:
    """The file itself, or a folder's files in order of name, leaving out hidden ones."""
    if not path.is_dir():
        path.stat()  # a missing file is reported before any work is done
        return [path]
    files = sorted(
        file
        for file in path.rglob("*")
        if file.is_file() and not any(part[0] == "." for part in file.relative_to(path).parts)
    )
    if not files:
        raise SensegraphError(f"The folder {path} holds no files.")
    return files
