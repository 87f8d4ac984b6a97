"""One vector for each text, kept on disk by the text's hash so that none is encoded twice."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from hashlib import blake2b
from itertools import chain, islice
from pathlib import Path

import numpy as np

from sensegraph._util import arrays, disk, progress, ragged
from sensegraph._util.workers import THREADS, Workers
from sensegraph.encoder.runtime import Encoder

MAX_PIECES = 64
_TEXTS_PER_TASK = 256
_TEXTS_PER_FILE = 8192  # what an interrupted run loses at most
_WORTH_KEEPING = 64


@dataclass(frozen=True)
class _Keys:
    keys: np.ndarray


@dataclass(frozen=True)
class _Stored(_Keys):
    vectors: np.ndarray


def encode_texts(encoder: Encoder, texts: list[str]) -> np.ndarray:
    """The mean of each text's piece vectors, in half precision. A long text keeps its start."""
    encoded = (encoder.tokenizer.encode(text[: 16 * MAX_PIECES]).ids for text in texts)
    ids = [ids[:-1][: MAX_PIECES - 1] + ids[-1:] for ids in encoded]
    pieces = np.fromiter(chain.from_iterable(ids), np.int32)
    lengths = np.array([len(each) for each in ids])
    vectors = encoder.encode(pieces, np.zeros_like(pieces), lengths)
    return ragged.means(vectors, lengths).astype(np.float16)


def unit(vectors: np.ndarray) -> np.ndarray:
    """Scale rows to length 1, in place. Rows of zeros stay."""
    vectors /= np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None] + 1e-12
    return vectors


def centred(vectors: np.ndarray, centre: np.ndarray) -> np.ndarray:
    """Unit vectors without the direction that all texts share."""
    return unit(unit(vectors.astype(np.float32)) - centre)


def embed(encoder: Encoder, texts: list[str], label: str, workers: Workers = THREADS) -> np.ndarray:
    """`encode_texts`, for the texts not seen before."""
    digests = (blake2b(text.encode(), digest_size=8).digest() for text in texts)
    keys = np.frombuffer(b"".join(digests), np.int64)
    distinct, first, back = np.unique(keys, return_index=True, return_inverse=True)
    vectors, known = (
        np.empty((len(texts), encoder.base.width), np.float16),
        np.zeros(len(texts), bool),
    )

    folder = encoder.vectors_folder
    for places, stored in _stored(folder, distinct):
        vectors[first[places]], known[first[places]] = stored, True
    missing = first[~known[first]]
    # Only texts of equal length share a run, so like goes with like.
    missing = missing[np.argsort([len(texts[row]) for row in missing], kind="stable")]
    tasks = ([texts[row] for row in rows] for rows in _chunks(missing, _TEXTS_PER_TASK))
    encoded = workers.map(partial(encode_texts, encoder), tasks)
    with progress.bar(label, len(missing), "texts") as bar:
        for rows in _chunks(missing, _TEXTS_PER_FILE):
            vectors[rows] = np.concatenate([*islice(encoded, _TEXTS_PER_FILE // _TEXTS_PER_TASK)])
            if len(rows) >= _WORTH_KEEPING and disk.is_writable(folder):
                with disk.locked(folder / "lock"):
                    batch = _Stored(keys[rows], vectors[rows])
                    arrays.save(folder / f"texts-{keys[rows[0]]:x}.npz", arrays.pack(batch))
            bar.update(len(rows))
    repeats = np.flatnonzero(first[back] != np.arange(len(texts)))
    vectors[repeats] = vectors[first[back[repeats]]]
    return vectors


def _chunks(values: np.ndarray, size: int) -> list[np.ndarray]:
    return [values[at : at + size] for at in range(0, len(values), size)]


def _stored(folder: Path, keys: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each file, the places in `keys` (which is sorted) that it holds, and their vectors."""
    for path in sorted(folder.glob("texts-*.npz")) if len(keys) else ():
        if held := arrays.load(path, _Keys):
            at = np.searchsorted(keys, held.keys).clip(max=len(keys) - 1)
            if not (found := keys[at] == held.keys).any():
                continue
            if stored := arrays.load(path, _Stored):
                yield at[found], stored.vectors[found]
                continue
        disk.discard(path)  # damaged, so its texts are encoded again
