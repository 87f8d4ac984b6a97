"""The derived sense clusters against task 7's: which pairs of a word's senses go together."""

import sys
from itertools import combinations
from pathlib import Path

import numpy as np

from sensegraph import Graph
from sensegraph.lexicon import POS
from sensegraph.wsd.clusters import THRESHOLDS, derive_clusters, read_clusters
from sensegraph.wsd.sense_vectors import sense_vectors

graph = Graph()
snapshot = graph.snapshot(linked=False)
lexicon, vectors = snapshot.knowledge.lexicon, sense_vectors(snapshot, graph.home.cache, "wordnet")
published = read_clusters(
    Path(sys.argv[1]) / "semeval2007-task7" / "sense_clusters-30.senses", lexicon
)
starts = lexicon.first_sense
left, right = np.array(
    [
        pair
        for e in np.flatnonzero(lexicon.sizes > 1)
        for pair in combinations(range(starts[e], starts[e + 1]), 2)
    ]
).T
pos, wanted = lexicon.entries[left] % 4, published[left] == published[right]
print(
    "pairs that the file joins:",
    *(f"{name} {100 * wanted[pos == n].mean():.0f}%" for n, name in enumerate(POS)),
)
for thresholds in (THRESHOLDS, *((value,) * 4 for value in (0.3, 0.4, 0.5, 0.6, 0.7))):
    derived = derive_clusters(lexicon, vectors, thresholds)
    joined = derived[left] == derived[right]
    figures = (
        f"{name} P {wanted[joined & (pos == n)].mean():.0%} "
        f"R {joined[wanted & (pos == n)].mean():.0%}"
        for n, name in enumerate(POS)
    )
    print(thresholds, *figures, sep="  ")
