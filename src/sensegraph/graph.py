"""The graph as users handle it: load it, link it, add to it, query it."""

from __future__ import annotations

import math
import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, Unpack

import msgspec

from sensegraph._util import disk
from sensegraph._util.errors import SensegraphError
from sensegraph._util.home import Home
from sensegraph._util.workers import Workers
from sensegraph.core.options import LinkKeywords, LinkOptions, MethodOptions
from sensegraph.core.schema import TABLES
from sensegraph.cypher.embedded import EmbeddedStore
from sensegraph.cypher.manifest import NotReadyError
from sensegraph.cypher.store import Store
from sensegraph.loaders.files import is_text

if TYPE_CHECKING:
    import pandas as pd

    from sensegraph.building.builder import GraphBuilder
    from sensegraph.building.loading import LoadReport
    from sensegraph.cypher.facts import Fact
    from sensegraph.cypher.search import Hit
    from sensegraph.cypher.snapshot import Snapshot
    from sensegraph.linking.relink import LinkReport
    from sensegraph.wsd.disambiguator import Disambiguator

# Modules are imported where they are used, since tagging needs no pandas, and a query no NumPy.


class Graph:
    """The embedded graph in `home`, or the one on the Neo4j server at `neo4j`.

    The defaults come from WSD_HOME and WSD_NEO4J_URI. Whatever a method needs and the graph lacks
    is built first.

    >>> from sensegraph import Graph
    >>> with Graph() as graph:
    ...     graph.senses("geese")[0]["synset"]
    'goose.n.01'
    """

    def __init__(self, *, home: str | Path | None = None, neo4j: str | None = None) -> None:
        self.home = Home.find(home)
        self.store = _open_store(self.home, neo4j or os.environ.get("WSD_NEO4J_URI"))
        self._snapshots = self.home.cache

    @cached_property
    def _builder(self) -> GraphBuilder:
        from sensegraph.building.builder import GraphBuilder

        return GraphBuilder(self.store, self.home, self._snapshots)

    @classmethod
    @contextmanager
    def scratch(cls) -> Iterator[Graph]:
        """An empty embedded graph that is thrown away. It shares the downloads and encoders."""
        graph = cls.__new__(cls)  # the constructor would connect to the user's server
        with tempfile.TemporaryDirectory(prefix="sensegraph-") as folder:
            graph.home, graph.store = Home.find(), EmbeddedStore(Path(folder) / "graph.lbdb")
            graph._snapshots = Path(folder)
            yield graph

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Let go of the server's connections. A `with` block does this."""
        self.store.close()

    def load(
        self, *, wordnet: str | Path | None = None, conceptnet: str | Path | None = None
    ) -> LoadReport:
        """Fill the graph, or bring it up to date. If it had links, they are renewed.

        `wordnet` is "3.0" or a path, and `conceptnet` "4", "5.7", "none" or a path. A source that
        is left out stays as it was.
        """
        from sensegraph.building import freshness, loading

        with self.store.writing() as session:
            report = loading.load(session, self.home.downloads, wordnet, conceptnet)
            manifest = session.loaded()
            if manifest.linking and not freshness.is_fresh(manifest, "links"):
                self._builder.link(session)
        return report

    def disambiguate_conceptnet(
        self,
        *,
        jobs: int | None = None,
        scheduler: str | None = None,
        **options: Unpack[LinkKeywords],
    ) -> LinkReport:
        """Link every assertion to senses, and replace the COMMONSENSE and NEGATED edges.

        The keywords are the options of `wsd disambiguate-conceptnet`: see `LinkOptions`.
        """
        chosen, workers = LinkOptions.checked(**options), Workers(jobs, scheduler)
        with self._builder.writing() as session:
            return self._builder.link(session, chosen, workers)

    def link(
        self, assertions: str | Path | pd.DataFrame, **options: Unpack[LinkKeywords]
    ) -> pd.DataFrame:
        """Senses for the rows of a file or table of relation, start and end. Changes nothing.

        `accepted` and the ends' confidences are about the senses. `truth` is the chance that the
        relation holds between them.

        >>> import pandas as pd
        >>> rows = pd.DataFrame([{"relation": "UsedFor", "start": "plane", "end": "fly"}])
        >>> Graph().link(rows)[["start_synset", "end_synset"]].values.tolist()
        [['airplane.n.01', 'fly.v.01']]
        """
        import numpy as np

        from sensegraph.core.assertions import TRIPLE
        from sensegraph.linking import linker
        from sensegraph.linking.background import open_background
        from sensegraph.linking.evidence import Evidence
        from sensegraph.loaders.assertions import user_assertions, user_rows

        chosen = LinkOptions.checked(**options)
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
        return rows[TRIPLE].reset_index(drop=True).join(linked[[*columns, "accepted", "truth"]])

    def add(self, assertions: str | Path | pd.DataFrame) -> LinkReport:
        """Keep the user's own assertions in the graph, link them, and take them as true.

        Besides relation, start and end, a row may have `weight`, `source`, and a `start_key` or
        `end_key` that pins that end. What it leaves out stays as it was last given.
        """
        return self._revise(self._assertions(assertions), keep=True)

    def pin(
        self, relation: str, start: str, end: str, start_sense: str, end_sense: str
    ) -> LinkReport:
        """Fix the senses of an assertion's ends. What looks like a slip is refused."""
        from sensegraph.linking.checks import check_pin

        row = self._assertions(_row(relation, start, end, start_key=start_sense, end_key=end_sense))
        lexicon = self.snapshot(linked=True).knowledge.lexicon
        with self.store.reading() as session:
            check_pin(session, lexicon, row)
        return self._revise(row, keep=True)

    def reject(self, relation: str, start: str, end: str) -> LinkReport:
        """Deny an assertion that the graph holds, so that it makes no COMMONSENSE edge."""
        from sensegraph.linking.checks import check_rejection

        row = self._assertions(_row(relation, start, end))
        with self.store.reading() as session:
            check_rejection(session, row)
        return self._revise(row.assign(negated=True), keep=True)

    def forget(self, assertions: str | Path | pd.DataFrame) -> LinkReport:
        """Remove the user's own assertions, so that ConceptNet's are linked as before."""
        from sensegraph.linking.checks import check_forgetting
        from sensegraph.loaders.assertions import user_assertions, user_rows

        rows = user_assertions(user_rows(assertions, optional=False)[0])
        self.snapshot(linked=True)
        with self.store.reading() as session:
            check_forgetting(session, rows)
        return self._revise(rows, keep=False)

    def _assertions(self, given: str | Path | pd.DataFrame) -> pd.DataFrame:
        from sensegraph.loaders.assertions import check_pins, user_assertions, user_rows

        rows, place = user_rows(given, optional=True)
        lexicon = self.snapshot(linked=True).knowledge.lexicon
        return check_pins(user_assertions(rows, weight=math.nan), lexicon, place)

    def _revise(self, rows: pd.DataFrame, *, keep: bool) -> LinkReport:
        from sensegraph.linking.background import open_background
        from sensegraph.linking.revision import revise

        snapshot, cache = self._builder.snapshot(linked=True, renewed=True), self.home.cache
        background = open_background(snapshot, self.store, cache)
        with self._builder.writing() as session:
            return revise(session, snapshot.knowledge, background, rows, cache, keep=keep)

    def facts(self, sense: str) -> list[Fact]:
        """What holds of a sense, directly or through its hypernyms, the nearest first.

        Denials are among them, and a nearer one takes the place of what it denies.

        >>> facts = Graph().facts("jet.n.01")
        >>> "airplane.n.01 UsedFor fly.v.01" in map(str, facts)
        True
        """
        from sensegraph.core.suggestions import synset_named
        from sensegraph.cypher import facts

        synset = synset_named(self.snapshot(linked=False).knowledge.lexicon, sense)
        knowledge = self._builder.snapshot(linked=True, renewed=True).knowledge
        with self.store.reading() as session:
            return facts.facts(session, knowledge, synset)

    def search(
        self, sense: str, *, related: str | None = None, limit: int | None = None
    ) -> list[Hit]:
        """Indexed mentions of a sense or a kind of it.

        With `related`, they are mentions of what stands in that relation to the sense, each with
        the `edge` that says so.
        """
        from sensegraph.core.suggestions import synset_named
        from sensegraph.cypher import search

        knowledge = self._builder.snapshots.current().knowledge
        synset = synset_named(knowledge.lexicon, sense)
        if related is not None:
            self._builder.snapshot(linked=True, renewed=True)
        with self.store.reading() as session:
            return search.search(session, knowledge, synset, related, limit)

    def senses(self, word: str) -> list[dict[str, str]]:
        """The `synset`, `sense_key` and `gloss` of each sense of a word, in any inflection.

        >>> [sense["synset"] for sense in Graph().senses("aardvarks")]
        ['aardvark.n.01']
        """
        from sensegraph.core.suggestions import senses_of

        lexicon = self._builder.snapshots.current().knowledge.lexicon
        return [
            {
                "synset": lexicon.names[synset],
                "sense_key": lexicon.keys[sense],
                "gloss": lexicon.glosses[synset],
            }
            for sense in senses_of(lexicon, word)
            for synset in [lexicon.synsets[sense]]
        ]

    def documents(self) -> list[str]:
        """The names of the indexed documents."""
        from sensegraph.cypher.documents import read_documents

        with self.store.reading() as session:
            return [document.name for document in read_documents(session) if document.current]

    def remove_documents(self, names: str | Iterable[str]) -> None:
        """Take documents out of the index: all of them or, after an error, none."""
        from sensegraph.cypher import documents

        documents.remove(self.store, [names] if isinstance(names, str) else names)

    def query(
        self, cypher: str, parameters: dict[str, Any] | None = None, *, write: bool = False
    ) -> list[dict[str, Any]]:
        """Run a Cypher query, which may change the graph only with `write`.

        >>> Graph().query("MATCH (s:Synset {name: $name}) RETURN s.id", {"name": "dog.n.01"})
        [{'s.id': '02084071-n'}]
        """
        if not cypher.strip():
            raise SensegraphError("The query is empty.")
        if not is_text(cypher):
            raise SensegraphError("The query is not UTF-8 text.")
        return self.store.query(cypher, parameters or {}, write)

    def info(self) -> dict[str, Any]:
        """What is loaded, what made it, what is `out_of_date`, how much there is, and its bytes.

        >>> Graph().info()["counts"]["Synset"]
        117659
        """
        from sensegraph.building import freshness

        home = self.home
        info: dict[str, Any] = {"store": self.store.location, "home": str(home.root)}
        try:
            with self.store.reading() as session:
                manifest = session.loaded()
                documents = session.values(session.statement("provenances"))
                info |= {
                    "loaded": True,
                    "format": manifest.format,
                    "wordnet": manifest.wordnet,
                    "conceptnet": manifest.conceptnet,
                    "linking": manifest.linking if manifest.linked else None,
                    "made_by": msgspec.to_builtins(manifest.steps),
                    "out_of_date": freshness.out_of_date(manifest, dict(documents)),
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


def _row(relation: str, start: str, end: str, **keys: str) -> pd.DataFrame:
    import pandas as pd

    return pd.DataFrame([{"relation": relation, "start": start, "end": end, **keys}], dtype=object)


def _open_store(home: Home, uri: str | None) -> Store:
    if not uri:
        return EmbeddedStore(home.graph)
    from sensegraph.cypher.server import ServerStore

    return ServerStore(uri)
