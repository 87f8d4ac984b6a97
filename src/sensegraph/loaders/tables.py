"""CSV and TSV as people and spreadsheets save them."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice

from sensegraph._util import limits
from sensegraph._util.errors import SensegraphError

_HEADER_WITHIN = 20
_LONGEST_HEADER = 100_000
_LINES_IN_A_TSV_CELL = 1000
_QUOTED = re.compile(r'"(?>(?:[^"]++|"")*)"')
_Records = Iterator[tuple[int, list[str]]]


def column_name(text: str) -> str:
    return "_".join(text.lstrip("\ufeff").lower().split())


def read_table(
    lines: Iterable[str],
    name: str,
    required: Sequence[str],
    optional: Sequence[str] = (),
    *,
    trim: bool = False,
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's first line, and its cells in the wanted columns, which the header must name.

    With `trim`, spaces around a cell, even outside its quotes, are no part of it.
    """
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE))
    lines = iter(lines)
    line, text, delimiter, header = _find_header(islice(lines, _HEADER_WITHIN), name, required)
    wanted = [each for each in (*required, *optional) if column_name(each) in header]
    if twice := [each for each in wanted if header.count(column_name(each)) > 1]:
        raise SensegraphError(f"{name}, line {line}: two columns are named {twice[0]}.")
    places = {each: header.index(column_name(each)) for each in wanted}
    width = len(header)
    if delimiter == "\t":
        records = _tsv_records(lines, line + 1, width, trim)
    else:
        records = _csv_records(lines, line + 1, name, delimiter, trim or f"{delimiter} " in text)
    for line, cells in records:
        if not "".join(cells).strip() or (width > 1 and _repeats(cells, header)):
            continue
        if width == 1:
            cells = [delimiter.join(cells)]
        if "".join(cells[width:]).strip():
            raise SensegraphError(
                f"{name}, line {line}: more cells than the header has. "
                f"Put quotes around a cell that holds {delimiter!r}."
            )
        if short := [each for each in required if places[each] >= len(cells)]:
            raise SensegraphError(f"{name}, line {line}: the row has no cell for {short[0]}.")
        yield line, {each: cells[at] for each, at in places.items() if at < len(cells)}


def _repeats(cells: list[str], header: list[str]) -> bool:
    """Files that were joined end to end repeat their header."""
    return all(
        column_name(cell[: len(name) + 20]) == name
        for cell, name in zip(cells, header, strict=False)
    ) and len(cells) == len(header)


def _find_header(
    top: Iterable[str], name: str, required: Sequence[str]
) -> tuple[int, str, str, list[str]]:
    """Its line's number and text, its delimiter, and its columns."""
    wanted, first = set(map(column_name, required)), ""
    for number, line in enumerate(top, 1):
        first = first or line.strip()
        for delimiter in "\t,;|":
            reader = csv.reader(
                [line[:_LONGEST_HEADER]], delimiter=delimiter, skipinitialspace=True
            )
            if wanted <= set(header := list(map(column_name, next(reader)))):
                return number, line, delimiter, header
    raise SensegraphError(
        f"{name} has no header with the column{'s' * (len(required) > 1)} {', '.join(required)}, "
        f"separated by commas or tabs. Its first line is {first[:100]!r}."
    )


def _csv_records(
    lines: Iterator[str], first: int, name: str, delimiter: str, spaced: bool
) -> _Records:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=spaced, strict=True)
    line = first
    try:
        for cells in reader:
            yield line, cells
            line = first + reader.line_num
    except csv.Error as error:
        raise SensegraphError(f"{name}, line {line}: bad quoting ({error}).") from None


def _tsv_records(lines: Iterator[str], number: int, width: int, trim: bool) -> _Records:
    """TSV has no quoting, though spreadsheets add it. So a quote counts only if it is closed as a
    spreadsheet would close it, and a lone one swallows no rows."""
    ahead: deque[str] = deque()

    def from_here() -> Iterator[str]:
        for at in range(_LINES_IN_A_TSV_CELL):
            if at == len(ahead):
                ahead.extend(islice(lines, 1))
            if at == len(ahead):
                return
            yield ahead[at]

    while line := next(from_here(), None):
        cells, taken = line.rstrip("\r\n").split("\t"), 1
        cells = [cell.strip() for cell in cells] if trim else cells
        if any(cell.startswith('"') for cell in cells):
            cells = list(map(_unquoted, cells))
            reader = csv.reader(from_here(), delimiter="\t", skipinitialspace=trim, strict=True)
            with suppress(csv.Error):
                quoted = next(reader)
                one_long_row = reader.line_num == 1 and len(cells) > width
                if one_long_row or not any("\t" in cell for cell in quoted):
                    cells, taken = quoted, reader.line_num
        yield number, cells
        number += taken
        for _ in range(taken):
            ahead.popleft()


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if _QUOTED.fullmatch(cell) else cell
