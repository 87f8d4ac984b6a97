"""CSV and TSV as people and spreadsheets save them."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice

from sensegraph._util import limits
from sensegraph._util.errors import SensegraphError

_DELIMITERS = "\t,;|"
_BLANK = f"{_DELIMITERS} \r\n"
_HEADER_WITHIN = 20
_LONGEST_HEADER = 100_000
_LINES_IN_A_TSV_CELL = 1000
_QUOTED = re.compile(r'"(?>(?:[^"]++|"")*)"')
_Records = Iterator[tuple[int, list[str]]]


def column_name(text: str) -> str:
    return "_".join(text.lstrip("\ufeff").lower().split())


@dataclass(frozen=True)
class _Row:
    """A row near the top of a file, on the lines from `start` up to `stop`, counted from 0."""

    start: int
    stop: int
    delimiter: str
    cells: list[str]  # as column names
    spaced: bool

    @classmethod
    def parse(cls, lines: Iterator[str], start: int, delimiter: str) -> "_Row":
        first = next(lines, "")
        rest = chain([first], lines)
        reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            cells, size = next(reader), reader.line_num
        except csv.Error:  # a quote that is not closed is part of the text
            cells, size = next(csv.reader([first], delimiter=delimiter, skipinitialspace=True)), 1
        names = list(map(column_name, cells))
        return cls(start, start + size, delimiter, names, f"{delimiter} " in first)

    @property
    def width(self) -> int:
        return max((at for at, cell in enumerate(self.cells, 1) if cell), default=0)

    def continues(self, other: "_Row") -> bool:
        """Whether this line is inside a quoted cell of an earlier row."""
        return self.start < other.stop

    def heads(self, other: "_Row", wanted: set[str]) -> bool:
        """Whether this row, being no mere title, is the header of a later one."""
        if self.width < max(other.width, 2) or (self.spaced and not other.spaced):
            return False
        named = (self.cells[other.cells.index(name)] for name in wanted)
        return (self.delimiter == other.delimiter or other.width == 1) and any(named)


def read_table(
    lines: Iterable[str],
    name: str,
    required: Sequence[str],
    optional: Sequence[str] = (),
    *,
    trim: bool = False,
    advice: str = "",
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's first line, and its cells in the wanted columns, which the header must name.

    With `trim`, spaces around a cell, even outside its quotes, are no part of it. `advice` ends
    the message for a file without those columns.
    """
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE))
    found, lines = _find_header(iter(lines), name, required, advice)
    line, delimiter, header = found.stop, found.delimiter, found.cells
    wanted = [each for each in (*required, *optional) if column_name(each) in header]
    if twice := [each for each in wanted if header.count(column_name(each)) > 1]:
        raise SensegraphError(f"{name}, line {line}: two columns are named {twice[0]}.")
    places = {each: header.index(column_name(each)) for each in wanted}
    width = len(header)
    if delimiter == "\t":
        records = _tsv_records(lines, line + 1, width, trim)
    else:
        records = _csv_records(lines, line + 1, name, delimiter, trim or found.spaced)
    for line, cells in records:
        # A table of one column writes an empty cell as "", and a blank line has no cell.
        blank = not "".join(cells).strip() and not (width == 1 and cells == [""])
        if blank or (width > 1 and _repeats(cells, header)):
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
    lines: Iterator[str], name: str, required: Sequence[str], advice: str
) -> tuple[_Row, Iterator[str]]:
    """The first row that names the columns and has only a title above it, and the lines after it.

    Lines are read no sooner than they are needed, since they may come from a program that waits.
    """
    wanted, seen = set(map(column_name, required)), list[str]()
    above: list[_Row] = []

    def from_line(at: int) -> Iterator[str]:
        for place in range(at, at + _HEADER_WITHIN):
            seen.extend(islice(lines, place + 1 - len(seen)) if place >= len(seen) else ())
            yield from (line[:_LONGEST_HEADER] for line in seen[place : place + 1])

    def blank(at: int) -> bool:
        return not next(from_line(at), "").strip(_BLANK)

    for at in range(_HEADER_WITHIN):
        rows = [_Row.parse(from_line(at), at, each) for each in _DELIMITERS]
        rows = [row for row in rows if not any(row.continues(other) for other in above)]
        for row in rows:
            if wanted <= set(row.cells):
                rivals = {other.start for other in above if other.heads(row, wanted)}
                # One such row is still a title if a blank row sets it apart from the table.
                if not rivals or (len(rivals) == 1 and blank(at - 1) and not blank(row.stop)):
                    return row, chain(seen[row.stop :], lines)
        above += rows
    first = next(filter(str.strip, seen), "").strip()
    raise SensegraphError(
        f"{name} has no header with the column{'s' * (len(required) > 1)} {', '.join(required)}, "
        f"separated by commas or tabs. Its first line is {first[:100]!r}. {advice}".strip()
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
        cells, taken = line.rstrip("\r\n").split("\t") if line.strip() else [], 1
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
