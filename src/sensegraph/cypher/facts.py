"""What the graph holds true of a sense, with the assertion behind each statement."""

import pandas as pd
from msgspec import Struct

from sensegraph._util.columns import is_in
from sensegraph.core.graph_arrays import GraphArrays
from sensegraph.core.relations import ASSOCIATIONS, SYMMETRIC, USER
from sensegraph.core.schema import HYPERNYMS, LINKS, TABLES
from sensegraph.cypher.reading import assertions_by_id, tidy_links
from sensegraph.cypher.session import Session

# What these say of a thing, they do not say of its kinds.
_NOT_INHERITED = ["Synonym", "Antonym", "SimilarTo", "SimilarSize", "DefinedAs", "SymbolOf"]


class Fact(Struct, frozen=True):
    """An edge between two synsets, which are given by name. A denial is `negated`.

    `assertion` has the words of the strongest assertion behind it, from `source`; `origin` is where
    the user's file said that it came from. In the facts of a sense, `start` is that sense or the
    hypernym that lies `distance` steps above it.
    """

    start: str
    relation: str
    end: str
    negated: bool
    confidence: float
    support: int
    exact: bool
    assertion: str | None
    source: str
    origin: str | None
    distance: int

    def __str__(self) -> str:
        return f"{self.start} {'Not' * self.negated}{self.relation} {self.end}"


def facts(session: Session, knowledge: GraphArrays, synset: int) -> list[Fact]:
    """What holds of a synset, directly or through its hypernyms, the nearest first."""
    ids = knowledge.lexicon.synset_ids
    distances = {ids[each]: steps for each, steps in _ancestors(knowledge, synset).items()}
    edges = _edges(session, "start", list(distances))
    edges = edges.assign(distance=edges["start"].map(distances))
    edges = edges[
        ~is_in(edges["relation"], ASSOCIATIONS)
        & ((edges["distance"] == 0) | ~is_in(edges["relation"], _NOT_INHERITED))
        & (edges["end"] != ids[synset])
    ]
    return as_facts(session, knowledge, _prevailing(edges, ["relation", "end"]))


def edges_to(session: Session, synset_id: str, *, turn: bool) -> pd.DataFrame:
    """The edges that lead to a synset, but for those that another contradicts and outweighs."""
    return _prevailing(
        _edges(session, "end", [synset_id], turn).assign(distance=0), ["start", "relation"]
    )


def as_facts(session: Session, knowledge: GraphArrays, edges: pd.DataFrame) -> list[Fact]:
    lexicon = knowledge.lexicon
    synsets = {id_: lexicon.synset_with_id(id_) for id_ in {*edges["start"], *edges["end"]}}
    names = {id_: lexicon.names[synset] for id_, synset in synsets.items() if synset is not None}
    said = assertions_by_id(session, edges["assertion"].dropna()).set_index("id")
    relations = said["relation"].where(~said["negated"], "Not" + said["relation"])
    edges = edges.assign(
        start=edges["start"].map(names),
        end=edges["end"].map(names),
        origin=edges["assertion"].map(said["origin"].to_dict()),
        assertion=edges["assertion"].map(
            (said["start"] + " " + relations + " " + said["end"]).to_dict()
        ),
    )
    edges = edges.sort_values(
        ["distance", "relation", "confidence", "support", "start", "end"],
        ascending=[True, True, False, False, True, True],
    )[list(Fact.__struct_fields__)].astype(object)
    return [Fact(*row) for row in edges.where(edges.notna(), None).itertuples(index=False)]


def _ancestors(knowledge: GraphArrays, synset: int) -> dict[int, int]:
    """The synset and all above it, each with the fewest steps that lead there."""
    below, above = knowledge.pointers.of(HYPERNYMS).T
    distances, queue = {synset: 0}, [synset]
    for each in queue:
        for parent in above[below == each].tolist():
            if parent not in distances:
                distances[parent] = distances[each] + 1
                queue.append(parent)
    return distances


def _edges(session: Session, side: str, ids: list[str], turn: bool = True) -> pd.DataFrame:
    """The statements and denials with one of these synsets on a side. A symmetric one is turned."""
    found = []
    for name in LINKS:
        table, other = TABLES[name], "end" if side == "start" else "start"
        parts = [session.read_among(table, side, ids)]
        if turn:
            turned = session.read_among(table, other, ids, f"x.relation IN {SYMMETRIC}")
            parts.append(turned.rename(columns={"start": "end", "end": "start"}))
        found += [tidy_links(edges).assign(negated=name == "NEGATED") for edges in parts]
    return pd.concat(found, ignore_index=True).dropna(subset="relation")


def _prevailing(edges: pd.DataFrame, same: list[str]) -> pd.DataFrame:
    """Of the edges that speak of the same thing: the nearest, the user's, the best supported."""
    order = {"distance": True, "by_user": False, "support": False, "negated": False}
    order |= {"confidence": False, "start": True, "assertion": True}
    edges = edges.assign(by_user=edges["source"] == USER)
    return edges.sort_values(list(order), ascending=list(order.values())).drop_duplicates(same)
