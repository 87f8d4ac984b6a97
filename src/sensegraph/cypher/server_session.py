"""Queries and batched writes in Neo4j's dialect."""

from __future__ import annotations

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import msgspec
import neo4j
from neo4j import graph

from sensegraph.core.schema import NODE_ID, OWNER, STAMP, Table
from sensegraph.cypher.manifest import Manifest
from sensegraph.cypher.session import Session, unattached, value_of

if TYPE_CHECKING:
    import pandas as pd

_ROWS_PER_TRANSACTION = 10_000  # keeps a transaction far below a default heap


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
            # A record's own iterator checks each value in Python.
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

    def rows(self, query: str, parameters: dict[str, Any]) -> list[dict[str, Any]]:
        # Not in a retried transaction: the query may hold CALL { } IN TRANSACTIONS.
        return [_plain(dict(record)) for record in self._session.run(query, parameters)]

    def labels(self, label: str) -> str:
        return f"{OWNER}:{label}"

    def counting_pattern(self, table: Table) -> str:
        """Neo4j keeps a count for each type of edge with one label at one end."""
        return f"(:{OWNER})-[x:{table.name}]->()" if table.ends else self.pattern(table)

    def create_indexes(self) -> None:
        for statement in self.statement("indexes").split(";"):
            self.change(statement)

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

    def marks(self, table: Table) -> dict[str, str]:
        added = f"any(name IN keys(x) WHERE NOT name IN {[*table.properties, STAMP, NODE_ID]})"
        labelled = "" if table.ends else " OR size(labels(x)) > 2"
        return {"element": "elementId(x)", "annotated": added + labelled}

    def additions(self, table: Table, rows: pd.DataFrame) -> list[dict[str, Any]]:
        labels = "[]" if table.ends else "labels(x)"
        found = self.frame(
            f"UNWIND $elements AS element MATCH {_any(table)} WHERE elementId(x) = element "
            f"RETURN element, properties(x), {labels}",
            elements=rows["element"].tolist(),
        )
        ours = {*table.properties, STAMP, NODE_ID, f":{OWNER}", f":{table.name}"}
        held = {
            element: properties | {f":{label}": True for label in labels}
            for element, properties, labels in found.itertuples(index=False)
        }
        return [
            {name: value for name, value in held[element].items() if name not in ours}
            for element in rows["element"]
        ]

    def matching(self, table: Table, column: str, texts: list[str]) -> tuple[str, dict[str, Any]]:
        match, value = f"MATCH {self.pattern(table)}", value_of(table, column)
        if table.ends:
            nodes = {"start": ("a", table.ends[0]), "end": ("b", table.ends[1])}
        else:
            nodes = {table.key: ("x", table.name)}
        if column in nodes:
            variable, label = nodes[column]
            node = f"({variable}:{OWNER} {{{NODE_ID}: '{label}:' + wanted}})"
            # Without DISTINCT, the planner may start from the edge's other end.
            clauses = (
                f"UNWIND $wanted AS wanted MATCH {node} WITH DISTINCT {variable} {match} WHERE true"
            )
        elif table.types[column] == "STRING[]":
            clauses = f"{match} WHERE any(item IN {value} WHERE item IN $wanted)"
        else:
            clauses = f"{match} WHERE {value} IN $wanted"
        return clauses, {"wanted": texts}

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
        # In this order, a transaction touches far fewer of the store's pages.
        rows = rows.sort_values(table.columns[0])
        rows = rows[list(table.types)].dropna(axis="columns", how="all")
        values = _values([name for name in (*table.properties, STAMP) if name in rows])
        if table.ends:
            start, end = _node("a", table.ends[0], "start"), _node("b", table.ends[1], "end")
            self._for_each(
                rows, f"MATCH {start} MATCH {end} CREATE (a)-[:{table.name} {{{values}}}]->(b)"
            )
        else:
            own_id = f"{NODE_ID}: '{table.name}:' + $`{table.key}`[i]"
            self._for_each(rows, f"CREATE (:{OWNER}:{table.name} {{{own_id}, {values}}})")

    def update(self, table: Table, rows: pd.DataFrame) -> None:
        names = [*table.properties, STAMP]
        self._for_each(
            rows[[*names, "element", "was"]], f"{_finding(table)} SET x += {{{_values(names)}}}"
        )

    def delete(self, table: Table, rows: pd.DataFrame) -> None:
        self._for_each(
            rows[["element"]].assign(was=rows[STAMP]),
            f"{_finding(table)} {unattached(table)} DELETE x",
        )

    def delete_among(self, table: Table, column: str, texts: list[str]) -> None:
        clauses, parameters = self.matching(table, column, texts)
        ours = f"{clauses} AND x.{STAMP} IS NOT NULL"
        self.change(f"{ours} {unattached(table)} DELETE x", **parameters)


def _any(table: Table) -> str:
    return "()-[x]->()" if table.ends else "(x)"


def _finding(table: Table) -> str:
    """Neo4j gives a deleted row's id to a new one, so the stamp is checked too."""
    stamp = value_of(table, STAMP)
    return f"MATCH {_any(table)} WHERE elementId(x) = $element[i] AND {stamp} = $was[i]"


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
