import shutil

import msgspec
import pytest

from sensegraph import SensegraphError, Tagger
from sensegraph.encoder.spec import ModelSpec

TEXT = "The carpenter smoothed the wood with a plane."


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(ModelSpec.shipped().folder, tmp_path / "fast")


def test_models_that_differ_only_in_their_description_share_no_sense_vectors(
    shared, tagger, folder
):
    before, description = tagger.tag(TEXT), ModelSpec.shipped().description
    assert Tagger(shared, model=folder).tag(TEXT) == before
    ModelSpec(
        folder, msgspec.structs.replace(description, neighbour_topic_share=9.0)
    ).save_description()
    assert Tagger(shared, model=folder).tag(TEXT) != before
    assert Tagger(shared).tag(TEXT) == before


@pytest.mark.parametrize("name", ["model.json", "weights.safetensors"])
def test_a_damaged_or_missing_file_is_named(folder, name):
    (folder / name).write_text("{}")
    with pytest.raises(SensegraphError, match="Cannot read the model in"):
        ModelSpec.find(folder)
    (folder / name).unlink()
    with pytest.raises(SensegraphError, match="Give fast, or a folder that holds"):
        ModelSpec.find(folder)
