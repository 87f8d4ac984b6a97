"""One method, set up on one graph."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import tee
from pathlib import Path

import numpy as np

from sensegraph import disk
from sensegraph.contexts import Context, Method
from sensegraph.encoder.runtime import Encoder
from sensegraph.graph import Graph
from sensegraph.lexicon import Lexicon
from sensegraph.options import GraphPart, MethodName, MethodOptions
from sensegraph.wsd import baselines, model
from sensegraph.wsd.clusters import derive_clusters, read_clusters
from sensegraph.wsd.context import ContextModel
from sensegraph.wsd.decision import Ranking, rank
from sensegraph.wsd.sense_vectors import sense_vectors

_BASELINES: dict[str, Callable[[Lexicon], Method]] = {
    MethodName.FIRST_SENSE: baselines.FirstSense,
    MethodName.RANDOM: baselines.RandomSense,
}


class Disambiguator:
    """Builds what is missing: the graph and its links at once, the model when it is first used."""

    def __init__(
        self,
        graph: Graph,
        options: MethodOptions,
        coarse: bool = False,
        clusters: str | Path | None = None,
    ) -> None:
        self.graph, self.options = graph, options
        self._part = GraphPart.WORDNET if options.method in _BASELINES else options.graph
        self.snapshot = graph.snapshot(
            linked=self._part != GraphPart.WORDNET, glossed=options.uses_glosses
        )
        self.knowledge = self.snapshot.knowledge
        self.lexicon = self.knowledge.lexicon
        self.clusters = None
        if clusters is not None:
            self.clusters = read_clusters(Path(clusters), self.lexicon)
        elif coarse:
            self.clusters = self.snapshot.derived(
                f"clusters-{disk.checksum(model.WEIGHTS)}",
                lambda: derive_clusters(
                    self.lexicon, sense_vectors(self.snapshot, graph.home.cache, GraphPart.WORDNET)
                ),
            )

    @cached_property
    def model(self) -> ContextModel:
        knowledge = (
            self.knowledge.without_links() if self._part == GraphPart.WORDNET else self.knowledge
        )
        cache = self.graph.home.cache
        vectors = sense_vectors(self.snapshot, cache, self._part)
        return ContextModel(knowledge, Encoder(cache, model.WEIGHTS), vectors)

    @cached_property
    def method(self) -> Method:
        name = MethodName(self.options.method)
        if name == MethodName.CONTEXT:
            return self.model
        if name in _BASELINES:
            return _BASELINES[name](self.lexicon)
        from sensegraph.wsd.paths import Paths

        return Paths(self.knowledge, self.graph.store, self.options)

    def rank(self, entries: np.ndarray, scores: np.ndarray) -> Ranking:
        return rank(self.lexicon, entries, scores, self.options.backoff, self.clusters)

    def decide(self, contexts: Iterable[Context]) -> Iterator[Ranking]:
        ours, theirs = tee(contexts)
        for scores, context in zip(self.method.scores(theirs), ours, strict=True):
            yield self.rank(context.entry, scores)
