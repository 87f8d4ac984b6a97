"""Files inside a folder, a zip file or a tar file. They are read into memory, never unpacked."""

import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

from sensegraph._util import limits
from sensegraph._util.errors import SensegraphError

# zipfile raises RuntimeError for a file with a password, or packed in a way that it lacks.
_DAMAGED = (
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    RuntimeError,
    OSError,
    ValueError,
)


def members(
    path: Path, wanted: Callable[[PurePosixPath], bool]
) -> Iterator[tuple[PurePosixPath, bytes]]:
    total = 0
    try:
        for text, size, open_member in _listing(path):
            name = PurePosixPath(text)
            # macOS adds a hidden twin of each file to the archives that it makes.
            chosen = wanted(name) and not name.name.startswith("._")
            # Passing over a member of a tar file unpacks it too.
            total += size * (chosen or not path.is_dir())
            limits.check(total, limits.UNPACKED, f"What {path} holds", "bytes")
            if chosen and (file := open_member()):
                with file:
                    yield name, file.read(size)
    except _DAMAGED as error:
        if isinstance(error, OSError) and error.filename:
            raise
        raise SensegraphError(f"{path} is not a folder, or a whole zip or tar file.") from None


def _listing(path: Path) -> Iterator[tuple[str, int, Callable[[], Any]]]:
    if path.is_dir():
        for file in filter(Path.is_file, sorted(path.rglob("*"))):
            yield file.as_posix(), file.stat().st_size, partial(file.open, "rb")
    elif zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            for info in archive.infolist():
                yield info.filename, info.file_size, partial(archive.open, info)
    else:
        with tarfile.open(path, "r|*") as tar:
            for member in filter(tarfile.TarInfo.isfile, tar):
                yield member.name, member.size, partial(tar.extractfile, member)
