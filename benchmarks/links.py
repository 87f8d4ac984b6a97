"""The linkers on model-labelled ends, and the graph on model-labelled edges.

Give files like dev.tsv or truth-dev.tsv in training/links/, with their ConceptNet loaded.
"""

import sys

import numpy as np
import pandas as pd
from common import calibration_error, interval

from sensegraph import Graph
from sensegraph._util import ragged
from sensegraph._util.columns import places
from sensegraph.linking import judge, learned
from sensegraph.linking.background import open_background
from sensegraph.linking.evidence import Evidence
from sensegraph.linking.verdicts import Triples, Verdicts, predicates
from sensegraph.loaders.assertions import user_assertions

EDGES = """
MATCH (a:Synset)-[e:COMMONSENSE]->(b:Synset)
RETURN a.name AS start_synset, e.relation AS relation, b.name AS end_synset,
       e.confidence AS confidence
"""
KEPT = 0.6  # the share of the true edges at which the judge alone is scored


def score_senses(graph: Graph, labels: pd.DataFrame) -> None:
    starts, has_sense = labels["side"] == "start", (labels["keys"] != "").to_numpy()
    for method in ("random", "first-sense", "profile", "learned"):
        linked = graph.link(labels, method=method, min_confidence=0)
        keys = linked["start_key"].where(starts, linked["end_key"])
        right = np.array(
            [key in gold.split() for key, gold in zip(keys, labels["keys"], strict=True)], float
        )
        print(method, interval(right[has_sense]))

    confidence = linked["start_confidence"].where(starts, linked["end_confidence"]).to_numpy()
    print(f"calibration error {calibration_error(confidence, right):.3f}")
    both = linked["start_confidence"] * linked["end_confidence"]
    for cut in (0.4, 0.5, 0.6, 0.7, 0.8, 0.9):
        taken = linked["accepted"] & (both >= cut)
        print(f"from {cut}: precision {right[taken].mean():.1%} at {taken.mean():.1%} of ends")


def score_edges(graph: Graph, labels: pd.DataFrame) -> None:
    found = labels.merge(pd.DataFrame(graph.query(EDGES)), how="left")["confidence"]
    stated, true = found.notna().to_numpy(), labels["edge_is"].to_numpy(float)
    print(f"the graph states {stated.sum()} of {len(labels)}: {interval(true[stated])} are true")
    print(f"true edges that it states: {interval(stated[true > 0].astype(float))}")
    error = calibration_error(found[stated].to_numpy(), true[stated])
    print(f"mean confidence {found.mean():.3f}, calibration error {error:.3f}")

    hits = true[np.argsort(-odds_alone(graph, labels))].cumsum()
    last = np.searchsorted(hits, KEPT * true.sum())
    print(f"the judge alone, at {KEPT:.0%} of the true edges: {hits[last] / (last + 1):.1%} true")


def odds_alone(graph: Graph, labels: pd.DataFrame) -> np.ndarray:
    """The judge's odds on the labelled senses, with no verdict on any labelled triple."""
    snapshot, cache = graph.snapshot(linked=False), graph.home.cache
    background = open_background(snapshot, graph.store, cache)
    evidence = Evidence.of(snapshot.knowledge, user_assertions(labels), background)
    ends, lexicon = evidence.ends, snapshot.knowledge.lexicon
    synsets = places(pd.concat([labels["start_synset"], labels["end_synset"]]), lexicon.names)

    wanted, chances = np.flatnonzero(ends.candidate_set > 0), np.zeros(len(synsets))
    choices, sizes = learned.choose(evidence, wanted, cache), ends.sizes(wanted)
    listed = lexicon.synsets[ends.set_senses[ends.candidates(wanted)]] == synsets[wanted].repeat(
        sizes
    )
    shares = ragged.sums(choices.shares * listed, sizes) / ragged.maxima(choices.shares, sizes)
    chances[wanted] = choices.confidence * shares

    (start, end), (start_exact, end_exact) = synsets.reshape(2, -1), ends.exact.reshape(2, -1)
    rows = evidence.assertions.assign(
        row=np.arange(len(labels)),
        confidence=chances.reshape(2, -1).prod(axis=0),
        start_exact=start_exact,
        end_exact=end_exact,
    )
    triples = Triples(start, predicates(rows), end)
    return judge.odds_alone(rows, triples, evidence, Verdicts.read(lexicon).without(triples), cache)


for path in sys.argv[1:]:
    table = pd.read_csv(path, sep="\t", keep_default_na=False)
    print(f"\n{path}")
    (score_edges if "edge_is" in table else score_senses)(Graph(), table)
