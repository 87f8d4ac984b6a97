"""Whether a stated relation holds between the two senses that were chosen for it."""

from enum import StrEnum

import numpy as np
import pandas as pd

from sensegraph._util.columns import places
from sensegraph.core.graph_arrays import GraphArrays

_KIND_OF = ["IsA", "InstanceOf"]
_DEEPEST_HIERARCHY = 20  # a user's hypernyms may form a cycle


class Standing(StrEnum):
    TRUE = "true"
    ASSOCIATED = "associated"  # the senses belong together, but not by this relation
    NONSENSE = "nonsense"


def judge(linked: pd.DataFrame, knowledge: GraphArrays) -> pd.DataFrame:
    """Each row's `truth` and `standing`. A row that lacks a sense has 0, and is nonsense."""
    impossible = cannot_hold(linked, knowledge)
    standing = np.select(
        [linked["confidence"] == 0, impossible],
        [Standing.NONSENSE, Standing.ASSOCIATED],
        Standing.TRUE,
    )
    truth = linked["confidence"].mask(impossible, 0.0)
    return linked.assign(truth=truth, standing=pd.array(standing, "str"))


def cannot_hold(linked: pd.DataFrame, knowledge: GraphArrays) -> np.ndarray:
    """An `IsA` against WordNet's hierarchy, or a property that lost all its words but a noun."""
    stated = (linked["start_id"].notna() & linked["end_id"].notna() & ~linked["negated"]).to_numpy()
    to_noun = linked["end_id"].str.endswith("n")
    found = np.array((linked["relation"] == "HasProperty") & ~linked["end_exact"] & to_noun)
    kinds = np.flatnonzero(stated & linked["relation"].isin(_KIND_OF))
    if len(kinds):
        ids = knowledge.lexicon.synset_ids
        starts, ends = (places(linked[side].iloc[kinds], ids) for side in ("start_id", "end_id"))
        found[kinds] = is_ancestor(knowledge, starts, ends)
    return found & stated


def is_ancestor(knowledge: GraphArrays, upper: np.ndarray, lower: np.ndarray) -> np.ndarray:
    """For pairs of synsets, whether hypernyms lead from `lower` to `upper`."""
    distinct, rows = np.unique(lower, return_inverse=True)
    ancestors = parents = knowledge.hypernyms[distinct]
    for _ in range(_DEEPEST_HIERARCHY):
        ancestors = parents + ancestors @ knowledge.hypernyms
    return ancestors[rows, upper] > 0
