"""Choosing a sense for both ends of assertions, and deciding which of them become edges."""

from pathlib import Path

import numpy as np
import pandas as pd

from sensegraph._util import ragged
from sensegraph._util.workers import THREADS, Workers
from sensegraph.core.options import LinkMethod, LinkOptions
from sensegraph.core.relations import WORD_FORM_RELATIONS
from sensegraph.linking import learned, profiles, repair
from sensegraph.linking.evidence import Evidence
from sensegraph.linking.judge import judge
from sensegraph.linking.spec import LinkerSpec
from sensegraph.linking.verdicts import Verdicts, predicates

PINNED = "pinned"
_PROFILE_SHARPNESS = 30


def link(
    evidence: Evidence,
    rows: np.ndarray,
    options: LinkOptions,
    cache: Path,
    workers: Workers = THREADS,
    *,
    lone_ends: bool = True,
) -> pd.DataFrame:
    """The given rows of the assertions, with their senses.

    `accepted` is about the senses alone, in a negated row too. `truth` is the chance that the row's
    statement holds of these senses, and `standing` is what an edge may make of it. Without
    `lone_ends`, an end gets no sense if the other can have none, which spares the longest phrases.
    """
    ends, lexicon = evidence.ends, evidence.knowledge.lexicon
    table = evidence.assertions.iloc[rows].reset_index(drop=True)
    both = np.concatenate([rows, ends.other(rows)])
    shortlists, exact = repair.Shortlists.empty(len(both)), ends.exact[both]
    senses, chances = shortlists.senses[0], shortlists.chances[0]
    pins = pd.concat([table["start_key"], table["end_key"]], ignore_index=True).dropna()
    pins = pins.map(lexicon.sense).dropna()
    senses[pins.index], chances[pins.index], exact[pins.index] = pins, 1, True
    pinned = (senses >= 0).reshape(2, -1).all(axis=0)
    linkable = (ends.candidate_set[both] > 0) | (senses >= 0)
    if not lone_ends:
        linkable = np.tile(linkable.reshape(2, -1).all(axis=0), 2)
    open_ = np.flatnonzero(linkable & (senses < 0))
    spec, verdicts, wanted = LinkerSpec.read(), Verdicts.read(lexicon), both[open_]
    is_learned, confidence = options.method == LinkMethod.LEARNED, chances
    if len(wanted) and is_learned:
        shortlists.fill(open_, ends, wanted, learned.choose(evidence, wanted, cache, workers))
        stated, gains = predicates(table), np.array(spec.sense_gains)
        senses, chances, confidence = repair.repair(shortlists, stated, lexicon, verdicts, gains)
    elif len(wanted):
        senses[open_], chances[open_] = _choose(evidence, wanted, options, workers)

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

    usual = spec.min_confidence if is_learned else 0  # only it is calibrated
    cut = usual if options.min_confidence is None else options.min_confidence
    heads = is_learned if options.heads is None else options.heads
    table["accepted"] = (
        table[["start_id", "end_id"]].notna().all(axis="columns")
        & (table["start_id"] != table["end_id"])
        & (table["start_exact"] & table["end_exact"] | heads)
        & (table["confidence"] >= cut)
        & ~table["relation"].isin(WORD_FORM_RELATIONS)
    )
    unjudged = table.assign(row=rows, confidence=chances.reshape(2, -1).prod(axis=0))
    return table.join(judge(unjudged, evidence, verdicts, cache, workers))


def _choose(
    evidence: Evidence, wanted: np.ndarray, options: LinkOptions, workers: Workers
) -> tuple[np.ndarray, np.ndarray]:
    """By one of the methods that learn nothing."""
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
