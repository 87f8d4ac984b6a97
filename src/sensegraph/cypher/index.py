"""Storing documents with their sentences and mentions.

A new version of a document is written beside the old one, and one statement then makes it the
current one. So a search never sees a chunk of either.
"""

import hashlib
import time
import uuid
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

import pandas as pd

from sensegraph._util import progress
from sensegraph._util.errors import SensegraphError
from sensegraph.core.chunks import DocumentChunk
from sensegraph.core.lexicon import Lexicon
from sensegraph.core.schema import STAMP, TABLES
from sensegraph.core.tags import Tag
from sensegraph.cypher.session import Session
from sensegraph.cypher.store import Store

_MENTIONS_PER_WRITE = 100_000
_SECONDS_PER_SAVE = 120  # the embedded store copies its file for each save


@dataclass
class IndexReport:
    indexed: int = 0
    unchanged: int = 0
    mentions: int = 0


class _Rows:
    """Rows that wait to be written. A document becomes current with its last chunk."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._ids = dict(zip(lexicon.names, lexicon.synset_ids, strict=True))
        self.tables: dict[str, list[tuple]] = {
            name: [] for name in ("Document", "Sentence", "IN_DOCUMENT", "MENTIONS")
        }
        self._version = ""
        self._finished: dict[str, str] = {}

    def add(self, chunk: DocumentChunk, tags: list[Tag], digest: str) -> None:
        tables, ids = self.tables, self._ids
        if not self._version:
            self._version = uuid.uuid4().hex
            tables["Document"].append((self._version, chunk.payload, digest, False))
        sentences = {tag.sentence: f"{self._version}-{tag.sentence}" for tag in tags}
        for number, start, words in chunk.sentences():
            if id_ := sentences.get(number):
                text = "".join(words)
                bare = text.lstrip()
                tables["Sentence"].append((id_, _storable(bare), start + len(text) - len(bare)))
                tables["IN_DOCUMENT"].append((id_, self._version))
        tables["MENTIONS"] += [
            (sentences[t.sentence], ids[t.synset], t.sense_key, t.start, len(t.text), t.probability)
            for t in tags
        ]
        if chunk.last:
            self._finished[chunk.payload], self._version = self._version, ""

    def write(self, session: Session) -> None:
        for name, rows in self.tables.items():
            if rows:
                table = TABLES[name]
                session.insert(
                    table, pd.DataFrame(rows, columns=table.columns).assign(**{STAMP: 1})
                )
                rows.clear()
        if self._finished:
            _publish(session, self._finished)
            self._finished.clear()


def _storable(text: str) -> str:
    """A database cannot hold a lone surrogate. One character takes its place."""
    return text.encode(errors="replace").decode()


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()


def index(
    store: Store,
    lexicon: Lexicon,
    tag: Callable[[Iterable[tuple[str, str]]], Iterator[tuple[DocumentChunk, list[Tag]]]],
    documents: Iterable[tuple[str, str]],
    force: bool,
) -> IndexReport:
    report, rows = IndexReport(), _Rows(lexicon)
    with store.reading() as session:
        held = _digests(session)
    digests: dict[str, str] = {}
    failures: list[Exception] = []

    def changed() -> Iterator[tuple[str, str]]:
        try:
            for given, text in documents:
                name, digest = _storable(str(given)), _digest(text)
                if name in digests:
                    if digests[name] != digest:
                        raise SensegraphError(f"Two different documents are named {name}.")
                    continue
                digests[name] = digest
                if force or held.get(name) != digest:
                    yield name, text
                else:
                    report.unchanged += 1
        except (SensegraphError, OSError) as error:
            failures.append(error)  # raised once the documents before it are saved

    tagged = tag(changed())
    with progress.bar("Indexing", None, "mentions") as bar:
        while first := next(tagged, None):
            with store.writing(documents_only=True) as session:
                session.finished()
                deadline = time.monotonic() + _SECONDS_PER_SAVE
                for chunk, tags in chain([first], tagged):
                    rows.add(chunk, tags, digests[chunk.payload])
                    report.indexed += chunk.last
                    report.mentions += len(tags)
                    bar.update(len(tags))
                    if len(rows.tables["MENTIONS"]) >= _MENTIONS_PER_WRITE:
                        rows.write(session)
                    if chunk.last and time.monotonic() > deadline:
                        break
                rows.write(session)
                _clear_old_versions(session)
    if failures:
        raise failures[0]
    return report


def _publish(session: Session, versions: dict[str, str]) -> None:
    pairs = [{"name": name, "id": id_} for name, id_ in versions.items()]
    session.change(session.statement("publish_documents"), versions=pairs)


def remove(store: Store, given: Iterable[str]) -> None:
    names = [_storable(str(name)) for name in given]
    with store.writing(documents_only=True) as session:
        session.finished()
        if missing := sorted(set(names) - set(_digests(session))):
            raise SensegraphError(f"{missing[0]} is not in the index. Nothing was removed.")
        if names:
            _publish(session, dict.fromkeys(names, ""))
        _clear_old_versions(session)


def names(store: Store) -> list[str]:
    with store.reading() as session:
        return sorted(_digests(session))


def _digests(session: Session) -> dict[str, str]:
    rows = session.read(TABLES["Document"], ["name", "digest"], where="x.current")
    return dict(zip(rows["name"], rows["digest"], strict=True))


def _clear_old_versions(session: Session) -> None:
    """Also those that a killed run left unfinished. A node with an edge of the user's stays."""
    if len(session.read(TABLES["Document"], ["id"], where="NOT x.current")):
        for statement in session.statement("clear_documents").split(";"):
            session.change_in_batches(statement)
