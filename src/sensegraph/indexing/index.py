"""Storing documents with their sentences and mentions.

A new version of a document is written beside the old one, and one statement then makes it the
current one. So a search never sees a part of either.
"""

import hashlib
import time
import uuid
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, tee

import pandas as pd

from sensegraph import progress
from sensegraph.cypher.schema import STAMP, TABLES
from sensegraph.cypher.store import Session, Store
from sensegraph.errors import SensegraphError
from sensegraph.tagger import Tagger
from sensegraph.tags import Tag
from sensegraph.text.windows import sentence_spans

_MENTIONS_PER_WRITE = 100_000
_SECONDS_PER_SAVE = 120  # the embedded store copies its file for each save


@dataclass
class IndexReport:
    indexed: int = 0
    unchanged: int = 0
    mentions: int = 0


@dataclass
class _Rows:
    tables: dict[str, list[tuple]] = field(
        default_factory=lambda: {
            name: [] for name in ("Document", "Sentence", "IN_DOCUMENT", "MENTIONS")
        }
    )

    def write(self, session: Session) -> None:
        for name, rows in self.tables.items():
            if rows:
                table = TABLES[name]
                session.insert(
                    table, pd.DataFrame(rows, columns=table.columns).assign(**{STAMP: 1})
                )
        if documents := self.tables["Document"]:
            ids, names = ([row[column] for row in documents] for column in (0, 1))
            session.change(session.statement("publish_documents"), ids=ids, names=names)
        for rows in self.tables.values():
            rows.clear()


def index(tagger: Tagger, documents: Iterable[tuple[str, str]], force: bool) -> IndexReport:
    store, report, lexicon = tagger.core.graph.store, IndexReport(), tagger.core.lexicon
    with store.reading() as session:
        held = _digests(session)

    failures: list[Exception] = []

    def changed() -> Iterator[tuple[str, str, str]]:
        seen = set()
        try:
            for name, text in documents:
                digest = hashlib.sha256(text.encode()).hexdigest()
                if name not in seen and (force or held.get(name) != digest):
                    yield name, digest, text
                elif name not in seen:
                    report.unchanged += 1
                seen.add(name)
        except (SensegraphError, OSError) as error:
            failures.append(error)  # raised once the documents before it are saved

    ours, theirs = tee(changed())
    tagged = zip(tagger.pipe(text for _, _, text in theirs), ours, strict=True)
    ids = dict(zip(lexicon.names, lexicon.synset_ids, strict=True))
    rows = _Rows()

    def add(name: str, digest: str, text: str, tags: list[Tag]) -> None:
        version, tables = uuid.uuid4().hex, rows.tables
        tables["Document"].append((version, name, digest, False))
        spans = sentence_spans(text, tagger.core.model.vocabulary)
        sentences = {
            number: f"{version}-{number}" for number in dict.fromkeys(tag.sentence for tag in tags)
        }
        tables["Sentence"] += [
            (id_, text[slice(*spans[n])], spans[n][0]) for n, id_ in sentences.items()
        ]
        tables["IN_DOCUMENT"] += [(id_, version) for id_ in sentences.values()]
        tables["MENTIONS"] += [
            (
                sentences[tag.sentence],
                ids[tag.synset],
                tag.sense_key,
                tag.start,
                len(tag.text),
                tag.probability,
            )
            for tag in tags
        ]
        report.indexed += 1
        report.mentions += len(tags)

    with progress.bar("Indexing", None, "mentions") as bar:
        while first := next(tagged, None):
            with store.writing() as session:
                session.finished()
                deadline = time.monotonic() + _SECONDS_PER_SAVE
                for tags, document in chain([first], tagged):
                    add(*document, tags)
                    bar.update(len(tags))
                    if len(rows.tables["MENTIONS"]) >= _MENTIONS_PER_WRITE:
                        rows.write(session)
                    if time.monotonic() > deadline:
                        break
                rows.write(session)
                _clear_old_versions(session)
    if failures:
        raise failures[0]
    return report


def remove(store: Store, names: list[str]) -> None:
    with store.writing() as session:
        session.finished()
        if missing := sorted(set(names) - set(_digests(session))):
            raise SensegraphError(f"{missing[0]} is not in the index. Nothing was removed.")
        session.change(session.statement("publish_documents"), ids=[""], names=names)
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
