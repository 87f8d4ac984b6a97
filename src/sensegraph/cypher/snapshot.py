"""Files derived from one store's graph, rebuilt when they are stale, missing or damaged."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np

from sensegraph._util import arrays, disk
from sensegraph.core.graph_arrays import GraphArrays
from sensegraph.cypher.manifest import Manifest
from sensegraph.cypher.store import Store

_VERSION = 1


class _Current(msgspec.Struct, forbid_unknown_fields=True):
    fingerprint: str | None
    manifest: Manifest
    revision: str
    conceptnet: str
    own_assertions: str


@dataclass(frozen=True)
class Snapshot:
    """The graph's knowledge at one revision, which is a hash of that knowledge.

    It holds assertions only as links, so `conceptnet` and `own_assertions` are hashes of those.
    """

    knowledge: GraphArrays
    folder: Path
    fingerprint: str | None
    manifest: Manifest
    revision: str
    conceptnet: str
    own_assertions: str

    def derived(self, name: str, build: Callable[[], np.ndarray]) -> np.ndarray:
        """A memory-mapped array that is built once for each revision."""
        return arrays.mapped(self.folder / f"revision-{self.revision}-{name}.npy", build)


class Snapshots:
    def __init__(self, store: Store, cache: Path) -> None:
        server = hashlib.sha256(store.location.encode()).hexdigest()[:12]
        self._folder = cache / f"graph-{server if store.remote else 'embedded'}-{_VERSION}"
        self._store = store
        self._last: Snapshot | None = None

    def current(self) -> Snapshot:
        fingerprint, last = self._store.fingerprint(), self._last
        if last and fingerprint and last.fingerprint == fingerprint:
            return last
        if not (snapshot := self._open(fingerprint)):
            with disk.locked(self._folder / "lock"):
                snapshot = self._open(fingerprint) or self._rebuild(fingerprint)
        self._last = snapshot
        return snapshot

    def _open(self, fingerprint: str | None) -> Snapshot | None:
        try:
            text = (self._folder / "current.json").read_bytes()
            current = msgspec.json.decode(text, type=_Current)
        except (OSError, msgspec.DecodeError, UnicodeError):
            return None
        if fingerprint is None or current.fingerprint != fingerprint:
            return None
        knowledge = arrays.load(self._folder / f"revision-{current.revision}.npz", GraphArrays)
        return self._snapshot(knowledge, current) if knowledge else None

    def _rebuild(self, fingerprint: str | None) -> Snapshot:
        from sensegraph.cypher.reading import (
            conceptnet_digest,
            own_assertions_digest,
            read_knowledge,
        )

        with self._store.reading() as session:
            manifest, knowledge = session.loaded(), read_knowledge(session)
            assertions = conceptnet_digest(session), own_assertions_digest(session)
        packed = arrays.pack(knowledge)
        revision = disk.digest(*(array.tobytes() for array in packed.values()))
        current = _Current(fingerprint, manifest, revision, *assertions)
        arrays.save(self._folder / f"revision-{revision}.npz", packed)
        with disk.replacing(self._folder / "current.json", locked=True) as scratch:
            scratch.write_bytes(msgspec.json.encode(current))
        for file in self._folder.glob("*revision-*"):
            if revision not in file.name:
                file.unlink(missing_ok=True)
        return self._snapshot(knowledge, current)

    def _snapshot(self, knowledge: GraphArrays, current: _Current) -> Snapshot:
        return Snapshot(knowledge, self._folder, **msgspec.structs.asdict(current))
