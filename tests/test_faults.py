"""Kills, full disks, damaged caches, races, closed pipes and Ctrl-C. `--kills 20` is thorough."""

import multiprocessing
import os
import random
import re
import resource
import signal
import subprocess
import sys
import time

import pandas as pd
import pytest
import tiny

from sensegraph import Graph, Tagger, similar

WSD = [sys.executable, "-m", "sensegraph"]
TEXT = "The carpenter took the plane to the bank of the river."
# A child that is forked with these imported spends its time on the work that is to be killed.
FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload(
    [
        "ladybug",
        "neo4j",
        "sensegraph.tagger",
        "sensegraph.linking.learned",
        "sensegraph.linking.relink",
    ]
)
CHILD = """
import os, pandas as pd
from sensegraph import Graph, Tagger
os.environ.clear()
os.environ.update(environment)
graph = Graph()
def fact(**keys):
    return pd.DataFrame([{"relation": "HasA", "start": "wing", "end": "plane", **keys}])
"""
# Each command with one that undoes it. Both are killed.
WRITERS = {
    "load": ("graph.load(conceptnet=other)", "graph.load(conceptnet=conceptnet)"),
    "disambiguate-conceptnet": (
        "graph.disambiguate_conceptnet(method='first-sense')",
        "graph.disambiguate_conceptnet(min_confidence=0)",
    ),
    "add and forget": ("graph.add(fact())", "graph.forget(fact())"),
    "pin": ("graph.add(fact(end_key='plane.n.02'))", "graph.add(fact(end_key='plane.n.03'))"),
    "index": (
        "Tagger().index([('b', 'A goose. ' * 99)])",
        "Tagger().index([('b', 'Geese flew.')])",
    ),
    "index --remove": ("Tagger().index([('b', 'A goose.')])", "graph.remove_documents(['b'])"),
    "query --write": tuple(
        f"graph.query(\"MATCH (s:Synset) SET s.examples = ['{mark}']\", write=True)"
        for mark in "ab"
    ),
}


def state(graph):
    """What a user would see, after the next tagging has finished any half-done work."""
    tags = Tagger(graph).tag(TEXT)
    queries = [
        "MATCH (a)-[e:ASSERTS]->(b) RETURN a.text, b.text, e.id, e.end_key",
        "MATCH (a)-[e:COMMONSENSE]->(b) RETURN a.id, b.id, e.assertion, e.confidence",
        "MATCH (a)-[e:MEANS]->(b) RETURN a.text, b.id, e.count",
        "MATCH (s:Synset) RETURN s.id, s.examples",
    ]
    rows = [sorted(map(str, graph.query(query))) for query in queries]
    return tags, rows, graph.documents(), graph.search("goose.n.01")


@pytest.fixture
def other(tmp_path):
    return tiny.write_conceptnet(tmp_path / "other", "plane | wing | HasA\nsaw | wood | UsedFor")


@pytest.fixture
def run(graph, sources, other):
    """Run a statement in a child, which may be killed, and give the seconds that it took."""
    names = {"environment": dict(os.environ), "other": other, "conceptnet": sources["conceptnet"]}

    def run(statement, kill_after=None):
        child = FORKS.Process(target=exec, args=(CHILD + statement, names))
        started = time.monotonic()
        child.start()
        child.join(kill_after)
        child.kill()
        child.join()
        assert child.exitcode in (0, kill_after and -signal.SIGKILL)
        return time.monotonic() - started

    return run


@pytest.fixture
def kills(request):
    """For each kill, the share of the command's time after which it comes."""
    rng = random.Random(request.node.name)
    return [rng.uniform(0.1, 1) for _ in range(request.config.getoption("--kills"))]


@pytest.mark.parametrize("command", WRITERS)
def test_a_kill_leaves_the_graph_as_before_or_as_after(graph, run, kills, command):
    graph.add(pd.DataFrame([{"relation": "HasA", "start": "truck", "end": "goose"}]))
    Tagger(graph).index([("a", "My goose.")])
    timed = [(run(statement), state(graph)) for statement in WRITERS[command]]
    assert timed[0][1] != timed[1][1]
    for turn, share in enumerate(kills):
        statement, (seconds, after) = WRITERS[command][turn % 2], timed[turn % 2]
        run(statement, share * min(seconds, timed[1][0]))
        found = state(graph)
        assert found in (timed[0][1], timed[1][1])
        if found != after:
            run(statement)
            assert state(graph) == after


def test_gloss_edges_are_whole_after_a_kill(graph, run, kills, sources, other):
    def glossed():
        tags = Tagger(graph, method="ppr").tag(TEXT)
        edges = graph.query("MATCH (a)-[:GLOSS]->(b) RETURN a.id, b.id ORDER BY a.id, b.id")
        return tags, edges, state(graph)

    def drop_them():
        for conceptnet in (other, sources["conceptnet"]):
            graph.load(conceptnet=conceptnet)
        assert not graph.snapshot(linked=True).manifest.glossed

    expected, statement = glossed(), "graph.snapshot(linked=True, glossed=True)"
    assert expected[1]
    drop_them()
    seconds = run(statement)
    for share in kills:
        drop_them()
        run(statement, share * seconds)
        assert glossed() == expected


@pytest.mark.parametrize(("format", "last"), [("tsv", ""), ("neo4j-admin", "import.args")])
def test_a_killed_export_is_whole_or_not_there(graph, run, kills, tmp_path, format, last):
    def written(out):
        return [file.read_bytes() for file in (sorted(out.glob("[A-Z]*[A-Z].csv")) or [out])]

    graph.snapshot(linked=True)
    seconds = run(f"graph.export('{tmp_path}/whole', '{format}')")
    for turn, share in enumerate(kills):
        run(f"graph.export('{tmp_path}/{turn}', '{format}')", share * seconds)
        out = tmp_path / str(turn)
        assert not (out / last).exists() or written(out) == written(tmp_path / "whole")


