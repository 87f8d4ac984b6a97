"""AnalogySpace set up on one graph, and asked about one concept."""

from pathlib import Path
from typing import Any

from sensegraph.blending.recipe import Recipe
from sensegraph.blending.similar import Analogies, Similar
from sensegraph.disambiguator import Disambiguator
from sensegraph.graph import Graph
from sensegraph.options import MethodName, MethodOptions, within


def similar(
    concept: str,
    store: Graph | None = None,
    *,
    limit: int = 10,
    plot: str | Path | None = None,
    **options: Any,
) -> list[Similar]:
    """The concepts nearest a word or sense, then its likeliest features. See `wsd similar`."""
    within("limit", limit, 1, 10_000)
    if plot:
        from sensegraph import charts
        from sensegraph.blending.plot import neighbourhood

        charts.check_chart(Path(plot))
    core = Disambiguator(store or Graph(), MethodOptions(method=MethodName.BLEND, **options))
    space = core.space(Recipe.for_similarity(core.options))
    analogies = Analogies(space, core.lexicon, core.groups)
    number = analogies.find(concept)
    if plot:
        charts.save_chart(neighbourhood(analogies, number), Path(plot))
    return analogies.similar(number, limit)
