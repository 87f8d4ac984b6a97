import bz2
import csv
import gzip
import io
import json
import lzma

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sensegraph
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


def test_a_header_cell_may_take_two_lines():
    data = 'id,"staff\nnote",body,reply\n1,urgent,A goose.,\n'
    assert read(data, column="body") == [("in.csv:3", "A goose.")]
    assert read(data, column="staff note") == [("in.csv:3", "urgent")]


@pytest.mark.parametrize(
    "data",
    [
        "time,kind,content\n09:00,text,A goose.\n09:01,image,A bank.\n",
        "My export,,\n,kind,content\n0,text,A goose.\n",
        "kind;content\n\ntext;A goose.\n\nimage;A bank.\n",
        "kind,content\nimage,A bank.\n\ntext,A goose.\nimage,A bank.\n",
        'id,body\n1,"A\ntext\ngoose."\n',
        "id,body\ntext\n1,A goose.\n",
    ],
)
def test_a_cell_is_not_taken_for_the_header(data):
    with pytest.raises(SensegraphError, match="no header with the column text"):
        read(data, column="text")


@pytest.mark.parametrize(
    "title", ["Notes\n", '"Notes\n', "Notes, May 2024\n", "Notes,\n,\n", "Made:,today\n\n"]
)
def test_a_title_may_stand_above_the_header(title):
    assert [text for _, text in read(f"{title}id,text\n1,A goose.\n")] == ["A goose."]


def test_an_empty_cell_in_a_single_column_is_a_record():
    assert read('text\n""\n\nA goose.\n') == [("in.csv:2", ""), ("in.csv:4", "A goose.")]


@pytest.mark.parametrize(
    "data",
    [
        '[{"id": 1, "text": "a"},\n {"id": 2, "text": null}]',
        '{"id": 1, "text": "a"}\n{"id": 2, "text": ""}\n',
    ],
)
def test_json_files_hold_records(data):
    assert read(data, "a.json", id_column="id") == [(1, "a"), (2, "")]


def test_a_json_file_may_be_one_record_and_nothing_else():
    assert read('{\n "text": "a", "more": {"b": 1}\n}', "a.json") == [("a.json:1", "a")]
    with pytest.raises(SensegraphError, match=r"a\.json, record 2: the record has no field"):
        read('[{"text": "a"}, {}]', "a.json")
    for bad in ('["a"]', '[{"text": "a"', '[{"a":' * 100_000):
        with pytest.raises(SensegraphError, match="neither a JSON array of objects nor one"):
            read(bad, "a.json")


def test_parquet_holds_texts_or_tokens():
    table = pd.DataFrame({"id": [7, 8], "Text": ["A goose.", None], "tokens": [["A", "b"], []]})
    data = table.to_parquet()
    assert read(data, "a.parquet", id_column="id") == [(7, "A goose."), (8, "")]
    assert read(data, "a.parquet", format="tokens")[0] == ("a.parquet:1", "A b")
    for bad, layout, message in [
        (data, {"column": "body"}, "has no field 'body'"),
        (data, {"column": "id"}, "row 1: the field 'id' is not text"),
        (data, {"encoding": "cp1252"}, "not for Parquet"),
        (data[:-9], {}, "not a whole Parquet file"),
    ]:
        with pytest.raises(SensegraphError, match=message):
            read(bad, "a.parquet", **layout)


@pytest.mark.parametrize("packer", [gzip, bz2, lzma])
def test_a_compressed_file_is_read_by_its_inner_ending(packer):
    name = {gzip: "a.csv.gz", bz2: "a.csv.bz2", lzma: "a.csv.xz"}[packer]
    data = packer.compress(b"id,text\n1,A goose.\n")
    assert read(data, name) == [(f"{name}:2", "A goose.")]
    for bad in (data[:-6], b"id,text\n" * 9):
        with pytest.raises(SensegraphError, match="is not a whole"):
            read(bad, name)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be", "cp1252"])
def test_another_encoding_is_read_once_it_is_named(encoding):
    data = "A café.".encode(encoding)
    assert read(data, "a.txt", encoding=encoding) == [("a.txt", "A café.")]
    with pytest.raises(SensegraphError, match=r"line 1: not UTF-8 text.*--encoding"):
        read(data, "a.txt")


@pytest.mark.parametrize(
    ("name", "layout", "message"),
    [
        ("a.PDF", {}, "a PDF file.*pdftotext"),
        ("a.rtf.gz", {}, "an RTF file.*pandoc"),
        ("a.xlsx", {"column": "text"}, "Excel.*csv"),
        ("a.pptm", {}, "an office presentation"),
        ("a.ipynb", {}, "notebook.*nbconvert"),
        ("a.conll", {}, "not CoNLL-U"),
        ("a.tab", {}, "Name the column of texts with --column"),
        ("a.csv", {}, "Name the column of texts with --column"),
        ("a.html", {"column": "text"}, "has no columns"),
        ("a.txt", {"encoding": "rot13"}, "Unknown encoding"),
        ("a.txt", {"encoding": "utf-16"}, "not UTF-16 text"),
    ],
)
def test_what_cannot_be_read_is_never_taken_for_prose(name, layout, message):
    with pytest.raises(SensegraphError, match=message):
        read("id,body", name, **layout)
    assert read("id,body", name.removesuffix(".gz"), format="text")[0][1] == "id,body"


def test_a_folders_other_files_are_skipped_and_counted(tmp_path, capsys):
    for name, data in {"a.png": b"\x89PNG\0", "b.pdf": b"%PDF", "c": b"A goose."}.items():
        (tmp_path / name).write_bytes(data)
    assert list(sensegraph.read(tmp_path)) == [(str(tmp_path / "c"), "A goose.")]
    assert "Skipped 2 files that are not text" in capsys.readouterr().err
    (tmp_path / "d.txt").write_bytes(b"caf\xe9")
    with pytest.raises(SensegraphError, match=r"d\.txt, line 1: not UTF-8"):
        list(sensegraph.read(tmp_path))


def test_a_columns_cells_may_hold_markup():
    data = "id,body\n1,<p class=x>A goose.\n"
    assert read(data, format="html", column="body") == [("in.csv:2", "A goose.")]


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
