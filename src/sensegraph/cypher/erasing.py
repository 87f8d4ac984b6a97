"""Making removed documents' text leave the embedded file.

Ladybug only marks a row as deleted, and leaves freed pages as they were.
"""

from pathlib import Path

from sensegraph.cypher.database_file import open_file
from sensegraph.cypher.embedded_session import EmbeddedSession

_PAGE_BYTES = 4096
_TEXTS = {"Sentence": "text", "Document": "name"}


def current_documents(session: EmbeddedSession) -> set[str]:
    return set(
        session.values("MATCH (d:Document) WHERE d.current RETURN collect(d.id)")[0][0] or ()
    )


def rewrite_texts(session: EmbeddedSession) -> None:
    """Move what is left to new columns, which frees the pages of the old ones."""
    for table, column in _TEXTS.items():
        session.change(f"ALTER TABLE {table} ADD wsd_kept STRING")
        session.change(f"MATCH (x:{table}) SET x.wsd_kept = x.{column}")
        session.change(f"ALTER TABLE {table} DROP {column}")
        session.change(f"ALTER TABLE {table} RENAME wsd_kept TO {column}")


def blank_free_pages(path: Path) -> None:
    with open_file(path, read_only=True) as session:
        free = session.values("CALL fsm_info() RETURN start_page_idx, num_pages")
    with path.open("rb+") as file:
        for first, count in free:
            file.seek(first * _PAGE_BYTES)
            file.writelines([bytes(_PAGE_BYTES)] * count)
