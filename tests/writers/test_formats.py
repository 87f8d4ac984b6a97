import csv
import io
import json

import conllu
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from sensegraph import Tagger
from sensegraph.writers.conllu import conllu as to_conllu

TEXT = "My sister-in-law's plane took\r\noff. A goose!"


def test_csv_has_the_fields_of_json_and_no_formula(built, wsd, tmp_path):
    (tmp_path / "in.jsonl").write_text(json.dumps({"id": "=1+1", "text": TEXT}))
    command = ["tag", "--file", tmp_path / "in.jsonl", "--id-column", "id"]
    rows = list(csv.DictReader(io.StringIO(wsd(*command, "--format", "csv"), newline="")))
    tags = [json.loads(line) for line in wsd(*command, "--json").splitlines()]
    assert len(rows) == 4
    for row, tag in zip(rows, tags, strict=True):
        others = " ".join(each["sense_key"] for each in tag["alternatives"])
        expected = tag | {"document": "'=1+1", "alternatives": others}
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
    written = "".join(to_conllu(*each) for each in tagger.chunks([("a\nb", text)]))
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
