"""Making the graph hold given tables by writing only the difference, around users' own data.

A row that the user has added to or edited is changed in place, so what they put on it stays.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from sensegraph._util import progress
from sensegraph._util.columns import is_in, places
from sensegraph.core.schema import LINKS, STAMP, TABLES, Table
from sensegraph.cypher import losses, stamps
from sensegraph.cypher.session import Session

_ROWS_PER_STEP = 1_000_000


@dataclass(frozen=True)
class Change:
    """Rows to insert, to update (see `Session.update`) and to delete."""

    table: Table
    new: pd.DataFrame
    altered: pd.DataFrame
    stale: pd.DataFrame
    checksum: int = 0  # of all the rows that `plan` was given

    def __len__(self) -> int:
        return len(self.new) + len(self.altered) + len(self.stale)


def plan(session: Session, tables: dict[str, pd.DataFrame]) -> list[Change]:
    """What to write so that our rows in each table are the given ones."""
    changes = []
    for name, rows in tables.items():
        table = TABLES[name]
        wanted, held = stamps.stamped(table, rows), session.stamps(table)
        # Whole rows are slow to read, and matter only where they are to go.
        stale = session.read_marked(table, "true" if len(_stale(held, wanted)) else "false")
        change = _change(session, table, wanted, held, _stale(stale, wanted), table.identity)
        changes.append(replace(change, checksum=int(wanted[STAMP].sum())))
    return changes


def replacing(
    session: Session,
    table: Table,
    rows: pd.DataFrame,
    held: pd.DataFrame,
    identity: list[str] | None = None,
) -> Change:
    """What to write so that `rows` take the place of `held`, which are whole and marked."""
    wanted = stamps.stamped(table, rows)
    return _change(session, table, wanted, held, _stale(held, wanted), identity or table.identity)


def deleting(session: Session, table: Table, held: pd.DataFrame) -> Change:
    return replacing(session, table, held[:0], held)


def is_precious(table: Table, held: pd.DataFrame) -> np.ndarray:
    """Whether the user has added to each row, or edited it."""
    return held["annotated"].to_numpy() | stamps.is_edited(table, held)


def _stale(held: pd.DataFrame, wanted: pd.DataFrame) -> pd.DataFrame:
    return held[(held[STAMP] != 0) & ~held[STAMP].isin(wanted[STAMP])]


def _change(
    session: Session,
    table: Table,
    wanted: pd.DataFrame,
    held: pd.DataFrame,
    stale: pd.DataFrame,
    identity: list[str],
) -> Change:
    new = wanted[~wanted[STAMP].isin(held[STAMP])].reset_index(drop=True)
    if not len(stale):
        new = new if table.ends else new[~is_in(new[table.key], held[table.key])]
        return Change(table, new, new[:0], stale)
    stale, precious = stale.reset_index(drop=True), is_precious(table, stale)
    if not table.ends:
        # A node that cannot keep what the user put on it stays as it is.
        successor = places(stale[table.key], new[table.key])
        altered, clashing = _updates(table, stale[successor >= 0], new, successor[successor >= 0])
        new = new[~is_in(new[table.key], held[table.key])]
        return Change(table, new, altered[~clashing], stale[(successor < 0) & ~precious])
    kept = stale[precious]
    kept = kept.assign(successor=_successors(table, kept, new, identity))
    losses.refuse(session, table, kept[kept["successor"] < 0])
    kept = _merged(session, table, kept, new)
    altered, clashing = _updates(table, kept, new, kept["successor"].to_numpy())
    losses.refuse(session, table, kept[clashing])
    return Change(table, new.drop(kept["successor"]), altered, stale.drop(kept.index))


def _updates(
    table: Table, held: pd.DataFrame, new: pd.DataFrame, successors: np.ndarray
) -> tuple[pd.DataFrame, np.ndarray]:
    """The successors with the user's edits to the held rows, and where the two clash."""
    rows = new.iloc[successors]
    edits, clashing = stamps.find_edits(table, held, rows)
    for name, edited in edits.items():
        values = np.where(edited, held[name].to_numpy(object), rows[name].to_numpy(object))
        rows = rows.assign(**{name: values})
    return rows.assign(element=held["element"].array, was=held[STAMP].array), clashing


def _successors(
    table: Table, old: pd.DataFrame, new: pd.DataFrame, identity: list[str]
) -> np.ndarray:
    """The label in `new` of the edge that takes each old one's place, or -1."""

    def matching(rows: pd.DataFrame, columns: list[str]) -> np.ndarray:
        labelled = rows[columns].drop_duplicates().reset_index(names="label")
        return old[columns].merge(labelled, "left")["label"].fillna(-1).to_numpy(int)

    if not (len(old) and len(new)):
        return np.full(len(old), -1)
    found = matching(new, identity)
    if table.name in LINKS:  # an edge may turn into an association, or back
        behind = new[["start", "end"]].join(new["assertions"].explode().rename("assertion"))
        found = np.where(found < 0, matching(behind, ["start", "end", "assertion"]), found)
    return found


def _merged(session: Session, table: Table, old: pd.DataFrame, new: pd.DataFrame) -> pd.DataFrame:
    """Of the edges that become one, that which has all that the user put on the others."""
    rivals = old[old["successor"].duplicated(keep=False)]
    if not len(rivals):
        return old
    edits, clashing = stamps.find_edits(table, rivals, new.iloc[rivals["successor"]])
    losses.refuse(session, table, rivals[clashing])
    owned = {}
    for at, added in enumerate(session.additions(table, rivals)):
        added |= {name: rivals[name].iloc[at] for name in edits if edits[name][at]}
        owned[rivals.index[at]] = {(name, repr(value)) for name, value in added.items()}
    spare, lost = [], []
    for labels in rivals.groupby("successor").groups.values():
        richest, *others = sorted(labels, key=lambda label: -len(owned[label]))
        spare += others
        lost += [label for label in others if not owned[label] <= owned[richest]]
    losses.refuse(session, table, rivals.loc[lost])
    return old.drop(spare)


def apply(session: Session, changes: list[Change]) -> None:
    with progress.bar("Writing the graph", sum(map(len, changes)), "rows") as bar:
        for written in _write(session, changes):
            bar.update(written)


def apply_at_once(session: Session, changes: list[Change]) -> None:
    """All of them or none, even on a server."""
    with session.atomic():
        sum(_write(session, changes))


def _write(session: Session, changes: list[Change]) -> Iterator[int]:
    nodes = [change for change in changes if not change.table.ends]
    edges = [change for change in changes if change.table.ends]
    steps: list[tuple[Callable[[Table, pd.DataFrame], None], Table, pd.DataFrame]] = [
        *((session.insert, change.table, change.new) for change in nodes),
        *((session.delete, change.table, change.stale) for change in edges),
        *((session.update, change.table, change.altered) for change in changes),
        *((session.insert, change.table, change.new) for change in edges),
        *((session.delete, change.table, change.stale) for change in nodes),
    ]
    for write, table, rows in steps:
        for at in range(0, len(rows), _ROWS_PER_STEP):
            part = rows[at : at + _ROWS_PER_STEP]
            write(table, part)
            yield len(part)
