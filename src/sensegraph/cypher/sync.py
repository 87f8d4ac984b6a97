"""Making the graph hold given tables by writing only the difference, around users' own data."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from sensegraph._util import progress
from sensegraph._util.columns import is_in
from sensegraph._util.errors import SensegraphError
from sensegraph.core.schema import STAMP, TABLES, Table
from sensegraph.cypher.session import Session

_ROWS_PER_STEP = 1_000_000


@dataclass(frozen=True)
class Change:
    table: Table
    new: pd.DataFrame
    altered: pd.DataFrame
    stale: pd.DataFrame

    def __len__(self) -> int:
        return len(self.new) + len(self.altered) + len(self.stale)


def stamped(table: Table, rows: pd.DataFrame) -> pd.DataFrame:
    """The table's columns, and a hash of them that is never 0."""
    stamps = np.zeros(len(rows), np.uint64)
    for name in table.columns:
        column, kind = rows[name], table.types[name]
        if kind == "STRING[]":
            column = column.map("\n".join)
        if kind.startswith("STRING"):
            codes, distinct = pd.factorize(column.astype("str").fillna(""))
            hashes = pd.util.hash_array(distinct.to_numpy(object), categorize=False)[codes]
        else:
            hashes = pd.util.hash_array(column.to_numpy(float))
        stamps = pd.util.hash_array(stamps ^ hashes)
    return rows[table.columns].assign(**{STAMP: stamps.view(np.int64) | 1})


def plan(session: Session, tables: dict[str, pd.DataFrame]) -> list[Change]:
    """What to write so that our rows in each table are the given ones."""
    return [
        replacing(TABLES[name], rows, session.stamps(TABLES[name])) for name, rows in tables.items()
    ]


def replacing(table: Table, rows: pd.DataFrame, held: pd.DataFrame) -> Change:
    """What to write so that `rows` take the place of `held`, which have their stamps and marks."""
    wanted = stamped(table, rows)
    new = wanted[~wanted[STAMP].isin(held[STAMP])]
    stale = held[(held[STAMP] != 0) & ~held[STAMP].isin(wanted[STAMP])]
    if not table.ends:
        key = table.key
        gone = stale[~is_in(stale[key], wanted[key]) & ~stale["annotated"]]
        return Change(
            table, new[~is_in(new[key], held[key])], new[is_in(new[key], stale[key])], gone
        )
    if annotated := stale["annotated"].sum():
        raise SensegraphError(
            f"{annotated:,} {table.name} edges that would be replaced carry properties of yours. "
            "Move those properties to edges of your own and remove them here, then try "
            "again. Nothing was changed."
        )
    return Change(table, new, new[:0], stale)


def apply(session: Session, changes: list[Change]) -> None:
    nodes = [change for change in changes if not change.table.ends]
    edges = [change for change in changes if change.table.ends]
    steps = [
        *((session.insert, change.table, change.new) for change in nodes),
        *((session.update, change.table, change.altered) for change in nodes),
        *((session.delete, change.table, change.stale) for change in edges),
        *((session.insert, change.table, change.new) for change in edges),
        *((session.delete, change.table, change.stale) for change in nodes),
    ]
    with progress.bar("Writing the graph", sum(map(len, changes)), "rows") as bar:
        for write, table, rows in steps:
            for at in range(0, len(rows), _ROWS_PER_STEP):
                part = rows[at : at + _ROWS_PER_STEP]
                write(table, part)
                bar.update(len(part))
