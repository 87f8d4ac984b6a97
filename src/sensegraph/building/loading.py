"""Filling the graph from WordNet and ConceptNet."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from sensegraph._util import disk, progress
from sensegraph._util.columns import is_in
from sensegraph._util.errors import SensegraphError
from sensegraph.building import freshness
from sensegraph.core.assertions import concepts
from sensegraph.core.schema import LINKS, STAMP, TABLES
from sensegraph.cypher import sync
from sensegraph.cypher.manifest import Manifest
from sensegraph.cypher.session import Session
from sensegraph.loaders import downloads
from sensegraph.loaders.conceptnet import no_conceptnet, read_conceptnet
from sensegraph.loaders.wordnet import read_wordnet

NO_CONCEPTNET = "none"
_CONCEPTNET_TABLES = ("Concept", "ASSERTS")


@dataclass(frozen=True)
class LoadReport:
    wordnet: str
    conceptnet: str
    synsets: int
    senses: int
    rows_read: int
    assertions: int
    dropped: dict[str, int]
    rows_changed: int


def load(
    session: Session, folder: Path, wordnet: str | Path | None, conceptnet: str | Path | None
) -> LoadReport:
    """Sources that are None stay as they last were. `folder` holds the downloads."""
    before = session.manifest() or Manifest()
    published = {"3.0": downloads.WORDNET}
    wordnet = _source("--wordnet", wordnet or before.wordnet, list(published))
    names = [*downloads.CONCEPTNET, NO_CONCEPTNET]
    conceptnet = _source("--conceptnet", conceptnet or before.conceptnet, names)

    def path(source: str, known: dict[str, downloads.Download]) -> Path:
        return downloads.fetch(known[source], folder) if source in known else Path(source)

    assertions = None if conceptnet == NO_CONCEPTNET else path(conceptnet, downloads.CONCEPTNET)
    with ThreadPoolExecutor(1) as pool:  # WordNet is parsed in Python, and ConceptNet in Arrow
        parsed = pool.submit(read_wordnet, path(wordnet, published))
        progress.say("Loading WordNet and ConceptNet into the graph")
        read = read_conceptnet(assertions) if assertions else no_conceptnet()
    tables = parsed.result()
    tables |= {"Concept": concepts(read.assertions), "ASSERTS": read.assertions}
    changes = sync.plan(session, tables)
    # Concepts that only the user's assertions hold always look stale, and always stay.
    changed = sum(len(each) for each in changes if each.table.name != "Concept")
    steps = {} if changed or before.unfinished else before.steps
    after = Manifest(wordnet=wordnet, conceptnet=conceptnet, linking=before.linking, steps=steps)
    after = after.after(
        freshness.of_load(_digest(changes, conceptnet=False), _digest(changes, conceptnet=True))
    )
    if not steps:
        changes += _baseless_edges(session, changes)
        session.begin(after, "load")
    sync.apply(session, changes)
    session.save(after)
    counts = len(tables["Synset"]), len(tables["HAS_SENSE"]), read.read, len(read.assertions)
    return LoadReport(wordnet, conceptnet, *counts, read.dropped, changed)


def _digest(changes: list[sync.Change], *, conceptnet: bool) -> str:
    """Of the rows that came from ConceptNet, or else from WordNet."""
    wanted = (each for each in changes if (each.table.name in _CONCEPTNET_TABLES) == conceptnet)
    return disk.digest(str([each.checksum for each in wanted]).encode())


def _baseless_edges(session: Session, changes: list[sync.Change]) -> list[sync.Change]:
    """Delete the derived edges whose ends or assertions go. The rest wait for their own step."""
    by_name = {change.table.name: change for change in changes}
    gone = {name: by_name[name].stale[TABLES[name].key] for name in ("Synset", "Concept")}
    asserts = by_name["ASSERTS"]
    retracted = asserts.stale["id"][~is_in(asserts.stale["id"], asserts.new["id"])]
    deletions = []
    for table in map(TABLES.__getitem__, (*LINKS, "MEANS", "GLOSS")):
        starts, ends = (gone[label] for label in table.ends or ())
        if table.name == "MEANS":
            starts = starts[~is_in(starts, _users_concepts(session))]
        linking = table.name in LINKS and len(retracted)
        if not (len(starts) or len(ends) or linking):
            continue
        held = session.read_marked(table, f"x.{STAMP} IS NOT NULL")
        baseless = is_in(held["start"], starts) | is_in(held["end"], ends)
        if linking:
            behind = held["assertions"].fillna(held["assertion"]).explode().astype("str")
            baseless |= ~held.index.isin(behind.index[~is_in(behind, retracted)])
        deletions.append(sync.deleting(session, table, held[baseless]))
    return deletions


def _users_concepts(session: Session) -> pd.Series:
    own = session.read(TABLES["ASSERTS"], ["start", "end"], f"x.{STAMP} IS NULL")
    return concepts(own)["text"]


def _source(option: str, value: str | Path, names: list[str]) -> str:
    if value in names:
        return str(value)
    path = Path(value).expanduser().absolute()
    if not path.exists():
        raise SensegraphError(
            f"{path} does not exist. Give {option} a path that does, or {' or '.join(names)}."
        )
    return str(path)
