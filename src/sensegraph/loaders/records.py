"""Records in JSON Lines, JSON and Parquet: for each, its number, its id and its text or tokens."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, BinaryIO

import msgspec

from sensegraph._util import limits
from sensegraph._util.errors import SensegraphError
from sensegraph.loaders.files import first_line
from sensegraph.loaders.tables import column_name

Row = tuple[int, Any, str | list[str]]
_FIELDS = dict[str, msgspec.Raw]
_TEXT = str | list[str] | None
_ROWS_AT_ONCE = 256


def json_lines(
    lines: Iterable[str], name: str, column: str, id_column: str | None, *, lists: bool = False
) -> Iterator[Row]:
    """With `lists`, a line may also be a bare list of tokens."""
    for number, line in enumerate(lines, 1):
        if line := line.lstrip("\ufeff").strip():
            place = f"{name}, line {number}"
            if lists and line[0] == "[" and not id_column:
                yield number, None, decode(line, list[str], f"{place}: not a list of tokens")
            else:
                fields = decode(line, _FIELDS, f"{place}: not a JSON object on one line")
                yield number, *_cells(fields, column, id_column, place)


def json_file(lines: Iterable[str], name: str, column: str, id_column: str | None) -> Iterator[Row]:
    """An array of records, or one record. Many tools also give this ending to JSON Lines."""
    first, lines = first_line(lines)
    if not first or (first.startswith("{") and first.endswith("}") and _is_json(first)):
        yield from json_lines(lines, name, column, id_column)
        return
    held, size = [], 0
    for line in lines:
        held.append(line)
        limits.check(size := size + len(line), limits.WHOLE_FILE, name)
    trouble = f"{name} is neither a JSON array of objects nor one object"
    found = decode("".join(held), list[_FIELDS] | _FIELDS, trouble)
    for number, fields in enumerate(found if isinstance(found, list) else [found], 1):
        yield number, *_cells(fields, column, id_column, f"{name}, record {number}")


def parquet(file: BinaryIO, name: str, column: str, id_column: str | None) -> Iterator[Row]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    if not file.seekable():
        raise SensegraphError("Parquet cannot be read from a pipe. Name the file.")
    try:
        with file, pq.ParquetFile(file) as table:
            names = table.schema_arrow.names
            text, id_ = (each and _key(names, each, name) for each in (column, id_column))
            _check_size(table.metadata, {text, id_}, name)
            batches = table.iter_batches(_ROWS_AT_ONCE, columns=list({text, id_ or text}))
            for number, row in enumerate(chain.from_iterable(b.to_pylist() for b in batches), 1):
                yield number, *_parquet_cells(row, text, id_, f"{name}, row {number}")
    except (pa.ArrowException, OSError, UnicodeError) as error:
        advice = " If it is compressed as a whole, unpack it." * (not name.endswith(".parquet"))
        raise SensegraphError(f"{name} is not a whole Parquet file ({error}).{advice}") from None


def _check_size(metadata: Any, columns: set, name: str) -> None:
    for group in map(metadata.row_group, range(metadata.num_row_groups)):
        for part in map(group.column, range(group.num_columns)):
            if part.path_in_schema.removesuffix(".list.element") in columns:
                size = part.total_uncompressed_size
                limits.check(size, limits.UNPACKED, f"A row group's column in {name}", "bytes")


def _parquet_cells(row: dict, column: Any, id_column: Any, place: str) -> tuple[Any, Any]:
    try:
        text = msgspec.convert(row[column], _TEXT)
    except msgspec.ValidationError as error:
        raise SensegraphError(f"{place}: the field {column!r} is not text ({error}).") from None
    if id_column and row[id_column] is None:
        raise SensegraphError(f"{place}: the field {id_column!r} is empty.")
    id_ = row[id_column] if id_column else None
    return id_ if isinstance(id_, int | float | str | None) else str(id_), text or ""


def decode(text: str | msgspec.Raw, kind: Any, trouble: str) -> Any:
    try:
        return msgspec.json.decode(text, type=kind)
    except (msgspec.DecodeError, RecursionError) as error:
        raise SensegraphError(f"{trouble} ({error}).") from None


def _is_json(text: str) -> bool:
    try:
        return bool(decode(text, msgspec.Raw, ""))
    except SensegraphError:
        return False


def _cells(fields: _FIELDS, column: str, id_column: str | None, place: str) -> tuple[Any, Any]:
    """A text that is null is an empty one."""

    def field(name: str, kind: Any) -> Any:
        raw = fields[name if name in fields else _key(list(fields), name, f"{place}: the record")]
        return decode(raw, kind, f"{place}: the field {name!r} is not text")

    return field(id_column, int | float | str) if id_column else None, field(column, _TEXT) or ""


def _key(names: Sequence[str], wanted: str, place: str) -> str:
    keys = [name for name in names if name == wanted]
    keys = keys or [name for name in names if column_name(name) == column_name(wanted)]
    if len(keys) != 1:
        raise SensegraphError(
            f"{place} has no field {wanted!r}. Name one of {names[:20]} with --column."
        )
    return keys[0]
