"""The derived sense clusters against task 7's: which pairs of a word's senses go together."""

import sys
from itertools import combinations
from pathlib import Path

import numpy as np

from sensegraph import Graph
from sensegraph.core.lexicon import POS
from sensegraph.encoder.spec import ModelSpec
from sensegraph.wsd.clusters import derive_clusters, read_clusters
from sensegraph.wsd.neural.sense_vectors import sense_vectors

graph, path = Graph(), Path(sys.argv[1]) / "semeval2007-task7" / "sense_clusters-30.senses"
snapshot = graph.snapshot(linked=False)
lexicon = snapshot.knowledge.lexicon
spec = ModelSpec.shipped()
vectors = sense_vectors(spec, snapshot, graph.home.cache, "wordnet")
published = read_clusters(path, lexicon)
listed = {lexicon.sense(key) for key in path.read_text("utf-8").split()}
entries = (range(*lexicon.first_sense[e : e + 2]) for e in np.flatnonzero(lexicon.sizes > 1))
left, right = np.array(
    [pair for senses in entries for pair in combinations(sorted(listed.intersection(senses)), 2)]
).T
wanted = published[left] == published[right]
parts = {name: lexicon.entries[left] % 4 == number for number, name in enumerate(POS)}
print(
    "the file joins",
    *(f"{name} {wanted[part].mean():.0%} of {part.sum():,}" for name, part in parts.items()),
)
for thresholds in (
    spec.description.cluster_thresholds,
    *((value,) * 4 for value in (0.5, 0.55, 0.6, 0.65, 0.7, 0.75)),
):
    derived = derive_clusters(lexicon, vectors, thresholds)
    joined = derived[left] == derived[right]
    figures = (
        f"{name} P {wanted[joined & part].mean():.0%} R {joined[wanted & part].mean():.0%}"
        for name, part in parts.items()
    )
    print(thresholds, *figures, sep="  ")
