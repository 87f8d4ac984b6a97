"""Files derived from one store's graph, rebuilt when they are stale, missing or damaged."""

import hashlib
import zipfile
from collections.abc import Callable
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from sensegraph import disk
from sensegraph.cypher.store import Manifest, Store
from sensegraph.knowledge import Knowledge, Links, Pointers
from sensegraph.lexicon import Lexicon

_VERSION = 1
_PARTS = {"lexicon": Lexicon, "pointers": Pointers, "links": Links}
_UNREADABLE = (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile, msgspec.DecodeError)


class _Current(msgspec.Struct):
    fingerprint: str | None
    revision: str
    manifest: Manifest


@dataclass(frozen=True)
class Snapshot:
    """The graph's knowledge at one revision, which is a hash of that knowledge."""

    knowledge: Knowledge
    manifest: Manifest
    revision: str
    folder: Path

    def derived(self, name: str, build: Callable[[], np.ndarray]) -> np.ndarray:
        """A memory-mapped array that is built once for each revision."""
        path = self.folder / f"revision-{self.revision}-{name}.npy"
        try:
            return np.asarray(np.load(path, mmap_mode="r"))
        except _UNREADABLE:
            pass
        with disk.locked(self.folder / f"{name}.lock"):
            try:
                np.load(path, mmap_mode="r")  # another process may have built it meanwhile
            except _UNREADABLE:
                with disk.replacing(path) as scratch:
                    np.save(scratch, build())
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
        if fingerprint is None or current.fingerprint != fingerprint:
            return None
        with np.load(folder / f"revision-{current.revision}.npz") as file:
            parts = {
                name: part(
                    **{each.name: _unpack(file, f"{name}.{each.name}") for each in fields(part)}
                )
                for name, part in _PARTS.items()
            }
    except _UNREADABLE:
        return None
    return Snapshot(Knowledge(**parts), current.manifest, current.revision, folder)


def _rebuild(store: Store, folder: Path, fingerprint: str | None) -> Snapshot:
    from sensegraph.cypher.snapshot import read_knowledge

    with store.reading() as session:
        manifest, knowledge = session.loaded(), read_knowledge(session)
    arrays: dict[str, Any] = {}
    for name, part in _PARTS.items():
        for each in fields(part):
            arrays |= _pack(f"{name}.{each.name}", getattr(getattr(knowledge, name), each.name))
    digest = hashlib.sha256(b"".join(array.tobytes() for array in arrays.values()))
    revision = digest.hexdigest()[:16]
    with disk.replacing(folder / f"revision-{revision}.npz") as scratch:
        np.savez(scratch, **arrays)
    with disk.replacing(folder / "current.json") as scratch:
        scratch.write_bytes(msgspec.json.encode(_Current(fingerprint, revision, manifest)))
    for file in folder.glob("revision-*"):
        if revision not in file.name:
            file.unlink()
    return Snapshot(knowledge, manifest, revision, folder)


def _pack(name: str, value: Any) -> dict[str, np.ndarray]:
    if isinstance(value, np.ndarray):
        return {name: value}
    return {f"{name}.msgpack": np.frombuffer(msgspec.msgpack.encode(value), np.uint8)}


def _unpack(file: Any, name: str) -> Any:
    return file[name] if name in file else msgspec.msgpack.decode(file[f"{name}.msgpack"])
