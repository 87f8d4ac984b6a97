import csv
import json
from pathlib import Path

import pytest

from sensegraph.evaluation.standard import open_corpus
from sensegraph.loaders import downloads

TASK_7 = """<?xml version="1.0" encoding="utf8" ?>
<!DOCTYPE corpus SYSTEM "coarse-all-words.dtd">
<corpus lang="en"><text id="d1"><sentence id="d1.s1">
The
<instance id="t1" lemma="Carpenter" pos="n">Carpenter</instance>
's
<instance id="t2" lemma="plane" pos="n">planes</instance>
<instance id="t3" lemma="zorblat" pos="v">zorblat</instance>
<instance id="t4" lemma="wood" pos="n">wood</instance>
</sentence></text></corpus>"""
GOLD = """d1 t1 Carpenter%1:18:00:: !! lemma=Carpenter#n
d1 t2 plane%1:25:00:: plane%1:06:01::
d1 t3 zorblat%2:00:00::
d1 t4 wood%1:27:00::
"""
UNIFIED = """<corpus><text id="d"><sentence id="s"><wf lemma="the" pos="DET">The</wf>
<instance id="t" lemma="fire_engine" pos="NOUN">fire engines</instance>
</sentence></text></corpus>"""


@pytest.fixture(autouse=True)
def _files(built, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {"task7.xml": TASK_7, "gold": GOLD, "unified.xml": UNIFIED}.items():
        (tmp_path / name).write_text(text)


def scores(output):
    rows = map(json.loads, output.splitlines())
    return {row["words"]: (row["precision"], row["recall"], row["f1"]) for row in rows}


def test_precision_is_over_the_words_answered(wsd):
    output = wsd("evaluate", "task7.xml", "--gold", "gold", "--method", "first-sense", "--json")
    assert scores(output) == {
        "all": (66.67, 50, 57.14),
        "nouns": (66.67, 66.67, 66.67),
        "verbs": (0, 0, 0),
    }


@pytest.mark.parametrize("method", ["context", "extgm"])
def test_answers_are_written_in_the_corpus_format_and_can_be_scored(wsd, tmp_path, method):
    wsd("evaluate", "task7.xml", "--answers", "out", "--method", method)
    assert (tmp_path / "out").read_text().splitlines()[1] == "d1 t2 plane%1:06:01::"
    assert scores(wsd("evaluate", "task7.xml", "--gold", "gold", "--score", "out", "--json"))[
        "all"
    ] == (100, 75, 85.71)


def test_unified_answers_have_no_document_column(wsd):
    assert wsd("evaluate", "unified.xml", "--method", "random") == "t fire_engine%1:06:00::\n"


def test_several_answers_share_one_point(wsd, tmp_path):
    (tmp_path / "other").write_text("\ufefft2 plane%1:06:00:: plane%1:06:01::\r\n\r\n")
    assert scores(wsd("evaluate", "task7.xml", "--gold", "gold", "--score", "other", "--json"))[
        "all"
    ] == (50, 12.5, 20)


def test_several_methods_are_compared_and_their_errors_listed(wsd, tmp_path):
    command = [
        "evaluate",
        "task7.xml",
        "--gold",
        "gold",
        "--method",
        "first-sense,extgm",
        "--paper",
    ]
    rows = map(json.loads, wsd(*command, "--json", "--errors", "wrong.csv").splitlines())
    table = {(row["method"], row["words"]): row for row in rows}
    assert {name: row["correct"] for (method, name), row in table.items() if method == "extgm"} == {
        "all": 3, "nouns": 3, "verbs": 0, "not the first sense": 1, "document d1": 3,
    }  # fmt: skip
    assert table["first-sense", "not the first sense"]["f1"] == 0
    assert table["extgm", "all"]["p"] == 1
    assert table["extgm", "all"]["words_per_second"] > 0
    with (tmp_path / "wrong.csv").open() as file:
        wrong = list(csv.DictReader(file))
    assert [(row["method"], row["id"], row["answer"]) for row in wrong] == [
        ("first-sense", "t2", "plane%1:06:00::"), ("first-sense", "t3", ""), ("extgm", "t3", ""),
    ]  # fmt: skip
    assert wrong[0]["context"] == "The Carpenter's [planes] zorblat wood"
    assert wsd(*command).splitlines()[1].split() == ["all", "4", "57.14", "85.71"]
    wsd(*command, "--plain", fails="--plain needs --method ppr")
    wsd(*command, "--answers", "out", fails="one method")


def test_standard_corpora_are_fetched_by_name(serve, monkeypatch, tmp_path):
    monkeypatch.setenv("WSD_HOME", str(tmp_path / "other"))
    both = "".join(
        UNIFIED[8:-9].replace('id="', f'id="{name}.') for name in ("senseval2", "semeval2013")
    )
    keys = b"senseval2.t a%1:00:00::\nsemeval2013.t b%1:00:00::\n"
    corpora = {
        "task7": (serve("7.xml", TASK_7.encode()), serve("7.key", GOLD.encode())),
        "all": (serve("all.xml", f"<corpus>{both}</corpus>".encode()), serve("all.key", keys)),
    }
    monkeypatch.setattr(downloads, "CORPORA", corpora)
    assert list(open_corpus(Path("task7"), None)[1]) == ["t1", "t2", "t3", "t4"]
    assert len(open_corpus(Path("ALL"), None)[0].instances) == 2
    corpus, gold = open_corpus(Path("semeval2013"), None)
    assert ([each.id for each in corpus.instances], gold) == (["t"], {"t": ["b%1:00:00::"]})


def test_bad_input_is_named(wsd, tmp_path):
    wsd(
        "evaluate",
        "unified.xml",
        "--gold",
        "gold",
        fails="gold, line 1: the corpus has no instance t1",
    )
    wsd("evaluate", "task7.xml", "--gold", "gold", "--answers", "gold", fails="also an input")
    wsd("evaluate", "task8", fails="neither a file nor one of task7")
    wsd("evaluate", "gold", fails="not well-formed XML")
    wsd("evaluate", "missing.xml", fails="missing.xml: No such file")
    assert (tmp_path / "gold").read_text() == GOLD
