"""The embedded store: one Ladybug file.

A writer works on a copy and renames it into place. So a failed or killed write leaves the old
graph whole, users' own tables come along, and readers never wait.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from sensegraph._util import disk
from sensegraph._util.errors import SensegraphError
from sensegraph.cypher import erasing, migrations
from sensegraph.cypher.database_file import NeedsRecoveryError, open_file
from sensegraph.cypher.manifest import NotReadyError
from sensegraph.cypher.session import Session
from sensegraph.cypher.store import Store


class EmbeddedStore(Store):
    remote = False

    def __init__(self, path: Path) -> None:
        self._path = path.resolve()  # a link to a file on another disk stays a link
        self._lock = self._path.with_suffix(".lock")
        # The file's state and checksum after our last write, and the fingerprint that it has.
        self._alias = path.with_suffix(".alias")
        self._checksum = ("", "")
        self.location = str(path)

    def fingerprint(self) -> str | None:
        """The file's checksum, or the one that it had before documents were indexed.

        So a copy of the home has the same. The size and time only spare reading the file.
        """
        if not self._path.exists():
            return None
        state, alias = _state(self._path), []
        with suppress(FileNotFoundError):
            alias = self._alias.read_text(errors="replace").splitlines()
        if alias[:1] == [state]:
            return alias[-1]
        if self._checksum[0] != state:
            self._checksum = state, _checksum(self._path)
        return alias[-1] if alias[1:2] == [self._checksum[1]] else self._checksum[1]

    @contextmanager
    def reading(self) -> Iterator[Session]:
        if not self._path.exists():
            raise NotReadyError
        with ExitStack() as held:
            try:
                session = held.enter_context(open_file(self._path, read_only=True))
            except NeedsRecoveryError:
                with disk.locked(self._lock):
                    self._recover()
                session = held.enter_context(open_file(self._path, read_only=True))
            if migrations.is_outdated(session):
                held.close()
                self._migrate()
                session = held.enter_context(open_file(self._path, read_only=True))
            session.loaded()
            yield session

    def _migrate(self) -> None:
        if not disk.is_writable(self._path.parent):
            raise SensegraphError(
                f"{self._path} was made by an older sensegraph, and cannot be upgraded in a "
                "read-only folder. Tag a text once with write access to that folder, or set "
                "WSD_HOME to a writable copy of it."
            )
        with self.writing():
            pass

    def _recover(self) -> None:
        """Opening and closing for writing folds in what another or a killed program left."""
        if self._path.exists() and any(self._path.parent.glob(f"{self._path.name}.*")):
            with open_file(self._path, read_only=False):
                pass

    @contextmanager
    def writing(self, *, documents_only: bool = False) -> Iterator[Session]:
        draft = self._path.with_suffix(".draft")
        with disk.locked(self._lock):
            _discard(draft)
            try:
                self._recover()
                before = self.fingerprint() if documents_only else None
                with self._copied(draft), open_file(draft, read_only=False) as session:
                    migrated = migrations.migrate(session)
                    session.manifest()
                    session.create_tables()
                    sizes = erasing.sizes(session)
                    yield session
                    # Format 1 erased nothing.
                    if erased := migrated or erasing.lost_text(session, sizes):
                        erasing.rewrite_texts(session)
                    session.checkpoint()
                if erased:
                    erasing.blank_free_pages(draft)
                self._publish(draft, None if migrated else before)
            finally:
                _discard(draft)

    @contextmanager
    def _copied(self, draft: Path) -> Iterator[None]:
        """Edits to the old file would be lost, so other programs are kept out of it meanwhile."""
        if not self._path.exists():
            yield
            disk.give_to_owner(draft, draft.parent)
            return
        disk.start_like(draft, self._path)
        shutil.copyfile(self._path, draft)
        with open_file(self._path, read_only=False) as old:
            old.change("CALL force_checkpoint_on_close=false")  # it would write under its readers
            yield

    def _publish(self, draft: Path, fingerprint: str | None) -> None:
        with draft.open("rb+") as file:
            os.fsync(file)
        checksum = _checksum(draft)
        with disk.replacing(self._alias, locked=True) as scratch:
            scratch.write_text(f"{_state(draft)}\n{checksum}\n{fingerprint or checksum}")
        draft.replace(self._path)

    def query(self, query: str, parameters: dict[str, Any], write: bool) -> list[dict[str, Any]]:
        from sensegraph.cypher.isolation import in_child

        if not self._path.exists():
            raise NotReadyError
        if not write:
            return in_child(_read, Path(self.location).absolute(), query, parameters)
        with self.writing() as session:
            return session.rows(query, parameters)

    def close(self) -> None:
        """Nothing stays open between sessions."""


def _read(path: Path, query: str, parameters: dict[str, Any]) -> list[dict[str, Any]]:
    from sensegraph.cypher.guard import check_embedded

    with EmbeddedStore(path).reading() as session:
        check_embedded(session, query)
        return session.rows(query, parameters)


def _files(path: Path) -> list[Path]:
    return [file for file in (path, path.with_name(f"{path.name}.wal")) if file.exists()]


def _state(path: Path) -> str:
    return str([(stat.st_size, stat.st_mtime_ns) for stat in map(Path.stat, _files(path))])


def _checksum(path: Path) -> str:
    return "".join(map(disk.checksum, _files(path)))


def _discard(draft: Path) -> None:
    for file in draft.parent.glob(f"{draft.name}*"):
        file.unlink()
