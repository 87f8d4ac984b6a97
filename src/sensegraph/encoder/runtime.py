"""Running the encoder on onnxruntime."""

import shutil
from functools import partial
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from sensegraph._util import disk, ragged
from sensegraph._util.cache import Cache, Provenance
from sensegraph.encoder.base import base_file
from sensegraph.encoder.spec import BaseEncoder

_MOST_KEPT = 8
_PIECES_PER_RUN = 384  # larger runs fall out of the processor's cache


class Encoder:
    """The base encoder, with the arrays in the file `tuned` in place of its own."""

    def __init__(self, cache: Path, base: BaseEncoder, tuned: Path | None = None) -> None:
        self.base = base
        files, inputs = Cache(cache / "encoders", _MOST_KEPT), {"base": base.digest}
        layers = Provenance("layers", 1, inputs | {"tuned": disk.checksum(tuned) if tuned else ""})
        self.vectors_folder = files.folder / "vectors" / layers.digest
        self._model = files.file(layers, ".onnx", partial(_compile, base, tuned))
        copy = partial(_copy_tokenizer, base)
        words = files.file(Provenance("tokenizer", 1, inputs), ".json", copy)
        # The embeddings are most of the model, and onnxruntime would copy them on every start.
        embeddings = files.array(Provenance("embeddings", 1, inputs), partial(_embeddings, base))
        self._open(self._model, words.read_text("utf-8"), embeddings)

    def __getstate__(self) -> tuple[bytes, str, np.ndarray]:
        """A worker gets the whole model, so that it needs no files."""
        return self._model.read_bytes(), self.tokenizer.to_str(), self._embeddings

    def __setstate__(self, state: tuple[bytes, str, np.ndarray]) -> None:
        self._open(*state)

    def _open(self, model: Path | bytes, tokenizer: str, embeddings: np.ndarray) -> None:
        import onnxruntime  # not every user of this module runs the model

        self._embeddings, self.tokenizer = embeddings, Tokenizer.from_str(tokenizer)
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # whole runs on separate threads scale better
        options.enable_mem_pattern = False  # it would keep a plan for every input shape
        options.log_severity_level = 4
        self._session = onnxruntime.InferenceSession(
            model,
            options,
            providers=["CPUExecutionProvider"],
            disabled_optimizers=["SkipLayerNormFusion"],  # 5 times slower than the two steps
        )

    def encode(self, pieces: np.ndarray, kinds: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        """A vector for each piece, given texts of these lengths laid end to end."""
        starts = ragged.offsets(lengths)
        vectors = None
        for length in set(lengths.tolist()):
            positions = np.arange(length, dtype=np.int32)
            places = starts[lengths == length, None] + positions
            step = max(1, _PIECES_PER_RUN // length)
            for run in (places[at : at + step] for at in range(0, len(places), step)):
                embedded = self._embeddings[pieces[run]]
                feed = {"pieces": embedded, "kinds": kinds[run], "positions": positions}
                (output,) = self._session.run(None, feed)
                if vectors is None:
                    vectors = np.empty((len(pieces), output.shape[-1]), np.float32)
                vectors[run] = output
        assert vectors is not None
        return vectors


def _compile(base: BaseEncoder, tuned: Path | None, path: Path) -> None:
    from sensegraph.encoder import network

    weights = load_file(base_file(base, "model.safetensors"))
    path.write_bytes(network.build(base, weights | (load_file(tuned) if tuned else {})))


def _copy_tokenizer(base: BaseEncoder, path: Path) -> None:
    shutil.copyfile(base_file(base, "tokenizer.json"), path)


def _embeddings(base: BaseEncoder) -> np.ndarray:
    return load_file(base_file(base, "model.safetensors"))["embeddings.word_embeddings.weight"]
