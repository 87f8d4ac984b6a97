"""GM and ExtGM against an independent search, on random graphs, in each store and engine."""

import random
from itertools import product

import networkx as nx
import numpy as np
import pytest
import tiny

from sensegraph.contexts import Context
from sensegraph.options import MethodOptions
from sensegraph.wsd import paths


def random_graph(graph, folder, rng):
    """Load a random WordNet and ConceptNet, and give their edges as NetworkX graphs of names."""
    size, hypernyms, pointers, lines = 40, nx.DiGraph(), nx.Graph(), []
    for number in range(size):
        words = {f"w{chr(97 + rng.randrange(18))}" for _ in range(rng.randint(1, 2))}
        edges = [
            (rng.choice(["@", "@", "@i", "#p"]), rng.randrange(size))
            for _ in range(rng.randint(0, 2))
        ]
        edges = [(symbol, other) for symbol, other in edges if other != number]
        pointers.add_edges_from((number, other) for _, other in edges)
        hypernyms.add_edges_from((number, other) for symbol, other in edges if symbol != "#p")
        listed = " ".join(f"{word}:{rng.randrange(5)}" for word in sorted(words))
        pointed = " ".join(f"{symbol}s{other}" for symbol, other in edges)
        lines.append(f"s{number} | noun.act | {listed} | {pointed} | w{chr(97 + number % 18)}")
    assertions = [
        f"w{chr(97 + rng.randrange(18))} | w{chr(97 + rng.randrange(18))} | IsA" for _ in range(12)
    ]
    graph.load(
        wordnet=tiny.write_wordnet(folder, synsets="\n".join(lines)),
        conceptnet=tiny.write_conceptnet(folder / "conceptnet", "\n".join(assertions)),
    )
    graph.disambiguate_conceptnet(method="random")
    rows = graph.query("MATCH (a)-[:COMMONSENSE]->(b) RETURN a.id AS a, b.id AS b")
    links = nx.Graph([(int(row["a"][:8]) - 1, int(row["b"][:8]) - 1) for row in rows])
    for each in (hypernyms, pointers, links):
        each.add_nodes_from(range(size))
    return hypernyms, pointers, links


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
    monkeypatch.setattr(paths, "_TARGETS_PER_BLOCK", 11)
    rng = random.Random(seed)
    edges = random_graph(empty, tmp_path / "random", rng)
    knowledge = empty.snapshot(linked=True, glossed=True).knowledge
    entries = np.array([4 * rng.randrange(len(knowledge.lexicon.words)) for _ in range(24)])
    context = Context(
        "", 0 * entries, 0 * entries, entries, np.sort([rng.randrange(9) for _ in entries])
    )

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
