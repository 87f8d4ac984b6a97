"""From linked assertions to the edges that the graph states."""

from itertools import pairwise

import numpy as np
import pandas as pd

from sensegraph._util.columns import is_in
from sensegraph.core.relations import OPPOSITES, RELATED, USER
from sensegraph.core.schema import LINKS, TABLES
from sensegraph.linking.judge import Standing

_TRIPLE = TABLES["COMMONSENSE"].identity
_STRENGTH = ["by_user", "exact", "confidence", "weight"]


def typed(linked: pd.DataFrame) -> pd.DataFrame:
    """The rows, each with the type of the `edge` that it makes, or "", and whether that is `true`.

    What the user says is taken as true. A denial or an opposite that is not true makes no edge,
    since it is no evidence that its ends belong together.
    """
    true = (linked["source"] == USER) | (linked["standing"] == Standing.TRUE)
    negated, opposite = linked["negated"], is_in(linked["relation"], OPPOSITES)
    associated = (linked["standing"] == Standing.ASSOCIATED) & ~negated & ~opposite
    edge = np.where(negated, "NEGATED", "COMMONSENSE")
    return linked.assign(
        true=true, edge=np.where(linked["accepted"] & (true | associated), edge, "")
    )


def sense_edges(linked: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """By type, one edge for each start, relation and end. The rows come from `typed`."""
    rows = linked[linked["edge"] != ""]
    by_user = rows["source"] == USER
    rows = rows.assign(
        start=rows["start_id"],
        end=rows["end_id"],
        assertion=rows["id"],
        stated=rows["relation"],
        relation=rows["relation"].where(rows["true"], RELATED),
        # An association, like the user's word, holds if its senses are right.
        confidence=rows["truth"].where(rows["true"] & ~by_user, rows["confidence"]).round(4),
        exact=rows["start_exact"] & rows["end_exact"],
        by_user=by_user,
    )
    rows = rows[[*TABLES["COMMONSENSE"].columns[:-2], "by_user", "weight", "edge"]]
    rows = rows.sort_values([*_STRENGTH, "assertion"], ascending=[False] * len(_STRENGTH) + [True])
    return {name: _merged(rows[rows["edge"] == name])[TABLES[name].columns] for name in LINKS}


def _merged(rows: pd.DataFrame) -> pd.DataFrame:
    """The first row of each triple, with the ids of all its rows and their best confidence."""
    triple = rows.groupby(_TRIPLE, sort=False).ngroup().to_numpy()
    rows = rows.assign(confidence=rows["confidence"].groupby(triple).transform("max"))
    ids = rows["assertion"].to_numpy(object)[np.argsort(triple, kind="stable")].tolist()
    support = np.bincount(triple)
    bounds = np.append(0, support.cumsum()).tolist()
    behind = pd.Series([ids[low:high] for low, high in pairwise(bounds)], dtype=object)
    return rows.drop_duplicates(_TRIPLE, ignore_index=True).assign(
        support=support, assertions=behind
    )


def means_edges(linked: pd.DataFrame) -> pd.DataFrame:
    """How many of the assertions behind COMMONSENSE edges link each concept to each synset."""
    rows = linked[linked["edge"] == "COMMONSENSE"]
    pairs = pd.concat(
        pd.DataFrame({"start": rows[side].array, "end": rows[f"{side}_id"].array})
        for side in ("start", "end")
    )
    return pairs.value_counts(sort=False).reset_index()
