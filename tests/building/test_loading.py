"""What both stores promise about loading."""

import subprocess
import sys

import pytest
import tiny

from sensegraph import Graph, SensegraphError
from sensegraph.core.schema import TABLES


def contents(graph):
    with graph.store.reading() as session:
        return {
            name: sorted(map(str, session.read(table).to_numpy().tolist()))
            for name, table in TABLES.items()
        }


def column(graph, query):
    return [next(iter(row.values())) for row in graph.query(query)]


@pytest.fixture
def smaller(tmp_path):
    return tiny.write_conceptnet(
        tmp_path / "smaller.graph", "plane | fly | UsedFor\nsaw | wood | UsedFor"
    )


def test_the_public_model_can_be_queried(graph):
    senses = (
        "MATCH (:Word {text: 'plane'})-[s:HAS_SENSE]->(x:Synset {pos: 'n'}) "
        "RETURN x.name ORDER BY s.number"
    )
    assert column(graph, senses) == ["airplane.n.01", "plane.n.02", "plane.n.03"]
    assert graph.query("MATCH (s:Synset {name: 'wing.n.01'}) RETURN s") == [
        {
            "s": {
                "_label": "Synset",
                "id": tiny.synset_id("wing"),
                "name": "wing.n.01",
                "pos": "n",
                "gloss": "the flat part that holds an aircraft up",
                "examples": [],
                "lexname": "noun.artifact",
            }
        }
    ]
    assert graph.info()["counts"]["ASSERTS"] == 11


def test_a_bare_load_keeps_the_sources_and_changes_nothing(graph):
    before = contents(graph)
    assert graph.load().rows_changed == 0
    assert contents(graph) == before


def test_other_sources_and_back_gives_the_same_graph(graph, sources, smaller, tmp_path):
    before = contents(graph)
    edited = tiny.write_wordnet(
        tmp_path / "edited", synsets=tiny.SYNSETS.replace("very big", "vast")
    )
    graph.load(conceptnet=smaller, wordnet=edited)
    assert column(graph, "MATCH (c:Concept) RETURN c.text ORDER BY c.text") == [
        "fly",
        "plane",
        "saw",
        "wood",
    ]
    assert column(graph, "MATCH (s:Synset {name: 'huge.s.01'}) RETURN s.gloss") == ["vast"]
    assert graph.info()["counts"]["COMMONSENSE"] == 2
    graph.load(**sources)
    assert contents(graph) == before


def test_no_load_loses_what_the_user_added(graph, smaller):
    if not graph.store.remote:
        graph.query(
            "CREATE NODE TABLE Note(text STRING PRIMARY KEY); "
            "CREATE REL TABLE ABOUT(FROM Note TO Concept); "
            "ALTER TABLE Concept ADD stars INT64",
            write=True,
        )
    for change in (
        "MATCH (c:Concept {text: 'goose'}) CREATE (:Note {text: 'mine'})-[:ABOUT]->(c)",
        "MATCH (c:Concept {text: 'money'}) SET c.stars = 5",
        "CREATE (:Word {text: 'sensegraph'})",
        "MATCH (a:Synset {name: 'saw.n.01'}), (b:Synset {name: 'wood.n.01'}) "
        "CREATE (a)-[:HYPERNYM]->(b), (a)-[:COMMONSENSE {relation: 'Cuts'}]->(b)",
    ):
        graph.query(change, write=True)
    graph.load(conceptnet=smaller)
    graph.disambiguate_conceptnet(method="first-sense")
    assert column(graph, "MATCH (:Note)-[:ABOUT]->(c) RETURN c.text") == ["goose"]
    assert column(graph, "MATCH (c:Concept) WHERE c.stars = 5 RETURN c.text") == ["money"]
    assert column(graph, "MATCH (w:Word {text: 'sensegraph'}) RETURN count(w)") == [1]
    assert column(graph, "MATCH (:Synset {name: 'saw.n.01'})-[:HYPERNYM]->(b) RETURN count(b)") == [
        2
    ]
    assert column(graph, "MATCH ()-[e:COMMONSENSE {relation: 'Cuts'}]->() RETURN count(e)") == [1]


def test_a_load_that_would_drop_the_users_property_on_an_edge_is_refused(graph, smaller):
    if not graph.store.remote:
        graph.query("ALTER TABLE ASSERTS ADD note STRING", write=True)
    graph.query("MATCH (:Concept {text: 'goose'})-[e:ASSERTS]->() SET e.note = 'mine'", write=True)
    before = contents(graph)
    with pytest.raises(SensegraphError, match="carry properties of yours"):
        graph.load(conceptnet=smaller)
    assert contents(graph) == before


def test_a_failed_load_leaves_the_graph_whole(graph, tmp_path):
    before = contents(graph)
    (tmp_path / "cut").write_text("a\tb\t{'freq': 5")
    with pytest.raises(SensegraphError, match="cut short"):
        graph.load(conceptnet=tmp_path / "cut")
    assert contents(graph) == before


@pytest.mark.parametrize("table", ["ASSERTS", "COMMONSENSE"])
def test_after_a_kill_nothing_half_written_is_shown_and_the_next_load_finishes(
    graph, smaller, table, killed_after
):
    before = contents(graph)
    killed_after(table, f"Graph().load(conceptnet={str(smaller)!r})")
    if graph.store.remote:
        with pytest.raises(SensegraphError, match="half written"):
            graph.query("MATCH (n) RETURN count(n)")
        graph.load()
    else:
        assert contents(graph) == before
        graph.load(conceptnet=smaller)
    counts = graph.info()["counts"]
    assert (counts["ASSERTS"], counts["COMMONSENSE"], counts["MEANS"]) == (2, 2, 4)


def test_two_loads_at_once_take_turns(empty, sources):
    command = [
        sys.executable,
        "-m",
        "sensegraph",
        "load",
        *(f"--{k}={v}" for k, v in sources.items()),
    ]
    assert [run.wait() for run in [subprocess.Popen(command) for _ in range(2)]] == [0, 0]
    assert empty.info()["counts"]["ASSERTS"] == 11


def test_a_newer_format_is_refused(graph):
    graph.query("""MATCH (m:SensegraphMeta) SET m.manifest = '{"format": 99}'""", write=True)
    with pytest.raises(SensegraphError, match="format 99"):
        graph.load()


@pytest.mark.parametrize(
    "query",
    [
        "CREATE (:Word {text: 'x'})",
        "MATCH (w:Word) SET w.text = w.text + '!'",
        "MATCH (n:Concept) DETACH DELETE n",
        "RETURN 1; CREATE (:Word {text: 'x'})",
    ],
)
def test_a_query_cannot_write_unless_asked(graph, query):
    before = contents(graph)
    with pytest.raises(SensegraphError):
        graph.query(query)
    assert contents(graph) == before


def test_the_caches_follow_an_edit_and_recover_from_damage(graph):
    def glosses(graph=graph):
        return graph.snapshot(linked=True).knowledge.lexicon.glosses

    assert "vast" not in glosses()
    graph.query("MATCH (s:Synset {name: 'huge.s.01'}) SET s.gloss = 'vast'", write=True)
    assert "vast" in glosses()
    (file,) = graph.home.cache.glob("graph-*/arrays/*.npz")
    file.write_bytes(file.read_bytes().replace(b"vast", b"tiny"))
    with Graph() as afresh:
        assert "vast" in glosses(afresh)
