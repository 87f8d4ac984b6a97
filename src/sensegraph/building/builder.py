"""Building whatever a graph still lacks: its load, its links and its GLOSS edges."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from sensegraph._util.home import Home
from sensegraph._util.workers import THREADS, Workers
from sensegraph.building import freshness
from sensegraph.core.options import LinkOptions
from sensegraph.cypher.manifest import Manifest, NotReadyError
from sensegraph.cypher.session import Session
from sensegraph.cypher.snapshot import Snapshot, Snapshots
from sensegraph.cypher.store import Store

if TYPE_CHECKING:
    from sensegraph.linking.relink import LinkReport

# Builders are imported where they are used, since a whole graph needs none of them.


class GraphBuilder:
    def __init__(self, store: Store, home: Home, snapshots: Path) -> None:
        self._store, self._home = store, home
        self.snapshots = Snapshots(store, snapshots)

    def snapshot(self, *, linked: bool, glossed: bool = False, renewed: bool = False) -> Snapshot:
        """Links that are out of date still serve to tag. With `renewed`, they are made again."""
        try:
            snapshot = self.snapshots.current()
        except NotReadyError:
            snapshot = self._build(linked, renewed)
        if linked and _needs_links(snapshot.manifest, renewed):
            snapshot = self._build(linked, renewed)
        if glossed and not freshness.is_fresh(snapshot.manifest, "glosses"):
            snapshot = self._link_glosses(snapshot)
        return snapshot

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """Write to a loaded graph. A load is saved first, so that an interruption keeps it."""
        with self._store.writing() as session:
            manifest = session.manifest()
            if manifest and manifest.unfinished != "load":
                yield session
                return
            from sensegraph.building import loading

            loading.load(session, self._home.downloads, None, None)
        with self._store.writing() as session:
            yield session

    def link(
        self, session: Session, options: LinkOptions | None = None, workers: Workers = THREADS
    ) -> "LinkReport":
        """Link every assertion, by default with the options of the last time."""
        from sensegraph.linking import relink

        options = options or relink.last_options(session)
        made_by = freshness.of_links(session.loaded(), asdict(options))
        return relink.link_graph(session, options, made_by, self._home.cache, workers)

    def _build(self, linked: bool, renewed: bool) -> Snapshot:
        # Another process may have done the work while this one waited for its turn.
        with self.writing() as session:
            manifest = session.loaded()
            if manifest.unfinished or (linked and _needs_links(manifest, renewed)):
                self.link(session)
        return self.snapshots.current()

    def _link_glosses(self, snapshot: Snapshot) -> Snapshot:
        from sensegraph.linking.glosses import link_glosses
        from sensegraph.wsd.neural.gloss_tags import gloss_tags

        tags = gloss_tags(snapshot, self._home.cache)
        with self.writing() as session:
            if not freshness.is_fresh(manifest := session.finished(), "glosses"):
                made_by = freshness.of_glosses(manifest)
                link_glosses(session, snapshot.knowledge.lexicon, tags, made_by)
        return self.snapshots.current()


def _needs_links(manifest: Manifest, renewed: bool) -> bool:
    return not (freshness.is_fresh(manifest, "links") if renewed else manifest.linked)
