"""One method, set up on one graph."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import tee
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from sensegraph._util.home import Home
from sensegraph._util.provenance import Provenance
from sensegraph.core.contexts import Context, Method
from sensegraph.core.options import GraphPart, MethodName, MethodOptions
from sensegraph.cypher.snapshot import Snapshot
from sensegraph.cypher.store import Store
from sensegraph.encoder.spec import ModelSpec
from sensegraph.wsd import baselines
from sensegraph.wsd.clusters import derive_clusters, read_clusters
from sensegraph.wsd.decision import Ranking, rank
from sensegraph.wsd.neural.context import ContextModel
from sensegraph.wsd.neural.sense_vectors import sense_vectors

if TYPE_CHECKING:
    from sensegraph.wsd.blending.recipe import Recipe
    from sensegraph.wsd.blending.space import Space


class Disambiguator:
    """Models and spaces are built when they are first used."""

    def __init__(
        self, snapshot: Snapshot, store: Store, home: Home, options: MethodOptions
    ) -> None:
        self.snapshot, self.store, self.home, self.options = snapshot, store, home, options
        self.knowledge = self.snapshot.knowledge
        self.lexicon = self.knowledge.lexicon
        self.spec = spec = ModelSpec.find(options.model)
        self.clusters = None
        if options.clusters is not None:
            self.clusters = read_clusters(Path(options.clusters).expanduser(), self.lexicon)
        elif options.coarse:
            self.clusters = snapshot.cache.array(
                Provenance("clusters", 1, {"model": spec.digest}),
                lambda: derive_clusters(
                    self.lexicon,
                    sense_vectors(spec, snapshot, home.cache, GraphPart.WORDNET),
                    spec.description.cluster_thresholds,
                ),
            )

    @cached_property
    def model(self) -> ContextModel:
        part = self.options.graph if self.options.uses_links else GraphPart.WORDNET
        return ContextModel.open(self.spec, self.snapshot, self.home.cache, part)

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
                from sensegraph.wsd.walks.paths import Paths

                return Paths(self.knowledge, self.store, options)
            case MethodName.DEGREE:
                from sensegraph.wsd.walks.degree import Degree

                return Degree(self.knowledge, options)
            case MethodName.PPR:
                from sensegraph.wsd.walks.pagerank import PageRank

                return PageRank(self.knowledge, options)
            case MethodName.BLEND:
                from sensegraph.wsd.blending.method import AdHocCategory
                from sensegraph.wsd.blending.recipe import Recipe

                space = self.space(Recipe.for_tagging(options))
                return AdHocCategory(space, self.lexicon, self.groups, options)

    @property
    def groups(self) -> np.ndarray:
        """The sense that stands for each sense: its cluster's, or else itself."""
        return np.arange(len(self.lexicon.keys)) if self.clusters is None else self.clusters

    def space(self, recipe: "Recipe") -> "Space":
        from sensegraph.wsd.blending.cache import open_space

        return open_space(recipe, self.groups, self.snapshot, self.store, self.home)

    def rank(self, entries: np.ndarray, scores: np.ndarray) -> Ranking:
        return rank(self.lexicon, entries, scores, self.options.backoff, self.clusters)

    def decide(self, contexts: Iterable[Context]) -> Iterator[Ranking]:
        ours, theirs = tee(contexts)
        for scores, context in zip(self.method.scores(theirs), ours, strict=True):
            yield self.rank(context.entry, scores)
