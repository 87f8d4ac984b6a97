"""Building whatever a graph still lacks: its load, its links and its GLOSS edges."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sensegraph._util.home import Home
from sensegraph.cypher.manifest import NotReadyError
from sensegraph.cypher.session import Session
from sensegraph.cypher.snapshot import Snapshot, Snapshots
from sensegraph.cypher.store import Store

# Builders are imported where they are used, since a whole graph needs none of them.


class GraphBuilder:
    def __init__(self, store: Store, home: Home, snapshots: Path) -> None:
        self._store, self._home = store, home
        self.snapshots = Snapshots(store, snapshots)

    def snapshot(self, *, linked: bool, glossed: bool) -> Snapshot:
        try:
            snapshot = self.snapshots.current()
        except NotReadyError:
            snapshot = self._build(linked)
        if linked and not snapshot.manifest.linked:
            snapshot = self._build(linked)
        if glossed and not snapshot.manifest.glossed:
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

    def _build(self, linked: bool) -> Snapshot:
        from sensegraph.linking import relink

        # Another process may have done the work while this one waited for its turn.
        with self.writing() as session:
            manifest = session.loaded()
            if manifest.unfinished or (linked and not manifest.linked):
                relink.link_graph(session, relink.last_options(session), self._home.cache)
        return self.snapshots.current()

    def _link_glosses(self, snapshot: Snapshot) -> Snapshot:
        from sensegraph.linking.glosses import link_glosses
        from sensegraph.wsd.neural.gloss_tags import gloss_tags

        tags = gloss_tags(snapshot, self._home.cache)
        with self.writing() as session:
            if not session.finished().glossed:
                link_glosses(session, snapshot.knowledge.lexicon, tags)
        return self.snapshots.current()
