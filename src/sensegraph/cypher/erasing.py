"""Making removed documents' text leave the embedded file.

Ladybug only marks a row as deleted, and leaves freed pages as they were.
"""

from pathlib import Path

from sensegraph._util import progress
from sensegraph.core.schema import TABLES
from sensegraph.cypher.database_file import open_file
from sensegraph.cypher.embedded_session import EmbeddedSession

_PAGE_BYTES = 4096
_ROWS_PER_STEP = 1 << 17  # changes wait in memory for a checkpoint
_TEXTS = {"Sentence": ["text"], "Document": ["name", "file"], "MENTIONS": ["text"]}


def sizes(session: EmbeddedSession) -> dict[str, int]:
    return session.counts(["Sentence", "Document"])


def lost_text(session: EmbeddedSession, before: dict[str, int]) -> bool:
    """Whether we, or the user's query, deleted any since the tables had these sizes."""
    return any(
        name in session.deleted_from or n < before[name] for name, n in sizes(session).items()
    )


def rewrite_texts(session: EmbeddedSession) -> None:
    """Move what is left to new columns, which frees the pages of the old ones."""
    if session.values("CALL db_version() RETURN version")[0][0].startswith("0.17."):
        # It crashes on writing to a table that has lost a column.
        progress.say("Removed text stays readable in the graph's file until ladybug is upgraded.")
        return
    for table, columns in _TEXTS.items():
        rows = f"MATCH {session.pattern(TABLES[table])}"
        for column in columns:
            session.change(f"ALTER TABLE {table} ADD wsd_kept STRING")
            filled = f"{rows} WHERE x.{column} IS NOT NULL"
            ((last,),) = session.values(f"{filled} RETURN max(offset(id(x)))")
            for at in range(0, 0 if last is None else last + 1, _ROWS_PER_STEP):
                step = f"offset(id(x)) >= {at} AND offset(id(x)) < {at + _ROWS_PER_STEP}"
                session.change(f"{filled} AND {step} SET x.wsd_kept = x.{column}")
                if at:
                    session.checkpoint()
            session.change(f"ALTER TABLE {table} DROP {column}")
            session.change(f"ALTER TABLE {table} RENAME wsd_kept TO {column}")


def blank_free_pages(path: Path) -> None:
    with open_file(path, read_only=True) as session:
        free = session.values("CALL fsm_info() RETURN start_page_idx, num_pages")
    with path.open("rb+") as file:
        for first, count in free:
            file.seek(first * _PAGE_BYTES)
            file.writelines([bytes(_PAGE_BYTES)] * count)
