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
    widths = [min(_WIDEST_COLUMN, max(map(len, column))) for column in zip(*lines, strict=True)]
    room = shutil.get_terminal_size().columns if clip and sys.stdout.isatty() else sys.maxsize
    for line in lines:
        text = "  ".join(map(str.ljust, line, widths)).rstrip()
        print(text if len(text) <= room else text[: room - 1] + "…")
