"""Finding the sentences that mention a sense."""

import numpy as np
import pandas as pd
from msgspec import Struct

from sensegraph._util.errors import SensegraphError
from sensegraph._util.limits import within
from sensegraph.core.graph_arrays import GraphArrays
from sensegraph.core.relations import SYMMETRIC, canonical_relation
from sensegraph.core.schema import HYPERNYMS
from sensegraph.cypher import facts
from sensegraph.cypher.session import Session

_FEW = 500


class Hit(Struct, frozen=True, omit_defaults=True):
    """A mention. `start` and `end` count from the start of the document.

    In a search by relation, `edge` is what leads from the mention's sense to the one asked for.
    """

    document: str
    start: int
    end: int
    text: str
    synset: str
    sense_key: str
    probability: float
    sentence: str
    edge: facts.Fact | None = None


def search(
    session: Session, knowledge: GraphArrays, synset: int, related: str | None, limit: int | None
) -> list[Hit]:
    within("limit", limit, 1, 10**9)
    if related is None:
        ids = [knowledge.lexicon.synset_ids[each] for each in _kinds_of(knowledge, synset)]
    else:
        edges = _related(session, knowledge, synset, canonical_relation(related))
        ids = edges["start"].tolist()
    mentions = session.statement("mentions_of_few" if len(ids) <= _FEW else "mentions_of_many")
    query = session.statement(
        "search", mentions=mentions, limit=f"LIMIT {limit:d}" if limit else ""
    )
    rows, reasons = session.frame(query, synsets=ids), {}
    if related is not None:
        used = edges[edges["start"].isin(rows["id"])]
        reasons = {fact.start: fact for fact in facts.as_facts(session, knowledge, used)}
    hits = []
    for row in rows.itertuples(index=False):
        document, start, length, word, _, name, key, probability, sentence, sentence_start = row
        text = word or sentence[start - sentence_start :][:length]
        hits.append(
            Hit(
                document,
                start,
                start + length,
                text,
                name,
                key,
                probability,
                sentence,
                reasons.get(name),
            )
        )
    return hits


def _kinds_of(knowledge: GraphArrays, synset: int) -> list[int]:
    """The synset, its hyponyms and its instances, at any depth."""
    below, above = knowledge.pointers.of(HYPERNYMS).T
    found = np.zeros(len(knowledge.lexicon.names), bool)
    new = np.array([synset])
    while len(new):
        found[new] = True
        new = below[found[above] & ~found[below]]
    return np.flatnonzero(found).tolist()


def _related(session: Session, knowledge: GraphArrays, synset: int, relation: str) -> pd.DataFrame:
    id_ = knowledge.lexicon.synset_ids[synset]
    edges = facts.edges_to(session, id_, turn=relation.removeprefix("Not") in SYMMETRIC)
    if not len(edges := edges[_relations(edges) == relation]):
        others = sorted(set(_relations(facts.edges_to(session, id_, turn=True))))
        raise SensegraphError(
            f"Nothing is {relation} {knowledge.lexicon.names[synset]}. "
            f"Relations that lead to it: {', '.join(others) or 'none'}."
        )
    return edges


def _relations(edges: pd.DataFrame) -> pd.Series:
    return edges["relation"].where(~edges["negated"], "Not" + edges["relation"])
