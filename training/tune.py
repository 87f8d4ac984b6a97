"""Try a method's settings, one change at a time, on held-out SemCor, scored by task 7's clusters.

python -m training.tune DATA extgm|ppr|blend [SETTING ...]
"""

import sys
import tempfile
import zipfile
from dataclasses import fields, replace
from pathlib import Path

import numpy as np

from sensegraph import Graph
from sensegraph._util import ragged
from sensegraph.core.options import MethodOptions
from sensegraph.evaluation.answers import contexts
from sensegraph.wsd.blending.building import build
from sensegraph.wsd.blending.method import AdHocCategory
from sensegraph.wsd.blending.recipe import Recipe
from sensegraph.wsd.clusters import read_clusters
from sensegraph.wsd.walks import pagerank, path_scoring
from sensegraph.wsd.walks.paths import Paths
from training.held_out import held_out_corpus, split_semcor, without_held_out

TRIALS = {
    "extgm": {
        "graph": ["wordnet"],
        "window": [5, 100],
        "max_length": [1, 3],
        "pointer": [0.4, 0.9],
        "gloss": [0.2, 0.6],
        "exact_link": [0.15, 0.6],
        "head_link": [0.01, 0.3],
        "hub_power": [0.45, 0.75],
        "floor": [0.003, 0.03],
        "noun_power": [1, 1.6, 2],
        "other_power": [0.5, 1.1],
    },
    "ppr": {
        "graph": ["wordnet"],
        "plain": [True],
        "window": [5, 200],
        "gloss": [0.5, 2],
        "exact_link": [0.2, 1.5],
        "hub_power": [0.25],
        "decay": [0.5, 5],
        "noun_power": [0.9, 1.8],
        "other_power": [0.45, 1],
    },
    "blend": {
        "without": [["links"], ["glosses"]],
        "graph": ["wordnet"],
        "coarse": [True],
        "axes": [150, 450],
        "semcor_emphasis": [1, 4],
        "damped": [False],
    },
}


class Trial:
    def __init__(self, data: Path, scratch: Path) -> None:
        self.graph, (_, held_out) = Graph(), split_semcor(data)
        self.snapshot = self.graph.snapshot(linked=True, glossed=True)
        self.lexicon = lexicon = without_held_out(self.snapshot.knowledge.lexicon, held_out)
        # WordNet's order of senses also comes from SemCor, so the prior must not see it here.
        vars(lexicon)["ranks"] = 1 + 1e-3 * np.random.default_rng(0).random(len(lexicon.keys))
        self.knowledge = replace(self.snapshot.knowledge, lexicon=lexicon)
        corpus, gold = held_out_corpus(held_out, lexicon)
        self.clusters = read_clusters(data / "semeval2007-task7/sense_clusters-30.senses", lexicon)
        instances, self.contexts = zip(*contexts(corpus, lexicon), strict=True)
        self.right = np.array([lexicon.sense(gold[e.id][0]) for some in instances for e in some])
        self.semcor = scratch
        with zipfile.ZipFile(data / "semcor.zip") as archive:
            archive.extractall(scratch, set(archive.namelist()) - {text.name for text in held_out})

    def extgm(self, options: dict, settings: dict) -> Paths:
        chosen = MethodOptions(method="extgm", engine="matrix", **options)
        paths = Paths(self.knowledge, self.graph.store, chosen)
        settings = path_scoring.Settings(**settings)
        paths.scoring = path_scoring.Weighted(self.knowledge, paths.reach, settings)
        return paths

    def ppr(self, options: dict, settings: dict) -> pagerank.PageRank:
        chosen = MethodOptions(method="ppr", **options)
        return pagerank.PageRank(self.knowledge, chosen, pagerank.Settings(**settings))

    def blend(self, options: dict, settings: dict) -> AdHocCategory:
        """Here `coarse` blends task 7's clusters."""
        chosen = MethodOptions(method="blend", semcor=self.semcor, **options)
        groups = self.clusters if chosen.coarse else np.arange(len(self.clusters))
        recipe = replace(Recipe.for_tagging(chosen), **settings)
        space = build(recipe, groups, self.snapshot, self.graph.store, self.graph.home)
        return AdHocCategory(space, self.lexicon, groups, chosen)

    def show(self, name: object, method) -> None:
        lexicon, entries = self.lexicon, np.concatenate([each.entry for each in self.contexts])
        senses, sizes = lexicon.senses(entries), lexicon.sizes[entries]
        scores = lexicon.prior[senses]
        if method:
            found = np.concatenate(list(method.scores(self.contexts)))
            scores = np.where(np.repeat(ragged.maxima(found, sizes), sizes) > 0, found, scores)
        chosen = senses[ragged.argmax(scores, sizes)]
        hits = 100 * (self.clusters[chosen] == self.clusters[self.right])
        print(
            f"{name!s:32} all {hits.mean():.2f}  nouns {hits[entries % 4 == 0].mean():.2f}  "
            f"fine-grained {100 * (chosen == self.right).mean():.2f}",
            flush=True,
        )


def main(data: str, method: str, *only: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        trial = Trial(Path(data), Path(scratch))
        make, options = getattr(trial, method), {each.name for each in fields(MethodOptions)}
        trial.show("the prior alone", None)
        trial.show("as shipped", make({}, {}))
        for name in only or TRIALS[method]:
            for change in ({name: value} for value in TRIALS[method][name]):
                trial.show(change, make(change, {}) if name in options else make({}, change))


if __name__ == "__main__":
    main(*sys.argv[1:])
