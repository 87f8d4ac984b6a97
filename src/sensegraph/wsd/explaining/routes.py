"""Short paths between synsets, with the edges' names and the assertions behind them."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import dijkstra

from sensegraph._util.columns import is_in
from sensegraph.core.graph_arrays import GraphArrays
from sensegraph.core.relations import ASSOCIATIONS, OPPOSITES
from sensegraph.core.schema import POINTERS, TABLES
from sensegraph.cypher.session import LONGEST_LIST, Session
from sensegraph.cypher.store import Store
from sensegraph.wsd.explaining.results import Edge

_LONGEST = 3
_STEP_COST = 100  # more than any path's hubs can cost, so a shorter path always wins


Pair = tuple[int, int]


class Routes:
    def __init__(self, knowledge: GraphArrays) -> None:
        steps = knowledge.adjacency(np.concatenate([knowledge.pointers.ends, knowledge.links.ends]))
        steps.data = _STEP_COST + np.log1p(np.diff(steps.indptr))[steps.indices]
        self._costs = steps

    def paths(self, source: int, targets: Iterable[int]) -> list[list[int]]:
        """To each target within three steps, the shortest path that passes the fewest hubs."""
        limit = _STEP_COST * (_LONGEST + 0.9)
        _, before = dijkstra(self._costs, indices=source, limit=limit, return_predecessors=True)
        paths = [[target] for target in targets]
        for path in paths:
            while before[path[0]] >= 0:
                path.insert(0, int(before[path[0]]))
        return [path for path in paths if len(path) > 1]


def pointers(knowledge: GraphArrays, pairs: Iterable[Pair]) -> dict[frozenset[int], Edge]:
    """One of WordNet's edges between each pair that has any."""
    wanted, names = set(map(frozenset, pairs)), knowledge.lexicon.names
    ends, types = knowledge.pointers.ends, knowledge.pointers.types
    among = np.isin(ends, [synset for pair in wanted for synset in pair]).all(axis=1)
    edges: dict[frozenset[int], Edge] = {}
    for (start, end), type_ in zip(ends[among].tolist(), types[among].tolist(), strict=True):
        if (pair := frozenset((start, end))) in wanted:
            edges.setdefault(pair, Edge(names[start], POINTERS[type_], names[end]))
    return edges


def links(
    store: Store, knowledge: GraphArrays, pairs: Iterable[Pair]
) -> dict[frozenset[int], Edge]:
    """The surest COMMONSENSE edge between each pair that has one, a typed one first."""
    lexicon = knowledge.lexicon
    numbers = {lexicon.synset_ids[synset]: synset for pair in pairs for synset in pair}
    if not numbers:
        return {}
    with store.reading() as session:
        rows, assertions = _links_among(session, list(numbers))
    said = assertions["start"] + " " + assertions["relation"] + " " + assertions["end"]
    in_words = dict(zip(assertions["id"], said, strict=True))
    rows = rows[~is_in(rows["relation"], OPPOSITES)].fillna({"relation": "COMMONSENSE"})
    rows["typed"] = ~is_in(rows["relation"], ASSOCIATIONS)
    rows = rows.sort_values(["typed", "exact", "confidence", "assertion"])
    edges = {}
    for row in rows.itertuples():
        start, end = numbers[row.start], numbers[row.end]
        edges[frozenset((start, end))] = Edge(
            lexicon.names[start], row.relation, lexicon.names[end], in_words.get(row.assertion)
        )
    return edges


def _links_among(session: Session, synsets: list[str]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The edges, and the assertions behind them. For many synsets, whole tables are quicker."""
    columns = ["start", "end", "relation", "assertion", "exact", "confidence"]
    if len(synsets) > LONGEST_LIST:
        rows = session.read(TABLES["COMMONSENSE"], columns)
        rows = rows[is_in(rows["start"], synsets) & is_in(rows["end"], synsets)]
        assertions = session.read(TABLES["ASSERTS"], ["id", "start", "relation", "end"])
        return rows, assertions[is_in(assertions["id"], rows["assertion"].dropna())]
    among = "a.id IN $synsets AND b.id IN $synsets"
    rows = session.read(TABLES["COMMONSENSE"], columns, among, synsets=synsets)
    ids = rows["assertion"].dropna().tolist() or [""]  # Ladybug cannot type an empty list
    return rows, session.frame(session.statement("assertions"), synsets=synsets, ids=ids).astype(
        "str"
    )


def browser_query(knowledge: GraphArrays, paths: list[list[int]]) -> str | None:
    """Cypher that returns these paths, on either store."""
    ids = knowledge.lexicon.synset_ids

    def node(synset: int) -> str:
        quoted = ids[synset].replace("\\", "\\\\").replace("'", "\\'")
        return f"(:Synset {{id: '{quoted}'}})"

    steps = dict.fromkeys(pair for path in paths for pair in pairwise(path))
    matches = (f"MATCH path = {node(start)}-[]-{node(end)} RETURN path" for start, end in steps)
    return "\nUNION ALL ".join(matches) or None
