import shutil

import pytest
import tiny

from sensegraph import SensegraphError
from sensegraph.loaders import wordnet
from sensegraph.loaders.wordnet import read_wordnet, split_gloss


def test_synsets_have_nltk_names_and_glosses_apart_from_examples(sources):
    synsets = read_wordnet(sources["wordnet"])["Synset"].set_index("id")
    aircraft = synsets.loc[tiny.synset_id("aircraft")]
    assert aircraft["name"] == "airplane.n.01"
    assert aircraft["gloss"] == "a winged machine that flies through the air"
    assert aircraft["examples"] == ["the plane landed late"]
    assert synsets.loc[tiny.synset_id("wood_plane"), "name"] == "plane.n.03"
    assert synsets.loc[tiny.synset_id("huge"), ["name", "pos"]].tolist() == ["huge.s.01", "a"]


@pytest.mark.parametrize(
    ("gloss", "definition", "examples"),
    [
        ('gain (in the phrase "a b"); "c d"', 'gain (in the phrase "a b")', ["c d"]),
        ('reach, e.g., "a b"; "c d"', 'reach, e.g., "a b"', ["c d"]),
        ('a workplace; as in the expression "a b";', 'a workplace; as in the expression "a b"', []),
        ('(of a ball) "a b"', "(of a ball)", ["a b"]),
        ('confine:"a; b"- Poe; "c d', "confine", ["a; b", "c d"]),
        ('close in; a b"', "close in", ["a b"]),
        ('hint; "a b; "c d"', "hint", ["a b", "c d"]),
        ('a local branch"', "a local branch", []),
        ("""so; "a b"; (`thusly' is a variant)""", "so (`thusly' is a variant)", ["a b"]),
    ],
)
def test_a_definition_is_whole(gloss, definition, examples):
    assert split_gloss(gloss) == (definition, examples)


def test_a_wordnet_with_other_offsets_is_refused(sources, monkeypatch):
    monkeypatch.setattr(wordnet, "_PRINCETON", (37, wordnet._PRINCETON[1]))
    with pytest.raises(SensegraphError, match="other offsets than Princeton's"):
        read_wordnet(sources["wordnet"])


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
