import csv
import json
import lzma
from pathlib import Path

import pytest
import tiny

from sensegraph import SensegraphError
from sensegraph.evaluation.standard import open_corpus
from sensegraph.loaders import downloads
from sensegraph.loaders.corpora import read_answers, read_corpus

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


HUGE = """<corpus><text id="d"><sentence><wf>A</wf>
<instance id="a" lemma="huge" pos="JJ">huge</instance>
<instance id="b" lemma="plane" pos="NNS">planes</instance></sentence></text></corpus>"""
RIGHT = "a huge%5:00:00:big:00\nb plane%1:06:00::\n"


@pytest.mark.parametrize(
    ("gold", "answers", "expected"),
    [
        (RIGHT.replace("%5", "%3"), RIGHT, (2, 2, 0, 0)),
        (RIGHT, "d a huge%3:00:00:big(a):00/1.0\nb oewn-plane__1.06.00..", (2, 2, 0, 0)),
        ("b plane%1:25:00::;plane%1:06:00::", RIGHT, (1, 1, 0, 0)),
        (RIGHT, "b plane%1:06:00::/3 plane%1:25:00::/1\na huge.s.01/0", (1, 0.75, 0, 0)),
        (f"a U\nb {tiny.synset_id('aircraft')}", RIGHT, (2, 1, 0, 0)),
        ("a U\nb airplane.n.01", "d a U\nb airplane%1:06:00::", (2, 1, 0, 0)),
        (RIGHT.replace(":06:", ":09:"), RIGHT + "d c wood%1:27:00::", (2, 1, 1, 1)),
    ],
)
def test_key_files_as_the_field_writes_them(wsd, tmp_path, gold, answers, expected):
    for name, text in {"huge.xml": HUGE, "gold": gold, "answers": answers}.items():
        (tmp_path / name).write_text(text)
    printed = wsd("evaluate", "huge.xml", "--gold", "gold", "--score", "answers", "--json")
    row = json.loads(printed.splitlines()[0])
    names = ("answered", "correct", "unknown_gold_keys", "stray_answers")
    assert tuple(row[name] for name in names) == expected


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("t bn:00008363n", "line 1: bn:00008363n is a BabelNet id"),
        ("t engine%1:06:00::/-1", "is not a sense"),
        ("t engine%1:06:00:: 0.5", "'0.5' is not a sense"),
        ("d other engine%1:06:00::", "the corpus has no instance other"),
    ],
)
def test_a_bad_key_line_is_named(tmp_path, line, message):
    (tmp_path / "answers").write_text(line)
    with pytest.raises(SensegraphError, match=message):
        read_answers(tmp_path / "answers", read_corpus(tmp_path / "unified.xml"))


def test_task_7_reads_only_the_first_key_unless_there_are_weights(tmp_path):
    (tmp_path / "7.xml").write_text(TASK_7.replace('id="t', 'id="d1.s1.t'))
    (tmp_path / "answers").write_text("d1 d1.s1.t1 a%1 b%1\nd1 d1.s1.t2 a%1/1 b%1/3")
    assert read_answers(tmp_path / "answers", read_corpus(tmp_path / "7.xml"))[0] == {
        "d1.s1.t1": {"a%1": 1}, "d1.s1.t2": {"a%1": 1, "b%1": 3},
    }  # fmt: skip


UFSAC = """<corpus><document><paragraph><sentence><word surface_form="A" pos="DT"/>
<word surface_form="huge" wn30_key="huge%3:00:00:big:00"/>
<word surface_form="fire_engine" wn30_key="fire_engine%1:06:00::;truck%1:06:00::" id="x"/>
<word surface_form="plane" wn30_key="plane%1:25:00::"/>
</sentence></paragraph></document></corpus>"""
SEMCOR = """<contextfile><context><p><s><wf lemma="person" lexsn="1:03:00::" pn="person">Al</wf>
<wf lemma="see" lexsn="2:39:00::">saw</wf><wf lemma="huge" lexsn="5:00:00:big:00">huge</wf>
<wf lemma="plane" lexsn="1:25:00::">planes</wf><punc>.</punc></s></p></context></contextfile>"""


@pytest.mark.parametrize("text", [UFSAC, SEMCOR], ids=["ufsac", "semcor"])
def test_a_corpus_may_hold_its_own_keys(wsd, tmp_path, text):
    (tmp_path / "a.xml.xz").write_bytes(lzma.compress(text.encode()))
    printed = wsd("evaluate", "a.xml.xz", "--method", "first-sense", "--json")
    assert scores(printed)["all"] == (66.67, 66.67, 66.67)


def test_semcor_may_be_an_archive(semcor):
    corpus, gold = open_corpus(semcor, None)
    assert (len(gold), corpus.instances[0].lemma) == (17, "bank")


def test_labelled_spans_are_scored_on_raw_text(wsd, tmp_path):
    spans = [
        {"start": 0, "end": 3, "senses": []},
        {"start": 4, "end": 8, "senses": ["engine%1:06:00::"]},
        {"start": 16, "end": 18, "sense": "in.n.01"},
        {"start": 19, "end": 23, "sense": None},
        {"start": 16, "end": 18, "synsets": ["inch.n.01"], "none": True},
    ]
    record = {"text": "The fire engine in wood.", "spans": spans}
    (tmp_path / "mine.jsonl").write_text(json.dumps(record))
    printed = wsd("evaluate", "mine.jsonl", "--json", "--errors", "wrong.csv", "--answers", "out")
    assert {name: each[2] for name, each in scores(printed).items()} == {
        "all": 60, "with a sense": 66.67, "without a sense": 50,
    }  # fmt: skip
    assert "The fire engine in [wood]." in (tmp_path / "wrong.csv").read_text()
    assert wsd("evaluate", "mine.jsonl", "--json", "--score", "out") == printed
    (tmp_path / "mine.jsonl").write_text(json.dumps(record | {"text": "The"}))
    wsd("evaluate", "mine.jsonl", fails="line 1: the span 4 to 8 is not within the text")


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
