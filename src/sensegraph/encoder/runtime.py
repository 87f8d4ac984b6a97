"""Running the encoder on onnxruntime."""

import shutil
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from sensegraph import disk, ragged
from sensegraph.encoder.base import base_file

_GRAPH_VERSION = 1
_PIECES_PER_RUN = 384  # larger runs fall out of the processor's cache


class Encoder:
    """The base encoder, with the arrays in the file `tuned` in place of its own."""

    def __init__(self, cache: Path, tuned: Path | None = None) -> None:
        name = "base" if tuned is None else f"tuned-{disk.checksum(tuned)}"
        self.folder = cache / "encoders" / f"{name}-{_GRAPH_VERSION}"
        model = disk.keep(
            self.folder / "model.onnx", lambda path: path.write_bytes(_compile(tuned))
        )
        words = disk.keep(
            self.folder / "tokenizer.json",
            lambda path: shutil.copyfile(base_file("tokenizer.json"), path),
        )
        self._open(model, words.read_text("utf-8"))

    def __getstate__(self) -> tuple[bytes, str]:
        """A worker gets the whole model, so that it needs no files."""
        return (self.folder / "model.onnx").read_bytes(), self.tokenizer.to_str()

    def __setstate__(self, state: tuple[bytes, str]) -> None:
        self._open(*state)

    def _open(self, model: Path | bytes, tokenizer: str) -> None:
        self.tokenizer = Tokenizer.from_str(tokenizer)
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
        for length in np.unique(lengths).tolist():
            positions = np.arange(length, dtype=np.int32)
            places = starts[lengths == length, None] + positions
            step = max(1, _PIECES_PER_RUN // length)
            for run in (places[at : at + step] for at in range(0, len(places), step)):
                feed = {"pieces": pieces[run], "kinds": kinds[run], "positions": positions}
                (output,) = self._session.run(None, feed)
                if vectors is None:
                    vectors = np.empty((len(pieces), output.shape[-1]), np.float32)
                vectors[run] = output
        assert vectors is not None
        return vectors


def _compile(tuned: Path | None) -> bytes:
    from safetensors.numpy import load_file

    from sensegraph.encoder import network

    base = load_file(base_file("model.safetensors"))
    return network.build(base | (load_file(tuned) if tuned else {}))
