import json
from pathlib import Path

import pytest

from sensegraph import SensegraphError, Tagger

DOCUMENTS = {
    "river": "🎉 It was late.  We fished from the\r\nbank of the river.",
    "town": "The bank lends money. A truck and two fire engines stood at the airport, by a plane.",
    "empty": "",
}


@pytest.fixture
def indexed(graph):
    Tagger(graph).index(DOCUMENTS.items())
    return graph


def found(graph, sense, **options):
    return [(hit.document, hit.text) for hit in graph.search(sense, **options)]


def counts(graph):
    return [graph.info()["counts"][name] for name in ("Document", "Sentence", "MENTIONS")]


@pytest.mark.parametrize("few", [0, 500])
def test_search_by_sense_by_kind_and_by_common_sense(indexed, monkeypatch, few):
    monkeypatch.setattr("sensegraph.cypher.search._FEW", few)
    (hit,) = indexed.search("bank.n.01")
    assert (hit.document, hit.sentence) == ("river", "We fished from the\r\nbank of the river.")
    assert DOCUMENTS["river"][hit.start : hit.end] == hit.text == "bank"
    assert found(indexed, "vehicle.n.01") == [
        ("town", word) for word in ("truck", "fire engines", "plane")
    ]
    assert found(indexed, "vehicle%1:06:00::", limit=1) == [("town", "truck")]
    assert (
        found(indexed, "fly.v.01", related="used for")
        == found(indexed, "plane.n.01")
        == [("town", "plane")]
    )


def test_indexing_again_replaces_what_changed_and_skips_the_rest(indexed):
    report = Tagger(indexed).index((DOCUMENTS | {"town": "A goose."}).items())
    assert (report.indexed, report.unchanged, report.mentions) == (1, 2, 1)
    assert (found(indexed, "vehicle.n.01"), found(indexed, "goose.n.01")) == (
        [],
        [("town", "goose")],
    )
    assert counts(indexed) == [3, 2, 3]
    indexed.remove_documents(["town", "empty"])
    assert (indexed.documents(), counts(indexed)) == (["river"], [1, 1, 2])


def test_documents_survive_loading_and_linking_and_do_not_change_the_knowledge(graph):
    revision = graph.snapshot(linked=True).revision
    Tagger(graph).index(DOCUMENTS.items())
    assert graph.snapshot(linked=True).revision == revision
    before = graph.search("thing.n.01")
    graph.load(conceptnet="none")
    graph.disambiguate_conceptnet(method="profile")
    assert graph.search("thing.n.01") == before != []


def test_indexing_keeps_the_fingerprint_but_hides_no_other_change(graph):
    tagger, before = Tagger(graph), graph.store.fingerprint()
    tagger.index(DOCUMENTS.items())
    graph.remove_documents("town")
    assert graph.store.fingerprint() == before
    graph.query("MATCH (s:Synset {name: 'huge.s.01'}) SET s.gloss = 'vast'", write=True)
    tagger.index([("new", "A goose.")])
    assert "vast" in graph.snapshot(linked=True).knowledge.lexicon.glosses


def test_any_name_is_kept_as_text_and_none_is_taken_twice(graph):
    names = [7, Path("a/b"), '{"a":  1}', "'}) DETACH DELETE n //"]
    Tagger(graph).index([(name, "A goose.") for name in names * 2])
    assert graph.documents() == sorted(map(str, names))
    graph.remove_documents(names)
    with pytest.raises(SensegraphError, match="Two different documents are named a"):
        Tagger(graph).index([("a", "A goose."), ("a", "A truck.")])
    assert found(graph, "thing.n.01") == [("a", "goose")]


def test_the_users_edge_to_a_sentence_outlives_its_document(indexed, capsys):
    if not indexed.store.remote:
        indexed.query("CREATE REL TABLE LIKES(FROM Word TO Sentence)", write=True)
    indexed.query(
        "MATCH (w:Word {text: 'goose'}), (s:Sentence {offset: 0}) CREATE (w)-[:LIKES]->(s)",
        write=True,
    )
    indexed.remove_documents(["town"])
    assert found(indexed, "money.n.01") == []
    assert indexed.query("MATCH ()-[:LIKES]->(s) RETURN s.text AS text") == [
        {"text": "The bank lends money."}
    ]
    indexed.query(capsys.readouterr().err.split('"')[-2], write=True)
    assert counts(indexed) == [2, 1, 2]


