"""The embedded store: one Ladybug file.

A writer works on a copy and renames it into place. So a failed or killed write leaves the old
graph whole, users' own tables come along, and readers never wait.
"""

from __future__ import annotations

import os
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from sensegraph import disk
from sensegraph.cypher.store import Manifest, NotReadyError, Session, Store
from sensegraph.errors import SensegraphError
from sensegraph.schema import STAMP, TABLES, Table

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

_BUFFER_BYTES = 1 << 30
_LARGEST_DATABASE = 1 << 38
_QUOTED = re.compile(r"""//[^\n]*|/\*.*?\*/|'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|`[^`]*`""", re.S)
# A read-only database still runs COPY TO, EXPORT and INSTALL, and CHECKPOINT damages it.
_READING = re.compile(
    r"\s*(?:(?:EXPLAIN|PROFILE)\s+)?"
    r"(?:(?:MATCH|OPTIONAL|UNWIND|WITH|RETURN|CALL|LOAD\s+(?:FROM|WITH))\b[^;]*)?[;\s]*",
    re.I,
)
_NEEDS_WRITE = "This query writes, or is more than one statement. Add --write to allow that."


class _NeedsRecoveryError(SensegraphError):
    """A program was killed in the middle of a checkpoint."""


class EmbeddedStore(Store):
    remote = False

    def __init__(self, path: Path) -> None:
        self._path, self._lock = path, path.with_suffix(".lock")
        self.location = str(path)

    def fingerprint(self) -> str | None:
        if not self._path.exists():
            return None
        stats = (file.stat() for file in (self._path, _log(self._path)) if file.exists())
        return str([(stat.st_ino, stat.st_size, stat.st_mtime_ns) for stat in stats])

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
            session.loaded()
            yield session

    def _recover(self) -> None:
        """Opening and closing for writing folds in what another or a killed program left."""
        if any(self._path.parent.glob(f"{self._path.name}.*")):
            with _open(self._path, read_only=False):
                pass

    @contextmanager
    def writing(self) -> Iterator[Session]:
        draft = self._path.with_name("draft.lbdb")
        with disk.locked(self._lock):
            _discard(draft)
            try:
                with ExitStack() as held:
                    if self._path.exists():
                        self._recover()
                        shutil.copyfile(self._path, draft)
                        # Edits to the old file would be lost, so other programs are kept out.
                        old = held.enter_context(_open(self._path, read_only=False))
                        # A checkpoint would write to it, under its readers.
                        old.change("CALL force_checkpoint_on_close=false")
                    with _open(draft, read_only=False) as session:
                        session.manifest()
                        session.create_tables()
                        yield session
                        session.checkpoint()
                with draft.open("rb+") as file:
                    os.fsync(file)
                draft.replace(self._path)
            finally:
                _discard(draft)

    def query(self, query: str, parameters: dict[str, Any], write: bool) -> list[dict[str, Any]]:
        if not self._path.exists():
            raise NotReadyError
        if not write and not _READING.fullmatch(_QUOTED.sub(" ", query)):
            if re.match(r"\s*(CREATE|MERGE|DROP|ALTER|COPY|BEGIN)\b|.*;", query, re.I | re.S):
                raise SensegraphError(_NEEDS_WRITE)
            raise SensegraphError(
                "A read-only query starts with MATCH, OPTIONAL MATCH, UNWIND, WITH, RETURN or "
                "CALL. Check its first word, or add --write."
            )
        with self.writing() if write else self.reading() as session:
            return session.rows(query, parameters)

    def close(self) -> None:
        """Nothing stays open between sessions."""


def _log(path: Path) -> Path:
    return path.with_name(f"{path.name}.wal")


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


