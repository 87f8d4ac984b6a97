"""The user's changes to the assertions, with only their own edges linked anew."""

from pathlib import Path

import pandas as pd

from sensegraph._util.columns import is_in
from sensegraph._util.errors import SensegraphError
from sensegraph.core.assertions import TRIPLE, among, concepts
from sensegraph.core.graph_arrays import GraphArrays
from sensegraph.core.relations import USER
from sensegraph.core.schema import STAMP, TABLES
from sensegraph.cypher import sync
from sensegraph.cypher.reading import tidy_assertions
from sensegraph.cypher.session import Session
from sensegraph.linking import linker
from sensegraph.linking.background import Background
from sensegraph.linking.evidence import Evidence
from sensegraph.linking.relink import LinkReport, last_options, link_edges

_CONCEPT, _ASSERTS = TABLES["Concept"], TABLES["ASSERTS"]
_COMMONSENSE, _MEANS = TABLES["COMMONSENSE"], TABLES["MEANS"]


def revise(
    session: Session,
    knowledge: GraphArrays,
    background: Background,
    rows: pd.DataFrame,
    cache: Path,
    *,
    keep: bool,
) -> LinkReport:
    """Delete the user's assertions with these triples and, to `keep` them, store the new ones.

    The user's assertions have no stamp, so no load removes them.
    """
    manifest, rows = session.loaded(), rows.drop_duplicates(TRIPLE, keep="last")
    before = tidy_assertions(session.read_among(_ASSERTS, "start", rows["start"]))
    before = before[among(before, rows)]
    own = before["source"] == USER
    if not keep and not own.any():
        raise SensegraphError("The graph holds no such assertion of yours, so nothing was removed.")
    added = rows if keep else rows[:0]
    after = pd.concat([before[~own], added], ignore_index=True)
    evidence = Evidence.of(knowledge, after, background)
    edges, report = link_edges(evidence, last_options(session), cache)
    changes = _replacing(session, before, after, edges)
    needed = concepts(added)
    held = session.read_among(_CONCEPT, "text", needed["text"])
    nodes = sync.replacing(_CONCEPT, needed[~is_in(needed["text"], held["text"])], held[:0])

    session.begin(manifest, "disambiguate-conceptnet")
    sync.apply(session, [nodes])
    with session.atomic():  # a kill must not take an old pin without leaving the new one
        if own.any():
            forget = session.statement("forget", pattern=session.pattern(_ASSERTS))
            triples = before.loc[own, TRIPLE].rename(columns={"end": "finish"})  # END is a keyword
            session.change(forget, triples=triples.to_dict("records"), user=USER)
        if len(added):
            session.insert(_ASSERTS, added.assign(**{STAMP: None}))
    sync.apply(session, changes)
    session.save(manifest)
    return report


def _replacing(
    session: Session, before: pd.DataFrame, after: pd.DataFrame, edges: pd.DataFrame
) -> list[sync.Change]:
    """What puts `edges`, of the assertions `after`, in the place of those of `before`."""
    old = session.read_among(_COMMONSENSE, "assertion", before["id"]).query(f"{STAMP} != 0")
    gained, lost = linker.means_edges(edges, after), linker.means_edges(old, before)
    touched = pd.concat([gained["start"], lost["start"]])
    held = session.read_among(_MEANS, "start", touched).query(f"{STAMP} != 0")
    counts = pd.concat([held[_MEANS.columns], gained, lost.assign(count=-lost["count"])])
    means = counts.astype({"count": int}).groupby(["start", "end"], as_index=False).sum()
    return [
        sync.replacing(_COMMONSENSE, edges, old),
        sync.replacing(_MEANS, means[means["count"] > 0], held),
    ]
