"""CSV whose text stays text in a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

from sensegraph._util import disk

_FORMULA_STARTS = frozenset("=+-@\t\r")


def escape_formula(cell: object) -> object:
    """An apostrophe before what a spreadsheet would run as a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell[:1] in _FORMULA_STARTS else cell


def csv_bytes(rows: Iterable[Iterable[object]], delimiter: str = ",") -> bytes:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue().encode()


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """A name that ends in .tsv gets tabs."""
    delimiter = "\t" if path.suffix.lower() == ".tsv" else ","
    with disk.replacing(path) as scratch:
        scratch.write_bytes(
            csv_bytes([header, *(map(escape_formula, row) for row in rows)], delimiter)
        )
