"""The Neo4j store, which shares its database with the user's own data.

Our nodes carry the label `Sensegraph` and a unique `wsd_id`. Nothing without them is changed.
"""

from __future__ import annotations

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import msgspec
import neo4j
from neo4j import exceptions, graph

from sensegraph import progress
from sensegraph.cypher.store import Manifest, Session, Store
from sensegraph.errors import SensegraphError
from sensegraph.schema import NODE_ID, OWNER, POINTERS, STAMP, Table

if TYPE_CHECKING:
    import pandas as pd

_ROWS_PER_TRANSACTION = 10_000  # keeps a transaction far below a default heap
_SECONDS_TO_GIVE_UP = 5
_NEEDS_WRITE = "This query writes. Add --write to allow that."


class ServerStore(Store):
    remote = True

    def __init__(self, uri: str) -> None:
        if "@" in uri:
            raise SensegraphError(
                "Give the login in NEO4J_USERNAME and NEO4J_PASSWORD, not in the URI."
            )
        self._database = os.environ.get("NEO4J_DATABASE") or None
        self.location = f"{uri}/{self._database}" if self._database else uri
        password = os.environ.get("NEO4J_PASSWORD")
        with self._explained():
            self._driver = neo4j.GraphDatabase.driver(
                uri,
                auth=(os.environ.get("NEO4J_USERNAME") or "neo4j", password) if password else None,
                connection_timeout=_SECONDS_TO_GIVE_UP,
                connection_acquisition_timeout=2 * _SECONDS_TO_GIVE_UP,
                max_transaction_retry_time=_SECONDS_TO_GIVE_UP,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
            try:
                self._driver.verify_connectivity()
            except BaseException:
                self._driver.close()
                raise

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except exceptions.AuthError:
            raise SensegraphError(
                f"Neo4j at {self.location} refused the login. "
                "Check NEO4J_USERNAME and NEO4J_PASSWORD."
            ) from None
        except exceptions.Neo4jError as error:
            if error.code == "Neo.ClientError.Statement.AccessMode":
                raise SensegraphError(_NEEDS_WRITE) from None
            raise SensegraphError(f"Neo4j reports: {error.message}") from None
        except exceptions.ConfigurationError:
            raise SensegraphError(
                f"{self.location!r} is not a Neo4j URI like bolt://localhost:7687."
            ) from None
        except exceptions.DriverError as error:
            raise SensegraphError(
                f"No connection to Neo4j at {self.location}: {str(error).partition(chr(10))[0]}\n"
                "Check that the server is running, then run the command again."
            ) from None

    @contextmanager
    def _session(self, *, write: bool) -> Iterator[ServerSession]:
        mode = neo4j.WRITE_ACCESS if write else neo4j.READ_ACCESS
        with (
            self._explained(),
            self._driver.session(
                database=self._database,
                default_access_mode=mode,
                fetch_size=20_000,
                # In a cluster, this makes each session see what the ones before it wrote.
                bookmark_manager=self._driver.execute_query_bookmark_manager,
            ) as session,
        ):
            yield ServerSession(session)

    def fingerprint(self) -> str | None:
        with self._session(write=False) as session:
            manifest = session.manifest()
            if manifest is None or manifest.unfinished:
                return None
            # These come from the count store, so they cost the same for any size of graph.
            patterns = ["(x:Synset)", "(:Word)-[x:HAS_SENSE]->()"]
            patterns += [
                f"(:{OWNER})-[x:{name}]->()"
                for name in (*POINTERS, "COMMONSENSE", "GLOSS", "ASSERTS")
            ]
            counts = " UNION ALL ".join(f"MATCH {each} RETURN count(x) AS n" for each in patterns)
            return str([session.revision(), session.values(counts)])

    @contextmanager
    def reading(self) -> Iterator[Session]:
        with self._session(write=False) as session:
            revision = session.revision()
            session.finished()
            yield session
            if session.revision() != revision:
                raise SensegraphError("The graph changed while it was being read. Try again.")

    @contextmanager
    def writing(self) -> Iterator[Session]:
        with self._session(write=True) as session, self._session(write=True) as guard:
            session.manifest()
            session.create_indexes()
            with guard.exclusive():
                yield session

    def query(self, query: str, parameters: dict[str, Any], write: bool) -> list[dict[str, Any]]:
        with self._session(write=write) as session:
            if (manifest := session.manifest()) and manifest.unfinished:
                session.finished()
            if not write and session.would_write(query, parameters):
                raise SensegraphError(_NEEDS_WRITE)
            rows = session.rows(query, parameters)
            if write and manifest:
                session.change(session.statement("touch"), revision=uuid.uuid4().hex)
            return rows

    def close(self) -> None:
        self._driver.close()


class ServerSession(Session):
    dialect = "neo4j"

    def __init__(self, session: neo4j.Session) -> None:
        self._session = session
        self._waiting: list[tuple[str, dict[str, Any]]] | None = None

    def values(self, query: str) -> list[list[Any]]:
        return self._session.execute_read(lambda tx: tx.run(query).values())

    def frame(self, query: str, **parameters: Any) -> pd.DataFrame:
        import pandas as pd

        def read(tx: neo4j.ManagedTransaction) -> pd.DataFrame:
            result = tx.run(query, parameters)
            return pd.DataFrame(
                [tuple(tuple.__iter__(record)) for record in result], columns=list(result.keys())
            )

        return self._session.execute_read(read)

    def change(self, query: str, **parameters: Any) -> None:
        if self._waiting is None:
            self._commit([(query, parameters)])
        else:
            self._waiting.append((query, parameters))

    @contextmanager
    def atomic(self) -> Iterator[None]:
        self._waiting = []
        try:
            yield
            self._commit(self._waiting)
        finally:
            self._waiting = None

    def _commit(self, changes: list[tuple[str, dict[str, Any]]]) -> None:
        self._session.execute_write(lambda tx: [tx.run(*change).consume() for change in changes])

    def change_in_batches(self, query: str) -> None:
        self._session.run(query).consume()

    def rows(self, query: str, parameters: dict[str, Any]) -> list[dict[str, Any]]:
        # Not in a retried transaction: the query may hold CALL { } IN TRANSACTIONS.
        return [_plain(dict(record)) for record in self._session.run(query, parameters)]

    def would_write(self, query: str, parameters: dict[str, Any]) -> bool:
        """Read access stops changes to data, but not every administration command."""
        words = query.split(maxsplit=1)
        if len(words) == 2 and words[0].upper() in ("EXPLAIN", "PROFILE"):
            query = words[1]
        summary = self._session.run(f"EXPLAIN {query}", parameters).consume()
        return summary.query_type != "r" and not query.lstrip().upper().startswith("SHOW")

    def labels(self, label: str) -> str:
        return f"{OWNER}:{label}"

    def create_indexes(self) -> None:
        for statement in self.statement("indexes").split(";"):
            self.change(statement)

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        """Lock a node in a transaction that stays open. The server frees it if we are killed."""
        lock = f"(lock:{OWNER} {{{NODE_ID}: 'lock'}})"
        if not self.values(f"MATCH {lock} RETURN 1"):
            self.change(f"MERGE {lock}")
        transaction = self._session.begin_transaction()
        try:
            with progress.after_a_second(
                "Waiting for another wsd process, which is writing to Neo4j"
            ):
                transaction.run(f"MATCH {lock} SET lock.held = true").consume()
            yield
        finally:
            transaction.close()

    def _meta(self, name: str) -> str | None:
        rows = self.values(f"MATCH (meta:SensegraphMeta) RETURN meta.{name}")
        return rows[0][0] if rows else None

    def manifest_text(self) -> str | None:
        return self._meta("manifest")

    def revision(self) -> str | None:
        return self._meta("revision")

    def save(self, manifest: Manifest) -> None:
        text = msgspec.json.encode(manifest).decode()
        self.change(self.statement("save"), manifest=text, revision=uuid.uuid4().hex)

    def stamps(self, table: Table, where: str = "true", **parameters: Any) -> pd.DataFrame:
        added = "any(name IN keys(x) WHERE NOT name IN $ours)"
        if not table.ends:
            added += f" OR size(labels(x)) > 2 AS annotated, x.`{table.key}` AS `{table.key}`"
        rows = self.frame(
            f"MATCH {self.pattern(table)} WHERE {where} RETURN coalesce(x.{STAMP}, 0) AS {STAMP}, "
            f"elementId(x) AS element, {added}{' AS annotated' if table.ends else ''}",
            ours=[*table.properties, STAMP, NODE_ID],
            **parameters,
        )
        return rows.astype({STAMP: "int64", "annotated": bool})

    def _for_each(self, rows: pd.DataFrame, clauses: str) -> None:
        """Run the clauses for each row `i`. Columns travel faster than a map for each row."""
        for at in range(0, len(rows), _ROWS_PER_TRANSACTION):
            part = rows[at : at + _ROWS_PER_TRANSACTION]
            columns = {
                str(name): column.to_numpy(object, na_value=None).tolist()
                for name, column in part.items()
            }
            self.change(f"UNWIND range(0, $rows - 1) AS i {clauses}", rows=len(part), **columns)

    def insert(self, table: Table, rows: pd.DataFrame) -> None:
        rows = rows[list(table.types)].dropna(axis="columns", how="all")
        values = _values([name for name in (*table.properties, STAMP) if name in rows])
        if table.ends:
            start, end = (
                _node(*each) for each in zip("ab", table.ends, ("start", "end"), strict=True)
            )
            self._for_each(
                rows, f"MATCH {start} MATCH {end} CREATE (a)-[:{table.name} {{{values}}}]->(b)"
            )
        else:
            own_id = f"{NODE_ID}: '{table.name}:' + $`{table.key}`[i]"
            self._for_each(rows, f"CREATE (:{OWNER}:{table.name} {{{own_id}, {values}}})")

    def update(self, table: Table, nodes: pd.DataFrame) -> None:
        values = _values(list(table.types))
        self._for_each(nodes, f"MATCH {_node('x', table.name, table.key)} SET x += {{{values}}}")

    def delete(self, table: Table, rows: pd.DataFrame) -> None:
        pattern, unattached = ("()-[x]->()", "") if table.ends else ("(x)", "AND NOT (x)--()")
        self._for_each(
            rows[["element", STAMP]],
            f"MATCH {pattern} WHERE elementId(x) = $element[i] AND x.{STAMP} = ${STAMP}[i] "
            f"{unattached} DELETE x",
        )


def _node(variable: str, label: str, column: str) -> str:
    return f"({variable}:{OWNER} {{{NODE_ID}: '{label}:' + $`{column}`[i]}})"


def _values(names: list[str]) -> str:
    return ", ".join(f"`{name}`: $`{name}`[i]" for name in names)


def _plain(value: Any) -> Any:
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, graph.Path):
        return {"nodes": _plain(list(value.nodes)), "edges": _plain(list(value.relationships))}
    if isinstance(value, graph.Node | graph.Relationship):
        labels = value.labels - {OWNER} if isinstance(value, graph.Node) else {value.type}
        kept = {name: item for name, item in value.items() if name not in (STAMP, NODE_ID)}
        return {"_label": ":".join(sorted(labels))} | _plain(kept)
    if isinstance(value, dict):
        return {name: _plain(item) for name, item in value.items()}
    return value