def note(graph, table, pattern):
    if not graph.store.remote:
        graph.query(f"ALTER TABLE {table} ADD IF NOT EXISTS note STRING", write=True)
    graph.query(f"MATCH {pattern} SET x.note = 'mine'", write=True)


@pytest.mark.parametrize("mentions_per_write", [1, 100_000])
def test_what_the_user_put_on_a_document_follows_it(indexed, monkeypatch, mentions_per_write):
    limits = dict.fromkeys(("ladybug", "neo4j"), (mentions_per_write, mentions_per_write))
    monkeypatch.setattr("sensegraph.cypher.index._MENTIONS_PER_WRITE", limits)
    monkeypatch.setattr(
        "sensegraph.cypher.index._DELETED_SENTENCES_PER_WRITE", mentions_per_write - 1
    )
    monkeypatch.setattr("sensegraph.cypher.embedded_session.LONGEST_LIST", mentions_per_write - 1)
    money = "(:Sentence)-[x:MENTIONS]->(:Synset {name: 'money.n.01'})"
    note(indexed, "Document", "(x:Document {name: 'town'})")
    note(indexed, "Sentence", "(x:Sentence {text: 'The bank lends money.'})")
    note(indexed, "MENTIONS", money)
    indexed.query(f"MATCH {money} SET x.key = 'mine'", write=True)
    indexed.query(
        "MATCH (d:Document {name: 'town'}) CREATE (:Sentence {id: 'mine'})-[:IN_DOCUMENT]->(d)",
        write=True,
    )
    text = "A goose flew. " * 3000 + "The bank lends money."
    Tagger(indexed).index([("town", text)])
    assert indexed.query(
        "MATCH (:Sentence {id: 'mine'})-[:IN_DOCUMENT]->(d:Document)<-[:IN_DOCUMENT]-(s:Sentence), "
        "(s)-[m:MENTIONS]->(:Synset {name: 'money.n.01'}) "
        "RETURN d.current AND d.note = s.note AND s.note = m.note AS kept, m.key AS edited"
    ) == [{"kept": True, "edited": "mine"}]
    (hit,) = indexed.search("money.n.01")
    assert (hit.start, hit.text) == (text.index("money"), "money")
    assert (len(found(indexed, "goose.n.01")), found(indexed, "truck.n.01")) == (3000, [])


@pytest.mark.parametrize(
    ("table", "pattern", "named"),
    [
        ("Sentence", "(x:Sentence {offset: 0})", "'The bank lends money.': note"),
        ("MENTIONS", "()-[x:MENTIONS]->(:Synset {name: 'money.n.01'})", "money.n.01: note"),
    ],
)
def test_a_note_that_would_be_lost_is_named(indexed, table, pattern, named):
    note(indexed, table, pattern)
    before = indexed.search("thing.n.01")
    with pytest.raises(SensegraphError, match=named):
        Tagger(indexed).index([("town", "A goose.")])
    with pytest.raises(SensegraphError, match=named) as refusal:
        indexed.remove_documents("town")
    assert indexed.search("thing.n.01") == before
    finding = str(refusal.value).splitlines()[-1]
    indexed.query(finding.replace("RETURN x", "SET x.note = NULL"), write=True)
    indexed.remove_documents("town")
    assert counts(indexed) == [2, 1, 2]


def test_documents_of_another_model_or_other_options_are_tagged_again(indexed, monkeypatch):
    assert indexed.info()["out_of_date"] == []
    for indexing in (3, 0):
        assert Tagger(indexed, method="first-sense").index(DOCUMENTS.items()).indexed == indexing
    assert indexed.info()["out_of_date"] == []
    Tagger(indexed, method="ppr").index(DOCUMENTS.items())
    monkeypatch.setattr("sensegraph.encoder.spec.ModelSpec.digest", "another")
    stale = indexed.info()["out_of_date"]
    assert [(each["step"], each.get("documents")) for each in stale] == [
        ("glosses", None), ("index", 3)
    ]  # fmt: skip
    assert Tagger(indexed, method="ppr").index(DOCUMENTS.items()).indexed == 3
    assert indexed.info()["out_of_date"] == []


@pytest.mark.parametrize("table", ["Sentence", "MENTIONS"])
def test_a_kill_keeps_the_old_version_and_the_next_run_cleans_up(indexed, table, killed_after):
    before = indexed.search("thing.n.01")
    killed_after(table, "Tagger().index([('town', 'A goose.')])")
    assert indexed.search("thing.n.01") == before
    Tagger(indexed).index([("town", "A goose.")])
    assert counts(indexed) == [3, 2, 3]


