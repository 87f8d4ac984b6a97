import csv
import io
import json
import select
import subprocess
import sys
import unicodedata

import conllu
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensegraph import Tagger

TEXT = "My sister-in-law's plane took\r\noff. A goose!"


def test_csv_has_the_fields_of_json_and_no_formula(built, wsd, tmp_path):
    (tmp_path / "in.jsonl").write_text(json.dumps({"id": "=1+1", "text": TEXT}))
    command = ["tag", "--file", tmp_path / "in.jsonl", "--id-column", "id"]
    rows = list(csv.DictReader(io.StringIO(wsd(*command, "--format", "csv"), newline="")))
    tags = [json.loads(line) for line in wsd(*command, "--json").splitlines()]
    assert len(rows) == 4
    for row, tag in zip(rows, tags, strict=True):
        others = " ".join(each["sense_key"] for each in tag["alternatives"])
        expected = tag | {"document": "'=1+1", "alternatives": others, "particle": ""}
        assert row == {name: str(value) for name, value in expected.items()}


def test_conllu_has_every_token_and_marks_multiwords(built, wsd):
    first, second = conllu.parse(wsd("tag", TEXT, "--format", "conllu"))
    assert " ".join(token["form"] for token in first) == "My sister - in - law 's plane took off ."
    assert first[8]["misc"]["SenseSpan"] == "9-10"
    assert first[8]["misc"]["Synset"] == "take_off.v.01"
    assert (second[1]["lemma"], second[1]["upos"]) == ("goose", "NOUN")
    assert (first.metadata["newdoc id"], second.metadata["text"]) == ("<text>", "A goose!")


@given(
    st.lists(st.sampled_from([*"#_=|.-\t\n\u2028 ", "goose", "fire", "engine", "'s"])).map("".join)
)
def test_conllu_tokens_are_the_text(tagger, text):
    written = "".join(tagger.conllu([("a\nb", text)]))
    tokens = [token for sentence in conllu.parse(written) for token in sentence]
    assert "".join(token["form"] for token in tokens) == "".join(text.split())
    assert [token["misc"]["SenseKey"] for token in tokens if "SenseKey" in token["misc"]] == [
        tag.sense_key for tag in tagger.tag(text)
    ]
    for token in tokens:
        assert text[slice(*map(int, token["misc"]["TokenRange"].split(":")))] == token["form"]


def test_a_dataframe_keeps_the_labels_of_a_series(tagger):
    table = tagger.dataframe(pd.Series({"a": "A goose.", "b": None, "c": "Wood and money."}))
    assert table[["document", "start", "synset"]].to_numpy().tolist() == [
        ["a", 2, "goose.n.01"], ["c", 0, "wood.n.01"], ["c", 9, "money.n.01"],
    ]  # fmt: skip
    assert list(tagger.dataframe([])) == list(tagger.dataframe("A goose.")) == list(table)


def test_every_kind_of_sense_converts_to_nltk(full):
    tags = Tagger(full).tag("Huge geese quickly took off from St. Louis, a beautiful old city.")
    assert {tag.pos for tag in tags} == set("nvar")
    assert [tag.to_nltk().name() for tag in tags] == [tag.synset for tag in tags]
    assert tags[1].to_nltk().hypernyms()[0].name() == "anseriform_bird.n.01"


def test_conllu_is_in_nfc_and_its_sentence_ids_are_its_own(tagger):
    documents = [("a/b c", "A cafe\u0301 =\u0338. Wood."), ("a/b c", ["a", "cafe\u0301"])]
    written = "".join(tagger.conllu(documents))
    assert unicodedata.is_normalized("NFC", written)
    sentences = conllu.parse(written)
    assert [each.metadata["sent_id"] for each in sentences] == ["a_b_c-0", "a_b_c-1", "a_b_c.2-0"]
    assert [each.metadata["text"] for each in sentences[1:]] == ["Wood.", "a café"]


RECORDS = b"id,text\n1,A goose.\n2,And you?\n3,\n4,Wood and money.\n"


@pytest.mark.parametrize("format", ["table", "jsonl", "csv", "conllu"])
def test_records_without_tags_are_counted(built, run_wsd, format):
    done = run_wsd("tag", "--input", "csv", "--format", format, stdin=RECORDS)
    assert (done.returncode, done.stderr) == (0, b"2 of 4 records had no tags.\n")


def test_per_document_has_a_line_for_every_record(built, wsd):
    data = RECORDS + b"5," + b"A goose. " * 3000 + b"\n"
    printed = wsd("tag", "--id-column", "id", "--per-document", stdin=data)
    rows = list(map(json.loads, printed.splitlines()))
    assert [(row["document"], len(row["tags"])) for row in rows] == [
        ("1", 1), ("2", 0), ("3", 0), ("4", 2), ("5", 3000),
    ]  # fmt: skip
    each = wsd("tag", "--id-column", "id", "--json", stdin=data).splitlines()
    assert [tag for row in rows for tag in row["tags"]] == list(map(json.loads, each))


@pytest.mark.parametrize(
    ("format", "header", "line"),
    [("jsonl", "", '{"text": "%s"}\n'), ("csv", "id,text\n", "1,%s\n")],
)
def test_a_program_can_hold_the_command_open_as_a_pipe(built, format, header, line):
    command = [sys.executable, "-m", "sensegraph", "tag", "--input", format, "--per-document"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, bufsize=0, **pipes) as child:
        child.stdin.write(header.encode())
        for text, count in (("A goose.", 1), ("", 0), ("Wood and money.", 2)):
            child.stdin.write((line % text).encode())
            assert select.select([child.stdout], [], [], 120)[0], "no answer came"
            assert len(json.loads(child.stdout.readline())["tags"]) == count
        child.stdout.close()
        child.stdin.write((line % "A goose.").encode())
        assert (child.wait(), child.stderr.read()) == (1, b"")


def test_a_dataframe_counts_or_keeps_texts_without_tags(tagger, capsys):
    texts = pd.Series({"a": "123", "b": ["a", "goose"], "c": None})
    assert tagger.dataframe(texts)["document"].tolist() == ["b"]
    assert "2 of 3 records had no tags" in capsys.readouterr().err
    table = tagger.dataframe(texts, keep_untagged=True)
    assert (table["document"].tolist(), table["start"].count()) == (["a", "b", "c"], 1)
