"""One store's graph as arrays, which are read again only when the graph has changed."""

from dataclasses import dataclass
from pathlib import Path

import msgspec

from sensegraph._util import arrays, disk
from sensegraph._util.cache import Cache
from sensegraph._util.provenance import Provenance
from sensegraph.core.graph_arrays import GraphArrays
from sensegraph.core.schema import FORMAT_VERSION
from sensegraph.cypher.manifest import Manifest
from sensegraph.cypher.store import Store

_VERSION = 2


@dataclass(frozen=True)
class _Contents:
    knowledge: GraphArrays
    manifest: bytes
    digests: dict[str, str]


@dataclass(frozen=True)
class Snapshot:
    """The graph's knowledge at one revision, which is a digest of that knowledge.

    `conceptnet`, `own_assertions` and `examples` are digests of what the knowledge leaves out.
    """

    knowledge: GraphArrays
    folder: Path
    fingerprint: str | None
    manifest: Manifest
    revision: str
    conceptnet: str
    own_assertions: str
    examples: str

    @property
    def cache(self) -> Cache:
        """For what depends on this revision. It is emptied when the knowledge changes."""
        return Cache(self.folder / f"revision-{self.revision}", most=8)


class Snapshots:
    def __init__(self, store: Store, cache: Path) -> None:
        name = disk.digest(store.location.encode()) if store.remote else "embedded"
        self._folder = cache / f"graph-{name}"
        self._store = store
        self._last: Snapshot | None = None

    def current(self) -> Snapshot:
        """The same object for as long as the graph stays the same."""
        fingerprint, last = self._store.fingerprint(), self._last
        if last and fingerprint and last.fingerprint == fingerprint:
            return last
        if fingerprint:
            inputs = {"graph": fingerprint, "format": str(FORMAT_VERSION)}
            wanted = Provenance("arrays", _VERSION, inputs)
            found = Cache(self._folder, most=1).record(wanted, _Contents, self._read)
        else:
            found = self._read()
        manifest = msgspec.json.decode(found.manifest, type=Manifest)
        self._last = Snapshot(found.knowledge, self._folder, fingerprint, manifest, **found.digests)
        return self._last

    def _read(self) -> _Contents:
        from sensegraph.cypher import reading

        with self._store.reading() as session:
            manifest, knowledge = session.loaded(), reading.read_knowledge(session)
            digests = {
                "revision": disk.digest(*(a.tobytes() for a in arrays.pack(knowledge).values())),
                "conceptnet": reading.conceptnet_digest(session),
                "own_assertions": reading.own_assertions_digest(session),
                "examples": disk.digest(msgspec.json.encode(reading.read_examples(session))),
            }
        for folder in self._folder.glob("revision-*"):
            if folder.name != f"revision-{digests['revision']}":
                disk.discard(folder)
        return _Contents(knowledge, msgspec.json.encode(manifest), digests)
