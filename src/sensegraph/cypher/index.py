"""Storing documents with their sentences and mentions.

A document that is indexed again keeps its node, and so does each sentence that it still has. What
the user put on them therefore stays.
"""

import hashlib
import time
import uuid
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

import msgspec
import pandas as pd

from sensegraph._util import progress
from sensegraph._util.columns import is_in
from sensegraph._util.errors import SensegraphError
from sensegraph._util.provenance import Provenance
from sensegraph.core.chunks import DocumentChunk
from sensegraph.core.lexicon import Lexicon
from sensegraph.core.tags import Tag
from sensegraph.cypher import documents, losses, sync
from sensegraph.cypher.documents import IN_DOCUMENT, MENTIONS, OURS, SENTENCE, Document, storable
from sensegraph.cypher.session import Session
from sensegraph.cypher.store import Store

# A write is one transaction, which Neo4j holds in memory. It comes after a document that brings the
# mentions to the first number, or within one that alone has the second.
_MENTIONS_PER_WRITE = {"ladybug": (100_000, 100_000), "neo4j": (10_000, 50_000)}
_DELETED_SENTENCES_PER_WRITE = 5_000
_SECONDS_PER_SAVE = 120  # the embedded store copies its file for each save


class Source(NamedTuple):
    """A text to index and, if it has one, the file that it was read from and how."""

    name: str
    text: str
    file: str | None = None
    layout: str | None = None


@dataclass
class IndexReport:
    indexed: int = 0
    unchanged: int = 0
    mentions: int = 0


@dataclass
class _Draft:
    """A document on its way into the graph."""

    document: Document
    unread: bool  # whether it has sentences in the graph that are not yet in `spare`
    # By text: the ids of the sentences that it had, and that none has taken over yet.
    spare: defaultdict[str, deque[str]] = field(default_factory=lambda: defaultdict(deque))
    mentions: int = 0


class _Writer:
    """Gathers rows, and writes them in the place of those that their documents had."""

    def __init__(self, session: Session, lexicon: Lexicon) -> None:
        documents.drop_spent_backups(session)
        self._session, self._held = session, documents.by_name(session)
        self._backups = documents.backups(session)
        self._ids = dict(zip(lexicon.names, lexicon.synset_ids, strict=True))
        self._drafts: dict[str, _Draft] = {}
        self._prefix = ""
        self._sentences: list[tuple] = []
        self._mentions: list[tuple] = []

    def add(self, chunk: DocumentChunk, tags: list[Tag], document: Document) -> None:
        if document.name not in self._drafts:
            held = self._held.get(document.name)
            self._prefix = uuid.uuid4().hex
            document = document._replace(id=held.id if held else self._prefix)
            self._drafts[document.name] = _Draft(document, unread=bool(held))
        draft, tagged, texts = self._drafts[document.name], {tag.sentence for tag in tags}, {}
        for number, start, words in chunk.sentences():
            if number in tagged:
                whole = "".join(words)
                text = storable(whole.lstrip())
                texts[number] = f"{self._prefix}-{number}", text, start + len(whole) - len(text)
                self._sentences.append((*texts[number], document.name))
        for tag in tags:
            sentence, text, start = texts[tag.sentence]
            within, length = tag.start - start, tag.end - tag.start
            # In markup, the offsets count in the source, and so do not cut the word from the text.
            word = None if text[within : within + length] == tag.text else storable(tag.text)
            synset = self._ids[tag.synset]
            self._mentions.append(
                (sentence, synset, tag.sense_key, tag.start, length, tag.probability, word, within)
            )
        draft.document = draft.document._replace(current=chunk.last)
        draft.mentions += len(tags)
        enough, most = _MENTIONS_PER_WRITE[self._session.dialect]
        if len(self._mentions) >= enough if chunk.last else draft.mentions >= most:
            self.write()

    def write(self) -> None:
        session, drafts = self._session, self._drafts
        sentences = pd.DataFrame(self._sentences, columns=[*SENTENCE.columns, "document"])
        mentions = pd.DataFrame(self._mentions, columns=[*MENTIONS.columns, "within"])
        taken, gone = self._take_over()
        if taken:
            sentences["id"] = sentences["id"].map(taken).fillna(sentences["id"])
            mentions["start"] = mentions["start"].map(taken).fillna(mentions["start"])
        ids = {name: draft.document.id for name, draft in drafts.items()}
        places = pd.DataFrame({"start": sentences["id"], "end": sentences["document"].map(ids)})

        saved = [draft.document for draft in drafts.values()]
        too_many = len(gone) > _DELETED_SENTENCES_PER_WRITE
        changes = _replacing(
            session, sentences, places, mentions, [*taken.values()], [] if too_many else gone
        )
        self._back_up([each for each in saved if too_many or not each.current])
        whole = [each.id for each in saved if each.current]
        spent = documents.hidden(self._backups.pop(id_) for id_ in whole if id_ in self._backups)
        if too_many:
            documents.delete_sentences(session, gone, documents.hidden(saved))
        sync.apply_at_once(session, [documents.saving(session, [*saved, *spent]), *changes])
        if spent:
            documents.drop_spent_backups(session)
        documents.tell_of_survivors(session, gone, [])
        self._sentences, self._mentions = [], []
        self._drafts = {name: each for name, each in drafts.items() if not each.document.current}
        for draft in self._drafts.values():
            draft.mentions = 0

    def _back_up(self, unfinished: list[Document]) -> None:
        """Keep their old versions in the index. The embedded store shows no part of a session."""
        old = [self._held[each.name] for each in unfinished if each.name in self._held]
        old = [each for each in old if each.current and each.id not in self._backups]
        if old and self._session.dialect == "neo4j":
            documents.back_up(self._session, old)
            self._backups = documents.backups(self._session)

    def _take_over(self) -> tuple[dict[str, str], list[str]]:
        """For new sentences, the ids of old ones with their text; and the old ones that go."""
        unread = {each.document.id: each for each in self._drafts.values() if each.unread}
        places = self._session.read_among(IN_DOCUMENT, "end", unread, OURS)
        held = self._session.read_among(SENTENCE, "id", places["start"], OURS).sort_values("offset")
        owners = dict(zip(places["start"], places["end"], strict=True))
        for id_, text in zip(held["id"], held["text"], strict=True):
            unread[owners[id_]].spare[text].append(id_)
        for draft in unread.values():
            draft.unread = False
        taken = {}
        for id_, text, _, name in self._sentences:
            if spare := self._drafts[name].spare.get(text):
                taken[id_] = spare.popleft()
        whole = (draft for draft in self._drafts.values() if draft.document.current)
        return taken, [id_ for draft in whole for ids in draft.spare.values() for id_ in ids]


