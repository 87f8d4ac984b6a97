"""The user's changes to the assertions, with only the edges that they touch made anew."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from sensegraph._util.columns import is_in, places
from sensegraph.core.assertions import TRIPLE, among, complete, concepts, triples
from sensegraph.core.graph_arrays import GraphArrays
from sensegraph.core.relations import USER
from sensegraph.core.schema import LINKS, STAMP, TABLES
from sensegraph.cypher import losses, sync
from sensegraph.cypher.reading import assertions_by_id, assertions_from, tidy_assertions
from sensegraph.cypher.session import Session
from sensegraph.linking import edges, relink
from sensegraph.linking.background import Background
from sensegraph.linking.evidence import Evidence

_CONCEPT, _ASSERTS, _MEANS = TABLES["Concept"], TABLES["ASSERTS"], TABLES["MEANS"]
_OPTIONAL = ["start_key", "end_key", "weight", "origin"]


def revise(
    session: Session,
    knowledge: GraphArrays,
    background: Background,
    rows: pd.DataFrame,
    cache: Path,
    *,
    keep: bool,
) -> relink.LinkReport:
    """Store these assertions of the user's or, unless they are to `keep`, delete them.

    The user's assertions have no stamp, so no load removes them.
    """
    manifest, options = session.loaded(), relink.last_options(session)
    held = assertions_from(session, rows["start"])
    held = held[among(held, rows)]
    own = held[held["source"].fillna(USER) == USER]
    own = own.sort_values("annotated", ascending=False, ignore_index=True)  # the first is kept
    before = tidy_assertions(held)
    added = _completed(rows, own) if keep else rows[:0]
    after = pd.concat([before[before["source"] != USER][added.columns], added], ignore_index=True)

    def link(assertions: pd.DataFrame) -> pd.DataFrame:
        evidence = Evidence.of(knowledge, assertions.reset_index(drop=True), background)
        return relink.link_rows(evidence, options, cache)

    linked = link(after)
    changes = _replacing_edges(session, before, linked, link)
    own_changes = _replacing_assertions(session, own, added)
    session.begin(manifest, "disambiguate-conceptnet")
    sync.apply_at_once(session, own_changes)  # a kill must not take a pin and leave no new one
    sync.apply(session, changes)
    session.save(manifest)
    return relink.report(options, len(after), linked, edges.sense_edges(linked))


def _completed(rows: pd.DataFrame, own: pd.DataFrame) -> pd.DataFrame:
    """One row for each triple. What it leaves out stays as it was last given, a pin above all."""
    given = pd.concat([own[rows.columns], rows], ignore_index=True)
    by_triple = given.groupby(triples(given), sort=False)
    spelling = by_triple[TRIPLE].first()  # that of the stored concepts
    merged = spelling.join(by_triple[["negated", *_OPTIONAL]].last()).reset_index(drop=True)
    weights = merged["weight"].astype(float).fillna(1.0)
    return complete(merged.astype({"negated": bool}).assign(source=USER, weight=weights))


def _replacing_assertions(
    session: Session, own: pd.DataFrame, added: pd.DataFrame
) -> list[sync.Change]:
    """One that was there is changed in place, so the user's properties stay on it."""
    added, place = added.assign(**{STAMP: None}), places(triples(added), triples(own))
    kept = own.iloc[place[place >= 0]]
    altered = added[place >= 0].assign(element=kept["element"].array, was=kept[STAMP].array)
    gone = own.drop(kept.index)
    losses.refuse(session, _ASSERTS, gone[gone["annotated"]])
    needed = concepts(added)
    held = session.read_among(_CONCEPT, "text", needed["text"])
    return [
        sync.replacing(session, _CONCEPT, needed[~is_in(needed["text"], held["text"])], held[:0]),
        sync.Change(_ASSERTS, added[place < 0], altered, gone),
    ]


def _replacing_edges(
    session: Session,
    before: pd.DataFrame,
    linked: pd.DataFrame,
    link: Callable[[pd.DataFrame], pd.DataFrame],
) -> list[sync.Change]:
    """What puts the edges of `linked` in the place of those of the assertions `before`.

    An edge stands for all the assertions behind it, so those that share one are linked again too.
    """
    old = {
        name: _ours(session.read_among(TABLES[name], "assertions", before["id"])) for name in LINKS
    }
    known = before
    while True:
        new = edges.sense_edges(linked)
        old = {name: _with_namesakes(session, name, old[name], new[name]) for name in LINKS}
        behind = pd.concat([old[name]["assertions"].explode() for name in LINKS]).astype("str")
        if not len(others := assertions_by_id(session, behind[~is_in(behind, known["id"])])):
            break
        known, linked = (
            pd.concat([known, others]),
            pd.concat([linked, link(others)], ignore_index=True),
        )
    return [
        *(sync.replacing(session, TABLES[name], new[name], old[name]) for name in LINKS),
        _replacing_means(session, edges.means_edges(linked), _means(old["COMMONSENSE"], known)),
    ]


def _ours(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[rows[STAMP] != 0]


def _with_namesakes(
    session: Session, name: str, old: pd.DataFrame, new: pd.DataFrame
) -> pd.DataFrame:
    """The old edges, and the graph's others that have the triple of a new one."""
    held = _ours(session.read_among(TABLES[name], "start", new["start"]))
    return pd.concat([old, held[among(held, new)]]).drop_duplicates("element", ignore_index=True)


def _means(links: pd.DataFrame, assertions: pd.DataFrame) -> pd.DataFrame:
    """What these COMMONSENSE edges add to the MEANS edges."""
    behind = links[["start", "end", "assertions"]].explode("assertions").astype("str")
    behind = behind.set_axis(["start_id", "end_id", "id"], axis="columns")
    return edges.means_edges(behind.merge(assertions, on="id").assign(edge="COMMONSENSE"))


def _replacing_means(session: Session, gained: pd.DataFrame, lost: pd.DataFrame) -> sync.Change:
    def total(*counts: pd.DataFrame) -> pd.DataFrame:
        rows = pd.concat(counts)[_MEANS.columns].astype({"count": np.int64})
        return rows.groupby(_MEANS.identity, as_index=False).sum()

    difference = total(gained, lost.assign(count=-lost["count"])).query("count != 0")
    held = _ours(session.read_among(_MEANS, "start", difference["start"]))
    held = held.merge(difference[_MEANS.identity])
    return sync.replacing(session, _MEANS, total(held, difference).query("count > 0"), held)
