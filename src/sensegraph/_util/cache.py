"""Derived files, each named after all that went into it, and built again if missing or damaged."""

import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TypeVar

import numpy as np

from sensegraph._util import arrays, disk
from sensegraph._util.provenance import Provenance

_Value = TypeVar("_Value")


@dataclass(frozen=True)
class Cache:
    """A folder with a subfolder for each step, which keeps the `most` entries built last.

    Reading takes no lock. What a read-only folder lacks is built for this process alone.
    """

    folder: Path
    most: int = 4

    def file(self, provenance: Provenance, suffix: str, write: Callable[[Path], object]) -> Path:
        """The file that `write` makes, given a path with this suffix."""

        def intact(path: Path) -> Path | None:
            with suppress(FileNotFoundError):
                return path if _seal(path).read_bytes() == disk.checksum(path).encode() else None
            return None

        def build(path: Path) -> Path:
            with disk.replacing(path, locked=True) as scratch:
                write(scratch)
            with disk.replacing(_seal(path), locked=True) as scratch:
                scratch.write_text(disk.checksum(path))
            return path

        return self._get(provenance, suffix, intact, build)

    def array(self, provenance: Provenance, build: Callable[[], np.ndarray]) -> np.ndarray:
        """An array, memory-mapped."""

        def write(path: Path) -> None:
            values = build()
            disk.make_folder(path.parent)  # another process may have emptied the cache meanwhile
            np.save(path, values)

        return np.asarray(np.load(self.file(provenance, ".npy", write), mmap_mode="r"))

    def record(
        self, provenance: Provenance, kind: type[_Value], build: Callable[[], _Value]
    ) -> _Value:
        """A dataclass of arrays, sparse matrices, plain values and other such dataclasses."""

        def save(path: Path) -> _Value:
            record = build()
            arrays.save(path, arrays.pack(record))
            return record

        return self._get(provenance, ".npz", lambda path: arrays.load(path, kind), save)

    def _get(
        self,
        provenance: Provenance,
        suffix: str,
        read: Callable[[Path], _Value | None],
        build: Callable[[Path], _Value],
    ) -> _Value:
        name = Path(provenance.step, provenance.digest + suffix)
        path = self.folder / name
        if (value := read(path)) is not None:
            return value
        if not disk.is_writable(path.parent):
            path = Path(_spare_folder().name) / name
        with disk.locked(path.with_name("lock")):
            if (value := read(path)) is None:  # another process may have built it meanwhile
                value = build(path)
                self._evict(path)
        return value

    def _evict(self, newest: Path) -> None:
        folder = newest.parent
        others = set(folder.glob(f"[!.]*{newest.suffix}")) - {newest}
        old = sorted(others, key=lambda file: -file.stat().st_mtime_ns)[self.most - 1 :]
        for file in (*old, *map(_seal, old), *folder.glob(".new.*")):  # a killed build leaves .new
            disk.discard(file)


def _seal(path: Path) -> Path:
    return path.with_name(f"{path.name}.checksum")


@cache
def _spare_folder() -> tempfile.TemporaryDirectory[str]:
    """It is removed when the process ends."""
    return tempfile.TemporaryDirectory(prefix="sensegraph-", ignore_cleanup_errors=True)
