"""Arrays on disk, with checksums: a dataclass of arrays, matrices and lists."""

import zipfile
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

import msgspec
import numpy as np

from sensegraph._util import disk

_Record = TypeVar("_Record")
_SPARSE_PARTS = ("data", "indices", "indptr", "shape")


def pack(record: Any, prefix: str = "") -> dict[str, np.ndarray]:
    arrays: dict[str, np.ndarray] = {}
    for name, value in ((each.name, getattr(record, each.name)) for each in fields(record)):
        if is_dataclass(value):
            arrays |= pack(value, f"{prefix}{name}.")
        elif isinstance(value, np.ndarray):
            arrays[prefix + name] = value
        elif hasattr(value, "indptr"):
            arrays |= {f"{prefix}{name}.{p}": np.asarray(getattr(value, p)) for p in _SPARSE_PARTS}
        else:
            packed = msgspec.msgpack.encode(value)
            arrays[f"{prefix}{name}.msgpack"] = np.frombuffer(packed, np.uint8)
    return arrays


def save(path: Path, arrays: dict[str, Any]) -> None:
    """The caller holds a lock on the folder."""
    with disk.replacing(path, locked=True) as scratch:
        np.savez(scratch, **arrays)


def load(path: Path, kind: type[_Record]) -> _Record | None:
    """None if the file is missing or damaged."""
    try:
        with zipfile.ZipFile(path) as file:
            return _unpack(file, kind, "")
    except MemoryError:
        raise
    except Exception:  # damage raises nearly anything, depending on the bytes that it hits
        return None


def _unpack(file: zipfile.ZipFile, kind: Any, prefix: str) -> Any:
    def read(name: str) -> np.ndarray:
        with file.open(f"{prefix}{name}.npy") as member:
            array = np.lib.format.read_array(member)
            member.read()  # the checksum is only compared at the end
        return array

    values = {}
    for name, hint in get_type_hints(kind).items():
        if is_dataclass(hint):
            values[name] = _unpack(file, hint, f"{prefix}{name}.")
        elif hint is np.ndarray:
            values[name] = read(name)
        elif hasattr(hint, "tocsr"):
            *parts, shape = (read(f"{name}.{part}") for part in _SPARSE_PARTS)
            values[name] = hint(tuple(parts), tuple(shape))
        else:
            values[name] = msgspec.msgpack.decode(read(f"{name}.msgpack").data)
    return kind(**values)
