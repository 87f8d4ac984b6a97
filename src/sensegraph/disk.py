"""Files that appear whole or not at all, and the locks around writing them."""

import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from sensegraph import progress


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` if the block succeeds."""
    scratch = path.with_name(f".{os.getpid()}.{path.name}")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Hold a lock file, waiting for any other holder. A thread may take it again."""
    path.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(path, is_singleton=True)
    try:
        lock.acquire(timeout=0.5)
    except Timeout:
        progress.say(f"Waiting for another wsd process, which holds {path}")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def size(path: Path) -> int:
    """The bytes in a file, or in all the files below a folder."""
    return sum(file.stat().st_size for file in (path, *path.rglob("*")) if file.is_file())


def checksum(path: Path) -> str:
    """A quick name for a file's content."""
    return f"{zlib.crc32(path.read_bytes()):08x}"
