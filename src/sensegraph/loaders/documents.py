"""Documents to tag: whole text files, or one for each record of JSON Lines or CSV."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice, tee
from pathlib import Path
from typing import Any, BinaryIO

import msgspec

from sensegraph._util.errors import SensegraphError
from sensegraph.core.options import InputFormat
from sensegraph.loaders import files
from sensegraph.loaders.tables import column_name, read_table

# A name, and the text, whole or in pieces.
Document = tuple[Any, Iterable[str]]
_JSON_LINES = (".jsonl", ".ndjson")
_RECORD = msgspec.json.Decoder(dict[str, msgspec.Raw])


@dataclass(frozen=True)
class Layout:
    """Where a file keeps its documents. Without a format, the name and `column` decide."""

    format: str | None = None
    column: str | None = None
    id_column: str | None = None

    def __post_init__(self) -> None:
        if self.format == InputFormat.TEXT and (self.column or self.id_column):
            raise SensegraphError("--column and --id-column are not for --input text.")

    def read_paths(self, paths: Iterable[Path]) -> Iterator[Document]:
        for file in dict.fromkeys(file for path in paths for file in files.files_below(path)):
            yield from self.read(file.open("rb"), name_of(file))

    def read(self, file: BinaryIO, name: str) -> Iterator[Document]:
        format = self.format or (InputFormat.JSONL if name.lower().endswith(_JSON_LINES) else None)
        if format == InputFormat.TEXT or not (format or self.column or self.id_column):
            pieces = files.chunks(file, name)
            # The first piece is read now, so that a file that is not text fails before any work.
            yield name, chain(list(islice(pieces, 1)), pieces)
            return
        lines, ahead = tee(files.lines(file, name))
        if format is None and next(filter(str.strip, ahead), "").lstrip().startswith("{"):
            format = InputFormat.JSONL
        del ahead  # it would keep every line
        column = self.column or "text"
        columns = [column, self.id_column] if self.id_column else [column]
        read = _json_records if format == InputFormat.JSONL else read_table
        for line, record in read(lines, name, columns):
            yield record[self.id_column] if self.id_column else f"{name}:{line}", record[column]


def name_of(file: Path) -> str:
    """A file's name need not be UTF-8, but JSON must be."""
    return os.fsencode(file).decode(errors="backslashreplace")


def _json_records(
    lines: Iterable[str], name: str, columns: list[str]
) -> Iterator[tuple[int, dict]]:
    """The first column is the text, where null is an empty one. Any other is an id."""
    for number, line in enumerate(lines, 1):
        if not (line := line.lstrip("\ufeff").strip()):
            continue
        place = f"{name}, line {number}"
        try:
            fields = _RECORD.decode(line)
        except (msgspec.DecodeError, RecursionError) as error:
            raise SensegraphError(f"{place}: not a JSON object on one line ({error}).") from None
        record = {each: _field(fields, each, int | float | str, place) for each in columns[1:]}
        yield number, record | {columns[0]: _field(fields, columns[0], str | None, place) or ""}


def _field(fields: dict[str, msgspec.Raw], name: str, kind: object, place: str) -> object:
    keys = [name] if name in fields else [k for k in fields if column_name(k) == column_name(name)]
    if len(keys) != 1:
        raise SensegraphError(
            f"{place}: the record has no field {name!r}. Name one of {list(fields)[:20]} "
            "with --column."
        )
    try:
        return msgspec.json.decode(fields[keys[0]], type=kind)
    except (msgspec.DecodeError, RecursionError) as error:
        raise SensegraphError(f"{place}: the field {name!r} is not text ({error}).") from None
