"""Try ExtGM's settings, one change at a time, on held-out SemCor with task 7's sense clusters."""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from semcor import held_out_corpus, read_semcor, without_held_out

from sensegraph import Graph, ragged
from sensegraph.evaluation.answers import contexts
from sensegraph.options import MethodOptions
from sensegraph.wsd.clusters import read_clusters
from sensegraph.wsd.path_scoring import Settings, Weighted
from sensegraph.wsd.paths import Paths

OPTIONS = {"graph": ["wordnet"], "window": [5, 100], "max_length": [1, 3]}
SETTINGS = {
    "pointer": [0.4, 0.9],
    "gloss": [0.2, 0.6],
    "exact_link": [0.15, 0.6],
    "head_link": [0.01, 0.3],
    "hub_power": [0.45, 0.75],
    "common_count": [10, 100],
    "floor": [0.003, 0.03],
    "noun_power": [1, 1.6, 2],
    "other_power": [0.5, 1.1],
}


def main(data: Path) -> None:
    graph, semcor = Graph(), read_semcor(data / "semcor.zip")
    knowledge = graph.snapshot(linked=True, glossed=True).knowledge
    lexicon = without_held_out(knowledge.lexicon, semcor)
    # WordNet's order of senses also comes from SemCor, so the prior must not see it here.
    vars(lexicon)["ranks"] = 1 + 1e-3 * np.random.default_rng(0).random(len(lexicon.keys))
    knowledge = replace(knowledge, lexicon=lexicon)
    corpus, gold = held_out_corpus(semcor, lexicon)
    clusters = read_clusters(data / "semeval2007-task7" / "sense_clusters-30.senses", lexicon)
    documents = list(contexts(corpus, lexicon))
    right = np.array(
        [lexicon.sense(gold[each.id][0]) for instances, _ in documents for each in instances]
    )
    entries = np.concatenate([context.entry for _, context in documents])
    senses, sizes = lexicon.senses(entries), lexicon.sizes[entries]

    def show(name: object, scores: np.ndarray) -> None:
        chosen = senses[ragged.argmax(scores + 1e-12 * lexicon.prior[senses], sizes)]
        hits = 100 * (clusters[chosen] == clusters[right])
        print(
            f"{name!s:32} all {hits.mean():.2f}  nouns {hits[entries % 4 == 0].mean():.2f}  "
            f"fine-grained {100 * (chosen == right).mean():.2f}",
            flush=True,
        )

    def attempt(options: dict, settings: dict) -> None:
        chosen = MethodOptions(method="extgm", engine="matrix", **options)
        paths = Paths(knowledge, graph.store, chosen)
        paths.scoring = Weighted(knowledge, paths.reach, Settings(**settings))
        show(
            options | settings or "as shipped",
            np.concatenate(list(paths.scores(c for _, c in documents))),
        )

    show("the prior alone", np.zeros(len(senses)))
    attempt({}, {})
    for name, values in (OPTIONS | SETTINGS).items():
        for value in values:
            attempt(*(({name: value}, {}) if name in OPTIONS else ({}, {name: value})))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
