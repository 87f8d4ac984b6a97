"""One method, set up on one graph."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import tee
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from sensegraph import disk
from sensegraph.contexts import Context, Method
from sensegraph.graph import Graph
from sensegraph.options import GraphPart, MethodName, MethodOptions
from sensegraph.wsd import baselines, model
from sensegraph.wsd.clusters import derive_clusters, read_clusters
from sensegraph.wsd.context import ContextModel
from sensegraph.wsd.decision import Ranking, rank
from sensegraph.wsd.sense_vectors import sense_vectors

if TYPE_CHECKING:
    from sensegraph.blending.recipe import Recipe
    from sensegraph.blending.space import Space


class Disambiguator:
    """Builds what is missing: the graph and its links at once, the rest when it is first used."""

    def __init__(self, graph: Graph, options: MethodOptions) -> None:
        self.graph, self.options = graph, options
        for path in filter(None, (options.clusters, options.semcor, *(options.triples or ()))):
            Path(path).expanduser().stat()  # a mistyped name should not wait for a build
        self.snapshot = graph.snapshot(linked=options.uses_links, glossed=options.uses_glosses)
        self.knowledge = self.snapshot.knowledge
        self.lexicon = self.knowledge.lexicon
        self.clusters = None
        if options.clusters is not None:
            self.clusters = read_clusters(Path(options.clusters).expanduser(), self.lexicon)
        elif options.coarse:
            self.clusters = self.snapshot.derived(
                f"clusters-{disk.checksum(model.WEIGHTS)}",
                lambda: derive_clusters(
                    self.lexicon, sense_vectors(self.snapshot, graph.home.cache, GraphPart.WORDNET)
                ),
            )

    @cached_property
    def model(self) -> ContextModel:
        part = self.options.graph if self.options.uses_links else GraphPart.WORDNET
        return ContextModel.open(self.snapshot, self.graph.home.cache, part)

    @cached_property
    def method(self) -> Method:
        """SciPy is slow to import, so the methods that need it are imported here."""
        options = self.options
        match MethodName(options.method):
            case MethodName.CONTEXT:
                return self.model
            case MethodName.FIRST_SENSE:
                return baselines.FirstSense(self.lexicon)
            case MethodName.RANDOM:
                return baselines.RandomSense(self.lexicon)
            case MethodName.GM | MethodName.EXTGM:
                from sensegraph.wsd.paths import Paths

                return Paths(self.knowledge, self.graph.store, options)
            case MethodName.DEGREE:
                from sensegraph.wsd.degree import Degree

                return Degree(self.knowledge, options)
            case MethodName.PPR:
                from sensegraph.wsd.pagerank import PageRank

                return PageRank(self.knowledge, options)
            case MethodName.BLEND:
                from sensegraph.blending.method import AdHocCategory
                from sensegraph.blending.recipe import Recipe

                space = self.space(Recipe.for_tagging(options))
                return AdHocCategory(space, self.lexicon, self.groups, options)

    @property
    def groups(self) -> np.ndarray:
        """The sense that stands for each sense: its cluster's, or else itself."""
        return np.arange(len(self.lexicon.keys)) if self.clusters is None else self.clusters

    def space(self, recipe: "Recipe") -> "Space":
        from sensegraph.blending.cache import open_space

        return open_space(recipe, self.groups, self.snapshot, self.graph.store, self.graph.home)

    def rank(self, entries: np.ndarray, scores: np.ndarray) -> Ranking:
        return rank(self.lexicon, entries, scores, self.options.backoff, self.clusters)

    def decide(self, contexts: Iterable[Context]) -> Iterator[Ranking]:
        ours, theirs = tee(contexts)
        for scores, context in zip(self.method.scores(theirs), ours, strict=True):
            yield self.rank(context.entry, scores)
