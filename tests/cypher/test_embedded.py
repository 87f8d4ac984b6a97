import os
import random
import re
import shutil
import subprocess
import sys

import pytest

from sensegraph import Graph, SensegraphError, Tagger

HOLD = "import ladybug, sys; db = ladybug.Database(sys.argv[1]); print(flush=True); input()"


def test_a_database_in_use_stops_a_load_but_not_tagging(home, sources):
    graph = Graph()
    graph.load(**sources)
    graph.snapshot(linked=True)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", HOLD, graph.home.graph], **pipes) as holder:
        holder.stdout.readline()
        with pytest.raises(SensegraphError, match="in use by another program"):
            graph.load()
        assert Tagger().tag("a goose")[0].synset == "goose.n.01"
        holder.communicate(b"\n")


def test_a_write_leaves_the_old_file_untouched(home, sources):
    graph = Graph()
    graph.load(**sources)
    (home / "old").hardlink_to(graph.home.graph)
    before = (home / "old").stat().st_mtime_ns
    graph.query("MATCH (s:Synset) SET s.gloss = ''", write=True)
    assert (home / "old").stat().st_mtime_ns == before


def test_a_write_keeps_the_files_permissions_and_a_link_to_it(home, sources, tmp_path):
    Graph().load(**sources)
    elsewhere = (home / "graph.lbdb").rename(tmp_path / "elsewhere.lbdb")
    elsewhere.chmod(0o600)
    (home / "graph.lbdb").symlink_to(elsewhere)
    Tagger().index([("diary", "A goose.")])
    assert ((home / "graph.lbdb").resolve(), elsewhere.stat().st_mode & 0o777) == (elsewhere, 0o600)
    assert Graph().documents() == ["diary"]


@pytest.mark.usefixtures("newest_ladybug")
def test_what_a_killed_checkpoint_left_is_recovered(home, sources):
    graph = Graph()
    graph.load(**sources)
    for suffix in ("shadow", "wal", "checkpoint.apply.lock", "checkpoint.intent.lock"):
        (home / f"graph.lbdb.{suffix}").touch()
    assert graph.query("MATCH (s:Synset) RETURN count(s) AS n") == [{"n": 37}]
    assert not list(home.glob("graph.lbdb.*"))


def test_a_damaged_file_is_named_and_kept(home, sources):
    (home / "graph.lbdb").write_bytes(b"not a database" * 1000)
    with pytest.raises(SensegraphError, match="Cannot open the database"):
        Graph().load(**sources)
    assert (home / "graph.lbdb").read_bytes().startswith(b"not a database")


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.usefixtures("newest_ladybug")
def test_removed_and_replaced_text_leaves_the_file(home, sources, seed, monkeypatch):
    monkeypatch.setattr("sensegraph.cypher.erasing._ROWS_PER_STEP", 200)
    graph, rng = Graph(), random.Random(seed)
    graph.load(**sources)
    tagger, held, gone = Tagger(graph), {}, []
    for _ in range(10):
        name, secret = rng.choice("abc"), rng.randbytes(8).hex()
        gone += [each[-17:] for each in held.pop(name, [])[:1]]
        if name in graph.documents() and rng.random() < 0.5:
            graph.remove_documents([name])
        else:
            held[name] = [
                f"The wild goose laid egg {n} of {secret}." for n in range(rng.choice([1, 30, 300]))
            ]
            tagger.index([(name, "\n\n".join(held[name]))])
        stored = graph.home.graph.read_bytes()
        assert [each for each in gone if each.encode() in stored] == []
        assert all(each[0].encode() in stored for each in held.values())
        found = {(hit.document, hit.sentence.strip()) for hit in graph.search("goose.n.01")}
        assert found == {(name, each) for name in held for each in held[name]}
    assert gone


@pytest.mark.usefixtures("newest_ladybug")
def test_erasing_takes_names_and_words_of_markup_and_spares_the_rest(home, sources, wsd, tmp_path):
    Graph().load(**sources)
    (tmp_path / "secret-name.html").write_text("<p>A <b>GooSE</b> hid.</p>")
    (tmp_path / "kept.html").write_text("<p>A <i>Geese</i> flew.</p>")
    wsd("index", tmp_path / "secret-name.html", tmp_path / "kept.html")
    kept = wsd("search", "--json", "goose.n.01").splitlines()[:1]
    wsd("index", "--remove", tmp_path / "secret-name.html")
    assert not re.search(b"GooSE|secret-name", (home / "graph.lbdb").read_bytes())
    assert wsd("search", "--json", "goose.n.01").splitlines() == kept
    Graph().query("MATCH (s:Sentence) DETACH DELETE s", write=True)
    assert b"Geese" not in (home / "graph.lbdb").read_bytes()


def files(folder):
    return {file: file.stat().st_mtime_ns for file in folder.rglob("*")}


def test_a_copied_home_uses_its_caches_even_when_read_only(sources, tmp_path, read_only):
    graph = Graph()
    graph.load(**sources)
    Tagger(graph).index([("diary", "A goose.")])
    copy = shutil.copytree(graph.home.root, tmp_path / "copy", copy_function=shutil.copyfile)
    (tmp_path / "rows.csv").write_text("relation,start,end\nUsedFor,plane,wood\n")

    def run(*arguments, prefix=()):
        command = [*prefix, sys.executable, "-m", "sensegraph", *arguments]
        return subprocess.check_output(command, env=os.environ | {"WSD_HOME": str(copy)}, text=True)

    before = files(copy)
    assert "goose.n.01" in run("tag", "A goose.")
    assert files(copy) == before
    prefix = read_only(copy)
    for expected, *arguments in (
        ("goose.n.01", "explain", "A goose.", "--word", "goose"),
        ("wood.n.01", "link", tmp_path / "rows.csv"),
        ("diary", "search", "goose.n.01"),
        ("37", "query", "MATCH (s:Synset) RETURN count(s)"),
        ("Synset", "info"),
    ):
        assert expected in run(*arguments, prefix=prefix)


@pytest.mark.skipif(os.geteuid() != 0, reason="needs root")
def test_a_write_as_root_leaves_the_home_to_its_owner(sources, tmp_path):
    (home := tmp_path / "home").mkdir()
    os.chown(home, 1234, 1234)
    Graph().load(**sources)
    Tagger().index([("diary", "A goose.")])
    assert [file for file in home.rglob("*") if file.stat().st_uid != 1234] == []


def test_a_file_of_a_later_ladybug_is_not_called_damaged(home, sources):
    Graph().load(**sources)
    with (home / "graph.lbdb").open("rb+") as file:
        file.seek(len(b"LBUG"))
        file.write(bytes([200]))
    with pytest.raises(SensegraphError, match=r"is whole.*pip install ladybug"):
        Graph().info()


@pytest.mark.skipif(sys.platform != "linux", reason="hides a Linux library")
@pytest.mark.usefixtures("newest_ladybug")
def test_a_missing_openssl_is_named(sources, wsd, tmp_path):
    Graph().load(**sources)
    (tmp_path / "libssl.so.3").touch()
    hidden = os.environ | {"LD_LIBRARY_PATH": str(tmp_path)}
    said = wsd("query", "RETURN 1", env=hidden, fails="needs OpenSSL 3")
    assert "backup" not in said
