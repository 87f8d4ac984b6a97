"""Dataclasses of arrays and lists in one .npz file, whose checksums show any damage."""

import zipfile
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

import msgspec
import numpy as np

from sensegraph import disk

_Record = TypeVar("_Record")


def pack(record: Any, prefix: str = "") -> dict[str, np.ndarray]:
    arrays: dict[str, np.ndarray] = {}
    for name, value in ((each.name, getattr(record, each.name)) for each in fields(record)):
        if is_dataclass(value):
            arrays |= pack(value, f"{prefix}{name}.")
        elif isinstance(value, np.ndarray):
            arrays[prefix + name] = value
        else:
            packed = msgspec.msgpack.encode(value)
            arrays[f"{prefix}{name}.msgpack"] = np.frombuffer(packed, np.uint8)
    return arrays


def save(path: Path, arrays: dict[str, Any]) -> None:
    with disk.replacing(path) as scratch:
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
        else:
            plain = hint is np.ndarray
            values[name] = (
                read(name) if plain else msgspec.msgpack.decode(read(f"{name}.msgpack").data)
            )
    return kind(**values)
