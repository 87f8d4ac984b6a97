"""Opening a Ladybug file, and saying why it cannot be opened."""

import os
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import platformdirs

from sensegraph._util import disk
from sensegraph._util.errors import SensegraphError
from sensegraph._util.workers.threads import thread_count
from sensegraph.cypher.embedded_session import EmbeddedSession

_BUFFER_BYTES = 1 << 30
_LARGEST_DATABASE = 1 << 38
_NO_OPENSSL = (
    "ladybug needs OpenSSL 3. On macOS, run `brew install openssl@3`; on RHEL 8, install "
    "openssl3-libs from EPEL. Or, for a new graph, use the release that needs none: "
    "pip install ladybug==0.17.1"
)


class NeedsRecoveryError(SensegraphError):
    """A program was killed in the middle of a checkpoint."""


@contextmanager
def open_file(path: Path, *, read_only: bool) -> Iterator[EmbeddedSession]:
    _lend_openssl()
    import ladybug

    size = _address_space()
    try:
        database = ladybug.Database(
            path,
            read_only=read_only,
            buffer_pool_size=min(_BUFFER_BYTES, size),
            max_db_size=size,
            max_num_threads=thread_count(),
        )
    except (RuntimeError, IndexError, MemoryError) as error:
        raise _explained(path, str(error)) from None
    with database, ladybug.Connection(database) as connection:
        yield EmbeddedSession(connection)


@cache
def _lend_openssl() -> None:
    """Python for Windows has the OpenSSL 3 that ladybug needs, but under other names."""
    if sys.platform == "win32":
        folder = platformdirs.user_cache_path("sensegraph") / "openssl"
        for name in ("libssl-3", "libcrypto-3"):
            own, lent = Path(sys.base_prefix, "DLLs", f"{name}.dll"), folder / f"{name}-x64.dll"
            with suppress(OSError):  # if ladybug then fails to load, the user is told why
                if not lent.exists():
                    disk.make_folder(folder)
                    with disk.replacing(lent) as scratch:
                        shutil.copyfile(own, scratch)
                os.add_dll_directory(str(folder))


def _explained(path: Path, error: str) -> SensegraphError:
    if "recovery is pending" in error:
        return NeedsRecoveryError(f"Cannot read {path} now: {error}")
    if "Mmap" in error or "bad_alloc" in error:
        return SensegraphError(f"There is too little memory to open {path}: {error}")
    if "set lock" in error.lower():
        return SensegraphError(
            f"The database {path} is in use by another program. Close that, and try again."
        )
    if "C API shared library" in error:
        cause = error.partition("failed to load: ")[2].partition("\n")[0]
        return SensegraphError(
            f"ladybug's library does not load on this machine: {cause}\n{_NO_OPENSSL}"
        )
    if found := re.search(r"file version: (\d+), Current build storage version: (\d+)", error):
        return SensegraphError(
            f"{path} is whole, but another release of ladybug wrote it (storage version "
            f"{found[1]}, not {found[2]}). Install that release or a later one. "
            "sensegraph's own is: pip install ladybug==0.22.0"
        )
    return SensegraphError(
        f"Cannot open the database {path}: {error}\n"
        "Restore it from a backup, or move it away and run `wsd load`."
    )


def _address_space() -> int:
    """Ladybug reserves room for its largest size, a power of two. `ulimit -v` counts them."""
    if sys.platform != "win32":
        import resource

        if (limit := resource.getrlimit(resource.RLIMIT_AS)[0]) != resource.RLIM_INFINITY:
            return min(_LARGEST_DATABASE, 1 << (limit // 8).bit_length() - 1)
    return _LARGEST_DATABASE
