"""What the graph states, and what users can ask of it."""

import json
import unicodedata

import pandas as pd
import pytest

from sensegraph import SensegraphError, Tagger
from sensegraph.building import freshness
from sensegraph.core.schema import STAMP, TABLES
from sensegraph.linking import edges

COLUMNS = ["relation", "start", "end", "start_key", "end_key"]
MINE = "MATCH (a:Concept)-[x:ASSERTS {source: 'user'}]->(:Concept)"


def rows(*given):
    return pd.DataFrame([dict(zip(COLUMNS, row.split(), strict=False)) for row in given])


def linked(*given):
    """Rows of relation, standing, truth and source, which all join the same two senses."""
    table = pd.DataFrame(given, columns=["relation", "standing", "truth", "source"])
    ends = {f"{side}{part}": side for side in ("start", "end") for part in ("", "_id", "_key")}
    return edges.typed(
        table.assign(
            id=[f"{n}" for n in range(len(table))],
            negated=table["relation"].str.startswith("Not"),
            relation=table["relation"].str.removeprefix("Not"),
            **ends | {"start_exact": True, "end_exact": True, "accepted": True},
            **{"confidence": 0.75, "weight": 1.0, "method": "learned"},
        )
    )


def test_one_edge_states_each_triple_and_no_more_than_is_true():
    table = linked(
        ("IsA", "true", 0.8, "conceptnet4"),
        ("IsA", "true", 0.9, "conceptnet4"),
        ("HasA", "associated", 0.2, "conceptnet4"),
        ("RelatedTo", "true", 0.7, "conceptnet4"),
        ("PartOf", "nonsense", 0.1, "conceptnet4"),
        ("UsedFor", "true", 0.9, "conceptnet4"),
        ("UsedFor", "nonsense", 0.1, "user"),
        ("NotDesires", "true", 0.6, "conceptnet4"),
        ("NotCauses", "associated", 0.2, "conceptnet4"),
        ("Antonym", "associated", 0.2, "conceptnet4"),
    )
    shown = ["relation", "stated", "confidence", "support", "assertion", "assertions"]
    found = {
        name: sorted(each[shown].to_numpy().tolist())
        for name, each in edges.sense_edges(table).items()
    }
    assert found == {
        "COMMONSENSE": [
            ["IsA", "IsA", 0.9, 2, "1", ["1", "0"]],
            ["RelatedTo", "HasA", 0.75, 2, "2", ["2", "3"]],
            ["UsedFor", "UsedFor", 0.9, 2, "6", ["6", "5"]],
        ],
        "NEGATED": [["Desires", "Desires", 0.6, 1, "7", ["7"]]],
    }
    assert edges.means_edges(table)["count"].tolist() == [6, 6]


def test_facts_are_inherited_and_a_nearer_denial_wins(graph):
    given = rows(
        "HasA vehicle wing",
        "AtLocation vehicle river",
        "NotHasA truck wing",
        "LocatedNear saw truck saw.n.01",
        "Synonym truck airport",
        "RelatedTo truck wood",
    )
    graph.add(given.assign(source="handbook"))
    found = {str(fact): fact for fact in graph.facts("fire_engine.n.01") if fact.source == "user"}
    assert {text: fact.distance for text, fact in found.items()} == {
        "truck.n.01 NotHasA wing.n.01": 1,
        "truck.n.01 LocatedNear saw.n.01": 1,
        "vehicle.n.01 AtLocation river.n.01": 2,
    }
    fact = found["truck.n.01 NotHasA wing.n.01"]
    assert (fact.assertion, fact.origin, fact.negated) == ("truck NotHasA wing", "handbook", True)
    assert "vehicle.n.01 HasA wing.n.01" in map(str, graph.facts("airplane.n.01"))


def test_a_search_by_relation_shows_its_edge_and_follows_symmetric_ones_back(graph, wsd):
    graph.add(rows("LocatedNear goose truck", "HasA goose truck", "NotHasA wood goose"))
    Tagger(graph).index([("a", "A goose saw the truck and the wood.")])
    hit = json.loads(wsd("search", "--related", "located near", "goose.n.01", "--json"))
    assert (hit["text"], hit["edge"]["assertion"]) == ("truck", "goose LocatedNear truck")
    with pytest.raises(SensegraphError, match="Nothing is HasA goose"):
        graph.search("goose.n.01", related="HasA")
    wsd("search", "goose", "--related", "HasA", fails="needs a sense")


