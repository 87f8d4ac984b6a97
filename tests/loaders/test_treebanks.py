import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensegraph import SensegraphError, read

TREEBANK = """# global.columns = ID FORM
# newdoc id = a
# a comment without a value
1-2 Can't _ _ _ _ _ _ _ _
1 Ca can AUX MD _ 3 aux _ _
2 n't not PART RB _ 3 advmod _ _
3 fly fly NOUN NN Number=Sing 0 root 0:root Gloss=a=b|SpaceAfter=No
3.1 goose goose NOUN NN _ _ _ 3:dep CopyOf=3
4 . . PUNCT . _ 3 punct _ _

# sent_id = b
# newdoc
1 Fire _ _ _ _ _ _ _ _
2 engines _ _ _ _ _ _ _ _
3 saw saw _ VBD _ _ _ _ _
4 Python Python PROPN _ _ _ _ _ _
5 in in ADP _ _ _ _ _ _
6 Turkey Turkey PROPN _ _ _ _ _ Synset=mine
"""
TREEBANK = "".join(
    line if line[0] == "#" else line.replace(" ", "\t") for line in TREEBANK.splitlines(True)
)
ADDED = re.compile(r"\|?SenseKey=[^\r\n]*")


def without_senses(text):
    return re.sub(r"\t(?=[\r\n]|\Z)", "\t_", ADDED.sub("", text))


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_every_line_comes_back_with_senses_in_misc(built, wsd, tmp_path, line_end):
    given = TREEBANK.replace("\n", line_end)
    (tmp_path / "a.conllu").write_bytes(given.encode())
    printed = wsd("tag", "--file", tmp_path / "a.conllu", "--format", "conllu")
    assert without_senses(printed) == given
    assert re.findall(r"(?m)^(\S+)\t.*SenseKey=([^:]*)", printed.replace("\r", "\n")) == [
        ("3", "fly%1"), ("1", "fire_engine%1"), ("3", "see%2"),
    ]  # fmt: skip
    assert "SpaceAfter=No|SenseKey" in printed
    assert "SenseSpan=1-2" in printed
    assert wsd("tag", "--input", "conllu", "--format", "conllu", stdin=printed.encode()) == printed


def test_files_are_parted_by_a_blank_line(tagger):
    printed = "".join(tagger.conllu([("a", TREEBANK.rstrip()), ("b", TREEBANK)], input="conllu"))
    assert without_senses(printed) == f"{TREEBANK}\n{TREEBANK}"


def test_each_document_is_a_record_and_offsets_count_in_the_file(tagger, tmp_path):
    (tmp_path / "a.conllu").write_text(TREEBANK)
    first, second = tagger.pipe_named(read(tmp_path / "a.conllu"))
    assert [tags[0].document[-3:] for tags in (first, second)] == ["u:2", ":12"]
    assert [TREEBANK[tag.start : tag.end] for tag in (*first, second[1])] == ["fly", "saw"]
    assert (second[0].text, TREEBANK[second[0].end - 7 :][:7]) == ("Fire engines", "engines")


FORMS = st.sampled_from([*"#_-.é", "goose", "fire", "engine", "a bank", "'s", "n't", "we", "re"])
POS = st.sampled_from(["_", "NOUN", "VERB", "PROPN", "AUX", "odd"])
WORD = st.tuples(FORMS, FORMS, POS, st.sampled_from(["_", "SpaceAfter=No"]))


@given(st.lists(st.lists(WORD, max_size=6), max_size=4))
def test_any_treebank_comes_back_intact(tagger, sentences):
    given = "".join(
        "".join(
            "{}\t{}\t{}\t{}\t_\t_\t_\t_\t_\t{}\n".format(id_, *word)
            for id_, word in enumerate(words, 1)
        )
        + "\n"
        for words in sentences
    )
    assert without_senses("".join(tagger.conllu([("a", given)], input="conllu"))) == given
    for tag in tagger.tag(given, input="conllu"):
        cut = given[tag.start : tag.end].split("\t")
        assert " ".join(cut[::9]) == tag.text


@pytest.mark.parametrize("line", ["1 A _ _ _ _ _ _ _ _", "x" + "\t_" * 9, "1\tA"])
def test_a_bad_line_is_named(tagger, line):
    with pytest.raises(SensegraphError, match="line 2: not CoNLL-U"):
        tagger.tag(f"# text = A\n{line}\n", input="conllu")
