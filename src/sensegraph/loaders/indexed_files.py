"""Files in the index. A text file goes by its absolute path, and a record by `path/id`."""

# pathlib would tidy the slashes in a record's id.
# ruff: noqa: PTH109, PTH112, PTH118, PTH120

import os
import re
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

import msgspec

from sensegraph._util.errors import SensegraphError
from sensegraph.loaders.documents import Layout, name_of
from sensegraph.loaders.files import whole

_SEPARATOR = re.compile(f"[/{re.escape(os.sep)}]")


def absolute(given: str | Path) -> str:
    """Folders are resolved. A link to a file is not, nor is the record's id that may follow it."""
    folder = path = os.path.join(os.getcwd(), given)
    while not os.path.isdir(folder) and folder != os.path.dirname(folder):
        folder = os.path.dirname(folder)
    rest = path[len(folder) :].lstrip(f"/{os.sep}")
    return os.path.join(os.path.realpath(folder), rest) if rest else os.path.realpath(folder)


def places_of(name: str) -> list[str]:
    """The name, then the file and the folders that it may lie in."""
    return [name, *(name[: found.start() or 1] for found in _SEPARATOR.finditer(name))]


def read_named(file: Path, layout: Layout) -> Iterator[tuple[str, str]]:
    path = name_of(file)
    for id_, line, text in layout.records(file.open("rb"), path):
        if layout.id_column and (id_ is None or not str(id_).strip()):
            raise SensegraphError(f"{path}, line {line}: the record's {layout.id_column} is blank.")
        name = path if line is None else f"{path}/{id_ if layout.id_column else line}"
        yield name, whole(text, name)


def as_json(layout: Layout) -> str:
    return msgspec.json.encode(_given(layout)).decode()


def as_options(layout: Layout) -> str:
    """As they are typed."""
    names = {"format": "input", "id_column": "id-column"}
    return " ".join(
        f"--{names.get(name, name)} {value!r}" for name, value in _given(layout).items()
    )


def remembering(layout: Layout, stored: str | None) -> Layout:
    """What the layout leaves out is as it was, unless it asks for another kind of file."""
    before, given = msgspec.json.decode(stored or "{}"), _given(layout)
    try:
        return Layout(**before | given)
    except SensegraphError:
        return Layout(**{name: before[name] for name in before if name == "encoding"} | given)


def _given(layout: Layout) -> dict[str, str]:
    return {name: str(value) for name, value in asdict(layout).items() if value is not None}
