"""Results on standard output, for people or for programs."""

import re
import shutil
import sys
from collections.abc import Iterable, Sequence
from typing import Any

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_WIDEST_COLUMN = 60


def printable(text: str) -> str:
    """Users' text must not steer the terminal."""
    return _CONTROL.sub(lambda found: " " if found[0] in "\t\r\n" else repr(found[0])[1:-1], text)


def json_lines(rows: Sequence[Any]) -> None:
    import msgspec

    sys.stdout.buffer.write(msgspec.json.Encoder(enc_hook=str).encode_lines(rows))
    sys.stdout.buffer.flush()


def table(header: Sequence[str], rows: Iterable[Sequence[object]], *, clip: bool = False) -> None:
    """Aligned columns. With `clip`, lines are cut to the width of a terminal."""
    lines = [
        [printable("" if cell is None else str(cell)) for cell in row]
        for row in (header, *rows)
        if row
    ]
    widths = [min(_WIDEST_COLUMN, max(map(_width, column))) for column in zip(*lines, strict=True)]
    room = shutil.get_terminal_size().columns if clip and sys.stdout.isatty() else None
    for line in lines:
        cells = (
            cell + " " * (width - _width(cell)) for cell, width in zip(line, widths, strict=True)
        )
        text = "  ".join(cells).rstrip()
        print(text if room is None or _width(text) <= room else _cut(text, room - 1) + "…")


# Rich knows how many of a terminal's cells a character takes. ASCII is spared its import.
def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def _cut(text: str, width: int) -> str:
    if text.isascii():
        return text[:width]
    from rich.cells import set_cell_size

    return set_cell_size(text, width)
