import os

import neo4j
import py2neo
import pytest

from sensegraph import Graph, SensegraphError, Tagger


@pytest.fixture
def cypher(server):
    """Run a query as another client would."""
    with neo4j.GraphDatabase.driver(server, auth=("neo4j", os.environ["NEO4J_PASSWORD"])) as driver:
        yield lambda query: [record.values() for record in driver.execute_query(query).records]


@pytest.fixture
def loaded(server, home, sources):
    with Graph() as graph:
        graph.load(**sources)
        graph.disambiguate_conceptnet(min_confidence=0)
        yield graph


def test_it_holds_the_same_knowledge_as_the_embedded_graph(loaded, shared):
    assert loaded.snapshot(linked=True).revision == shared.snapshot(linked=True).revision


def test_the_users_nodes_with_our_labels_are_neither_changed_nor_used(cypher, home, sources):
    cypher(
        "CREATE (:Word {text: 'plane'})-[:HAS_SENSE {key: 'mine'}]->(:Synset {id: '00000003-n'})"
    )
    with Graph() as graph:
        graph.load(**sources)
        cypher(
            "MATCH (mine:Synset WHERE mine.name IS NULL), (a:Synset {name: 'plane.n.02'}), "
            "(b:Synset {name: 'quickly.r.01'}) CREATE (a)-[:HYPERNYM]->(mine)<-[:HYPERNYM]-(b)"
        )
        graph.load(conceptnet="none")
        tagger = Tagger(graph, method="extgm", paper=True, backoff=False)
        assert tagger.tag_spans("plane quickly", [(0, 5, "plane", "n"), (6, 13)])[0] is None
    assert cypher(
        "MATCH (n)-[e]-() WHERE NOT n:Sensegraph RETURN count(DISTINCT n), count(DISTINCT e)"
    ) == [[2, 3]]


def test_an_edit_from_another_client_is_noticed(loaded, cypher):
    before = len(loaded.snapshot(linked=True).knowledge.links.ends)
    cypher(
        "MATCH (a:Synset {name: 'saw.n.01'}), (b:Synset {name: 'wood.n.01'}) "
        "CREATE (a)-[:COMMONSENSE]->(b)"
    )
    assert len(loaded.snapshot(linked=True).knowledge.links.ends) == before + 1


@pytest.mark.parametrize(
    "query",
    [
        "CREATE USER other SET PASSWORD 'long enough'",
        "DROP INDEX sensegraph_word",
        "PROFILE CREATE (:Note)",
        "UNWIND [1] AS n CALL (n) { CREATE (:Note) } IN TRANSACTIONS",
        "CALL db.createLabel('Note')",
    ],
)
def test_administration_needs_write_too(loaded, query):
    with pytest.raises(SensegraphError, match="--write"):
        loaded.query(query)
    assert len(loaded.query("SHOW USERS")) == 1


def test_login_and_connection_faults_are_explained_without_the_password(
    server, wsd, monkeypatch, free_port
):
    monkeypatch.setenv("NEO4J_PASSWORD", "wrong-secret")
    messages = [
        wsd("info", fails="refused the login"),
        wsd(
            "--neo4j",
            f"bolt://127.0.0.1:{free_port()}",
            "info",
            fails="Check that the server is running",
        ),
        wsd("info", "--neo4j", "bolt://neo4j:wrong-secret@127.0.0.1", fails="not in the URI"),
        wsd("info", "--neo4j", "127.0.0.1", fails="is not a Neo4j URI"),
    ]
    assert "secret" not in "".join(messages)


def test_py2neo_reads_the_graph(loaded, server):
    client = py2neo.Graph(server, auth=("neo4j", os.environ["NEO4J_PASSWORD"]))
    assert client.nodes.match("Synset", name="goose.n.01").first()["lexname"] == "noun.animal"
    client.service.connector.close()


def test_the_export_goes_through_neo4j_admin_and_a_lost_server_is_reported(
    shared, home, neo4j_local, tmp_path
):
    shared.export(tmp_path / "export", "neo4j-admin")
    with neo4j_local(tmp_path / "neo4j") as (uri, run):
        run("admin", "database", "import", "full", "@import.args", cwd=tmp_path / "export")
        run("start")
        with Graph(neo4j=uri) as graph:
            assert graph.load().rows_changed == 0
            assert graph.snapshot(linked=True).revision == shared.snapshot(linked=True).revision
            assert graph.info()["counts"] == shared.info()["counts"]
            run("stop")
            with pytest.raises(SensegraphError, match="No connection to Neo4j"):
                graph.load()


def test_a_writer_that_lost_its_lock_commits_nothing_more(loaded, cypher):
    with pytest.raises(SensegraphError, match="kept other writers out"):  # noqa: SIM117
        with loaded.store.writing() as session:
            ((holder,),) = cypher(
                "SHOW TRANSACTIONS YIELD transactionId, activeLockCount, currentQuery "
                "WHERE activeLockCount > 0 AND NOT currentQuery STARTS WITH 'SHOW' "
                "RETURN transactionId"
            )
            cypher(f"TERMINATE TRANSACTION '{holder}'")
            session.change("CREATE (:Late)")
    assert cypher("MATCH (n:Late) RETURN n") == []


def test_an_old_server_and_a_closed_graph_are_named(loaded, monkeypatch):
    loaded.close()
    with pytest.raises(SensegraphError, match="has been closed"):
        loaded.documents()
    monkeypatch.setattr("sensegraph.cypher.server._OLDEST", (99, 0))
    with pytest.raises(SensegraphError, match=r"is Neo4j/5\.26.* needs Neo4j 99\.0 or later"):
        Graph()
