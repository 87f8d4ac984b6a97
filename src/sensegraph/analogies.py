"""AnalogySpace set up on one graph, and asked about one concept."""

from pathlib import Path
from typing import Unpack

from sensegraph._util.limits import within
from sensegraph.core.options import MethodName, MethodOptions, SpaceKeywords
from sensegraph.graph import Graph
from sensegraph.wsd.blending.recipe import Recipe
from sensegraph.wsd.blending.similar import Analogies, Similar


def similar(
    concept: str,
    store: Graph | None = None,
    *,
    limit: int = 10,
    plot: str | Path | None = None,
    **options: Unpack[SpaceKeywords],
) -> list[Similar]:
    """The concepts nearest a word or sense, then its likeliest features. See `wsd similar`.

    `plot` names a PNG, SVG or PDF file to draw them in.

    >>> [each.kind for each in similar("goose", limit=1)]
    ['concept', 'feature']
    """
    within("limit", limit, 1, 10_000)
    if plot:
        from sensegraph.writers import charts
        from sensegraph.writers.plot import neighbourhood

        charts.check_chart(Path(plot))
    disambiguator = (store or Graph()).disambiguator(
        MethodOptions(method=MethodName.BLEND, **options)
    )
    space = disambiguator.space(Recipe.for_similarity(disambiguator.options))
    analogies = Analogies(space, disambiguator.lexicon, disambiguator.groups)
    number = analogies.find(concept)
    if plot:
        charts.save_chart(neighbourhood(analogies, number), Path(plot))
    return analogies.similar(number, limit)
