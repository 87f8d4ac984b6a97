"""Gathering a recipe's sources, and making its space."""

from collections.abc import Iterator

import numpy as np

from sensegraph._util import progress
from sensegraph._util.home import Home
from sensegraph.core.options import Source
from sensegraph.core.schema import TABLES
from sensegraph.cypher.reading import read_assertions, tidy_links
from sensegraph.cypher.snapshot import Snapshot
from sensegraph.cypher.store import Store
from sensegraph.loaders import downloads
from sensegraph.loaders.assertions import user_assertions, user_rows
from sensegraph.loaders.semcor import read_semcor
from sensegraph.wsd.blending.recipe import Recipe
from sensegraph.wsd.blending.relations import Relations, Triples, associations
from sensegraph.wsd.blending.space import Space
from sensegraph.wsd.blending.svd import Blend
from sensegraph.wsd.neural.gloss_tags import gloss_tags


def build(
    recipe: Recipe, clusters: np.ndarray, snapshot: Snapshot, store: Store, home: Home
) -> Space:
    progress.say(f"Blending {', '.join(map(str, recipe.sources + recipe.triples))}")
    relations = Relations(snapshot.knowledge, clusters)
    sources = {
        str(path): relations.of_assertions(user_assertions(user_rows(path, optional=True)[0]))
        for path in recipe.triples
    }
    for name, triples in _between_senses(recipe, relations, snapshot, home):
        sources[name] = relations.clustered(triples)
        if Source.AMBIGUATED in recipe.sources:
            sources[f"ambiguated {name}"] = relations.ambiguated(triples)
    sources |= _from_conceptnet(recipe, relations, store)
    blend = Blend(relations.size, recipe.damped)
    emphasis = dict.fromkeys((Source.SEMCOR, f"ambiguated {Source.SEMCOR}"), recipe.semcor_emphasis)
    matrix, codes = blend.mix(sources, emphasis)
    del sources
    words = len(snapshot.knowledge.lexicon.words)
    return blend.space(matrix, codes, recipe.axes, words, list(relations.phrases))


def _between_senses(
    recipe: Recipe, relations: Relations, snapshot: Snapshot, home: Home
) -> Iterator[tuple[str, list[Triples]]]:
    if Source.SEMCOR in recipe.sources:
        path = recipe.semcor or downloads.fetch(downloads.SEMCOR, home.downloads)
        yield Source.SEMCOR, relations.of_semcor(read_semcor(path, verbs_only_too=False))
    if Source.WORDNET in recipe.sources:
        yield Source.WORDNET, relations.of_wordnet()
    if Source.GLOSSES in recipe.sources:
        yield Source.GLOSSES, relations.of_glosses(gloss_tags(snapshot, home.cache))


def _from_conceptnet(
    recipe: Recipe, relations: Relations, store: Store
) -> dict[str, list[Triples]]:
    sources: dict[str, list[Triples]] = {}
    with store.reading() as session:
        if {Source.CONCEPTNET, Source.ASSOCIATIONS} & set(recipe.sources):
            typed = relations.of_assertions(read_assertions(session))
            sources = {Source.CONCEPTNET: typed, Source.ASSOCIATIONS: associations(typed)}
        if Source.LINKS in recipe.sources:
            links = tidy_links(session.read(TABLES["COMMONSENSE"]))
            links = links.sort_values(["relation", "start_key", "end_key", "confidence"])
            sources[Source.LINKS] = relations.of_links(links)
    return {name: triples for name, triples in sources.items() if name in recipe.sources}
