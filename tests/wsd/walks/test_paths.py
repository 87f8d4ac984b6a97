"""GM and ExtGM against an independent search, on random graphs, in each store and engine."""

import random
from functools import partial
from itertools import product

import networkx as nx
import numpy as np
import pytest
from random_graphs import random_context, random_graph

from sensegraph.core.options import MethodOptions
from sensegraph.wsd.context_window import ContextWindow
from sensegraph.wsd.walks import paths


def distances(method, part, max_length, hypernyms, pointers, links):
    wordnet = pointers if method == "extgm" else hypernyms.to_undirected()
    edges = {"wordnet": wordnet, "conceptnet": links, "both": nx.compose(wordnet, links)}[part]
    found = dict(nx.all_pairs_shortest_path_length(edges, max_length if method == "extgm" else 1))
    if method == "gm" and part != "conceptnet":
        for parent in hypernyms:
            for a, b in product(hypernyms.predecessors(parent), repeat=2):
                found[a].setdefault(b, 2)
    return found


def published_scores(lexicon, context, found):
    def synsets(entry):
        return lexicon.synsets[lexicon.senses(np.array([entry]))].tolist()

    for entry, sentence in zip(context.entry, context.sentence, strict=True):
        clues = set(context.entry[abs(context.sentence - sentence) <= 1]) - {entry}
        others = [synset for clue in clues for synset in synsets(clue)]
        for own in synsets(entry):
            near = sum(1 / max(1, found[own][other]) for other in others if other in found[own])
            yield near if len(synsets(entry)) > 1 else 0


@pytest.mark.parametrize("seed", range(2))
def test_scores_match_an_independent_search(empty, tmp_path, monkeypatch, seed):
    monkeypatch.setattr(paths, "ContextWindow", partial(ContextWindow, targets_per_block=11))
    rng = random.Random(seed)
    edges = random_graph(empty, tmp_path / "random", rng)
    knowledge = empty.snapshot(linked=True, glossed=True).knowledge
    context = random_context(knowledge.lexicon, rng)

    def scores(**options):
        return next(
            paths.Paths(knowledge, empty.store, MethodOptions(**options)).scores([context])
        ).tolist()

    cases = [
        *product(["gm", "extgm"], ["wordnet", "conceptnet", "both"], [4]),
        *product(["extgm"], ["both"], [1, 2, 3, 5]),
    ]
    for method, part, length in cases:
        options = {"method": method, "graph": part, "max_length": length}
        expected = list(
            published_scores(knowledge.lexicon, context, distances(method, part, length, *edges))
        )
        assert any(expected)
        assert scores(paper=True, engine="cypher", **options) == pytest.approx(expected)
        assert scores(paper=True, engine="matrix", **options) == pytest.approx(expected)
    for method in ("gm", "extgm"):
        assert scores(method=method, engine="cypher") == scores(method=method, engine="matrix")
