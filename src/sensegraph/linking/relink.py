"""Linking the assertions in the graph, and the user's changes to them."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path

import msgspec
import numpy as np
import pandas as pd

from sensegraph import progress
from sensegraph.cypher import sync
from sensegraph.cypher.store import Session
from sensegraph.errors import SensegraphError
from sensegraph.linking import linker
from sensegraph.linking.evidence import gather
from sensegraph.loaders.assertions import TRIPLE, among
from sensegraph.loading import concepts
from sensegraph.options import LinkOptions
from sensegraph.reading import read_assertions, read_knowledge
from sensegraph.relations import USER
from sensegraph.schema import STAMP, TABLES
from sensegraph.workers import THREADS, Workers

_ASSERTS, _COMMONSENSE = TABLES["ASSERTS"], TABLES["COMMONSENSE"]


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
    session: Session,
    options: LinkOptions,
    cache: Path,
    only: pd.DataFrame | None = None,
    workers: Workers = THREADS,
) -> LinkReport:
    """Replace the edges of every assertion, or of those with the same triples as `only`.

    A user's assertion overrules ConceptNet's with the same triple: that is how a link is pinned,
    or, by a negation, rejected.
    """
    manifest, assertions = session.loaded(), read_assertions(session)
    own = (assertions["source"] == USER).to_numpy()
    chosen = np.ones(len(assertions), bool) if only is None else among(assertions, only)
    overruled = chosen & ~own & among(assertions, assertions[own & chosen])
    negated = chosen & ~overruled & assertions["negated"].to_numpy()
    progress.say(f"Linking {chosen.sum():,} assertions to senses ({options.method})")
    rows = np.flatnonzero(~(overruled | negated)[chosen])
    evidence = gather(
        session, read_knowledge(session), assertions[chosen], cache, whole=only is None
    )
    linked = linker.link(evidence, rows, options, cache, workers)
    edges = new = linker.commonsense_edges(linked)
    if only is not None:
        held = session.read(_COMMONSENSE, where=f"x.{STAMP} IS NOT NULL")
        edges = pd.concat([held[held["assertion"].isin(assertions["id"][~chosen])], new])
    tables = {"COMMONSENSE": edges, "MEANS": linker.means_edges(edges, assertions)}
    changes = sync.plan(session, tables)
    after = msgspec.structs.replace(manifest, linking=asdict(options), linked=True, unfinished="")
    session.begin(after, "disambiguate-conceptnet")
    sync.apply(session, changes)
    session.save(after)

    unknown = int((linked["start_key"].isna() | linked["end_key"].isna()).sum())
    skipped = {
        "negated": int(negated.sum()),
        "overruled by one of yours": int(overruled.sum()),
        "an end has no WordNet sense": unknown,
        "not accepted": len(linked) - len(new) - unknown,
    }
    skipped = {reason: count for reason, count in skipped.items() if count}
    return LinkReport(
        str(options.method), int(chosen.sum()), len(new), int(new["exact"].sum()), skipped
    )


def revise(session: Session, rows: pd.DataFrame, cache: Path, *, keep: bool) -> LinkReport:
    """Delete the user's assertions with these triples and, to `keep` them, store the new ones.

    Those have no stamp, so no load removes them.
    """
    own = session.read(_ASSERTS, where=f"x.source = '{USER}'")
    ids = own["id"][among(own, rows)].dropna().tolist()
    if not ids and not keep:
        raise SensegraphError("The graph holds no such assertion of yours, so nothing was removed.")
    manifest = session.loaded()
    session.begin(manifest, "disambiguate-conceptnet")
    if keep and len(rows):
        rows = rows.drop_duplicates(TRIPLE, keep="last")
        (change,) = sync.plan(session, {"Concept": concepts(rows)})
        sync.apply(session, [replace(change, stale=change.stale[:0])])
    with session.atomic():  # a kill must not take an old pin without leaving the new one
        if ids:
            session.change(session.statement("forget", pattern=session.pattern(_ASSERTS)), ids=ids)
        if keep and len(rows):
            session.insert(_ASSERTS, rows.assign(**{STAMP: None}))
    return link_graph(session, last_options(session), cache, rows if manifest.linked else None)
