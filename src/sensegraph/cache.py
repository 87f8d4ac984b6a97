"""Files derived from one store's graph, rebuilt when they are stale, missing or damaged."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np

from sensegraph import arrays, disk
from sensegraph.cypher.store import Manifest, Store
from sensegraph.knowledge import Knowledge

_VERSION = 1


class _Current(msgspec.Struct, forbid_unknown_fields=True):
    fingerprint: str | None
    revision: str
    assertions: str
    manifest: Manifest


@dataclass(frozen=True)
class Snapshot:
    """The graph's knowledge at one revision, which is a hash of that knowledge.

    `assertions` is a hash of the assertions, which the knowledge holds only as links.
    """

    knowledge: Knowledge
    manifest: Manifest
    revision: str
    assertions: str
    folder: Path

    def derived(self, name: str, build: Callable[[], np.ndarray]) -> np.ndarray:
        """A memory-mapped array that is built once for each revision."""
        return kept_array(self.folder / f"revision-{self.revision}-{name}.npy", build)


def kept_array(path: Path, build: Callable[[], np.ndarray]) -> np.ndarray:
    disk.keep(path, lambda scratch: np.save(scratch, build()))
    return np.asarray(np.load(path, mmap_mode="r"))


def open_snapshot(store: Store, cache: Path) -> Snapshot:
    name = hashlib.sha256(store.location.encode()).hexdigest()[:12] if store.remote else "embedded"
    folder = cache / f"graph-{name}-{_VERSION}"
    fingerprint = store.fingerprint()
    if snapshot := _open(folder, fingerprint):
        return snapshot
    with disk.locked(folder / "lock"):
        return _open(folder, fingerprint) or _rebuild(store, folder, fingerprint)


def _open(folder: Path, fingerprint: str | None) -> Snapshot | None:
    try:
        current = msgspec.json.decode((folder / "current.json").read_bytes(), type=_Current)
    except (OSError, msgspec.DecodeError, UnicodeError):
        return None
    if fingerprint is None or current.fingerprint != fingerprint:
        return None
    if knowledge := arrays.load(folder / f"revision-{current.revision}.npz", Knowledge):
        return Snapshot(knowledge, current.manifest, current.revision, current.assertions, folder)
    return None


def _rebuild(store: Store, folder: Path, fingerprint: str | None) -> Snapshot:
    from sensegraph.reading import assertions_digest, read_knowledge

    with store.reading() as session:
        manifest, knowledge = session.loaded(), read_knowledge(session)
        assertions = assertions_digest(session)
    packed = arrays.pack(knowledge)
    revision = disk.digest(*(array.tobytes() for array in packed.values()))
    arrays.save(folder / f"revision-{revision}.npz", packed)
    with disk.replacing(folder / "current.json", locked=True) as scratch:
        scratch.write_bytes(
            msgspec.json.encode(_Current(fingerprint, revision, assertions, manifest))
        )
    for file in folder.glob("*revision-*"):
        if revision not in file.name:
            file.unlink(missing_ok=True)
    return Snapshot(knowledge, manifest, revision, assertions, folder)
