import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from sensegraph import SensegraphError
from sensegraph.encoder.runtime import Encoder
from sensegraph.encoder.spec import ModelSpec
from sensegraph.encoder.vectors import embed, unit

BASE = ModelSpec.shipped().description.base


@pytest.fixture
def encoder(shared):
    return Encoder(shared.home.cache, BASE)


def test_the_base_encoder_gives_the_published_similarities(encoder):
    # The example in Sentence Transformers' documentation for this model.
    texts = ["The weather is lovely today.", "It's so sunny outside!", "He drove to the stadium."]
    vectors = unit(embed(encoder, texts, "").astype(np.float32))
    assert (vectors @ vectors.T)[np.triu_indices(3, 1)] == pytest.approx(
        [0.666, 0.1046, 0.1411], abs=0.02
    )


def test_a_vector_does_not_depend_on_its_batch(encoder):
    others = [f"the number is {number}" for number in range(40)]
    assert np.array_equal(
        embed(encoder, ["a goose flew by"], "")[0],
        embed(encoder, [*others, "a goose flew by"], "")[-1],
    )


def test_nothing_is_encoded_twice_unless_its_file_is_damaged(tmp_path, monkeypatch):
    encoder, texts, encoded = (
        Encoder(tmp_path, BASE),
        [f"text {number}" for number in range(200)],
        [],
    )
    original = encoder.encode
    monkeypatch.setattr(
        encoder, "encode", lambda *inputs: encoded.append(len(inputs[2])) or original(*inputs)
    )
    first = embed(encoder, texts, "")
    assert np.array_equal(embed(encoder, ["new", *texts[::-1]], "")[:0:-1], first)
    assert sum(encoded) == 201
    (file,) = encoder.vectors_folder.glob("*.npz")
    file.write_bytes(file.read_bytes()[:1000])
    assert np.array_equal(embed(encoder, texts, ""), first)
    assert sum(encoded) == 401


def test_a_folder_with_another_model_is_refused(tmp_path, monkeypatch):
    (tmp_path / "model.safetensors").write_bytes(b"something else")
    monkeypatch.setenv("WSD_ENCODER", str(tmp_path))
    with pytest.raises(SensegraphError, match=r"is not the model\.safetensors of"):
        Encoder(tmp_path, BASE)


def test_the_hubs_refusal_is_named(tmp_path):
    class Refusing(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_error(403)

        do_GET = do_HEAD

    with ThreadingHTTPServer(("127.0.0.1", 0), Refusing) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        hub = {
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "HF_HUB_CACHE": str(tmp_path),
        }
        program = (
            "from sensegraph.encoder import base, spec\n"
            "base.base_file(spec.ModelSpec.shipped().description.base, 'tokenizer.json')"
        )
        done = subprocess.run(
            [sys.executable, "-c", program],
            env=os.environ | hub,
            capture_output=True,
            text=True,
            check=False,
        )
        server.shutdown()
    assert "from Hugging Face (status 403)" in done.stderr
