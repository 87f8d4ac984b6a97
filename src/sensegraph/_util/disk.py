"""Files that appear whole or not at all, and the locks around writing them."""

import errno
import hashlib
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import xxhash

from sensegraph._util import progress
from sensegraph._util.errors import SensegraphError

# /dev/stdout may be a link to a plain file.
_DEVICES = (Path("/dev"), Path("/dev/fd"))


@contextmanager
def replacing(path: Path, *, locked: bool = False) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` if the block succeeds.

    Under a lock, it is always the same path, so what a killed writer left does not pile up.
    """
    if path.absolute().parent in _DEVICES or (path.exists() and not path.is_file()):
        yield path
        return
    name, path = path.name, path.resolve()  # a link stays a link
    scratch = path.with_name(f".{'new' if locked else os.getpid()}.{name}")
    try:
        if path.exists():
            start_like(scratch, path)
        yield scratch
        if locked and not path.exists():
            give_to_owner(scratch, path.parent)
        scratch.replace(path)
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            error.filename = str(path)  # a failed write names no file
        raise
    finally:
        scratch.unlink(missing_ok=True)


def start_like(new: Path, old: Path) -> None:
    """Make an empty file with another's permissions, so that what was private stays so."""
    new.touch()
    shutil.copymode(old, new)
    give_to_owner(new, old)


def give_to_owner(new: Path, old: Path) -> None:
    """What root makes among a user's files belongs to that user."""
    if sys.platform != "win32" and os.geteuid() == 0:
        owner = old.stat()
        with suppress(OSError):  # not every file system or container lets root give files away
            os.chown(new, owner.st_uid, owner.st_gid, follow_symlinks=False)


def make_folder(folder: Path) -> None:
    for missing in reversed([each for each in (folder, *folder.parents) if not each.exists()]):
        missing.mkdir(exist_ok=True)
        give_to_owner(missing, missing.parent)


def is_writable(folder: Path) -> bool:
    """Whether files can be made in a folder, which need not exist yet."""
    return os.access(next(each for each in (folder, *folder.parents) if each.exists()), os.W_OK)


def discard(path: Path) -> None:
    """Delete a derived file or folder, unless it is read-only or, on Windows, still mapped."""
    shutil.rmtree(path, ignore_errors=True)
    with suppress(OSError):
        path.unlink()


def check_output(path: Path, inputs: Iterable[Path | None] = ()) -> None:
    """Refuse, before any work is done, a place where results cannot or must not go."""
    if path.is_dir() or not path.parent.is_dir():
        raise SensegraphError(f"Cannot write {path}: it is a folder, or its folder does not exist.")
    if path.exists() and any(each and path.samefile(each) for each in inputs):
        raise SensegraphError(f"{path} is also an input. Choose another name for the output.")


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Hold a lock file, waiting for any other holder. A thread may take it again."""
    from filelock import FileLock  # slow to import, and tagging takes no lock

    make_folder(path.parent)
    lock = FileLock(path, is_singleton=True)
    with progress.after_a_second(f"Waiting for another wsd process, which holds {path}"):
        lock.acquire()
    try:
        give_to_owner(path, path.parent)
        yield
    finally:
        lock.release()


def size(path: Path) -> int:
    """The bytes in a file, or in all the files below a folder."""
    return sum(file.stat().st_size for file in (path, *path.rglob("*")) if file.is_file())


def checksum(path: Path) -> str:
    """A quick name for a file's content."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, xxhash.xxh3_64).hexdigest()


def digest(*parts: bytes) -> str:
    return xxhash.xxh3_64_hexdigest(b"".join(map(xxhash.xxh3_128_digest, parts)))
