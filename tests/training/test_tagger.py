"""These need the `train` extra. `make test-training` installs it."""

import gzip
import json
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

from sensegraph import Tagger
from sensegraph.encoder.runtime import Encoder
from sensegraph.encoder.spec import ModelSpec
from sensegraph.encoder.vectors import unit

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

ROOT = Path(__file__).parents[2]
TWELVE_LAYERS = "sentence-transformers/all-MiniLM-L12-v2@a50ef00143b4d5391434df20ae11632588ac25be"
TEXT = "The carpenter smoothed the wood with a plane."


@pytest.fixture(scope="module")
def train(shared, semcor, tmp_path_factory):
    data = tmp_path_factory.mktemp("data")
    with zipfile.ZipFile(semcor) as one, zipfile.ZipFile(data / "semcor.zip", "w") as many:
        for number in range(8):
            many.writestr(f"semcor/brown1/br-a0{number}.xml", one.read(one.namelist()[0]))
    (data / "training").mkdir()
    record = {"text": "A goose.", "labels": [{"start": 2, "end": 7, "keys": ["goose%1:05:00::"]}]}
    for name in ("masc", "glosses"):
        (data / "training" / f"{name}.jsonl.gz").write_bytes(
            gzip.compress(json.dumps(record).encode())
        )
    (data / "abc").mkdir()
    (data / "abc" / "prose.txt").write_text(TEXT)

    def run(out, *options):
        command = [
            sys.executable,
            "-m",
            "training.tagger",
            data,
            "--out",
            out,
            "--steps=2",
            *options,
        ]
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("WSD_HOME", str(shared.home.root))
            patch.delenv("WSD_NEO4J_URI", raising=False)
            done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr
        return done.stderr

    run.data = data
    return run


@pytest.fixture(scope="module")
def larger(train, tmp_path_factory):
    out = tmp_path_factory.mktemp("larger")
    train(out, "--base", TWELVE_LAYERS)
    return out


def test_twelve_layers_give_what_transformers_gives(shared, larger):
    base = ModelSpec.find(larger).description.base
    encoder = Encoder(shared.home.cache, base)
    pieces = np.array(encoder.tokenizer.encode(TEXT).ids, np.int32)
    ours = encoder.encode(pieces, 0 * pieces, np.array([len(pieces)]))
    reference = transformers.AutoModel.from_pretrained(base.repository, revision=base.revision)
    with torch.no_grad():
        theirs = reference(torch.tensor(pieces)[None].long()).last_hidden_state[0].numpy()
    assert base.layers == 12
    assert (unit(ours) * unit(theirs)).sum(axis=1).min() > 0.99


def test_two_models_work_in_one_process(shared, tagger, larger):
    before, other = tagger.tag(TEXT), Tagger(shared, model=larger)
    span = [(39, 44)]
    assert other.tag_spans(TEXT, span)[0].probability != tagger.tag_spans(TEXT, span)[0].probability
    assert Tagger(shared).tag(TEXT) == before


def test_a_second_run_goes_on_from_the_checkpoints(train, tmp_path):
    options = "--start=fast", "--distil", train.data, "--distil-steps=2"
    train(tmp_path, *options)
    first = ModelSpec.find(tmp_path).weight("head.weight")
    (tmp_path / "weights.safetensors").unlink()
    assert train(tmp_path, *options).count("Going on from step 2") == 2
    assert np.array_equal(ModelSpec.find(tmp_path).weight("head.weight"), first)
    assert not np.array_equal(ModelSpec.shipped().weight("head.weight"), first)
