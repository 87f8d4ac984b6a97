"""Checks on the real WordNet and ConceptNet 4. They run with `make test-full`."""

import json
from pathlib import Path

import pandas as pd
import pytest

from sensegraph import Tagger

ROOT = Path(__file__).parents[1]
CASES = [
    json.loads(line)
    for name in ("user-cases", "real-world")
    for line in (ROOT / f"tests/data/{name}.jsonl").read_text("utf-8").splitlines()
]

STILL_WRONG = {
    "same-word-twice-3": "the laptop draws both mice to the device",
    "irregular-homograph-1": "the carpenter draws the first 'saw' to sawing",
    "multiword-inflected-1": "the compound is read word by word",
    "split-verb-5": "the split verb is missed",
    **dict.fromkeys(["name-13", "acronym-1", "acronym-5"], "a name or acronym gets a sense"),
    **{f"missing-sense-{n}": "a new meaning gets an old sense" for n in (1, 3, 5, 7, 11)},
    **dict.fromkeys(["domain-3", "domain-11"], "a commoner sense wins"),
}


@pytest.fixture(scope="module")
def tagger(full):
    return Tagger(full)


def test_all_of_wordnet_is_loaded(full):
    lexicon = full.snapshot(linked=False).knowledge.lexicon
    assert (len(lexicon.synset_ids), len(lexicon.keys)) == (117_659, 206_941)


@pytest.mark.parametrize(
    "case",
    [
        pytest.param(
            case,
            id=case["id"],
            marks=[pytest.mark.xfail(reason=reason, strict=True)] if reason else [],
        )
        for case in CASES
        for reason in [STILL_WRONG.get(case["id"])]
    ],
)
def test_user_case(tagger, case):
    tags = tagger.tag(case["text"])
    found = {(tag.start, tag.end): tag.sense_key for tag in tags}
    for word in case["expect"]:
        assert found.get((word["start"], word["end"])) in word["keys"]
    for word in case.get("absent", []):
        assert not [tag for tag in tags if tag.start < word["end"] and word["start"] < tag.end]


def test_the_linker_on_the_development_set(full):
    labels = pd.read_csv(ROOT / "training/links/dev.tsv", sep="\t", keep_default_na=False)
    linked = full.link(labels)
    keys = linked["start_key"].where(labels["side"] == "start", linked["end_key"])
    right = pd.Series([key in gold.split() for key, gold in zip(keys, labels["keys"], strict=True)])
    assert right[labels["keys"] != ""].mean() >= 0.91
    assert right[linked["accepted"]].mean() >= 0.92
    assert linked["accepted"].mean() >= 0.68


def test_the_typed_edges_are_true(full):
    labels = pd.read_csv(ROOT / "training/links/truth-dev.tsv", sep="\t", keep_default_na=False)
    edges = full.query(
        "MATCH (a:Synset)-[e:COMMONSENSE]->(b:Synset) "
        "RETURN a.name AS start_synset, e.relation AS relation, b.name AS end_synset"
    )
    true = labels.merge(pd.DataFrame(edges))["edge_is"]
    assert true.mean() >= 0.85
    assert true.sum() >= 0.7 * labels["edge_is"].sum()
