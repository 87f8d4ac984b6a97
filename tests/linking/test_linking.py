import json
import math
import random

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from sensegraph import SensegraphError
from sensegraph.core.morphology import Morphology
from sensegraph.core.options import RESOURCES, LinkOptions
from sensegraph.linking import ngd, profiles

EDGES = (
    "MATCH (a)-[e:COMMONSENSE]->(b) "
    "RETURN a.name AS a, e.relation AS relation, b.name AS b, e.exact AS exact, e.method AS method"
)


def link(graph, *rows, **options):
    return graph.link(pd.DataFrame(rows, columns=["relation", "start", "end"]), **options)


@pytest.mark.parametrize("method", ["learned", "profile"])
def test_the_other_end_decides_the_sense(shared, method):
    rows = [("RelatedTo", "plane", other) for other in ("airport", "carpenter", "geometry shape")]
    found = link(shared, *rows, method=method)
    assert found["start_synset"].tolist() == ["airplane.n.01", "plane.n.03", "plane.n.02"]


def test_inflections_phrases_unknown_words_and_negations(shared):
    found = link(
        shared,
        ("AtLocation", "Geese", "the river"),
        ("AtLocation", "big fire engines", "airport"),
        ("AtLocation", "zorblat", "river"),
        ("NotCapableOf", "truck", "flew"),
        min_confidence=0,
    )
    assert found["start_synset"].fillna("").tolist() == [
        "goose.n.01",
        "fire_engine.n.01",
        "",
        "truck.n.01",
    ]
    assert found["start_exact"].tolist() == [True, False, False, True]
    assert found["accepted"].tolist() == [True, True, False, True]


def test_a_row_does_not_depend_on_the_rows_beside_it(shared):
    row = ("UsedFor", "plane", "travel")
    together = link(shared, row, *[("UsedFor", "plane", "wood")] * 20, ("IsA", "python", "spirit"))
    pd.testing.assert_frame_equal(link(shared, row), together[:1], atol=2e-4)


def test_a_part_of_speech_hint_narrows_the_candidates(empty, sources, tmp_path):
    (tmp_path / "dump").write_text("x\t/r/RelatedTo\t/c/en/plane/v\t/c/en/airport/n\t{}\n")
    empty.load(wordnet=sources["wordnet"], conceptnet=tmp_path / "dump")
    empty.disambiguate_conceptnet(method="first-sense")
    assert [edge["a"] for edge in empty.query(EDGES)] == ["plane.v.01"]


def test_linking_again_replaces_the_edges(graph):
    edges = graph.query(EDGES)
    assert {
        "a": "truck.n.01",
        "relation": "RelatedTo",
        "b": "money.n.01",
        "exact": False,
        "method": "learned",
    } in edges
    assert not [
        edge for edge in edges if (edge["a"], edge["relation"]) == ("truck.n.01", "CapableOf")
    ]
    for _ in range(2):
        report = graph.disambiguate_conceptnet(method="profile")
        assert (
            [edge["method"] for edge in graph.query(EDGES)]
            == ["profile"] * report.edges
            == ["profile"] * 7
        )
    assert graph.disambiguate_conceptnet(min_confidence=1).edges == len(graph.query(EDGES)) == 0


def test_the_users_corpus_gives_the_counts(shared, tmp_path):
    row = ("RelatedTo", "plane", "turkey")
    assert link(shared, row, method="profile")["start_synset"][0] == "airplane.n.01"
    (tmp_path / "corpus.txt").write_text("A turkey for carpenters\n" * 5 + "other words\n" * 20)
    assert (
        link(shared, row, method="profile", corpus=tmp_path / "corpus.txt")["start_synset"][0]
        == "plane.n.03"
    )


def test_changes_of_the_users_leave_what_a_whole_relinking_would(graph, monkeypatch):
    rng, words = random.Random(0), ["plane", "fly", "wood", "bank", "river", '{"a": 1}']
    edges = "MATCH (a)-[e:COMMONSENSE|NEGATED|MEANS]->(b) RETURN a, e, b"
    for longest_list in (300, 1):
        monkeypatch.setattr("sensegraph.cypher.embedded_session.LONGEST_LIST", longest_list)
        monkeypatch.setattr("sensegraph.cypher.embedded_session._FEW_EDGES", longest_list - 1)
        rows = pd.DataFrame(
            [("NotUsedFor", "plane", "fly"), ("UsedFor", "airplane", "fly")]
            + [("AtLocation", "planes", "airport"), ("NotCapableOf", "trucks", "fly")]
            + [("UsedFor", *rng.sample(words, 2)) for _ in range(6)],
            columns=["relation", "start", "end"],
        )
        for change in (graph.add, graph.forget):
            change(rows if change == graph.add else rows[:3])
            changed = sorted(map(str, graph.query(edges)))
            graph.disambiguate_conceptnet(min_confidence=0)
            assert changed == sorted(map(str, graph.query(edges)))


def test_an_assertion_written_in_cypher_can_be_forgotten(graph):
    ends = "MATCH (a:Concept {text: 'goose'}), (b:Concept {text: 'wood'})"
    graph.query(f"{ends} CREATE (a)-[:ASSERTS {{relation: 'HasA'}}]->(b)", write=True)
    graph.forget(pd.DataFrame([{"relation": "HasA", "start": "goose", "end": "wood"}]))
    assert graph.query(f"{ends} MATCH (a)-[e:ASSERTS]->(b) RETURN e") == []


