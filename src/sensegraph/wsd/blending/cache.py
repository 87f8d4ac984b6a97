"""Spaces on disk, under a hash of all that went into them."""

from dataclasses import replace

import numpy as np

from sensegraph._util import disk
from sensegraph._util.cache import Cache, Provenance
from sensegraph._util.home import Home
from sensegraph.core.options import Source
from sensegraph.cypher.snapshot import Snapshot
from sensegraph.cypher.store import Store
from sensegraph.encoder.spec import ModelSpec
from sensegraph.loaders.files import files_below
from sensegraph.wsd.blending.recipe import Recipe
from sensegraph.wsd.blending.space import Space

_SPACES_KEPT = 4  # at up to 500 MB each


def open_space(
    recipe: Recipe, clusters: np.ndarray, snapshot: Snapshot, store: Store, home: Home
) -> Space:
    def build() -> Space:
        from sensegraph.wsd.blending import building

        return building.build(recipe, clusters, snapshot, store, home)

    provenance = _provenance(recipe, clusters, snapshot)
    return Cache(home.cache, _SPACES_KEPT).record(provenance, Space, build)


def _provenance(recipe: Recipe, clusters: np.ndarray, snapshot: Snapshot) -> Provenance:
    knowledge = snapshot.knowledge
    paths = [*recipe.triples, *(files_below(recipe.semcor) if recipe.semcor else ())]
    links = vars(knowledge.links).values() if Source.LINKS in recipe.sources else ()
    inputs = {
        "recipe": repr(replace(recipe, semcor=None)),
        "files": " ".join(map(disk.checksum, paths)),
        "model": ModelSpec.shipped().digest,
        "wordnet": knowledge.wordnet_digest,
        "assertions": f"{snapshot.conceptnet} {snapshot.own_assertions}",
        "links": disk.digest(*(array.tobytes() for array in links)),
        "clusters": disk.digest(clusters.tobytes()),
    }
    return Provenance("spaces", 1, inputs)
