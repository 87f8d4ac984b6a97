"""Spaces on disk, under a hash of all that went into them."""

from dataclasses import replace

import numpy as np

from sensegraph import arrays, disk
from sensegraph.blending.recipe import Recipe
from sensegraph.blending.space import Space
from sensegraph.cache import Snapshot
from sensegraph.cypher.store import Store
from sensegraph.home import Home
from sensegraph.loaders.files import files_below
from sensegraph.options import Source
from sensegraph.wsd import model

_VERSION = 1
_SPACES_KEPT = 4  # at up to 500 MB each


def open_space(
    recipe: Recipe, clusters: np.ndarray, snapshot: Snapshot, store: Store, home: Home
) -> Space:
    folder = snapshot.folder / "spaces"
    path = folder / f"{_key(recipe, clusters, snapshot)}.npz"
    if space := arrays.load(path, Space):
        return space
    with disk.locked(folder / "lock"):
        if not (space := arrays.load(path, Space)):
            from sensegraph.blending.building import build

            space = build(recipe, clusters, snapshot, store, home)
            by_age = sorted(folder.glob("*.npz"), key=lambda file: -file.stat().st_mtime)
            for file in by_age[_SPACES_KEPT - 1 :]:
                file.unlink()
            arrays.save(path, arrays.pack(space))
    return space


def _key(recipe: Recipe, clusters: np.ndarray, snapshot: Snapshot) -> str:
    knowledge = snapshot.knowledge
    paths = [model.WEIGHTS, *recipe.triples, *(files_below(recipe.semcor) if recipe.semcor else ())]
    links = vars(knowledge.links).values() if Source.LINKS in recipe.sources else ()
    settings = _VERSION, replace(recipe, semcor=None), knowledge.wordnet_digest, snapshot.assertions
    return disk.digest(
        repr((settings, list(map(disk.checksum, paths)))).encode(),
        *(array.tobytes() for array in (clusters, *links)),
    )
