"""The indexed documents in the graph: listing, renaming and removing them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import pandas as pd

from sensegraph._util import progress
from sensegraph._util.errors import SensegraphError
from sensegraph.core.schema import STAMP, TABLES, UNHASHED, Table
from sensegraph.cypher import losses, sync
from sensegraph.cypher.session import Session
from sensegraph.cypher.store import Store

DOCUMENT, SENTENCE = TABLES["Document"], TABLES["Sentence"]
IN_DOCUMENT, MENTIONS = TABLES["IN_DOCUMENT"], TABLES["MENTIONS"]
OURS = f"x.{STAMP} IS NOT NULL"
_PARTS = (MENTIONS, "start"), (IN_DOCUMENT, "start"), (SENTENCE, "id")
_SENTENCES_PER_TRANSACTION = 2_000
_BACKUP = "-backup"  # ends the ids in a copy of a document
_LEFT = {"Sentence": "NOT EXISTS { MATCH (x)-[:IN_DOCUMENT]->() }", "Document": "NOT x.current"}


class Document(NamedTuple):
    """A `Document` node. Only a whole one that has not been removed is `current`."""

    id: str
    name: str
    digest: str
    current: bool
    file: str | None
    layout: str | None
    provenance: str | None


def read_documents(session: Session, where: str = OURS) -> list[Document]:
    """The current ones come last."""
    rows = session.read(DOCUMENT, where=where).sort_values(["current", "name"]).astype(object)
    return list(map(Document._make, rows.where(rows.notna(), None).itertuples(index=False)))


def by_name(session: Session) -> dict[str, Document]:
    """A backup stands for its document."""
    return {d.name: d._replace(id=d.id.removesuffix(_BACKUP)) for d in read_documents(session)}


def backups(session: Session) -> dict[str, Document]:
    """By the id of the document that each is a copy of."""
    found = read_documents(session, f"{OURS} AND x.id ENDS WITH '{_BACKUP}'")
    return {each.id.removesuffix(_BACKUP): each for each in found}


def back_up(session: Session, documents: Sequence[Document]) -> None:
    """Let copies answer searches, so that these can be rewritten in many transactions."""
    copies = [each._replace(id=each.id + _BACKUP, provenance=None) for each in documents]
    sync.apply_at_once(session, [saving(session, hidden(copies))])
    sentences = _sentences_of(session, [each.id for each in documents])
    for some in _batches(session, sentences):
        with session.atomic():
            for table, column in reversed(_PARTS):
                rows = session.read_among(table, column, some, OURS)
                ids = ["start", "end"] if table is IN_DOCUMENT else [column]
                session.insert(table, rows.assign(**{id_: rows[id_] + _BACKUP for id_ in ids}))
    sync.apply_at_once(session, [saving(session, [*copies, *hidden(documents)])])


def drop_spent_backups(session: Session) -> None:
    if spent := [each for each in backups(session).values() if not each.current]:
        rearrange(session, spent, [])


def hidden(documents: Iterable[Document]) -> list[Document]:
    return [document._replace(current=False) for document in documents]


def saving(session: Session, documents: Sequence[Document]) -> sync.Change:
    """What to write so that the nodes with these ids are as given."""
    rows = pd.DataFrame(documents, columns=DOCUMENT.columns).assign(**{STAMP: UNHASHED})
    held = session.read_among(DOCUMENT, "id", rows["id"])[["id", "element"]]
    rows = rows.merge(held, "left")
    new = rows["element"].isna()
    return sync.Change(DOCUMENT, rows[new], rows[~new].assign(was=UNHASHED), rows[:0])


def storable(name: object) -> str:
    """A database cannot hold a lone surrogate. One character takes its place."""
    return str(name).encode(errors="replace").decode()


def remove(store: Store, given: Iterable[object]) -> None:
    names = set(map(storable, given))
    with store.writing(documents_only=True) as session:
        session.finished()
        documents = [each for each in read_documents(session) if each.name in names]
        if missing := sorted(names - {document.name for document in documents}):
            raise SensegraphError(f"{missing[0]} is not in the index. Nothing was removed.")
        rearrange(session, documents, [])


def rearrange(session: Session, removed: Sequence[Document], moved: Sequence[Document]) -> None:
    """Remove some documents, and save others under their new names. Readers see both at once."""
    copies = backups(session)
    removed = list({*removed, *(copies[each.id] for each in removed if each.id in copies)})
    saved = hidden(removed)
    for each in moved:
        if (copy := copies.get(each.id)) and copy.current:
            saved += [each._replace(id=copy.id), *hidden([each])]
        else:
            saved.append(each)
    ids = [document.id for document in removed]
    sentences = _sentences_of(session, ids)
    _refuse_annotated(session, DOCUMENT, "id", ids)
    delete_sentences(session, sentences, saved)
    if ids:
        session.delete_among(DOCUMENT, "id", ids)
    tell_of_survivors(session, sentences, ids)


def delete_sentences(session: Session, ids: list[str], documents: Sequence[Document]) -> None:
    """This may take many transactions, so their documents are first saved, as not current."""
    for table, column in _PARTS:
        _refuse_annotated(session, table, column, ids)
    sync.apply_at_once(session, [saving(session, documents)])
    for some in _batches(session, ids):
        with session.atomic():
            for table, column in _PARTS:
                session.delete_among(table, column, some)


def _sentences_of(session: Session, ids: list[str]) -> list[str]:
    return session.read_among(IN_DOCUMENT, "end", ids, OURS)["start"].tolist()


def _batches(session: Session, sentences: list[str]) -> list[list[str]]:
    step = _SENTENCES_PER_TRANSACTION if session.dialect == "neo4j" else len(sentences) + 1
    return [sentences[at : at + step] for at in range(0, len(sentences), step)]


def _refuse_annotated(session: Session, table: Table, column: str, keys: list[str]) -> None:
    annotated = f"{OURS} AND ({session.marks(table)['annotated']})"
    losses.refuse(session, table, session.read_among(table, column, keys, annotated))


def tell_of_survivors(session: Session, sentences: Iterable[str], documents: Iterable[str]) -> None:
    """Of the nodes that were to be deleted, those that an edge of the user's keeps in the graph."""
    for table, ids in ((SENTENCE, sentences), (DOCUMENT, documents)):
        if left := session.read_among(table, "id", ids)["id"].tolist():
            progress.say(
                f"{len(left):,} {table.name} nodes left the index, but stay in the graph with "
                f"their {'text' if table is SENTENCE else 'names'}, since edges of yours lead to "
                f'them. To delete them with those edges:\n  wsd query --write "MATCH '
                f'(x:{table.name}) WHERE {OURS} AND {_LEFT[table.name]} DETACH DELETE x"'
            )
