"""Reading users' files as text, with errors that name the place."""

import io
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

from sensegraph._util import limits
from sensegraph._util.errors import SensegraphError

# What bad bytes decode to. UTF-16 without a byte-order mark would pass, but for its zero bytes.
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")
_GAP = re.compile(r"\S\s")
_CHUNK = 1 << 18


def chunks(file: BinaryIO, name: str) -> Iterator[str]:
    """UTF-8 text in pieces, with a byte-order mark dropped and line ends untouched."""
    line, unbroken = 1, 0
    with _text(file) as text:
        while chunk := text.read(_CHUNK):
            checked(chunk, name, line)
            unbroken = 0 if _GAP.search(chunk) else unbroken + len(chunk)
            limits.check(unbroken, limits.LINE, f"{name}, line {line}: a run without a word's end")
            yield chunk
            line += chunk.count("\n")


def lines(file: BinaryIO, name: str) -> Iterator[str]:
    """The same text in lines, each with its line end."""
    with _text(file) as text:
        for number, line in enumerate(iter(lambda: text.readline(limits.LINE + 1), ""), 1):
            checked(line, name, number)
            if len(line) > limits.LINE:
                limits.check(len(line), limits.LINE, f"{name}, line {number}")
            yield line


def is_text(text: str) -> bool:
    return not _NOT_TEXT.search(text)


def checked(text: str, name: str, first_line: int = 1) -> str:
    if bad := _NOT_TEXT.search(text):
        line = first_line + text.count("\n", 0, bad.start())
        cause = " (it has a zero byte)" if bad[0] == "\0" else ""
        raise SensegraphError(f"{name}, line {line}: not UTF-8 text{cause}. Save it as UTF-8.")
    return text


def _text(file: BinaryIO) -> io.TextIOWrapper:
    return io.TextIOWrapper(file, "utf-8-sig", "surrogateescape", newline="")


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
