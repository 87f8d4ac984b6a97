"""PageRank and Degree against independent, literal versions, on random graphs."""

import random

import igraph
import networkx as nx
import numpy as np
import pytest
from random_graphs import random_context, random_graph

from sensegraph import Graph, Tagger
from sensegraph.core.options import MethodOptions
from sensegraph.wsd.walks import pagerank
from sensegraph.wsd.walks.degree import Degree


@pytest.fixture(params=range(2))
def case(request, home, tmp_path):
    rng, graph = random.Random(request.param), Graph()
    _, pointers, links = random_graph(graph, tmp_path / "random", rng)
    knowledge = graph.snapshot(linked=True).knowledge
    edges = {"wordnet": pointers, "conceptnet": links, "both": nx.compose(pointers, links)}
    return knowledge, random_context(knowledge.lexicon, rng), edges


def test_pagerank_matches_an_exact_walk_for_each_word(case, monkeypatch):
    monkeypatch.setattr(pagerank, "_STEPS", 40)
    knowledge, context, _ = case
    lexicon = knowledge.lexicon
    for plain in (True, False):
        method = pagerank.PageRank(knowledge, MethodOptions(method="ppr", plain=plain, window=2))
        graph = igraph.Graph.Weighted_Adjacency(method.weights.toarray(), "upper")
        (scores,) = method.scores([context])
        found = np.split(scores, np.cumsum(lexicon.sizes[context.entry]))
        for entry, sentence, ours in zip(context.entry, context.sentence, found, strict=False):
            away = abs(context.sentence - sentence)
            votes = (away <= 2) * (plain | (context.entry != entry)) / (1 + 2 * away)
            restart, senses = votes @ method.restarts(context.entry), lexicon.senses(entry[None])
            ranks = graph.personalized_pagerank(reset=restart.tolist(), weights="weight")
            # igraph sends what reaches a node without edges back, which scales every rank alike.
            exact = method.weigh(senses, np.array(ranks)[lexicon.synsets[senses]])
            if len(senses) > 1 and exact.max() > 1e-9:
                assert ours / ours.sum() == pytest.approx(exact / exact.sum(), abs=2e-3)
            else:
                assert not ours.any()


def test_degree_counts_the_edges_that_start_a_path_to_another_word(case):
    knowledge, context, graphs = case
    lexicon = knowledge.lexicon

    def synsets(entries):
        return lexicon.synsets[lexicon.senses(np.array(entries, int))].tolist()

    def degrees(graph, length):
        for entry, sentence in zip(context.entry, context.sentence, strict=True):
            clues = {*context.entry[abs(context.sentence - sentence) <= 1]} - {entry}
            goals = set(synsets(list(clues)))
            for own in synsets([entry]):
                paths = nx.all_simple_paths(graph, own, goals - {own}, length)
                shared = graph[own] if own in goals and length > 1 else ()
                yield len({path[1] for path in paths} | set(shared)) * (lexicon.sizes[entry] > 1)

    for part, length in [("both", 1), ("both", 2), ("both", 3), ("wordnet", 3), ("conceptnet", 3)]:
        options = MethodOptions(method="degree", graph=part, max_length=length)
        (scores,) = Degree(knowledge, options).scores([context])
        assert scores.any()
        assert scores.tolist() == list(degrees(graphs[part], length))


@pytest.mark.parametrize("options", [{"method": "ppr"}, {"method": "degree", "max_length": 1}])
def test_on_raw_text(graph, options):
    tagger = Tagger(graph, graph="wordnet", backoff=False, **options)
    texts = ["The bank keeps money.", "", "A bank.", "The bank of the river."]
    found = [[tag.sense_key for tag in tags if tag.text == "bank"] for tags in tagger.pipe(texts)]
    assert found == [["bank%1:14:00::"], [], [], ["bank%1:17:00::"]]
