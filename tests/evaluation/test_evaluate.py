import json

import pytest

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
def _files(shared, tmp_path, monkeypatch, _own_settings):
    monkeypatch.setenv("WSD_HOME", str(shared.home.root))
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


def test_bad_input_is_named(wsd, tmp_path):
    wsd(
        "evaluate",
        "unified.xml",
        "--gold",
        "gold",
        fails="gold, line 1: the corpus has no instance t1",
    )
    wsd("evaluate", "task7.xml", "--gold", "gold", "--answers", "gold", fails="also an input")
    wsd("evaluate", "gold", fails="not well-formed XML")
    wsd("evaluate", "missing.xml", fails="missing.xml: No such file")
    assert (tmp_path / "gold").read_text() == GOLD
