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


@pytest.mark.parametrize(
    "query",
    [
        "CHECKPOINT",
        "COPY (RETURN 1) TO '{out}'",
        "/* MATCH */ EXPORT DATABASE '{out}'",
        "RETURN ';'; COPY (RETURN 1) TO '{out}'",
        "PROFILE COPY (RETURN 1) TO '{out}'",
    ],
)
def test_a_read_only_query_writes_no_file(shared, tmp_path, query):
    with pytest.raises(SensegraphError, match="--write"):
        shared.query(query.format(out=tmp_path / "out.csv"))
    assert not (tmp_path / "out.csv").exists()
    assert shared.query("// a comment; and more\nRETURN 'a;b' AS text;") == [{"text": "a;b"}]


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
