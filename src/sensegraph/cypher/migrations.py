"""Bringing a graph of format 1 up to date. A store does so when it first opens the graph."""

from collections.abc import Collection
from itertools import count
from typing import Any

import msgspec

from sensegraph._util import progress
from sensegraph.core.schema import FORMAT_VERSION, POINTERS, TABLES, Table
from sensegraph.cypher.manifest import Manifest
from sensegraph.cypher.session import Session

# The properties that were ours in format 1. Any other in such a graph is the user's.
_FORMAT_1 = dict.fromkeys((*POINTERS, "GLOSS", "IN_DOCUMENT"), "") | {
    "Word": "text",
    "Inflection": "text",
    "Concept": "text",
    "Synset": "id name pos gloss examples lexname",
    "HAS_SENSE": "key form number count",
    "FORM_OF": "pos",
    "ASSERTS": "id relation source start_pos end_pos start_key end_key weight negated",
    "COMMONSENSE": "relation assertion method source start_key end_key confidence exact",
    "MEANS": "count",
    "Document": "id name digest current",
    "Sentence": "id text offset",
    "MENTIONS": "key offset length probability",
}


class _Halfway(Manifest, frozen=True):
    """Saved once the user's names are out of the way. Older releases refuse it."""

    migrating: dict[str, Any] | None = None


def is_outdated(session: Session) -> bool:
    stored = _stored_manifest(session)
    return "migrating" in stored or stored.get("format", FORMAT_VERSION) < FORMAT_VERSION


def migrate(session: Session) -> bool:
    """Whether there was work. The caller is the only writer. A stopped migration is resumed."""
    if not is_outdated(session):
        return False
    from sensegraph.cypher.conversion import from_format_1

    progress.say(f"Upgrading the graph to format {FORMAT_VERSION}")
    stored = _stored_manifest(session)
    if not (old := stored.get("migrating")):
        (_extend_file if session.dialect == "ladybug" else _extend_server)(session)
        session.save(_Halfway(migrating=(old := stored)))
    session.save(from_format_1(session, old))
    return True


def _stored_manifest(session: Session) -> dict[str, Any]:
    return msgspec.json.decode(session.manifest_text() or "{}")


def _new_properties(table: Table) -> list[str]:
    return [name for name in table.properties if name not in _FORMAT_1[table.name].split()]


def _free_name(name: str, taken: Collection[str], what: str) -> str:
    """Another name for something of the user's, who is told of it."""
    names = (f"{'user_' * times}{name}" for times in count(1))
    free = next(each for each in names if each.lower() not in map(str.lower, taken))
    progress.say(f"Your {what} is now called {free}, since sensegraph uses the name {name}.")
    return free


def _extend_file(session: Session) -> None:
    """Ladybug's names ignore case."""

    def names(call: str) -> dict[str, str]:
        return {name.lower(): name for (name,) in session.values(f"CALL {call} RETURN name")}

    for table in TABLES.values():
        tables = names("show_tables()")
        if table.name not in _FORMAT_1:
            if theirs := tables.get(table.name.lower()):
                free = _free_name(theirs, tables, f"table {theirs}")
                session.change(f"ALTER TABLE {theirs} RENAME TO {free}")
            continue
        for name in _new_properties(table) if table.name.lower() in tables else ():
            columns = names(f"table_info('{table.name}')")
            if theirs := columns.get(name.lower()):
                free = _free_name(theirs, columns, f"property {table.name}.{theirs}")
                session.change(f"ALTER TABLE {table.name} RENAME `{theirs}` TO {free}")
            session.change(f"ALTER TABLE {table.name} ADD `{name}` {table.properties[name]}")
    session.create_tables()  # type: ignore[attr-defined]


def _extend_server(session: Session) -> None:
    """Neo4j needs no columns, and our nodes have a label of their own."""
    for table in TABLES.values():
        rows = f"MATCH {session.pattern(table)}"
        if table.name in _FORMAT_1 and (wanted := _new_properties(table)):
            keys = f"{rows} UNWIND keys(x) AS name RETURN DISTINCT name"
            taken = [name for (name,) in session.values(keys)]
            for name in (name for name in wanted if name in taken):
                free = _free_name(name, taken, f"property {table.name}.{name}")
                # In one transaction, so that no stop leaves the values under two names.
                session.change(
                    f"{rows} WHERE x.`{name}` IS NOT NULL SET x.{free} = x.`{name}` "
                    f"REMOVE x.`{name}`"
                )
