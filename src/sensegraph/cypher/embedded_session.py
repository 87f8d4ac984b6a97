"""Queries and bulk writes in Ladybug's dialect."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import compress
from typing import TYPE_CHECKING, Any

import msgspec

from sensegraph._util.errors import SensegraphError
from sensegraph.core.schema import STAMP, TABLES, Table
from sensegraph.cypher.manifest import Manifest
from sensegraph.cypher.session import LONGEST_LIST, Session, unattached, value_of

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

_FEW_EDGES = 16  # COPY rewrites a whole group of the table, however few the rows
_CONSTANT = re.compile(r"""true|false|-?[\d.]+|'.*'|".*"|\[\]""", re.I)
NEEDS_WRITE = "This query writes, or is more than one statement. Add --write to allow that."


class EmbeddedSession(Session):
    dialect = "ladybug"

    def __init__(self, connection: Any) -> None:
        self._connection = connection
        self.deleted_from: set[str] = set()  # tables; their rows linger in the file until erased

    def _execute(self, query: str, parameters: dict[str, Any] | None = None) -> Any:
        try:
            result = self._connection.execute(query, parameters)
        except RuntimeError as error:
            if "read-only" in str(error):
                raise SensegraphError(NEEDS_WRITE) from None
            # Ladybug would say that the data is safe, but a writer's copy is thrown away.
            if failed := re.search(
                r"Cannot write to file\. path: (.*) fileDesc.*: (.*)", str(error)
            ):
                raise SensegraphError(
                    f"Cannot write {failed[1]}: {failed[2]}. The graph is as it was last saved."
                ) from None
            raise SensegraphError(f"The database reports: {error}") from None
        return result[-1] if isinstance(result, list) else result

    def frame(self, query: str, **parameters: Any) -> pd.DataFrame:
        with self._execute(query, parameters) as result:
            return result.get_as_arrow(1 << 16).to_pandas()

    def values(self, query: str) -> list[list[Any]]:
        return self._execute(query).get_all()

    def change(self, query: str, **parameters: Any) -> None:
        self._execute(query, parameters)

    @contextmanager
    def atomic(self) -> Iterator[None]:
        yield  # as the whole session is

    def rows(self, query: str, parameters: dict[str, Any]) -> list[dict[str, Any]]:
        return [_plain(row) for row in self._execute(query, parameters).rows_as_dict()]

    def labels(self, label: str) -> str:
        return label

    def create_tables(self) -> None:
        self.change(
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
            self.change(f"CREATE {kind} TABLE IF NOT EXISTS {table.name}({columns})")

    def checkpoint(self) -> None:
        """Closing would do this too, but would not report a full disk."""
        self.change("CHECKPOINT")

    def manifest_text(self) -> str | None:
        if not self.values("CALL show_tables() WHERE name = 'SensegraphMeta' RETURN name"):
            return None
        rows = self.values("MATCH (m:SensegraphMeta) RETURN m.manifest")
        return rows[0][0] if rows else None

    def save(self, manifest: Manifest) -> None:
        # The prefix keeps Ladybug from taking the parameter for a value of its JSON type.
        self.change(
            "MERGE (m:SensegraphMeta {id: 0}) SET m.manifest = ltrim($text)",
            text=" " + msgspec.json.encode(manifest).decode(),
        )

    def marks(self, table: Table) -> dict[str, str]:
        return {
            "element": _element(table),
            "annotated": " OR ".join(self._added_columns(table).values()) or "false",
        }

    def _added_columns(self, table: Table) -> dict[str, str]:
        """The user's columns, each with the test of whether `x` has more in it than a default."""
        tests = {}
        columns = f"CALL table_info('{table.name}') RETURN name, type, `default expression`"
        for name, kind, default in self.values(columns):
            if name not in table.types:
                changed = f" AND x.`{name}` <> CAST({default} AS {kind})"
                constant = _CONSTANT.fullmatch(default)
                tests[name] = f"(x.`{name}` IS NOT NULL{changed if constant else ''})"
        return tests

    def additions(self, table: Table, rows: pd.DataFrame) -> list[dict[str, Any]]:
        columns = self._added_columns(table)
        values = "".join(f", {test}, x.`{name}`" for name, test in columns.items())
        clauses, held = self._finding(table, rows)
        found = self._execute(f"{clauses} RETURN row_element{values}", {"rows": held}).get_all()
        added = {
            element: dict(compress(zip(columns, cells[1::2], strict=True), cells[::2]))
            for element, *cells in found
        }
        return [added[element] for element in rows["element"]]

    def matching(self, table: Table, column: str, texts: list[str]) -> tuple[str, dict[str, Any]]:
        import pyarrow as pa

        match, value = f"MATCH {self.pattern(table)}", value_of(table, column)
        if table.types[column] == "STRING[]":
            match, value = f"{match} UNWIND {value} AS item WITH a, x, b, item", "item"
        if len(texts) <= LONGEST_LIST:
            return f"{match} WHERE {value} IN $wanted", {"wanted": texts}
        rows = {"rows": pa.table({"wanted": texts})}
        if value == "item":
            return f"{match} LOAD FROM $rows WHERE item = wanted", rows
        return f"LOAD FROM $rows {match} WHERE {value} = wanted", rows

    def insert(self, table: Table, rows: pd.DataFrame) -> None:
        if table.ends and len(rows) <= _FEW_EDGES:
            for row in _arrow(table, rows).to_pylist():
                self._create_edge(table, row)
            return
        columns = ", ".join(f"`{name}`" for name in [*table.properties, STAMP])
        # A user may have let an edge table join other labels too.
        ends = f" (from='{table.ends[0]}', to='{table.ends[1]}')" if table.ends else ""
        self.change(f"COPY {table.name}({columns}) FROM $rows{ends}", rows=_arrow(table, rows))

    def _create_edge(self, table: Table, row: dict[str, Any]) -> None:
        given = {name: value for name, value in row.items() if value is not None}
        start, end = (
            f"{label} {{`{key}`: $given_{side}}}"
            for label, key, side in zip(
                table.ends or (), table.end_keys, ("start", "end"), strict=True
            )
        )
        values = ", ".join(
            f"`{name}`: $given_{name}" for name in given if name not in ("start", "end")
        )
        self._execute(
            f"MATCH (a:{start}), (b:{end}) CREATE (a)-[:{table.name} {{{values}}}]->(b)",
            {f"given_{name}": value for name, value in given.items()},  # END is a keyword
        )

    def update(self, table: Table, rows: pd.DataFrame) -> None:
        clauses, values = self._finding(table, rows)
        names = [name for name in (*table.properties, STAMP) if table.ends or name != table.key]
        for name, column in zip(names, _arrow(table, rows).select(names).columns, strict=True):
            values = values.append_column(f"new_{name}", column)
        changes = ", ".join(f"x.`{name}` = new_{name}" for name in names)
        self.change(f"{clauses} SET {changes}", rows=values)

    def delete(self, table: Table, rows: pd.DataFrame) -> None:
        clauses, held = self._finding(table, rows)
        self.change(f"{clauses} {unattached(table)} DELETE x", rows=held)
        self.deleted_from.add(table.name)

    def delete_among(self, table: Table, column: str, texts: list[str]) -> None:
        """`delete` takes the rows in their stored order, in which Ladybug finds edges sooner."""
        clauses, parameters = self.matching(table, column, texts)
        ours = f"{clauses} AND x.{STAMP} IS NOT NULL RETURN {_element(table)} AS element"
        if len(rows := self.frame(ours, **parameters)):
            self.delete(table, rows)

    def _finding(self, table: Table, rows: pd.DataFrame) -> tuple[str, pa.Table]:
        """Clauses that bind `x` to each of the rows, and their parameter `rows`."""
        import pyarrow as pa

        elements = pa.array(rows["element"].tolist(), pa.int64() if table.ends else pa.string())
        # Ladybug joins by hash on a plain variable only; on anything else it tries every pair.
        return (
            f"MATCH {self.pattern(table)} WITH x, {_element(table)} AS element "
            "LOAD FROM $rows WHERE element = row_element",
            pa.table({"row_element": elements}),
        )


def _element(table: Table) -> str:
    return "offset(id(x))" if table.ends else f"x.`{table.key}`"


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