def _replacing(
    session: Session,
    sentences: pd.DataFrame,
    places: pd.DataFrame,
    mentions: pd.DataFrame,
    staying: list[str],
    gone: list[str],
) -> list[sync.Change]:
    """What puts these rows in the place of the sentences that are `staying` or `gone`."""
    old = [*staying, *gone]
    held = session.read_among(SENTENCE, "id", old)
    lost = is_in(held["id"], gone) & sync.is_precious(SENTENCE, held)
    losses.refuse(session, SENTENCE, held[lost])
    held_places = session.read_among(IN_DOCUMENT, "start", old, OURS)
    held_mentions = session.read_among(MENTIONS, "start", old, OURS)
    starts = held_mentions["start"].map(dict(zip(held["id"], held["offset"], strict=True)))
    held_mentions["within"] = held_mentions["offset"].astype(float) - starts.astype(float)
    return [
        sync.replacing(session, SENTENCE, sentences, held),
        sync.replacing(session, IN_DOCUMENT, places, held_places),
        sync.replacing(session, MENTIONS, mentions, held_mentions, ["start", "end", "within"]),
    ]


def digest(text: str) -> str:
    """Of a text, or of the markup that it was taken from, which decides its offsets."""
    source = getattr(text, "source", text)
    return hashlib.sha256(source.encode(errors="surrogatepass")).hexdigest()


def index(
    store: Store,
    lexicon: Lexicon,
    tag: Callable[[Iterable[tuple[str, str]]], Iterator[tuple[DocumentChunk, list[Tag]]]],
    sources: Iterable[tuple[str, str] | Source],
    force: bool,
    made_by: Provenance,
) -> IndexReport:
    """Tag and store the texts that are new or changed, or that were not `made_by` this tagger."""
    report, provenance = IndexReport(), msgspec.json.encode(made_by, order="sorted").decode()
    with store.reading() as session:
        held = documents.by_name(session)
    wanted: dict[str, Document] = {}
    failures: list[Exception] = []

    def changed() -> Iterator[tuple[str, str]]:
        try:
            for given, text, file, layout in (Source(*each) for each in sources):
                name, content = storable(given), digest(text)
                if name in wanted:
                    if wanted[name].digest != content:
                        raise SensegraphError(f"Two different documents are named {name}.")
                    continue
                if (old := held.get(name)) and not file:
                    file, layout = old.file, old.layout
                id_ = old.id if old else ""
                wanted[name] = Document(id_, name, content, True, file, layout, provenance)
                if force or wanted[name] != old:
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
                writer, deadline = _Writer(session, lexicon), time.monotonic() + _SECONDS_PER_SAVE
                for chunk, tags in chain([first], tagged):
                    writer.add(chunk, tags, wanted[chunk.payload])
                    report.indexed += chunk.last
                    report.mentions += len(tags)
                    bar.update(len(tags))
                    if chunk.last and time.monotonic() > deadline:
                        break
                writer.write()
    if failures:
        raise failures[0]
    return report
