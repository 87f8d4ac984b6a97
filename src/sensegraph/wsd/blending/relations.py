"""Each source as triples of concept, relation and concept.

Concepts are numbered: WordNet's words, then its senses, then any other phrases.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from sensegraph._util.columns import places
from sensegraph.core.graph_arrays import GraphArrays
from sensegraph.core.relations import OPPOSITES
from sensegraph.core.schema import POINTERS
from sensegraph.core.sense_names import is_sense_name
from sensegraph.loaders.semcor import Text

ASSOCIATED = "associated"  # has no direction
# Under ConceptNet's names, these give features that both sources share.
_POINTER_NAMES = {name: name.title().replace("_", "") for name in POINTERS} | {
    "HYPERNYM": "IsA",
    "INSTANCE_OF": "IsA",
}


class Triples(NamedTuple):
    relation: str
    start: np.ndarray
    end: np.ndarray
    weight: np.ndarray


class Relations:
    """`clusters` gives the sense that stands for each sense."""

    def __init__(self, knowledge: GraphArrays, clusters: np.ndarray) -> None:
        self._knowledge, self._lexicon = knowledge, knowledge.lexicon
        self._as_word = self._lexicon.entries // 4
        self._as_sense = len(self._lexicon.words) + clusters
        self.phrases: dict[str, int] = {}
        # As in the paper, WordNet's relations hold between single words only.
        single = np.flatnonzero(
            np.array([" " not in w for w in self._lexicon.words])[self._as_word]
        )
        self._members = sparse.csr_array(
            (np.ones(len(single)), (self._lexicon.synsets[single], single)),
            (len(self._lexicon.names), len(clusters)),
        )

    @property
    def size(self) -> int:
        return len(self._lexicon.words) + len(self._lexicon.keys) + len(self.phrases)

    def of_assertions(self, assertions: pd.DataFrame) -> list[Triples]:
        """Between concepts. A negated assertion has a negative weight."""
        weights = np.log1p(assertions["weight"].clip(lower=0))
        start, end = (self._concepts(assertions[side]) for side in ("start", "end"))
        signed = weights.where(~assertions["negated"].astype(bool), -weights).to_numpy(float)
        return list(_by_relation(assertions["relation"], start, end, signed))

    def of_links(self, links: pd.DataFrame) -> list[Triples]:
        """Between the sense at one end of each link and the word at the other."""
        start, end = (places(links[f"{side}_key"], self._lexicon.keys) for side in ("start", "end"))
        weights = (links["confidence"] * links["support"]).to_numpy()
        known = (start >= 0) & (end >= 0)
        triples = _by_relation(links["relation"][known], start[known], end[known], weights[known])
        return self._half_ambiguated(triples)

    def of_wordnet(self) -> list[Triples]:
        """Between senses, as are the next two."""
        pointers, members = self._knowledge.pointers, self._members
        triples = [_triples("Synonym", sparse.triu(members.T @ members, 1))]
        for pointer, name in _POINTER_NAMES.items():
            edges = self._knowledge.matrix(pointers.of([pointer]))
            triples.append(_triples(name, members.T @ edges @ members))
        return triples

    def of_glosses(self, tags: np.ndarray) -> list[Triples]:
        """`tags` has rows of a synset, a sense in its gloss, and that sense's probability."""
        uses = sparse.csr_array((tags[:, 2], tags[:, :2].T.astype(int)), self._members.shape)
        return [_triples(ASSOCIATED, self._members.T @ uses)]

    def of_semcor(self, texts: Iterable[Text]) -> list[Triples]:
        sentences: dict[tuple[str, int], int] = {}
        found = {
            (sentences.setdefault((text.name, token.sentence), len(sentences)), sense)
            for text in texts
            for token in text.tokens
            if token.keys and (sense := self._lexicon.sense(token.keys[0])) is not None
        }
        uses = sparse.csr_array(
            (np.ones(len(found)), np.array(sorted(found), int).reshape(-1, 2).T),
            (len(sentences), len(self._lexicon.keys)),
        )
        return [_triples(ASSOCIATED, sparse.triu(uses.T @ uses, 1))]

    def clustered(self, between_senses: list[Triples]) -> list[Triples]:
        return [_mapped(each, self._as_sense, self._as_sense) for each in between_senses]

    def ambiguated(self, between_senses: list[Triples]) -> list[Triples]:
        """With a word in place of either sense, and of both."""
        both = [_mapped(each, self._as_word, self._as_word) for each in between_senses]
        return both + self._half_ambiguated(between_senses)

    def _half_ambiguated(self, between_senses: Iterable[Triples]) -> list[Triples]:
        forms = self._as_word, self._as_sense
        return [_mapped(each, *ends) for each in between_senses for ends in (forms, forms[::-1])]

    def _concepts(self, texts: pd.Series) -> np.ndarray:
        codes, distinct = pd.factorize(texts)
        numbers = places(pd.Series(distinct), self._lexicon.words).astype(np.int64)
        for at, text in zip(
            np.flatnonzero(numbers < 0), distinct[numbers < 0].tolist(), strict=True
        ):
            if is_sense_name(text) and (sense := self._lexicon.sense(text)) is not None:
                numbers[at] = self._as_sense[sense]
            else:
                numbers[at] = self.phrases.setdefault(text, self.size)
        return numbers[codes]


def associations(triples: list[Triples]) -> list[Triples]:
    """That two concepts are related, without saying how."""
    return [
        Triples(ASSOCIATED, *(column[each.weight > 0] for column in each[1:]))
        for each in triples
        if each.relation not in OPPOSITES
    ]


def _by_relation(relations: pd.Series, *columns: np.ndarray) -> Iterator[Triples]:
    for relation, rows in relations.groupby(relations).indices.items():
        name = ASSOCIATED if relation.lower() == ASSOCIATED else relation
        yield Triples(name, *(column[rows] for column in columns))


def _triples(relation: str, matrix: sparse.sparray) -> Triples:
    cells = sparse.coo_array(matrix)
    return Triples(relation, cells.row, cells.col, cells.data)


def _mapped(triples: Triples, start: np.ndarray, end: np.ndarray) -> Triples:
    return triples._replace(start=start[triples.start], end=end[triples.end])
