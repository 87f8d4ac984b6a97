"""The embedded store: one Ladybug file.

A writer works on a copy and renames it into place. So a failed or killed write leaves the old
graph whole, users' own tables come along, and readers never wait.
"""

import os
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from sensegraph._util import disk
from sensegraph._util.errors import SensegraphError
from sensegraph.cypher import migrations
from sensegraph.cypher.embedded_session import NEEDS_WRITE, EmbeddedSession
from sensegraph.cypher.manifest import NotReadyError
from sensegraph.cypher.session import Session
from sensegraph.cypher.store import Store

_BUFFER_BYTES = 1 << 30
_LARGEST_DATABASE = 1 << 38
_QUOTED = re.compile(r"""//[^\n]*|/\*.*?\*/|'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|`[^`]*`""", re.S)
# A read-only database still runs COPY TO, EXPORT and INSTALL, and CHECKPOINT damages it.
_READING = re.compile(
    r"\s*(?:(?:EXPLAIN|PROFILE)\s+)?"
    r"(?:(?:MATCH|OPTIONAL|UNWIND|WITH|RETURN|CALL|LOAD\s+(?:FROM|WITH))\b[^;]*)?[;\s]*",
    re.I,
)


class _NeedsRecoveryError(SensegraphError):
    """A program was killed in the middle of a checkpoint."""


class EmbeddedStore(Store):
    remote = False

    def __init__(self, path: Path) -> None:
        self._path = path.resolve()  # a link to a file on another disk stays a link
        self._lock = self._path.with_suffix(".lock")
        # The file's state after indexing, and the fingerprint that it keeps from before.
        self._alias = path.with_suffix(".alias")
        self.location = str(path)

    def fingerprint(self) -> str | None:
        if not self._path.exists():
            return None
        state = _state(self._path)
        alias = self._alias.read_text(errors="replace").splitlines() if self._alias.exists() else []
        return alias[-1] if alias[:1] == [state] else state

    @contextmanager
    def reading(self) -> Iterator[Session]:
        if not self._path.exists():
            raise NotReadyError
        with ExitStack() as held:
            try:
                session = held.enter_context(_open(self._path, read_only=True))
            except _NeedsRecoveryError:
                with disk.locked(self._lock):
                    self._recover()
                session = held.enter_context(_open(self._path, read_only=True))
            if migrations.is_outdated(session):
                held.close()
                self._migrate()
                session = held.enter_context(_open(self._path, read_only=True))
            session.loaded()
            yield session

    def _migrate(self) -> None:
        if not disk.is_writable(self._path.parent):
            raise SensegraphError(
                f"{self._path} was made by an older sensegraph, and cannot be upgraded in a "
                "read-only folder. Run `wsd tag` on it once with write access, or on a copy of "
                "the folder that WSD_HOME names."
            )
        with self.writing():
            pass

    def _recover(self) -> None:
        """Opening and closing for writing folds in what another or a killed program left."""
        if self._path.exists() and any(self._path.parent.glob(f"{self._path.name}.*")):
            with _open(self._path, read_only=False):
                pass

    @contextmanager
    def writing(self, *, documents_only: bool = False) -> Iterator[Session]:
        draft = self._path.with_suffix(".draft")
        with disk.locked(self._lock):
            _discard(draft)
            try:
                self._recover()
                before = self.fingerprint()
                with self._copied(draft), _open(draft, read_only=False) as session:
                    migrations.migrate(session)
                    session.manifest()
                    session.create_tables()
                    yield session
                    session.checkpoint()
                with draft.open("rb+") as file:
                    os.fsync(file)
                if documents_only:
                    self._alias.write_text(f"{_state(draft)}\n{before}")
                draft.replace(self._path)
            finally:
                _discard(draft)

    @contextmanager
    def _copied(self, draft: Path) -> Iterator[None]:
        """Edits to the old file would be lost, so other programs are kept out of it meanwhile."""
        if not self._path.exists():
            yield
            return
        disk.start_like(draft, self._path)
        shutil.copyfile(self._path, draft)
        with _open(self._path, read_only=False) as old:
            old.change("CALL force_checkpoint_on_close=false")  # it would write under its readers
            yield

    def query(self, query: str, parameters: dict[str, Any], write: bool) -> list[dict[str, Any]]:
        if not self._path.exists():
            raise NotReadyError
        if not write and not _READING.fullmatch(_QUOTED.sub(" ", query)):
            if re.match(r"\s*(CREATE|MERGE|DROP|ALTER|COPY|BEGIN)\b|.*;", query, re.I | re.S):
                raise SensegraphError(NEEDS_WRITE)
            raise SensegraphError(
                "A read-only query starts with MATCH, OPTIONAL MATCH, UNWIND, WITH, RETURN or "
                "CALL. Check its first word, or add --write."
            )
        with self.writing() if write else self.reading() as session:
            return session.rows(query, parameters)

    def close(self) -> None:
        """Nothing stays open between sessions."""


def _state(path: Path) -> str:
    files = path, path.with_name(f"{path.name}.wal")
    stats = (file.stat() for file in files if file.exists())
    return str([(stat.st_ino, stat.st_size, stat.st_mtime_ns) for stat in stats])


def _discard(draft: Path) -> None:
    for file in draft.parent.glob(f"{draft.name}*"):
        file.unlink()


def _address_space() -> int:
    """Ladybug reserves room for its largest size, a power of two. `ulimit -v` counts them."""
    if sys.platform != "win32":
        import resource

        if (limit := resource.getrlimit(resource.RLIMIT_AS)[0]) != resource.RLIM_INFINITY:
            return min(_LARGEST_DATABASE, 1 << (limit // 8).bit_length() - 1)
    return _LARGEST_DATABASE


@contextmanager
def _open(path: Path, *, read_only: bool) -> Iterator[EmbeddedSession]:
    import ladybug

    size = _address_space()
    try:
        database = ladybug.Database(
            path, read_only=read_only, buffer_pool_size=min(_BUFFER_BYTES, size), max_db_size=size
        )
    except (RuntimeError, IndexError, MemoryError) as error:
        if "recovery is pending" in str(error):
            raise _NeedsRecoveryError(f"Cannot read {path} now: {error}") from None
        if "Mmap" in str(error) or "bad_alloc" in str(error):
            raise SensegraphError(f"There is too little memory to open {path}: {error}") from None
        if "set lock" in str(error).lower():
            raise SensegraphError(
                f"The database {path} is in use by another program. Close that, and try again."
            ) from None
        raise SensegraphError(
            f"Cannot open the database {path}: {error}\n"
            "Restore it from a backup, or move it away and run `wsd load`."
        ) from None
    with database, ladybug.Connection(database) as connection:
        yield EmbeddedSession(connection)
