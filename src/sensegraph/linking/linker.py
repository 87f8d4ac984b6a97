"""Choosing a sense for both ends of assertions, and deciding which of them become edges."""

from pathlib import Path

import numpy as np
import pandas as pd

from sensegraph._util import ragged
from sensegraph._util.workers import THREADS, Workers
from sensegraph.core.options import LinkMethod, LinkOptions
from sensegraph.core.relations import WORD_FORM_RELATIONS
from sensegraph.linking import profiles
from sensegraph.linking.evidence import Evidence
from sensegraph.linking.judge import judge
from sensegraph.linking.spec import LinkerSpec

PINNED = "pinned"
_PROFILE_SHARPNESS = 30


def link(
    evidence: Evidence,
    rows: np.ndarray,
    options: LinkOptions,
    cache: Path,
    workers: Workers = THREADS,
) -> pd.DataFrame:
    """The given rows of the assertions, with their senses.

    `accepted` is about the senses alone, in a negated row too. `truth` is the chance that the row's
    statement holds of these senses, and `standing` is what an edge may make of it.
    """
    ends, lexicon = evidence.ends, evidence.knowledge.lexicon
    table = evidence.assertions.iloc[rows].reset_index(drop=True)
    both = np.concatenate([rows, ends.other(rows)])
    senses, confidence, exact = np.full(len(both), -1), np.zeros(len(both)), ends.exact[both]
    pins = pd.concat([table["start_key"], table["end_key"]], ignore_index=True).dropna()
    pins = pins.map(lexicon.sense).dropna()
    senses[pins.index], confidence[pins.index], exact[pins.index] = pins, 1, True
    pinned = (senses >= 0).reshape(2, -1).all(axis=0)
    if (open_ := (ends.candidate_set[both] > 0) & (senses < 0)).any():
        senses[open_], confidence[open_] = _choose(evidence, both[open_], options, cache, workers)

    synsets = np.where(senses < 0, -1, lexicon.synsets[senses])
    columns = {
        "key": _texts(lexicon.keys, senses),
        "id": _texts(lexicon.synset_ids, synsets),
        "synset": _texts(lexicon.names, synsets),
        "confidence": confidence.round(4),
        "exact": exact,
    }
    for name, column in columns.items():
        table[f"start_{name}"], table[f"end_{name}"] = column[: len(rows)], column[len(rows) :]
    table["confidence"] = (table["start_confidence"] * table["end_confidence"]).round(4)
    table["method"] = np.where(pinned, PINNED, str(options.method))

    learned = options.method == LinkMethod.LEARNED
    usual = LinkerSpec.read().min_confidence if learned else 0  # only it is calibrated
    cut = usual if options.min_confidence is None else options.min_confidence
    heads = learned if options.heads is None else options.heads
    table["accepted"] = (
        table[["start_id", "end_id"]].notna().all(axis="columns")
        & (table["start_id"] != table["end_id"])
        & (table["start_exact"] & table["end_exact"] | heads)
        & (table["confidence"] >= cut)
        & ~table["relation"].isin(WORD_FORM_RELATIONS)
    )
    return judge(table, evidence.knowledge)


def _choose(
    evidence: Evidence, wanted: np.ndarray, options: LinkOptions, cache: Path, workers: Workers
) -> tuple[np.ndarray, np.ndarray]:
    if options.method == LinkMethod.LEARNED:
        from sensegraph.linking import learned

        choices = learned.choose(evidence, wanted, cache, workers)
        return choices.senses, choices.confidence
    ends = evidence.ends
    places, sizes = ends.candidates(wanted), ends.sizes(wanted)
    if options.method == LinkMethod.RANDOM:
        ids = pd.util.hash_array(np.tile(evidence.assertions["id"].to_numpy(object), 2)[wanted])
        hashes = pd.util.hash_array(ids + ends.role[wanted].astype(np.uint64))
        draws = hashes % sizes.astype(np.uint64)
        return ends.set_senses[places[ragged.offsets(sizes) + draws.astype(int)]], 1 / sizes
    shares = ranking = ends.prior[places]
    if options.method == LinkMethod.PROFILE:
        distances = profiles.distances(evidence, wanted, options, workers).astype(float)
        shares = ragged.softmax(-_PROFILE_SHARPNESS * distances, sizes)
        ranking = 1e-7 * ranking - distances.round(6)  # ties go to the more frequent sense
    best = ragged.argmax(ranking, sizes)
    return ends.set_senses[places[best]], shares[best]


def _texts(column: list[str], places: np.ndarray) -> pd.api.extensions.ExtensionArray:
    """`column[place]` for each place, and a missing value for -1."""
    back, distinct = pd.factorize(places)
    return pd.array([column[at] if at >= 0 else None for at in distinct.tolist()], "str").take(back)
