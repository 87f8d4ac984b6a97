"""`Graph.similar`: AnalogySpace set up on one graph, and asked about one concept."""

from pathlib import Path
from typing import Any

from sensegraph.blending.recipe import Recipe
from sensegraph.blending.similar import Analogies, Similar
from sensegraph.disambiguator import Disambiguator
from sensegraph.graph import Graph
from sensegraph.options import MethodName, MethodOptions, within


def similar(
    graph: Graph, text: str, limit: int, plot: str | Path | None, options: dict[str, Any]
) -> list[Similar]:
    within("limit", limit, 1, 10_000)
    if plot:
        from sensegraph import charts
        from sensegraph.blending.plot import neighbourhood

        charts.check_chart(Path(plot))
    core = Disambiguator(graph, MethodOptions(method=MethodName.BLEND, **options))
    space = core.space(Recipe.for_similarity(core.options))
    analogies = Analogies(space, core.lexicon, core.groups)
    concept = analogies.find(text)
    if plot:
        charts.save_chart(neighbourhood(analogies, concept), Path(plot))
    return analogies.similar(concept, limit)
