"""What the rest of the package needs from an open database."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable
from contextlib import AbstractContextManager
from functools import cache
from importlib import resources
from string import Template
from typing import TYPE_CHECKING, Any

import msgspec

from sensegraph._util.errors import SensegraphError
from sensegraph.core.schema import FORMAT_VERSION, STAMP, TABLES, Table
from sensegraph.cypher.manifest import Command, Manifest, NotReadyError

if TYPE_CHECKING:
    import pandas as pd

LONGEST_LIST = 300  # Ladybug searches a list anew for each row


class Session(ABC):
    """An open database. Frames of rows have the columns of their `Table`, and a stamp."""

    dialect: str

    @abstractmethod
    def frame(self, query: str, **parameters: Any) -> pd.DataFrame:
        """Run one of our own reading queries."""

    @abstractmethod
    def values(self, query: str) -> list[list[Any]]:
        """The same for a few rows, without pandas."""

    @abstractmethod
    def change(self, query: str, **parameters: Any) -> None:
        """Run one of our own writing queries."""

    @abstractmethod
    def atomic(self) -> AbstractContextManager[None]:
        """The changes in the block are made together or not at all. It must not read them."""

    @abstractmethod
    def rows(self, query: str, parameters: dict[str, Any]) -> list[dict[str, Any]]:
        """Run a user's query. Nodes, edges and paths come back as plain dictionaries."""

    @abstractmethod
    def insert(self, table: Table, rows: pd.DataFrame) -> None: ...

    @abstractmethod
    def update(self, table: Table, rows: pd.DataFrame) -> None:
        """Set our properties on the rows at `element`, whose stamps are `was`."""

    @abstractmethod
    def delete(self, table: Table, rows: pd.DataFrame) -> None:
        """Delete rows that have their stamps and marks, except nodes that still have an edge."""

    @abstractmethod
    def delete_among(self, table: Table, column: str, texts: list[str]) -> None:
        """The same for our rows that have one of these texts in a column."""

    @abstractmethod
    def marks(self, table: Table) -> dict[str, str]:
        """Expressions on a row `x`: `element` finds it again, and `annotated` is whether the user
        has added anything to it."""

    @abstractmethod
    def additions(self, table: Table, rows: pd.DataFrame) -> list[dict[str, Any]]:
        """What the user has added to each of these rows, which have their marks."""

    @abstractmethod
    def matching(self, table: Table, column: str, texts: list[str]) -> tuple[str, dict[str, Any]]:
        """Clauses that bind the rows with one of these texts in a column, or in its list; and their
        parameters. They end in a condition, to which more may be added."""

    @abstractmethod
    def labels(self, label: str) -> str:
        """What to put after the colon to match our nodes of this kind, and no one else's."""

    @abstractmethod
    def manifest_text(self) -> str | None: ...

    @abstractmethod
    def save(self, manifest: Manifest) -> None: ...

    def pattern(self, table: Table) -> str:
        """A MATCH pattern that binds `x` to each row, and `a` and `b` to an edge's ends."""
        if not table.ends:
            return f"(x:{self.labels(table.name)})"
        start, end = map(self.labels, table.ends)
        return f"(a:{start})-[x:{table.name}]->(b:{end})"

    def read(
        self, table: Table, columns: Iterable[str] = (), where: str = "true", **parameters: Any
    ) -> pd.DataFrame:
        values = {name: value_of(table, name) for name in list(columns) or table.columns}
        return self._select(table, values, self._match(table, where), parameters)

    def stamps(self, table: Table) -> pd.DataFrame:
        """Each row's stamp (0 if it is the user's), and its key if it is a node."""
        return self.read(table, [STAMP] if table.ends else [STAMP, table.key])

    def read_marked(self, table: Table, where: str = "true") -> pd.DataFrame:
        """Whole rows, with their stamps and marks."""
        return self._select(table, self._marked(table), self._match(table, where), {})

    def read_among(
        self, table: Table, column: str, texts: Iterable[str], where: str = "true"
    ) -> pd.DataFrame:
        """The same for the rows that have one of these texts in a column, or in its list."""
        if not (wanted := list(dict.fromkeys(texts))):
            return self.read_marked(table, "false")
        clauses, parameters = self.matching(table, column, wanted)
        rows = self._select(table, self._marked(table), f"{clauses} AND {where}", parameters)
        return rows.drop_duplicates("element", ignore_index=True)

    def _match(self, table: Table, where: str) -> str:
        return f"MATCH {self.pattern(table)} WHERE {where}"

    def _marked(self, table: Table) -> dict[str, str]:
        return {name: value_of(table, name) for name in table.types} | self.marks(table)

    def _select(
        self, table: Table, values: dict[str, str], clauses: str, parameters: dict[str, Any]
    ) -> pd.DataFrame:
        returned = ", ".join(f"{value} AS `{name}`" for name, value in values.items())
        types = {name: "str" for name, kind in table.types.items() if kind == "STRING"}
        types |= {STAMP: "int64", "annotated": "bool"}
        rows = self.frame(f"{clauses} RETURN {returned}", **parameters)
        return rows.astype({name: types[name] for name in values if name in types})

    def counts(self, names: Iterable[str]) -> dict[str, int]:
        """The number of rows in each of these tables."""
        query = " UNION ALL ".join(
            f"MATCH {self.counting_pattern(TABLES[name])} WITH count(x) AS n "
            f"RETURN '{name}' AS name, n"
            for name in names
        )
        return dict(self.values(query))

    def counting_pattern(self, table: Table) -> str:
        return self.pattern(table)

    def manifest(self) -> Manifest | None:
        if (text := self.manifest_text()) is None:
            return None
        if (version := msgspec.json.decode(text)["format"]) != FORMAT_VERSION:
            raise SensegraphError(
                f"The graph has format {version}, and this sensegraph reads format "
                f"{FORMAT_VERSION}. Upgrade sensegraph; the graph has not been changed."
            )
        return msgspec.json.decode(text, type=Manifest)

    def loaded(self) -> Manifest:
        if (manifest := self.manifest()) is None:
            raise NotReadyError
        return manifest

    def finished(self) -> Manifest:
        if (manifest := self.loaded()).unfinished:
            raise NotReadyError(manifest.unfinished)
        return manifest

    def begin(self, manifest: Manifest, command: Command) -> None:
        """Say that the graph is on its way to `manifest`, until that is saved."""
        self.save(msgspec.structs.replace(manifest.without("links"), unfinished=command))

    def statement(self, name: str, **literals: object) -> str:
        """The query in NAME.cypher, or in this store's own version of it.

        `%name` marks what Cypher cannot take as a parameter, such as a path's length. `%synset`,
        `%sentence` and `%document` are the labels of our own nodes of those kinds.
        """
        labels = {label.lower(): self.labels(label) for label in ("Synset", "Sentence", "Document")}
        return _Statement(_source(name, self.dialect)).substitute(labels | literals)


def unattached(table: Table) -> str:
    """What a condition needs so that `x` can be deleted."""
    return "" if table.ends else "AND NOT EXISTS { MATCH (x)-[]-() }"


def value_of(table: Table, column: str) -> str:
    """The expression for a column of the row that `Session.pattern` binds."""
    if table.ends and column in ("start", "end"):
        return f"a.`{table.end_keys[0]}`" if column == "start" else f"b.`{table.end_keys[1]}`"
    # A null would turn the stamps into floats.
    return f"coalesce(x.{STAMP}, 0)" if column == STAMP else f"x.`{column}`"


class _Statement(Template):
    delimiter = "%"


@cache
def _source(name: str, dialect: str) -> str:
    folder = resources.files("sensegraph.cypher") / "queries"
    own = folder / f"{name}.{dialect}.cypher"
    return (own if own.is_file() else folder / f"{name}.cypher").read_text("utf-8")