@pytest.mark.parametrize("method", ["gm", "extgm"])
def test_no_path_follows_an_opposite_or_a_denial(graph, method):
    def scores():
        taggers = (
            Tagger(graph, method=method, engine=engine, graph="conceptnet", paper=True)
            for engine in ("cypher", "matrix")
        )
        return [tagger.tag("The python and the turkey.") for tagger in taggers]

    before, links = scores(), len(graph.snapshot(linked=True).knowledge.links.ends)
    senses = "python turkey python.n.02 turkey.n.01"
    graph.add(rows(*(f"{name} {senses}" for name in ("Antonym", "DistinctFrom", "NotIsA"))))
    assert (scores(), len(graph.snapshot(linked=True).knowledge.links.ends)) == (before, links)
    graph.add(rows(f"HasA {senses}"))
    assert [tags[0].synset for tags in scores()] == ["python.n.02"] * 2


def test_what_a_row_leaves_out_stays_as_it_was(graph, tmp_path):
    graph.add(rows("HasA plane saw plane.n.03 saw.n.01").assign(source="=handbook", weight=2))
    graph.add(rows("HasA plane saw"))
    graph.reject("HasA", "plane", "saw")
    graph.add(rows("HasA plane saw"))
    assert graph.query(f"{MINE} RETURN x.start_key AS key, x.origin AS origin, x.weight AS w") == [
        {"key": "plane%1:06:01::", "origin": "=handbook", "w": 2}
    ]
    graph.export(tmp_path / "links.tsv", "tsv")
    assert "\t'=handbook" in (tmp_path / "links.tsv").read_text()


@pytest.mark.parametrize("stored", ["NFC", "NFD"])
def test_either_unicode_form_finds_an_assertion(graph, stored):
    """Format 1 kept a concept's text in the form that it came in."""
    composed, decomposed = (unicodedata.normalize(form, "café") for form in ("NFC", "NFD"))
    concept = pd.DataFrame({"text": [unicodedata.normalize(stored, composed)], STAMP: 1})
    with graph.store.writing() as session:
        session.insert(TABLES["Concept"], concept)
    graph.query(
        "MATCH (a:Concept), (b:Concept {text: 'wood'}) WHERE a.text STARTS WITH 'caf' "
        "CREATE (a)-[:ASSERTS {relation: 'HasA', source: 'user'}]->(b)",
        write=True,
    )
    graph.pin("HasA", decomposed, "wood", "cafe.n.01", "wood.n.01")
    assert graph.query(f"{MINE} RETURN x.start_key AS key") == [{"key": "cafe%1:06:00::"}]
    graph.forget(rows(f"HasA {composed} wood"))
    assert graph.query(f"{MINE} RETURN x") == []


@pytest.mark.parametrize(
    ("command", "hint"),
    [
        ("reject UsedFor plaen fly", "Did you mean: UsedFor plane fly"),
        ("reject UsedFro plane fly", "Did you mean: UsedFor plane fly"),
        ("pin UsedFro plane fly airplane.n.01 fly.v.01", "Did you mean: UsedFor"),
        ("pin UsedFor plaen fly airplane.n.01 fly.v.01", "Did you mean: plane"),
        ("pin UsedFor plane fly goose.n.01 fly.v.01", "Did you mean: airplane.n.01, plane.n.02"),
        ("pin UsedFor plane fly plane.n.99 fly.v.01", "Did you mean: airplane.n.01, plane.n.02"),
    ],
)
def test_a_slip_is_refused_with_its_near_miss(shared, command, hint):
    name, *arguments = command.split()
    with pytest.raises(SensegraphError, match=hint):
        getattr(shared, name)(*arguments)


def test_phrases_inflections_and_unknown_words_can_be_pinned_and_only_they_forgotten(graph):
    for concept in ("big old geese", "zorblat", "honker"):
        assert graph.pin("Likes", concept, "river", "goose.n.01", "river.n.01").edges == 1
    with pytest.raises(SensegraphError, match="Did you mean: Likes honker river"):
        graph.forget(rows("Likes zorblat river", "Likes honkr river"))
    assert graph.query("MATCH ()-[x:COMMONSENSE {relation: 'Likes'}]->() RETURN x.support") == [
        {"x.support": 3}
    ]


def test_links_of_another_model_are_out_of_date_until_they_are_made_again(graph, monkeypatch):
    monkeypatch.setitem(freshness._VERSIONS, "links", 0)
    Tagger(graph).tag("A goose.")
    assert graph.info()["out_of_date"] == [
        {"step": "links", "command": "wsd disambiguate-conceptnet"}
    ]
    graph.facts("goose.n.01")
    info = graph.info()
    assert (info["out_of_date"], info["linking"]["min_confidence"]) == ([], 0)