class EmbeddedSession(Session):
    dialect = "ladybug"

    def __init__(self, connection: Any) -> None:
        self._connection = connection

    def _run(self, query: str, **parameters: Any) -> Any:
        return self._execute(query, parameters)

    def _execute(self, query: str, parameters: dict[str, Any]) -> Any:
        try:
            result = self._connection.execute(query, parameters)
        except RuntimeError as error:
            if "read-only" in str(error):
                raise SensegraphError(_NEEDS_WRITE) from None
            raise SensegraphError(f"The database reports: {error}") from None
        return result[-1] if isinstance(result, list) else result

    def frame(self, query: str, **parameters: Any) -> pd.DataFrame:
        with self._execute(query, parameters) as result:
            return result.get_as_arrow(1 << 16).to_pandas()

    def change(self, query: str, **parameters: Any) -> None:
        self._execute(query, parameters)

    def change_in_batches(self, query: str) -> None:
        self._run(query)

    @contextmanager
    def atomic(self) -> Iterator[None]:
        yield  # as the whole session is

    def rows(self, query: str, parameters: dict[str, Any]) -> list[dict[str, Any]]:
        return [_plain(row) for row in self._execute(query, parameters).rows_as_dict()]

    def labels(self, label: str) -> str:
        return label

    def create_tables(self) -> None:
        self._run(
            "CREATE NODE TABLE IF NOT EXISTS SensegraphMeta(id INT64 PRIMARY KEY, manifest STRING)"
        )
        for table in TABLES.values():
            columns = ", ".join(
                f"`{name}` {table.types[name]}" for name in [*table.properties, STAMP]
            )
            if table.ends:
                kind, columns = "REL", f"FROM {table.ends[0]} TO {table.ends[1]}, {columns}"
            else:
                kind, columns = "NODE", f"{columns}, PRIMARY KEY (`{table.key}`)"
            self._run(f"CREATE {kind} TABLE IF NOT EXISTS {table.name}({columns})")

    def checkpoint(self) -> None:
        """Closing would do this too, but would not report a full disk."""
        self._run("CHECKPOINT")

    def manifest_text(self) -> str | None:
        if not self._run("CALL show_tables() WHERE name = 'SensegraphMeta' RETURN name").get_all():
            return None
        rows = self._run("MATCH (m:SensegraphMeta) RETURN m.manifest").get_all()
        return rows[0][0] if rows else None

    def save(self, manifest: Manifest) -> None:
        # The prefix keeps Ladybug from taking the parameter for a value of its JSON type.
        self._run(
            "MERGE (m:SensegraphMeta {id: 0}) SET m.manifest = ltrim($text)",
            text=" " + msgspec.json.encode(manifest).decode(),
        )

    def stamps(self, table: Table, where: str = "true", **parameters: Any) -> pd.DataFrame:
        columns = self._run(f"CALL table_info('{table.name}') RETURN name").get_all()
        added = [f"x.`{name}` IS NOT NULL" for (name,) in columns if name not in table.types]
        key = "" if table.ends else f", x.`{table.key}` AS `{table.key}`"
        return self.frame(
            f"MATCH {self.pattern(table)} WHERE {where} RETURN coalesce(x.{STAMP}, 0) AS {STAMP}, "
            f"{' OR '.join(added) or 'false'} AS annotated{key}",
            **parameters,
        )

    def insert(self, table: Table, rows: pd.DataFrame) -> None:
        columns = ", ".join(f"`{name}`" for name in [*table.properties, STAMP])
        # A user may have let an edge table join other labels too.
        ends = f" (from='{table.ends[0]}', to='{table.ends[1]}')" if table.ends else ""
        self._run(f"COPY {table.name}({columns}) FROM $rows{ends}", rows=_arrow(table, rows))

    def update(self, table: Table, nodes: pd.DataFrame) -> None:
        changes = ", ".join(f"x.`{name}` = `{name}`" for name in table.types if name != table.key)
        self._run(
            f"LOAD FROM $rows MATCH (x:{table.name}) WHERE x.`{table.key}` = `{table.key}` "
            f"SET {changes}",
            rows=_arrow(table, nodes),
        )

    def delete(self, table: Table, rows: pd.DataFrame) -> None:
        import pyarrow as pa

        unattached = "" if table.ends else "AND NOT EXISTS { MATCH (x)-[]-() }"
        self._run(
            f"LOAD FROM $rows MATCH {self.pattern(table)} WHERE x.{STAMP} = stale {unattached} "
            "DELETE x",
            rows=pa.table({"stale": rows[STAMP].to_numpy()}),
        )


def _arrow(table: Table, rows: pd.DataFrame) -> pa.Table:
    import pyarrow as pa

    types = {
        "STRING": pa.string(),
        "STRING[]": pa.list_(pa.string()),
        "INT64": pa.int64(),
        "DOUBLE": pa.float64(),
        "BOOLEAN": pa.bool_(),
    }
    schema = pa.schema({name: types[kind] for name, kind in table.types.items()})
    return pa.Table.from_pandas(rows, schema, preserve_index=False).combine_chunks()


def _plain(value: Any) -> Any:
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if not isinstance(value, dict):
        return value
    if "_NODES" in value:
        return {"nodes": _plain(value["_NODES"]), "edges": _plain(value["_RELS"])}
    if "_LABEL" in value:
        hidden = ("_ID", "_SRC", "_DST", "_LABEL", STAMP)
        kept = {
            name: item for name, item in value.items() if name not in hidden and item is not None
        }
        return {"_label": value["_LABEL"]} | _plain(kept)
    return {name: _plain(item) for name, item in value.items()}
