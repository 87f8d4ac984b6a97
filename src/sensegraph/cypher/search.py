"""Finding the sentences that mention a sense."""

from difflib import get_close_matches

import numpy as np
from msgspec import Struct

from sensegraph._util.errors import SensegraphError
from sensegraph._util.limits import within
from sensegraph.core.graph_arrays import GraphArrays
from sensegraph.core.lexicon import Lexicon
from sensegraph.core.morphology import Morphology
from sensegraph.core.relations import canonical_relation
from sensegraph.core.schema import HYPERNYMS
from sensegraph.cypher.session import Session

_SUGGESTED = 6
_FEW = 500


class Hit(Struct, frozen=True):
    """A mention. `start` and `end` count from the start of the document."""

    document: str
    start: int
    end: int
    text: str
    synset: str
    sense_key: str
    probability: float
    sentence: str


def search(
    session: Session, knowledge: GraphArrays, sense: str, related: str | None, limit: int | None
) -> list[Hit]:
    within("limit", limit, 1, 10**9)
    lexicon = knowledge.lexicon
    if (synset := lexicon.synset(sense.strip())) is None:
        raise SensegraphError(f"WordNet has no sense {sense!r}. {_suggestion(lexicon, sense)}")
    if related is None:
        ids = [lexicon.synset_ids[each] for each in _kinds_of(knowledge, synset)]
    else:
        ids = _related(session, lexicon, synset, canonical_relation(related))
    mentions = session.statement("mentions_of_few" if len(ids) <= _FEW else "mentions_of_many")
    query = session.statement(
        "search", mentions=mentions, limit=f"LIMIT {limit:d}" if limit else ""
    )
    hits = []
    for row in session.frame(query, synsets=ids).itertuples(index=False):
        document, start, length, name, key, probability, sentence, sentence_start = row
        text = sentence[start - sentence_start :][:length]
        hits.append(Hit(document, start, start + length, text, name, key, probability, sentence))
    return hits


def senses_of(lexicon: Lexicon, word: str) -> list[int]:
    """The senses of a plain word or phrase, in any inflection."""
    morphology = Morphology(lexicon)
    matches = morphology.whole(morphology.forms(word.replace("_", " ")))
    return lexicon.senses(np.array([match.entry for match in matches], int)).tolist()


def _suggestion(lexicon: Lexicon, sense: str) -> str:
    word = sense.strip().partition("%")[0].rsplit(".", 2)[0].lower().replace("_", " ")
    near = [lexicon.names[each] for each in lexicon.synsets[senses_of(lexicon, word)]]
    near = near or get_close_matches(
        word, [each for each in lexicon.words if abs(len(each) - len(word)) < 3], _SUGGESTED
    )
    return (
        f"Did you mean: {', '.join(near[: 2 * _SUGGESTED])}?"
        if near
        else "Give a name like bank.n.01."
    )


def _kinds_of(knowledge: GraphArrays, synset: int) -> list[int]:
    """The synset, its hyponyms and its instances, at any depth."""
    below, above = knowledge.pointers.of(HYPERNYMS).T
    found = np.zeros(len(knowledge.lexicon.names), bool)
    new = np.array([synset])
    while len(new):
        found[new] = True
        new = below[found[above] & ~found[below]]
    return np.flatnonzero(found).tolist()


def _related(session: Session, lexicon: Lexicon, synset: int, relation: str) -> list[str]:
    rows = session.frame(session.statement("related"), synset=lexicon.synset_ids[synset])
    if not (ids := rows["other"][rows["relation"] == relation].tolist()):
        known = ", ".join(sorted(set(rows["relation"].dropna()))) or "none"
        raise SensegraphError(
            f"Nothing is {relation} {lexicon.names[synset]}. Relations that lead to it: {known}."
        )
    return ids
