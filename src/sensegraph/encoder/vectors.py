"""One vector for each text, kept on disk by the text's hash so that none is encoded twice."""

import zipfile
from collections.abc import Iterator
from hashlib import blake2b
from itertools import chain
from pathlib import Path

import numpy as np

from sensegraph import disk, progress, ragged
from sensegraph.encoder.runtime import Encoder
from sensegraph.lexicon import Lexicon
from sensegraph.threads import in_threads

WIDTH = 384
MAX_PIECES = 64
_TEXTS_PER_TASK = 256
_TEXTS_PER_FILE = 8192  # what an interrupted run loses at most
_WORTH_KEEPING = 64


def gloss_texts(lexicon: Lexicon) -> list[str]:
    pairs = zip(lexicon.lemmas, lexicon.glosses, strict=True)
    return [f"{', '.join(lemmas[:5])}: {gloss}" for lemmas, gloss in pairs]


def embed_glosses(encoder: Encoder, lexicon: Lexicon) -> np.ndarray:
    return embed(encoder, gloss_texts(lexicon), "Encoding glosses")


def encode_texts(encoder: Encoder, texts: list[str]) -> np.ndarray:
    """The mean of each text's piece vectors, in half precision. A long text keeps its start."""
    encoded = (encoder.tokenizer.encode(text[: 16 * MAX_PIECES]).ids for text in texts)
    ids = [ids[:-1][: MAX_PIECES - 1] + ids[-1:] for ids in encoded]
    pieces, lengths = (
        np.fromiter(chain.from_iterable(ids), np.int32),
        np.array([len(each) for each in ids]),
    )
    vectors = encoder.encode(pieces, np.zeros_like(pieces), lengths)
    return ragged.means(vectors, lengths).astype(np.float16)


def unit(vectors: np.ndarray) -> np.ndarray:
    """Scale rows to length 1, in place. Rows of zeros stay."""
    vectors /= np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None] + 1e-12
    return vectors


def centred(vectors: np.ndarray, centre: np.ndarray) -> np.ndarray:
    """Unit vectors without the direction that all texts share."""
    return unit(unit(vectors.astype(np.float32)) - centre)


def embed(encoder: Encoder, texts: list[str], label: str) -> np.ndarray:
    """`encode_texts` on every core, for the texts not seen before."""
    digests = (blake2b(text.encode(), digest_size=8).digest() for text in texts)
    keys = np.frombuffer(b"".join(digests), np.int64)
    distinct, first, back = np.unique(keys, return_index=True, return_inverse=True)
    vectors, known = np.empty((len(texts), WIDTH), np.float16), np.zeros(len(texts), bool)

    def encode(rows: np.ndarray) -> np.ndarray:
        return encode_texts(encoder, [texts[row] for row in rows])

    folder = encoder.folder / "vectors"
    with disk.locked(folder / "lock"):
        for places, stored in _stored(folder, distinct):
            vectors[first[places]], known[first[places]] = stored, True
        missing = first[~known[first]]
        # Only texts of equal length share a run, so like goes with like.
        missing = missing[np.argsort([len(texts[row]) for row in missing], kind="stable")]
        with progress.bar(label, len(missing), "texts") as bar:
            for rows in _chunks(missing, _TEXTS_PER_FILE):
                vectors[rows] = np.concatenate(
                    list(in_threads(encode, _chunks(rows, _TEXTS_PER_TASK)))
                )
                if len(rows) >= _WORTH_KEEPING:
                    with disk.replacing(folder / f"texts-{keys[rows[0]]:x}.npz") as scratch:
                        np.savez(scratch, keys=keys[rows], vectors=vectors[rows])
                bar.update(len(rows))
    repeats = np.flatnonzero(first[back] != np.arange(len(texts)))
    vectors[repeats] = vectors[first[back[repeats]]]
    return vectors


def _chunks(values: np.ndarray, size: int) -> list[np.ndarray]:
    return [values[at : at + size] for at in range(0, len(values), size)]


def _stored(folder: Path, keys: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each file, the places in `keys` (which is sorted) that it holds, and their vectors."""
    for path in sorted(folder.glob("texts-*.npz")) if len(keys) else ():
        try:
            with np.load(path) as file:
                held = file["keys"]
                at = np.searchsorted(keys, held).clip(max=len(keys) - 1)
                if (found := keys[at] == held).any():
                    yield at[found], file["vectors"][found]
        except (zipfile.BadZipFile, ValueError, EOFError, KeyError):
            path.unlink()  # damaged, so its texts are encoded again
