"""Hostile and oversized files, and random damage to good ones."""

import gzip
import io
import tarfile
import zipfile
from contextlib import suppress

import pytest
import tiny
from hypothesis import given
from hypothesis import strategies as st

from sensegraph import SensegraphError
from sensegraph._util import limits
from sensegraph.loaders.archives import members
from sensegraph.loaders.assertions import user_assertions, user_rows
from sensegraph.loaders.conceptnet import read_conceptnet
from sensegraph.loaders.corpora import read_corpus, read_keys
from sensegraph.loaders.documents import Layout
from sensegraph.loaders.files import chunks, whole
from sensegraph.loaders.wordnet import read_wordnet
from sensegraph.wsd.clusters import read_clusters

CORPUS = '<c><text id="d"><sentence>A <instance id="t" lemma="a" pos="n">a</instance></sentence></text></c>'  # noqa: E501
DUMP = b'x\t/r/UsedFor\t/c/en/plane/n\t/c/en/fly\t{"weight": 2.0}\n'


@pytest.fixture
def file(tmp_path):
    def write(data, name="file"):
        (tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
        return tmp_path / name

    return write


def documents(path, **layout):
    return [(name, "".join(text)) for name, text in Layout(**layout).read_paths([path])]


@pytest.mark.parametrize(
    ("declaration", "old", "new"),
    [
        ('[<!ENTITY e "words">]', "A ", "&e;"),
        ('[<!ENTITY e "words">]', 'lemma="a"', 'lemma="&e;"'),
        ('[<!ENTITY e SYSTEM "secret">]', "A ", "&e;"),
        ('SYSTEM "entities.dtd"', "A ", "&e;"),
    ],
)
def test_entities_are_neither_expanded_nor_fetched(file, monkeypatch, declaration, old, new):
    file("words", "secret")
    monkeypatch.chdir(file('<!ENTITY e "words">', "entities.dtd").parent)
    with pytest.raises(SensegraphError, match="entities are not expanded"):
        read_corpus(file(f"<!DOCTYPE c {declaration}>{CORPUS.replace(old, new)}"))


def test_deep_nesting_is_refused(file):
    assert read_corpus(file("<a>" * 200 + CORPUS + "</a>" * 200)).instances
    with pytest.raises(SensegraphError, match="over the limit of 256 deep"):
        read_corpus(file("<a>" * 300 + CORPUS + "</a>" * 300))
    with pytest.raises(SensegraphError, match="line 1: not a JSON object"):
        documents(file('{"text": "", "x": ' + "[" * 100_000), column="text")


def test_a_text_inside_a_text_is_not_read_twice(file):
    with pytest.raises(SensegraphError, match="line 1: a <text> or <sentence> stands inside"):
        read_corpus(file(f"<text>{CORPUS}</text>"))


def test_long_lines_and_files_are_refused(file, monkeypatch):
    monkeypatch.setattr(limits, "LINE", 300_000)
    monkeypatch.setattr(limits, "WHOLE_FILE", 500_000)
    prose = file("text\n" + "a goose " * 100_000)
    assert len(documents(prose)[0][1]) == 800_005
    with pytest.raises(SensegraphError, match="line 2 is over the limit of 300,000"):
        documents(prose, column="text")
    for read in (lambda path: whole(chunks(path.open("rb"), "file"), "file"), read_corpus):
        with pytest.raises(SensegraphError, match="over the limit of 500,000"):
            read(prose)
    with pytest.raises(SensegraphError, match="a run without a word's end is over the limit"):
        documents(file("a" * 800_000))


def test_bombs_are_refused(file, monkeypatch, tmp_path):
    monkeypatch.setattr(limits, "UNPACKED", 1_000_000)
    with zipfile.ZipFile(tmp_path / "bomb.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("data.noun", bytes(2_000_000))
    with pytest.raises(SensegraphError, match="over the limit of 1,000,000 bytes"):
        read_wordnet(tmp_path / "bomb.zip")
    with pytest.raises(SensegraphError, match="unpacks to is over the limit"):
        read_conceptnet(file(gzip.compress(DUMP + b"\n" * 40_000_000)))
    monkeypatch.setattr(limits, "DUMP_LINES", 20)
    with pytest.raises(SensegraphError, match="over the limit of 20 lines"):
        read_conceptnet(file(DUMP + b"\n" * 20))
    monkeypatch.setattr(limits, "ASSERTIONS", 10)
    with pytest.raises(SensegraphError, match="over the limit of 10 English rows"):
        read_conceptnet(file(DUMP * 11))


def test_an_archive_writes_nothing_and_its_links_are_not_followed(file, tmp_path):
    (tmp_path / "in").mkdir()
    with tarfile.open(tmp_path / "in" / "a.tar", "w") as tar:
        link, outside = tarfile.TarInfo("link"), tarfile.TarInfo(f"{tmp_path}/in/../escaped")
        link.type, link.linkname, outside.size = tarfile.SYMTYPE, str(file("secret")), 1
        tar.addfile(link)
        tar.addfile(outside, io.BytesIO(b"x"))
    assert [data for _, data in members(tmp_path / "in" / "a.tar", bool)] == [b"x"]
    assert not (tmp_path / "escaped").exists()


PIECES = st.sampled_from([bytes([byte]) for byte in b'\t\n\r ,;"<>{}%|&/-9\0\xff'] + [b""])
DAMAGE = st.lists(
    st.tuples(st.floats(0, 1), st.integers(0, 9), PIECES | st.binary(max_size=3)), max_size=4
)


def damaged(data, damage):
    for share, length, piece in damage:
        at = int(share * len(data))
        data = data[:at] + piece + data[at + length :]
    return data


@pytest.mark.parametrize(
    "kind", "csv tsv jsonl assertions xml keys clusters dump gzip graph zip".split()
)
@given(DAMAGE)
def test_a_damaged_file_is_read_or_refused_with_a_message(file, lexicon, semcor, kind, damage):
    corpus = read_corpus(file(CORPUS, "corpus"))
    data, read = {
        "csv": (b'id,text\n1,"a, ""b"""\n', lambda path: documents(path, column="text")),
        "tsv": (b'id\ttext\n1\t"a\nb"\n', lambda path: documents(path, column="text")),
        "jsonl": (b'{"id": 1, "text": "a\\n"}\n', lambda path: documents(path, id_column="id")),
        "assertions": (
            b"relation,start,end,weight\nIsA,a,b,1.5\n",
            lambda path: user_assertions(user_rows(path, optional=True)[0]),
        ),
        "xml": (CORPUS.encode(), read_corpus),
        "keys": (b"d t a%1:00:00:: !! x\n", lambda path: read_keys(path, corpus)),
        "clusters": (b"bank%1:14:00:: bank%1:17:00::\n", lambda path: read_clusters(path, lexicon)),
        "dump": (DUMP * 2, read_conceptnet),
        "gzip": (gzip.compress(DUMP, mtime=0), read_conceptnet),
        "graph": (b"a\tb\t{'freq': 5, 'score': 1, 'rel': u'IsA'}\n", read_conceptnet),
        "zip": (
            semcor.read_bytes()[:60] + semcor.read_bytes()[-200:],
            lambda path: list(members(path, bool)),
        ),
    }[kind]
    with suppress(SensegraphError):
        assert read(file(damaged(data, damage))) is not None


@given(st.sampled_from(["data.noun", "data.adj", "index.sense", "verb.exc"]), DAMAGE)
def test_a_damaged_wordnet_is_read_or_refused_with_a_message(tmp_path, name, damage):
    path = tiny.write_wordnet(tmp_path / "wordnet") / name
    path.write_bytes(damaged(path.read_bytes(), damage))
    with suppress(SensegraphError):
        assert len(read_wordnet(path.parent)["Synset"]) >= 37
