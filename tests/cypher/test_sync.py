"""What a user puts on our rows follows them, or the change is refused by name."""

import pandas as pd
import pytest
import tiny
from hypothesis import given
from hypothesis import strategies as st

from sensegraph import SensegraphError
from sensegraph.core.schema import TABLES
from sensegraph.cypher import stamps

FLYING = "MATCH (:Synset {name: 'airplane.n.01'})-[x:COMMONSENSE]->(:Synset {name: 'fly.v.01'})"
ROW = {
    "start": "a", "end": "b", "relation": "IsA", "assertion": "1", "method": "learned",
    "source": "conceptnet4", "start_key": "a%1", "end_key": "b%1", "confidence": 0.5,
    "exact": True, "stated": None, "support": None, "assertions": None,
}  # fmt: skip
OTHER = {"relation": "HasA", "method": None, "confidence": 0.25, "exact": False, "support": 2}


def annotate(graph, table, match, column="note STRING", value="'mine'"):
    if not graph.store.remote:
        graph.query(f"ALTER TABLE {table} ADD IF NOT EXISTS {column}", write=True)
    graph.query(f"{match} SET x.{column.split()[0]} = {value}", write=True)


@given(st.sets(st.sampled_from(list(OTHER))), st.sets(st.sampled_from(list(OTHER))))
def test_edits_are_told_from_changes_of_the_source(edited, changed):
    table = TABLES["COMMONSENSE"]
    held = stamps.stamped(table, pd.DataFrame([ROW])).assign(**{n: OTHER[n] for n in edited})
    wanted = pd.DataFrame([ROW | {name: OTHER[name] for name in changed}])
    edits, unknown = stamps.find_edits(table, held, wanted)
    assert unknown[0] == bool(edited & changed - {"exact"})
    assert unknown[0] or {name for name in edits if edits[name][0]} == edited


def test_notes_and_edits_follow_an_edge_through_loads_and_relinking(graph, tmp_path):
    annotate(graph, "COMMONSENSE", FLYING)
    graph.query(f"{FLYING} SET x.exact = false", write=True)
    more = tiny.write_conceptnet(tmp_path / "more", f"{tiny.CONCEPTNET}airplane | fly | UsedFor")
    graph.load(conceptnet=more)
    graph.disambiguate_conceptnet(method="first-sense")
    graph.pin("UsedFor", "plane", "fly", "airplane.n.01", "fly.v.01")
    assert graph.query(f"{FLYING} RETURN x.note, x.exact, x.method, x.support") == [
        {"x.note": "mine", "x.exact": False, "x.method": "pinned", "x.support": 2}
    ]


@pytest.mark.parametrize("edit", [False, True])
def test_an_edge_that_must_go_is_named_and_nothing_changes(graph, edit):
    if edit:
        graph.query(f"{FLYING} SET x.confidence = 0.125", write=True)
    else:
        annotate(graph, "COMMONSENSE", FLYING)
    before = graph.info()["counts"], graph.query(f"{FLYING} RETURN x")
    named = f"airplane.n.01 UsedFor fly.v.01: {'a property that you edited' if edit else 'note'}"
    for change in (
        lambda: graph.load(conceptnet="none"),
        lambda: graph.reject("UsedFor", "plane", "fly"),
    ):
        with pytest.raises(SensegraphError, match=named):
            change()
        assert (graph.info()["counts"], graph.query(f"{FLYING} RETURN x")) == before


@pytest.mark.parametrize("second", ["'mine'", "'other'"])
def test_repeated_edges_merge_unless_their_notes_differ(graph, second):
    """Format 1 had an edge for each assertion."""
    table = TABLES["COMMONSENSE"]
    with graph.store.writing() as session:
        held = session.read_among(table, "start", [tiny.synset_id("aircraft")])
        held = held[held["end"] == tiny.synset_id("fly")]
        session.delete(table, held)
        repeats = pd.concat([held, held]).assign(assertion=["a", "b"], assertions=None)
        session.insert(table, stamps.stamped(table, repeats))
    annotate(graph, "COMMONSENSE", f"{FLYING} WHERE x.assertion = 'a'")
    annotate(graph, "COMMONSENSE", f"{FLYING} WHERE x.assertion = 'b'", value=second)
    if second == "'other'":
        with pytest.raises(SensegraphError, match="carry properties of yours"):
            graph.disambiguate_conceptnet(min_confidence=0)
    else:
        graph.disambiguate_conceptnet(min_confidence=0)
    notes = graph.query(f"{FLYING} RETURN x.note AS note ORDER BY note")
    assert [row["note"] for row in notes] == sorted({"mine", second.strip("'")})


def test_an_edit_to_a_node_stays_when_the_source_changes_the_rest(graph, tmp_path):
    huge = "MATCH (x:Synset {name: 'huge.s.01'})"
    graph.query(f"{huge} SET x.examples = ['mine']", write=True)
    changed = tiny.SYNSETS.replace("very big", "vast")
    graph.load(wordnet=tiny.write_wordnet(tmp_path / "edited", synsets=changed))
    assert graph.query(f"{huge} RETURN x.gloss, x.examples") == [
        {"x.gloss": "vast", "x.examples": ["mine"]}
    ]


def test_a_note_on_the_users_assertion_survives_another_pin(graph):
    mine = "MATCH (:Concept)-[x:ASSERTS {source: 'user'}]->(:Concept)"
    graph.pin("UsedFor", "plane", "fly", "airplane.n.01", "fly.v.01")
    annotate(graph, "ASSERTS", mine)
    graph.pin("UsedFor", "plane", "fly", "plane.n.03", "fly.v.01")
    with pytest.raises(SensegraphError, match="plane UsedFor fly: note"):
        graph.forget(pd.DataFrame([{"relation": "UsedFor", "start": "plane", "end": "fly"}]))
    assert graph.query(f"{mine} RETURN x.note, x.start_key") == [
        {"x.note": "mine", "x.start_key": "plane%1:06:01::"}
    ]


@pytest.mark.parametrize("empty", ["embedded"], indirect=True)
def test_a_columns_default_is_not_something_to_lose(graph):
    graph.query("ALTER TABLE COMMONSENSE ADD checked BOOLEAN DEFAULT false", write=True)
    graph.load(conceptnet="none")
    assert graph.info()["counts"]["COMMONSENSE"] == 0
