"""The graph as users handle it: load it, link it, add to it, query it."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from sensegraph._util import disk
from sensegraph._util.errors import SensegraphError
from sensegraph._util.home import Home
from sensegraph._util.workers import Workers
from sensegraph.building.builder import GraphBuilder
from sensegraph.core.options import LinkOptions, MethodOptions
from sensegraph.core.schema import TABLES
from sensegraph.cypher.embedded import EmbeddedStore
from sensegraph.cypher.manifest import NotReadyError
from sensegraph.cypher.snapshot import Snapshot
from sensegraph.cypher.store import Store
from sensegraph.loaders.files import is_text

if TYPE_CHECKING:
    import pandas as pd

    from sensegraph.building.loading import LoadReport
    from sensegraph.cypher.search import Hit
    from sensegraph.linking.relink import LinkReport
    from sensegraph.wsd.disambiguator import Disambiguator

# Modules that need pandas are imported where they are used, since tagging needs none of them.


class Graph:
    """The embedded graph in `home`, or the one on the Neo4j server at `neo4j`.

    The defaults come from WSD_HOME and WSD_NEO4J_URI.
    """

    def __init__(self, *, home: str | Path | None = None, neo4j: str | None = None) -> None:
        self.home = Home.find(home)
        self.store = _open_store(self.home, neo4j or os.environ.get("WSD_NEO4J_URI"))
        self._builder = GraphBuilder(self.store, self.home, self.home.cache)

    @classmethod
    @contextmanager
    def scratch(cls) -> Iterator[Graph]:
        """An empty embedded graph that is thrown away. It shares the downloads and encoders."""
        graph = cls.__new__(cls)  # the constructor would connect to the user's server
        with tempfile.TemporaryDirectory(prefix="sensegraph-") as folder:
            graph.home, graph.store = Home.find(), EmbeddedStore(Path(folder) / "graph.lbdb")
            graph._builder = GraphBuilder(graph.store, graph.home, Path(folder))
            yield graph

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.store.close()

    def load(
        self, *, wordnet: str | Path | None = None, conceptnet: str | Path | None = None
    ) -> LoadReport:
        """Fill the graph, or bring it up to date. If it had links, they are renewed."""
        from sensegraph.building import loading
        from sensegraph.linking import relink

        with self.store.writing() as session:
            report = loading.load(session, self.home.downloads, wordnet, conceptnet)
            if (manifest := session.loaded()).linking and not manifest.linked:
                relink.link_graph(session, relink.last_options(session), self.home.cache)
        return report

    def disambiguate_conceptnet(
        self, *, jobs: int | None = None, scheduler: str | None = None, **options: Any
    ) -> LinkReport:
        """Link every assertion to senses, and replace the COMMONSENSE edges. See `LinkOptions`."""
        from sensegraph.linking import relink

        chosen, workers = LinkOptions(**options), Workers(jobs, scheduler)
        with self._builder.writing() as session:
            return relink.link_graph(session, chosen, self.home.cache, workers)

    def link(self, assertions: str | Path | pd.DataFrame, **options: Any) -> pd.DataFrame:
        """Senses for the rows of a file or table of relation, start and end. Changes nothing."""
        from sensegraph.core.assertions import TRIPLE
        from sensegraph.linking import linker
        from sensegraph.linking.background import open_background
        from sensegraph.linking.evidence import Evidence
        from sensegraph.loaders.assertions import user_assertions, user_rows

        chosen = LinkOptions(**options)
        rows, _ = user_rows(assertions, optional=False)
        snapshot, cache = self.snapshot(linked=False), self.home.cache
        background = open_background(snapshot, self.store, cache)
        found = Evidence.of(snapshot.knowledge, user_assertions(rows), background)
        linked = linker.link(found, np.arange(len(rows)), chosen, cache)
        columns = [
            f"{end}_{name}"
            for name in ("key", "synset", "confidence", "exact")
            for end in ("start", "end")
        ]
        return rows[TRIPLE].reset_index(drop=True).join(linked[[*columns, "accepted"]])

    def add(self, assertions: str | Path | pd.DataFrame) -> LinkReport:
        """Keep the user's own assertions in the graph, and link them."""
        from sensegraph.loaders.assertions import check_pins, user_assertions, user_rows

        rows, place = user_rows(assertions, optional=True)
        lexicon = self.snapshot(linked=True).knowledge.lexicon
        return self._revise(check_pins(user_assertions(rows), lexicon, place), keep=True)

    def forget(self, assertions: str | Path | pd.DataFrame) -> LinkReport:
        """Remove the user's own assertions, so that ConceptNet's are linked as before."""
        from sensegraph.loaders.assertions import user_assertions, user_rows

        return self._revise(user_assertions(user_rows(assertions, optional=False)[0]), keep=False)

    def _revise(self, rows: pd.DataFrame, *, keep: bool) -> LinkReport:
        from sensegraph.linking.background import open_background
        from sensegraph.linking.revision import revise

        snapshot, cache = self.snapshot(linked=True), self.home.cache
        background = open_background(snapshot, self.store, cache)
        with self._builder.writing() as session:
            return revise(session, snapshot.knowledge, background, rows, cache, keep=keep)

    def search(
        self, sense: str, *, related: str | None = None, limit: int | None = None
    ) -> list[Hit]:
        """Indexed mentions of a sense or a kind of it, or of what is `related` to it."""
        from sensegraph.cypher import search

        knowledge = self._builder.snapshots.current().knowledge
        with self.store.reading() as session:
            return search.search(session, knowledge, sense, related, limit)

    def senses(self, word: str) -> list[dict[str, str]]:
        """The `synset`, `sense_key` and `gloss` of each sense of a word, in any inflection."""
        from sensegraph.cypher import search

        lexicon = self._builder.snapshots.current().knowledge.lexicon
        return [
            {
                "synset": lexicon.names[synset],
                "sense_key": lexicon.keys[sense],
                "gloss": lexicon.glosses[synset],
            }
            for sense in search.senses_of(lexicon, word)
            for synset in [lexicon.synsets[sense]]
        ]

    def documents(self) -> list[str]:
        """The names of the indexed documents."""
        from sensegraph.cypher import index

        return index.names(self.store)

    def remove_documents(self, names: str | Iterable[str]) -> None:
        from sensegraph.cypher import index

        index.remove(self.store, [names] if isinstance(names, str) else names)

    def query(
        self, cypher: str, parameters: dict[str, Any] | None = None, *, write: bool = False
    ) -> list[dict[str, Any]]:
        if not cypher.strip():
            raise SensegraphError("The query is empty.")
        if not is_text(cypher):
            raise SensegraphError("The query is not UTF-8 text.")
        return self.store.query(cypher, parameters or {}, write)

    def info(self) -> dict[str, Any]:
        """What is loaded and from where, how much of it there is, and the bytes on disk."""
        home = self.home
        info: dict[str, Any] = {"store": self.store.location, "home": str(home.root)}
        try:
            with self.store.reading() as session:
                manifest = session.loaded()
                info |= {
                    "loaded": True,
                    "format": manifest.format,
                    "wordnet": manifest.wordnet,
                    "conceptnet": manifest.conceptnet,
                    "linking": manifest.linking if manifest.linked else None,
                    "counts": session.counts(TABLES),
                }
        except NotReadyError as error:
            info |= {"loaded": False, "note": str(error)}
        paths = {"graph": home.graph, "downloads": home.downloads, "cache": home.cache}
        return info | {"bytes": {name: disk.size(path) for name, path in paths.items()}}

    def export(self, path: str | Path, format: str) -> int:
        """Write the links, or for `neo4j-admin` the whole graph. Gives the number of rows."""
        from sensegraph.writers import exporting

        self.snapshot(linked=True)
        with self.store.reading() as session:
            return exporting.export(session, Path(path), format)

    def snapshot(self, *, linked: bool, glossed: bool = False) -> Snapshot:
        """The graph's knowledge, after building whatever is missing."""
        return self._builder.snapshot(linked=linked, glossed=glossed)

    def disambiguator(self, options: MethodOptions) -> Disambiguator:
        """One method, set up on the graph as it is now."""
        from sensegraph.wsd.disambiguator import Disambiguator

        for path in filter(None, (options.clusters, options.semcor, *(options.triples or ()))):
            Path(path).expanduser().stat()  # a mistyped name should not wait for a build
        snapshot = self.snapshot(linked=options.uses_links, glossed=options.uses_glosses)
        return Disambiguator(snapshot, self.store, self.home, options)


def _open_store(home: Home, uri: str | None) -> Store:
    if not uri:
        return EmbeddedStore(home.graph)
    from sensegraph.cypher.server import ServerStore

    return ServerStore(uri)
