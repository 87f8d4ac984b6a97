"""Random WordNets and texts, for holding the graph methods against independent ones."""

import networkx as nx
import numpy as np
import tiny

from sensegraph.core.contexts import Context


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


def random_context(lexicon, rng):
    entries = np.array([4 * rng.randrange(len(lexicon.words)) for _ in range(24)])
    sentences = np.sort([rng.randrange(9) for _ in entries])
    return Context("", 0 * entries, 0 * entries, entries, sentences)