def test_each_resource_brings_its_own_words(shared):
    knowledge = shared.snapshot(linked=False).knowledge
    lexicon = knowledge.lexicon
    glosses = ngd.BagOfWords(Morphology(lexicon)).matrix(lexicon.glosses)

    def words(name, resource):
        row = profiles.profiles(
            knowledge, glosses, [resource], np.array([lexicon.names.index(name)])
        )
        return {lexicon.words[word] for word in row.indices}

    assert [words("truck.n.01", resource) for resource in RESOURCES] == [
        {"truck"},
        {"vehicle"},
        {"fire engine", "engine"},
        {"vehicle"},
        set(),
        {"truck"},
        set(),
        {"thing"},
        set(),
        {"airplane", "plane", "truck"},
    ]
    assert words("airplane.n.01", "meronymy") == {"wing"}


@given(st.lists(st.sets(st.integers(0, 4)), min_size=1, max_size=12))
def test_ngd_follows_its_formula(documents):
    table = sparse.csr_array(
        np.array([[word in each for word in range(5)] for each in documents], np.float32)
    )
    closeness = ngd.closeness([table[:1], table[1:]], np.arange(table.shape[1])).toarray()
    for x, y in np.ndindex(5, 5):
        fx, fy, both = (sum(words <= each for each in documents) for words in ({x}, {y}, {x, y}))
        distance = both and math.log(max(fx, fy) / both) / math.log(
            (len(documents) + 1) / min(fx, fy)
        )
        assert closeness[x, y] == pytest.approx(max(0, 1 - distance) if both else 0, abs=1e-4)


@given(
    st.lists(st.lists(st.sampled_from([0, 0.1, 0.5, 0.85, 1]), max_size=9), min_size=1, max_size=4)
)
def test_filters_keep_the_terms_that_the_paper_says(sets):
    rules = {
        "top-n": lambda values: values[:3],
        "top-percent": lambda values: values[: math.ceil(len(values) / 5)],
        "threshold": lambda values: [value for value in values if 1 - value < 0.2],
        "none": lambda values: values,
    }
    for name, rule in rules.items():
        options = LinkOptions(method="profile", filter=name, top_n=3)
        means = profiles.filtered_means(
            np.concatenate(sets), np.array([len(each) for each in sets]), options
        )
        assert means == pytest.approx(
            [np.mean(rule(sorted(each, reverse=True)) or [0]) for each in sets], abs=1e-5
        )


def test_added_assertions_pins_and_rejections_survive_reloading_and_relinking(
    graph, wsd, sources, tmp_path
):
    (tmp_path / "mine.csv").write_text(
        "relation,start,end,start_key\nUsedFor,python,saw,python.n.02\n"
    )
    wsd("load", "--add", tmp_path / "mine.csv")
    (tmp_path / "mine.csv").unlink()
    wsd("pin", "UsedFor", "plane", "fly", "plane%1:25:00::", "fly.n.01")
    wsd("reject", "capable of", "Goose", "fly")

    def check():
        edges = [(edge["a"], edge["relation"], edge["b"]) for edge in graph.query(EDGES)]
        assert ("python.n.02", "UsedFor", "saw.n.01") in edges
        assert [edge for edge in edges if edge[2].startswith("fly")] == [
            ("plane.n.02", "UsedFor", "fly.n.01")
        ]

    check()
    graph.load(conceptnet="none")
    graph.load(**sources)
    graph.disambiguate_conceptnet(method="first-sense")
    check()
    graph.forget(pd.DataFrame([{"relation": "CapableOf", "start": "goose", "end": "fly"}]))
    assert "goose.n.01" in [edge["a"] for edge in graph.query(EDGES)]


def test_a_pin_to_an_unknown_sense_names_its_line(shared, tmp_path):
    (tmp_path / "mine.csv").write_text("relation,start,end,end_key\n\nIsA,goose,bird,bird%9\n")
    with pytest.raises(SensegraphError, match=r"line 3: WordNet 3\.0 has no sense 'bird%9'"):
        shared.add(tmp_path / "mine.csv")


def test_exports_agree_and_keep_text_as_text(graph, tmp_path):
    row = {"relation": "IsA", "start": "=1+1", "end": "thing", "start_key": "inch.n.01"}
    graph.add(pd.DataFrame([row]))
    counts = {graph.export(tmp_path / name, name) for name in ("tsv", "jsonl", "parquet", "ukb")}
    assert counts == {len(graph.query(EDGES))}
    rows = [json.loads(line) for line in (tmp_path / "jsonl").read_text().splitlines()]
    assert pd.read_parquet(tmp_path / "parquet").to_dict("records") == rows
    assert (rows[0]["start"], rows[0]["start_key"], rows[0]["source"]) == (
        "=1+1",
        "inch%1:23:00::",
        "user",
    )
    assert rows[1]["licence"].startswith("GPL-3.0")
    assert (tmp_path / "tsv").read_text().splitlines()[1].startswith("IsA\t'=1+1\tthing")
    assert (
        (tmp_path / "ukb").read_text().startswith("u:00000028-n v:00000001-n s:sensegraph d:0 w:0.")
    )
