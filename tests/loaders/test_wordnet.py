import shutil

import pytest
import tiny

from sensegraph import SensegraphError
from sensegraph.loaders.wordnet import read_wordnet


def test_synsets_have_nltk_names_and_glosses_apart_from_examples(sources):
    synsets = read_wordnet(sources["wordnet"])["Synset"].set_index("id")
    aircraft = synsets.loc[tiny.synset_id("aircraft")]
    assert aircraft["name"] == "airplane.n.01"
    assert aircraft["gloss"] == "a winged machine that flies through the air"
    assert aircraft["examples"] == ["the plane landed late"]
    assert synsets.loc[tiny.synset_id("wood_plane"), "name"] == "plane.n.03"
    assert synsets.loc[tiny.synset_id("huge"), ["name", "pos"]].tolist() == ["huge.s.01", "a"]


def test_a_sense_keeps_its_letter_case_and_a_pointer_pair_is_stored_once(sources):
    tables = read_wordnet(sources["wordnet"])
    assert set(tables["HAS_SENSE"].query("start == 'turkey'")["form"]) == {"turkey", "Turkey"}
    assert len(tables["SIMILAR_TO"]) == len(tables["DERIVATION"]) == 1


@pytest.mark.parametrize("kind", ["zip", "gztar"])
def test_an_archive_with_crlf_line_ends_reads_as_the_folder_does(sources, tmp_path, kind):
    folder = tiny.write_wordnet(tmp_path / "in" / "dict")
    for file in folder.iterdir():
        file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    archive = tmp_path / shutil.make_archive(tmp_path / "wordnet", kind, tmp_path / "in")
    tables = read_wordnet(archive)
    assert all(
        tables[name].equals(table) for name, table in read_wordnet(sources["wordnet"]).items()
    )


def test_another_version_is_refused_by_name(tmp_path):
    with pytest.raises(SensegraphError, match=r"holds WordNet 3\.1"):
        read_wordnet(tiny.write_wordnet(tmp_path, version="3.1"))


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        ("data.noun", lambda text: text[: text.rindex("|")], r"data\.noun, line 29"),
        ("data.verb", lambda text: text[: text.rindex("\n", 0, -1)], "incomplete"),
        ("index.sense", lambda text: text[: text.rindex("\n", 0, -1)], "incomplete"),
    ],
)
def test_a_cut_file_is_refused(tmp_path, name, damage, message):
    file = tiny.write_wordnet(tmp_path) / name
    file.write_text(damage(file.read_text()))
    with pytest.raises(SensegraphError, match=message):
        read_wordnet(tmp_path)


def test_a_missing_file_is_named(tmp_path):
    (tiny.write_wordnet(tmp_path) / "index.sense").unlink()
    with pytest.raises(SensegraphError, match=r"lacks index\.sense"):
        read_wordnet(tmp_path)
