"""Filling the graph from WordNet and ConceptNet."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from sensegraph._util import progress
from sensegraph._util.errors import SensegraphError
from sensegraph.core.assertions import concepts
from sensegraph.core.schema import TABLES
from sensegraph.cypher import sync
from sensegraph.cypher.manifest import Manifest
from sensegraph.cypher.session import Session
from sensegraph.loaders import downloads
from sensegraph.loaders.conceptnet import no_conceptnet, read_conceptnet
from sensegraph.loaders.wordnet import read_wordnet

NO_CONCEPTNET = "none"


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
    stale_links = bool(changed or before.unfinished)
    if stale_links:
        links = {
            name: pd.DataFrame(columns=TABLES[name].columns)
            for name in ("COMMONSENSE", "MEANS", "GLOSS")
        }
        changes += sync.plan(session, links)
    after = Manifest(
        wordnet=wordnet,
        conceptnet=conceptnet,
        linking=before.linking,
        linked=before.linked and not stale_links,
        glossed=before.glossed and not stale_links,
    )
    if stale_links:
        session.begin(after, "load")
    sync.apply(session, changes)
    session.save(after)
    counts = len(tables["Synset"]), len(tables["HAS_SENSE"]), read.read, len(read.assertions)
    return LoadReport(wordnet, conceptnet, *counts, read.dropped, changed)


def _source(option: str, value: str | Path, names: list[str]) -> str:
    if value in names:
        return str(value)
    path = Path(value).expanduser().absolute()
    if not path.exists():
        raise SensegraphError(
            f"{path} does not exist. Give {option} a path that does, or {' or '.join(names)}."
        )
    return str(path)
