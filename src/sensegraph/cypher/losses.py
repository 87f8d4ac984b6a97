"""Refusing a change that would lose something of the user's, and naming it."""

import pandas as pd

from sensegraph._util.errors import SensegraphError
from sensegraph.core.schema import STAMP, TABLES, Table
from sensegraph.cypher import stamps
from sensegraph.cypher.session import Session

_NAMED = 10
_LONGEST_NAME = 80
_NAMING = {"Synset": "name", "Document": "name", "Sentence": "text"}


def refuse(session: Session, table: Table, rows: pd.DataFrame) -> None:
    """Raise an error if there are any rows. They have their stamps and marks."""
    if not len(rows):
        return
    shown = rows[:_NAMED]
    owned = zip(session.additions(table, shown), stamps.is_edited(table, shown), strict=True)
    lines = [
        f"  {name}: {', '.join(sorted(added) + ['a property that you edited'] * bool(edited))}"
        for name, (added, edited) in zip(_names(session, table, shown), owned, strict=True)
    ]
    more = [f"  and {len(rows) - _NAMED:,} more"] * (len(rows) > _NAMED)
    kind = "edges" if table.ends else "nodes"
    raise SensegraphError(
        "\n".join(
            [
                f"These {table.name} {kind} would have to go, but carry properties of yours:",
                *lines,
                *more,
                "They were left as they are. Copy what you need, then remove your properties "
                f"or delete the {kind}, and try again. This finds the first:",
                f"  {_query(table, shown.iloc[0])}",
            ]
        )
    )


def _names(session: Session, table: Table, rows: pd.DataFrame) -> list[str]:
    if not table.ends:
        return _node_names(session, table.name, rows[table.key])
    starts, ends = map(_node_names, [session] * 2, table.ends, (rows["start"], rows["end"]))
    relations = rows["relation"] if "relation" in table.properties else [table.name] * len(rows)
    return [" ".join(map(str, each)) for each in zip(starts, relations, ends, strict=True)]


def _node_names(session: Session, label: str, keys: pd.Series) -> list[str]:
    table = TABLES[label]
    nodes = session.read_among(table, table.key, keys)
    names = dict(zip(nodes[table.key], nodes[_NAMING.get(label, table.key)], strict=True))
    if label == "Sentence":
        return [repr(str(names[key])[:_LONGEST_NAME]) for key in keys]
    return [str(names[key]) for key in keys]


def _query(table: Table, row: pd.Series) -> str:
    if not table.ends:
        return f"MATCH (x:{table.name} {{{table.key}: {row[table.key]!r}}}) RETURN x"
    start, end = (
        f"(:{label} {{{key}: {row[side]!r}}})"
        for label, key, side in zip(table.ends, table.end_keys, ("start", "end"), strict=True)
    )
    stamp = f"= {row[STAMP]}" if row[STAMP] else "IS NULL"
    return f"MATCH {start}-[x:{table.name}]->{end} WHERE x.{STAMP} {stamp} RETURN x"
