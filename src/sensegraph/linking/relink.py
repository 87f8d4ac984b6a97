"""Linking all the assertions in the graph."""

from dataclasses import asdict, dataclass
from pathlib import Path

import msgspec
import numpy as np
import pandas as pd
import pyarrow as pa

from sensegraph._util import progress
from sensegraph._util.columns import is_in
from sensegraph._util.provenance import Provenance
from sensegraph._util.workers import THREADS, Workers
from sensegraph.core.assertions import among
from sensegraph.core.options import LinkOptions
from sensegraph.core.relations import ASSOCIATIONS, USER
from sensegraph.cypher import sync
from sensegraph.cypher.reading import read_assertions, read_knowledge
from sensegraph.cypher.session import Session
from sensegraph.linking import edges, linker
from sensegraph.linking.background import keep_background
from sensegraph.linking.ends import find_ends
from sensegraph.linking.evidence import Evidence


@dataclass(frozen=True)
class LinkReport:
    """`edges` are the COMMONSENSE ones, of which `associations` state no more than RelatedTo."""

    method: str
    assertions: int
    edges: int
    exact_edges: int
    skipped: dict[str, int]
    associations: int
    negated_edges: int


def last_options(session: Session) -> LinkOptions:
    return msgspec.convert(session.loaded().linking or {}, LinkOptions)


def link_graph(
    session: Session, options: LinkOptions, made_by: Provenance, cache: Path, workers: Workers
) -> LinkReport:
    """Replace the edges of every assertion."""
    manifest, assertions = session.loaded(), read_assertions(session)
    progress.say(f"Linking {len(assertions):,} assertions to senses ({options.method})")
    linked = link_rows(_evidence(session, assertions, cache), options, cache, workers)
    tables = edges.sense_edges(linked)
    summary = report(options, len(assertions), linked, tables)
    changes = sync.plan(session, tables | {"MEANS": edges.means_edges(linked)})
    after = msgspec.structs.replace(manifest, linking=asdict(options), unfinished="")
    session.begin(after, "disambiguate-conceptnet")
    sync.apply(session, changes)
    session.save(after.after(made_by))
    return summary


def _evidence(session: Session, assertions: pd.DataFrame, cache: Path) -> Evidence:
    knowledge = read_knowledge(session)
    pa.default_memory_pool().release_unused()  # Arrow's spare memory is of no use to NumPy
    ends = find_ends(assertions, knowledge.lexicon)
    background = keep_background(session, knowledge, assertions, ends, cache)
    return Evidence(knowledge, assertions, ends, background)


def link_rows(
    evidence: Evidence, options: LinkOptions, cache: Path, workers: Workers = THREADS
) -> pd.DataFrame:
    """The assertions that count, with their senses and the type of `edge` that each makes.

    A user's assertion overrules ConceptNet's with the same triple: that is how a link is pinned,
    or, by a negation, rejected.
    """
    assertions = evidence.assertions
    own = (assertions["source"] == USER).to_numpy()
    counting = own | ~among(assertions, assertions[own])
    rows = np.flatnonzero(counting)
    return edges.typed(linker.link(evidence, rows, options, cache, workers, lone_ends=False))


def report(
    options: LinkOptions, assertions: int, linked: pd.DataFrame, tables: dict[str, pd.DataFrame]
) -> LinkReport:
    unknown = int((linked["start_key"].isna() | linked["end_key"].isna()).sum())
    skipped = {
        "overruled by one of yours": assertions - len(linked),
        "an end has no WordNet sense": unknown,
        "not accepted": int((~linked["accepted"]).sum()) - unknown,
        "not true of its senses": int((linked["accepted"] & (linked["edge"] == "")).sum()),
    }
    links = tables["COMMONSENSE"]
    return LinkReport(
        method=str(options.method),
        assertions=assertions,
        edges=len(links),
        exact_edges=int(links["exact"].sum()),
        skipped={reason: count for reason, count in skipped.items() if count},
        associations=int(is_in(links["relation"], ASSOCIATIONS).sum()),
        negated_edges=len(tables["NEGATED"]),
    )