def test_a_pin_survives_a_kill_while_it_is_replaced(graph, killed_after):
    fact = {"relation": "HasA", "start": "wing", "end": "plane"}
    graph.add(pd.DataFrame([fact | {"end_key": "plane.n.03"}]))
    fact["end_key"] = "plane.n.02"
    killed_after("ASSERTS", f"import pandas; Graph().add(pandas.DataFrame([{fact}]))")
    graph.snapshot(linked=True)
    pins = graph.query("MATCH ()-[e:ASSERTS {source: 'user'}]->() RETURN e.end_key AS key")
    assert pins == [{"key": "plane%1:06:01::"}]


def test_a_full_disk_is_reported_and_loses_nothing(home, sources, wsd, tmp_path):
    graph = Graph()
    graph.load(**sources)
    Tagger(graph).index([("a", "My goose.")])
    before, size = state(graph), graph.home.graph.stat().st_size
    (tmp_path / "text").write_text("A goose. " * 5000)
    (tmp_path / "links.tsv").write_text("kept")
    for room, *command in (
        (size // 2, "disambiguate-conceptnet"),
        (size, "index", tmp_path / "text"),
        (100, "export", tmp_path / "links.tsv"),
        (100, "similar", "goose"),
    ):

        def limit(room=room):
            resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

        wsd(*command, fails="Error: ", preexec_fn=limit)
    assert (state(graph), (tmp_path / "links.tsv").read_text()) == (before, "kept")
    with open("/dev/full", "wb") as full:  # noqa: PTH123
        done = subprocess.run([*WSD, "tag", TEXT], stdout=full, stderr=subprocess.PIPE, check=False)
    assert (done.returncode, done.stderr.count(b"\n")) == (1, 1)
    assert b"No space left" in done.stderr


def test_a_disk_that_really_fills_at_any_point(home, sources, tmp_path):
    """A small tmpfs, in a mount namespace of its own, gets a little more room for each try."""
    if subprocess.run(["sh", "-c", "unshare -rm true"], check=False).returncode:
        pytest.skip("user namespaces are not available")
    Graph().load(**sources)
    Tagger().index([("a", "My goose.")])
    (tmp_path / "text").write_text("A goose. " * 5000)
    (tmp_path / "small").mkdir()
    script = """
        set -e; mount -t tmpfs none small; cp -a home/. small; export WSD_HOME=$PWD/small
        "$@" tag "The caches are whole." >/dev/null
        used=$(du -sk small | cut -f1); size=$(du -k small/graph.lbdb | cut -f1)
        for room in 0 $((size / 2)) $((size + 16)) $((size + 300)) $((9 * size)); do
          mount -o remount,size=$((used + room))k small
          "$@" index text >/dev/null || echo failed
          "$@" search --json goose.n.01 | wc -l
        done
    """
    command = ["unshare", "-rm", "sh", "-c", script, "-", *WSD]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.stdout.split() == ["failed", "1"] * 4 + ["5001"], done.stderr
    said = re.findall(r"^Error: .*small.*: No space left on device\.", done.stderr, re.M)
    assert len(said) == len(done.stderr.splitlines()) == 4, done.stderr
    assert "durable" not in done.stderr


def test_damage_to_any_cache_changes_no_answer(sources):
    graph, rng = Graph(), random.Random(0)
    graph.load(**sources)
    row = pd.DataFrame([{"relation": "UsedFor", "start": "plane", "end": "wood"}])

    def answers():
        graph = Graph()  # an old one has the caches in memory
        tags = Tagger(graph, coarse=True).tag(TEXT), Tagger(graph, method="ppr").tag(TEXT)
        return tags, similar("goose", graph), graph.link(row).to_dict()

    Tagger(graph, method="ppr")
    expected = answers()
    for damage in ("middle", "start", "cut"):
        for file in graph.home.cache.rglob("*"):
            if file.is_file():
                data = bytearray(file.read_bytes())
                at = {"start": 20, "middle": len(data) // 2, "cut": len(data) * 2 // 3}[damage]
                data[at : None if damage == "cut" else at + 64] = rng.randbytes(64)
                file.unlink()  # an open memory map of it must not change
                file.write_bytes(data)
        assert answers() == expected


def test_two_first_runs_at_once(empty, sources):
    load = " ".join(f"--{name} '{path}'" for name, path in sources.items())
    script = f'"$@" load {load} >&2 && "$@" tag --json --method extgm "{TEXT}"'
    runs = [subprocess.Popen(["sh", "-c", script, "-", *WSD], stdout=subprocess.PIPE) for _ in "ab"]
    first, second = (run.communicate()[0] for run in runs)
    assert [run.returncode for run in runs] == [0, 0]
    assert first == second != b""


@pytest.mark.parametrize("options", [["--json"], ["--jobs=2"]])
@pytest.mark.parametrize("how", ["closed pipe", "Ctrl-C"])
def test_an_interrupted_tagging_ends_quietly(built, tmp_path, how, options):
    (tmp_path / "text").write_text(f"{TEXT} " * 50_000)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "start_new_session": True}
    # A job in the background inherits a deaf ear for Ctrl-C.
    pipes["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen([*WSD, "tag", "--file", tmp_path / "text", *options], **pipes) as run:
        run.stdout.read(100)
        if how == "Ctrl-C":
            os.killpg(run.pid, signal.SIGINT)
            run.stdout.read()
        run.stdout.close()
        assert run.stderr.read().strip() == b""  # which waits for the workers to end too
        assert run.wait() == {"closed pipe": 1, "Ctrl-C": 130}[how]
