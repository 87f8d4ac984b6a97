"""Graphs that sensegraph 0.3.0 wrote. tests/data/format-1/make.py says what they hold."""

import json
import lzma
import os
import signal
import subprocess
import sys
from pathlib import Path

import ladybug
import neo4j
import pandas as pd
import pytest

from sensegraph import Graph, Tagger
from sensegraph.core.schema import FORMAT_VERSION

pytestmark = pytest.mark.usefixtures("newest_ladybug")
DATA = Path(__file__).parents[1] / "data" / "format-1"
NODES, EDGES = json.loads(lzma.decompress((DATA / "neo4j.json.xz").read_bytes()))
THE_USERS = {
    "MATCH (n:Note)-[e:ABOUT]->(x) RETURN n.text, e.stars, x.name ORDER BY e.stars": [
        ["noisy", 2, "goose.n.01"],
        ["private", 5, "diary"],
    ],
    "MATCH (s:Synset {colour: 'grey'}) RETURN s.name": [["goose.n.01"]],
    "MATCH (s:Sentence)-[:IN_DOCUMENT]->(d:Document) RETURN s.text, s.mood, d.user_file": [
        ["My goose flew.", "calm", "drawer 3"]
    ],
    "MATCH (a)-[:COMMONSENSE {user_support: 'my uncle'}]->() RETURN a.name": [["carpenter.n.01"]],
    "MATCH (:Synset {name: 'saw.n.01'})-[:COMMONSENSE]->(b) RETURN b.name": [["wood.n.01"]],
    "MATCH (a)-[e:ASSERTS {source: 'user'}]->() RETURN a.text, e.negated, e.start_key "
    "ORDER BY a.text": [
        ["goose", True, None],
        ["plane", False, "plane%1:06:01::"],
        ["truck", False, None],
    ],
    "MATCH (:Synset {name: 'goose.n.01'})-[e:COMMONSENSE {relation: 'CapableOf'}]->() RETURN e": [],
}
KILLED = """
import os, signal, sys
from sensegraph import Graph
from sensegraph.cypher.embedded_session import EmbeddedSession
from sensegraph.cypher.server_session import ServerSession

left = int(sys.argv[1])
for session in (EmbeddedSession, ServerSession):
    def change(self, query, original=session.change, **parameters):
        global left
        original(self, query, **parameters)
        left -= "IF NOT EXISTS" not in query
        if not left:
            os.kill(os.getpid(), signal.SIGKILL)
    session.change = change
Graph().info()
"""


def restore_server(uri):
    with neo4j.GraphDatabase.driver(uri, auth=("neo4j", os.environ["NEO4J_PASSWORD"])) as driver:
        names = {element: f"n{number}" for number, (element, _, _) in enumerate(NODES)}
        nodes = [f"({names[at]}:{':'.join(labels)} $p{names[at]})" for at, labels, _ in NODES]
        values = {f"p{names[at]}": properties for at, _, properties in NODES}
        edges = [f"({names[a]})-[:{t} $e{n}]->({names[b]})" for n, (a, b, t, _) in enumerate(EDGES)]
        values |= {f"e{number}": edge[-1] for number, edge in enumerate(EDGES)}
        driver.execute_query("MATCH (n) DETACH DELETE n")
        driver.execute_query(f"CREATE {', '.join(nodes + edges)}", values)


def restore_file(home):
    (home / "graph.lbdb").write_bytes(lzma.decompress((DATA / "graph.lbdb.xz").read_bytes()))
    return home / "graph.lbdb"


@pytest.fixture
def restore(empty, home):
    return lambda: (
        restore_server(empty.store.location) if empty.store.remote else restore_file(home)
    )


def check_the_users_data(graph):
    for query, expected in THE_USERS.items():
        assert [list(row.values()) for row in graph.query(query)] == expected, query
    table = "Negated" if graph.store.remote else "user_Negated"
    assert graph.query(f"MATCH (n:{table}) RETURN n.text AS text") == [{"text": "mine"}]
    assert [hit.document for hit in graph.search("goose.n.01")] == ["diary"]
    assert graph.info()["format"] == FORMAT_VERSION


def test_it_opens_whole_and_takes_every_kind_of_write(empty, restore, sources):
    restore()
    assert Tagger(empty).tag("a goose")[0].synset == "goose.n.01"
    check_the_users_data(empty)
    counts = empty.info()["counts"]
    for table in ("HAS_SENSE", "HYPERNYM", "GLOSS", "ASSERTS", "COMMONSENSE", "MEANS", "MENTIONS"):
        assert counts[table] == sum(edge[2] == table for edge in EDGES) > 0
    empty.load(**sources)
    empty.disambiguate_conceptnet(min_confidence=0)
    row = pd.DataFrame([{"relation": "HasA", "start": "wing", "end": "plane"}])
    empty.add(row)
    empty.forget(row)
    Tagger(empty).index([("diary", "My goose flew."), ("new", "A river.")])
    empty.remove_documents(["new"])
    check_the_users_data(empty)


def test_a_kill_after_any_statement_loses_nothing(empty, restore):
    for statements in (1, 2, 3, 4, 8, 12, 16):
        restore()
        status = subprocess.run([sys.executable, "-c", KILLED, str(statements)]).returncode
        check_the_users_data(empty)
        if status != -signal.SIGKILL:
            break
    assert statements > 4


def test_the_user_hears_of_new_names_and_removed_text_is_erased(home, wsd, run_wsd):
    assert b"marmalade" in restore_file(home).read_bytes()
    said = run_wsd("info").stderr.decode()
    assert "Your property COMMONSENSE.support is now called user_support" in said
    assert b"marmalade" not in (home / "graph.lbdb").read_bytes()


def test_a_read_only_home_says_what_to_do(tmp_path, read_only):
    (home := tmp_path / "home").mkdir()
    restore_file(home)
    command = [*read_only(home), sys.executable, "-m", "sensegraph", "tag", "A goose."]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 1 and "writable copy" in done.stderr


def test_the_installed_ladybug_reads_the_file(home):
    """If a change of ladybug's version fails this, users need a way to convert their files."""
    with ladybug.Database(restore_file(home), read_only=True) as database:
        assert ladybug.Connection(database).execute("MATCH (n:Note) RETURN n").get_num_tuples() == 2
    assert Graph().documents() == ["diary"]