@pytest.mark.parametrize("then", ["index", "move", "remove"])
def test_a_kill_between_a_long_documents_transactions_keeps_its_old_version(
    graph, killed_after, wsd, tmp_path, then
):
    (folder := tmp_path / "texts").mkdir()
    (file := folder / "a.txt").write_text("A truck stood. The bank lends money.")
    wsd("index", folder)
    note(graph, "Sentence", "(x:Sentence {text: 'The bank lends money.'})")
    before = graph.search("thing.n.01")
    killed_after(
        "none",
        "from sensegraph.cypher import index\n"
        "index._MENTIONS_PER_WRITE = {'ladybug': (1, 1), 'neo4j': (1, 1)}\n"
        "index.documents.tell_of_survivors = lambda *_: os.kill(os.getpid(), signal.SIGKILL)\n"
        f"Tagger().index([({str(file)!r}, 'The bank lends money. ' + 'A goose flew. ' * 3000)])",
    )
    assert (graph.search("thing.n.01"), graph.documents()) == (before, [str(file)])
    if then == "remove":
        graph.query("MATCH (s:Sentence) SET s.note = NULL", write=True)
        wsd("index", "--remove", folder)
        assert counts(graph) == [0, 0, 0]
        return
    file = file.rename(folder / "b.txt") if then == "move" else file
    wsd("index", folder)
    assert found(graph, "thing.n.01") == [(str(file), hit.text) for hit in before]
    assert counts(graph)[:2] == [1, 2]
    assert graph.query("MATCH (s:Sentence {note: 'mine'}) RETURN s.offset AS at") == [{"at": 15}]


def test_a_word_in_markup_is_found_at_its_place_in_the_source(graph, wsd, tmp_path):
    page = "<p>The <b>goose</b> &amp; the <i>truck</i>.</p>"
    (tmp_path / "a.html").write_text(page, "utf-16")
    wsd("index", tmp_path / "a.html", "--encoding", "utf-16")
    assert "1 unchanged" in wsd("index", tmp_path / "a.html")
    assert [(hit.text, page[hit.start : hit.end]) for hit in graph.search("thing.n.01")] == [
        ("goose", "goose"), ("truck", "truck")
    ]  # fmt: skip


def test_unknown_senses_and_relations_get_near_matches(shared):
    for sense, related, hint in [
        ("bank.n.09", None, "bank.n.01, bank.n.02"),
        ("vehicel.n.01", None, "Did you mean: vehicle"),
        ("fly.v.01", "PartOf", "lead to it: .*UsedFor"),
    ]:
        with pytest.raises(SensegraphError, match=hint):
            shared.search(sense, related=related)


def test_the_commands(graph, wsd, tmp_path):
    (folder := tmp_path / "texts").mkdir()
    (folder / "a.txt").write_text("A goose swam.")
    (folder / "b.txt").write_bytes(b"caf\xe9")
    wsd("index", folder, fails="b.txt, line 1: not UTF-8")
    hit = json.loads(wsd("search", "goose.n.01", "--json"))
    assert [hit[name] for name in ("document", "start", "end", "text", "synset", "sentence")] == [
        str(folder / "a.txt"), 2, 7, "goose", "goose.n.01", "A goose swam."
    ]  # fmt: skip
    assert "bank.n.02" in wsd("search", "banks")
    assert wsd("index", "--remove", folder) == "1 removed\n"
    wsd("search", "goose.n.01", fails="No documents are indexed")


def test_records_are_indexed_and_follow_their_file(graph, wsd, tmp_path):
    table, lines = tmp_path / "a.csv", tmp_path / "a.jsonl"
    table.write_text("id,body\nx,A goose.\ny/z,A truck.\n")
    lines.write_text('{"text": "", "goose": 1}\n{"text": "Some wood."}\n')
    command = ["index", table, "--column", "body", "--id-column", "id"]
    wsd(*command)
    wsd("index", lines)
    assert found(graph, "thing.n.01") == [
        (f"{table}/x", "goose"), (f"{table}/y/z", "truck"), (f"{lines}/2", "wood")
    ]  # fmt: skip
    table.write_text("id,body\nx,A goose.\n")
    assert wsd(*command) == "0 indexed, 1 unchanged, 0 mentions, 1 removed\n"
    assert wsd("index", "--remove", lines) == "2 removed\n"
    assert graph.documents() == [f"{table}/x"]
