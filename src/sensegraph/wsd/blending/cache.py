"""Spaces on disk, under a hash of all that went into them."""

from dataclasses import replace

import numpy as np

from sensegraph._util import arrays, disk
from sensegraph._util.home import Home
from sensegraph.core.options import Source
from sensegraph.cypher.snapshot import Snapshot
from sensegraph.cypher.store import Store
from sensegraph.loaders.files import files_below
from sensegraph.wsd.blending.recipe import Recipe
from sensegraph.wsd.blending.space import Space
from sensegraph.wsd.neural import model

_VERSION = 1
_SPACES_KEPT = 4  # at up to 500 MB each


def open_space(
    recipe: Recipe, clusters: np.ndarray, snapshot: Snapshot, store: Store, home: Home
) -> Space:
    def build() -> Space:
        from sensegraph.wsd.blending import building

        return building.build(recipe, clusters, snapshot, store, home)

    path = snapshot.folder / "spaces" / f"{_key(recipe, clusters, snapshot)}.npz"
    return arrays.kept(path, Space, build, _SPACES_KEPT)


def _key(recipe: Recipe, clusters: np.ndarray, snapshot: Snapshot) -> str:
    knowledge = snapshot.knowledge
    paths = [model.WEIGHTS, *recipe.triples, *(files_below(recipe.semcor) if recipe.semcor else ())]
    links = vars(knowledge.links).values() if Source.LINKS in recipe.sources else ()
    graph = knowledge.wordnet_digest, snapshot.conceptnet, snapshot.own_assertions
    settings = _VERSION, replace(recipe, semcor=None), graph
    return disk.digest(
        repr((settings, list(map(disk.checksum, paths)))).encode(),
        *(array.tobytes() for array in (clusters, *links)),
    )
