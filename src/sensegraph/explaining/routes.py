"""Short paths between synsets, with the edges' names and the assertions behind them."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np
from scipy.sparse.csgraph import dijkstra

from sensegraph.cypher.store import Session
from sensegraph.explaining.results import Edge
from sensegraph.knowledge import Knowledge
from sensegraph.schema import POINTERS

_LONGEST = 3
_STEP_COST = 100  # more than any path's hubs can cost, so a shorter path always wins


def routes(knowledge: Knowledge, source: int, targets: Iterable[int]) -> dict[int, list[int]]:
    """By target, a shortest path of up to three steps. Of those, it passes the fewest hubs."""
    steps = knowledge.adjacency(np.concatenate([knowledge.pointers.ends, knowledge.links.ends]))
    steps.data = _STEP_COST + np.log1p(np.diff(steps.indptr))[steps.indices]
    _, before = dijkstra(
        steps, indices=source, limit=_STEP_COST * (_LONGEST + 0.9), return_predecessors=True
    )
    found = {}
    for target in targets:
        path = [target]
        while before[path[0]] >= 0:
            path.insert(0, int(before[path[0]]))
        if len(path) > 1:
            found[target] = path
    return found


def pointer(knowledge: Knowledge, pair: tuple[int, int]) -> Edge | None:
    ends, names = knowledge.pointers.ends, knowledge.lexicon.names
    for start, end in (pair, pair[::-1]):
        for at in np.flatnonzero((ends[:, 0] == start) & (ends[:, 1] == end)):
            return Edge(names[start], POINTERS[knowledge.pointers.types[at]], names[end])
    return None


def links(
    session: Session, knowledge: Knowledge, pairs: Iterable[tuple[int, int]]
) -> dict[frozenset[int], Edge]:
    """The surest COMMONSENSE edge between each pair that has one."""
    lexicon = knowledge.lexicon
    numbers = {lexicon.synset_ids[synset]: synset for pair in pairs for synset in pair}
    if not numbers:
        return {}
    rows = session.frame(session.statement("links_among"), synsets=list(numbers))
    ids = rows["assertion"].dropna().tolist()
    said = (
        session.frame(session.statement("assertions"), synsets=list(numbers), ids=ids).set_index(
            "id"
        )["said"]
        if ids
        else {}
    )
    edges = {}
    for row in rows.sort_values(["exact", "confidence", "assertion"]).itertuples():
        start, end = numbers[row.start], numbers[row.finish]
        edges[frozenset((start, end))] = Edge(
            lexicon.names[start], row.relation, lexicon.names[end], said.get(row.assertion)
        )
    return edges


def browser_query(knowledge: Knowledge, paths: list[list[int]]) -> str | None:
    """Cypher that returns these paths, on either store."""
    ids = knowledge.lexicon.synset_ids

    def node(synset: int) -> str:
        quoted = ids[synset].replace("\\", "\\\\").replace("'", "\\'")
        return f"(:Synset {{id: '{quoted}'}})"

    steps = dict.fromkeys(pair for path in paths for pair in pairwise(path))
    matches = (f"MATCH path = {node(start)}-[]-{node(end)} RETURN path" for start, end in steps)
    return "\nUNION ALL ".join(matches) or None
