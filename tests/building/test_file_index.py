"""The index follows its files."""

import json
import shlex

import pytest
from typer.testing import CliRunner

from sensegraph import SensegraphError, Tagger
from sensegraph.cli import app


@pytest.fixture
def index(graph, tmp_path, monkeypatch):
    """Runs `wsd index` in this process, in an empty folder, and gives what it printed."""
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")

    def run(arguments):
        done = CliRunner().invoke(app, ["index", *shlex.split(arguments)], catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return done.output

    return run


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (path := tmp_path / "work" / name).parent.mkdir(exist_ok=True)
        path.write_text(text)
        return path

    return write


def words(graph):
    return {hit.document.partition("/work/")[2]: hit.text for hit in graph.search("thing.n.01")}


def ids(graph):
    rows = graph.query("MATCH (d:Document) RETURN d.name AS name, d.id AS id")
    return {row["name"].partition("/work/")[2]: row["id"] for row in rows}


def test_each_file_is_read_as_it_was_last_time(graph, index, write):
    write("all/a.csv", "id,body\nx,A goose.\n")
    write("all/b.jsonl", json.dumps({"body": "A truck.", "text": "Some wood."}))
    write("all/c.txt", "A river.")
    index("all/a.csv --column body --id-column id")
    index("all/b.jsonl --column body")
    assert "1 indexed, 2 unchanged" in index("all")
    assert "0 indexed, 1 unchanged" in index("all/a.csv --column body")
    assert words(graph) == {"all/a.csv/x": "goose", "all/b.jsonl/1": "truck", "all/c.txt": "river"}
    index("all/b.jsonl --column text")
    index("all/b.jsonl --force")
    assert words(graph)["all/b.jsonl/1"] == "wood"


def test_records_that_do_not_say_how_they_were_read_must_come_out_the_same(graph, index, write):
    file = write("a.jsonl", json.dumps({"id": "x", "body": "A truck.", "text": "Some wood."}))
    Tagger(graph).index([(f"{file}/x", "A truck.")])
    for options in ("", "--column body", "--id-column id"):
        with pytest.raises(SensegraphError, match="does not say how"):
            index(f"a.jsonl {options}")
    index("a.jsonl --column body --id-column id")
    assert "1 unchanged" in index("a.jsonl")
    assert words(graph) == {"a.jsonl/x": "truck"}


def test_a_record_keeps_its_node_when_lines_shift_or_it_gains_an_id(graph, index, write):
    write("a.csv", "id,text\n3,A goose.\n9,A river.\n2,A truck.\n")
    index("a.csv --column text")
    before = ids(graph)
    write("a.csv", "id,text\n7,Some wood.\n8,Some money.\n3,A goose.\n2,A truck.\n")
    assert "2 indexed, 2 unchanged" in index("a.csv")
    assert [ids(graph)[f"a.csv/{n}"] for n in (4, 5)] == [before[f"a.csv/{n}"] for n in (2, 4)]
    index("a.csv --id-column id")
    assert [ids(graph)[f"a.csv/{n}"] for n in (3, 2)] == [before[f"a.csv/{n}"] for n in (2, 4)]
    assert sorted(words(graph).values()) == ["goose", "money", "truck", "wood"]


def test_a_moved_file_is_followed_and_one_that_went_is_reported(graph, index, write):
    text, table = write("all/a.txt", "A goose."), write("all/b.csv", "id,body\nx,A truck.\n")
    gone = write("all/it's.txt", "A river.")
    index("all/b.csv --column body --id-column id")
    index("all")
    before = ids(graph)
    text.rename("all/c.txt")
    table.rename("all/d.csv")
    gone.unlink()
    printed = index("all")
    assert "0 indexed, 2 unchanged, 0 mentions, 2 moved, 1 gone" in printed
    assert index(printed.partition("wsd index")[2].splitlines()[0]) == "1 removed\n"
    assert ids(graph) == {"all/c.txt": before["all/a.txt"], "all/d.csv/x": before["all/b.csv/x"]}


def test_removal_takes_what_was_named_and_no_more(graph, index, write, tmp_path):
    write("dog.txt", "A goose.")
    table = write("all/a.csv", "id,text\ny,A truck.\ny/z,A river.\n../../dog.txt,Some wood.\n")
    index("all --column text --id-column id")
    (tmp_path / "work/all/link.txt").symlink_to("../dog.txt")
    index("all dog.txt")
    Tagger(graph).index([(f"{table}/", "Some money.")])
    left = set(words(graph))
    for name in ("all/link.txt", "all/a.csv/y", "all/a.csv/", "all/a.csv/../../dog.txt"):
        assert index(f"--remove {name}") == "1 removed\n"
        left.remove(name)
        assert set(words(graph)) == left
    with pytest.raises(SensegraphError, match=r"link\.txt is not in the index"):
        index("--remove all/link.txt")
    index("--remove all/")
    assert set(words(graph)) == {"dog.txt"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("a.csv --column text --id-column id", "id is blank"),
        ("--remove a.csv --force", "--remove takes no option"),
        ("--remove a.csv --column text", "--remove takes no option"),
        ("--remove ''", "name is empty"),
    ],
)
@pytest.mark.parametrize("empty", ["embedded"], indirect=True)
def test_what_cannot_apply_is_refused(index, write, arguments, message):
    write("a.csv", "id,text\n ,A goose.\n")
    with pytest.raises(SensegraphError, match=message):
        index(arguments)
