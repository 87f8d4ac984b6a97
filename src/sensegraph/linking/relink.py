"""Linking the assertions in the graph, and the user's changes to them."""

from dataclasses import asdict, dataclass
from pathlib import Path

import msgspec
import numpy as np
import pandas as pd

from sensegraph import progress
from sensegraph.columns import is_in
from sensegraph.cypher import sync
from sensegraph.cypher.store import Session
from sensegraph.errors import SensegraphError
from sensegraph.knowledge import Knowledge
from sensegraph.linking import linker
from sensegraph.linking.evidence import Evidence, gather
from sensegraph.loaders.assertions import TRIPLE, among
from sensegraph.loading import concepts
from sensegraph.options import LinkOptions
from sensegraph.reading import read_assertions, read_knowledge, tidy_assertions
from sensegraph.relations import USER
from sensegraph.schema import STAMP, TABLES
from sensegraph.workers import THREADS, Workers

_ASSERTS, _COMMONSENSE, _MEANS = TABLES["ASSERTS"], TABLES["COMMONSENSE"], TABLES["MEANS"]


@dataclass(frozen=True)
class LinkReport:
    method: str
    assertions: int
    edges: int
    exact_edges: int
    skipped: dict[str, int]


def last_options(session: Session) -> LinkOptions:
    return msgspec.convert(session.loaded().linking or {}, LinkOptions)


def link_graph(
    session: Session, options: LinkOptions, cache: Path, workers: Workers = THREADS
) -> LinkReport:
    """Replace the edges of every assertion."""
    manifest, assertions = session.loaded(), read_assertions(session)
    evidence = gather(session, read_knowledge(session), assertions, cache, whole=True)
    edges, report = _link(evidence, options, cache, workers)
    del evidence
    tables = {"COMMONSENSE": edges, "MEANS": linker.means_edges(edges, assertions)}
    changes = sync.plan(session, tables)
    after = msgspec.structs.replace(manifest, linking=asdict(options), linked=True, unfinished="")
    session.begin(after, "disambiguate-conceptnet")
    sync.apply(session, changes)
    session.save(after)
    return report


def _link(
    evidence: Evidence, options: LinkOptions, cache: Path, workers: Workers
) -> tuple[pd.DataFrame, LinkReport]:
    """A user's assertion overrules ConceptNet's with the same triple: that is how a link is
    pinned, or, by a negation, rejected."""
    assertions = evidence.assertions
    own = (assertions["source"] == USER).to_numpy()
    overruled = ~own & among(assertions, assertions[own])
    negated = ~overruled & assertions["negated"].to_numpy()
    progress.say(f"Linking {len(assertions):,} assertions to senses ({options.method})")
    linked = linker.link(evidence, np.flatnonzero(~overruled & ~negated), options, cache, workers)
    edges = linker.commonsense_edges(linked)
    unknown = int((linked["start_key"].isna() | linked["end_key"].isna()).sum())
    skipped = {
        "negated": int(negated.sum()),
        "overruled by one of yours": int(overruled.sum()),
        "an end has no WordNet sense": unknown,
        "not accepted": len(linked) - len(edges) - unknown,
    }
    skipped = {reason: count for reason, count in skipped.items() if count}
    counts = len(assertions), len(edges), int(edges["exact"].sum())
    return edges, LinkReport(str(options.method), *counts, skipped)


def revise(
    session: Session, knowledge: Knowledge, rows: pd.DataFrame, cache: Path, *, keep: bool
) -> LinkReport:
    """Delete the user's assertions with these triples and, to `keep` them, store the new ones.
    Only the edges of those triples are replaced.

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
    evidence = gather(session, knowledge, after, cache, whole=False)
    edges, report = _link(evidence, last_options(session), cache, THREADS)
    changes = _replacing(session, before, after, edges)
    needed = concepts(added)
    held = session.read_among(TABLES["Concept"], "text", needed["text"])
    nodes = sync.plan_among(
        session, "Concept", needed[~is_in(needed["text"], held["text"])], held[:0]
    )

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
        sync.plan_among(session, "COMMONSENSE", edges, old),
        sync.plan_among(session, "MEANS", means[means["count"] > 0], held),
    ]
