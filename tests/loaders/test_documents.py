import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensegraph import SensegraphError
from sensegraph.loaders.documents import Layout

TEXTS = st.lists(st.text('a ,;"\n\ré', min_size=1).map(lambda text: f"x{text}"), max_size=5)


def read(data, name="in.csv", **layout):
    file = io.BytesIO(data if isinstance(data, bytes) else data.encode())
    return [(id_, "".join(text)) for id_, text in Layout(**layout).read(file, name)]


@given(TEXTS, st.sampled_from(",;\t|"), st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
def test_what_a_csv_writer_wrote_is_read_back(texts, delimiter, quoting):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter, quoting=quoting).writerows(
        [("id", "text"), *enumerate(texts)]
    )
    assert read(file.getvalue(), column="text", id_column="id") == [
        (str(number), text) for number, text in enumerate(texts)
    ]


@pytest.mark.parametrize(
    ("name", "data", "line"),
    [
        ("a.csv", '\ufeffMy export\r\n\r\nID;Review Text\r\n;\r\n1;"A goose, ""big"""\r\n', 5),
        ("a.tsv", 'id\treview_text\n1\tA goose, "big"', 2),
        ("a.csv", 'review text\nA goose, "big"\n', 2),
        ("a.txt", '\n{"Review text": "A goose, \\"big\\"", "score": 1e999}\r\n', 2),
    ],
)
def test_files_as_people_save_them(name, data, line):
    assert read(data, name, column="review text") == [(f"{name}:{line}", 'A goose, "big"')]


def test_a_lone_quote_in_tsv_swallows_no_rows():
    data = 'id\ttext\n1\t"Open\n2\t"Hello," he said\n3\tshut"\n'
    assert [text for _, text in read(data, column="text")] == ['"Open', '"Hello," he said', 'shut"']


def test_json_lines_are_known_by_name_unless_told_otherwise():
    data = '{"id": 7, "text": "a"}\n{"id": "b", "text": null}\n'
    assert read(data, "a.JSONL", id_column="id") == [(7, "a"), ("b", "")]
    assert read(data, "a.jsonl", format="text") == [("a.jsonl", data)]


@pytest.mark.parametrize(
    ("name", "bad", "message"),
    [
        ("a.jsonl", b'{"text": "cut', "not a JSON object"),
        ("a.jsonl", b'["text"]', "not a JSON object"),
        ("a.jsonl", b'{"body": "x"}', "the record has no field 'text'"),
        ("a.jsonl", b'{"text": 5}', "the field 'text' is not text"),
        ("a.jsonl", b'{"text": "caf\xe9"}', "not UTF-8"),
        ("a.csv", b"3,one, two", "more cells"),
        ("a.csv", b'3,"open', "bad quoting"),
        ("a.csv", b"3", "the row has no cell for text"),
        ("a.csv", b"3,caf\xe9", "not UTF-8"),
    ],
)
def test_a_bad_record_is_named_and_those_before_it_are_kept(name, bad, message):
    good = b"id,text\n1,a goose\n" if name == "a.csv" else b'\n{"text": "a goose"}\n'
    documents = Layout(column="text").read(io.BytesIO(good + bad), name)
    assert next(documents) == (f"{name}:2", "a goose")
    with pytest.raises(SensegraphError, match=f"{name}, line 3: {message}"):
        next(documents)


def test_the_command_prints_the_tags_before_a_bad_record(built, run_wsd):
    done = run_wsd("tag", "--json", "--column", "text", stdin=b'{"text": "a goose"}\n' * 900 + b"{")
    assert (done.returncode, b"<stdin>, line 901" in done.stderr) == (1, True)
    assert [json.loads(line)["document"] for line in done.stdout.splitlines()] == [
        f"<stdin>:{line}" for line in range(1, 901)
    ]
