"""Linking all the assertions in the graph."""

from dataclasses import asdict, dataclass
from pathlib import Path

import msgspec
import numpy as np
import pandas as pd
import pyarrow as pa

from sensegraph._util import progress
from sensegraph._util.workers import THREADS, Workers
from sensegraph.core.assertions import among
from sensegraph.core.options import LinkOptions
from sensegraph.core.relations import USER
from sensegraph.cypher import sync
from sensegraph.cypher.reading import read_assertions, read_knowledge
from sensegraph.cypher.session import Session
from sensegraph.linking import linker
from sensegraph.linking.background import keep_background
from sensegraph.linking.ends import find_ends
from sensegraph.linking.evidence import Evidence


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
    edges, report = link_edges(_evidence(session, assertions, cache), options, cache, workers)
    tables = {"COMMONSENSE": edges, "MEANS": linker.means_edges(edges, assertions)}
    changes = sync.plan(session, tables)
    after = msgspec.structs.replace(manifest, linking=asdict(options), linked=True, unfinished="")
    session.begin(after, "disambiguate-conceptnet")
    sync.apply(session, changes)
    session.save(after)
    return report


def _evidence(session: Session, assertions: pd.DataFrame, cache: Path) -> Evidence:
    knowledge = read_knowledge(session)
    pa.default_memory_pool().release_unused()  # Arrow's spare memory is of no use to NumPy
    ends = find_ends(assertions, knowledge.lexicon)
    background = keep_background(session, knowledge, assertions, ends, cache)
    return Evidence(knowledge, assertions, ends, background)


def link_edges(
    evidence: Evidence, options: LinkOptions, cache: Path, workers: Workers = THREADS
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
