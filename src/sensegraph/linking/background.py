"""What the linkers know beyond the assertion at hand: glosses and the rest of ConceptNet.

Only ConceptNet's own positive assertions count, so a row's senses do not depend on the rows that
come with it.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from sensegraph._util import arrays, disk, ragged
from sensegraph.core.graph_arrays import GraphArrays
from sensegraph.core.relations import USER
from sensegraph.cypher.reading import conceptnet_digest, read_assertions, read_examples
from sensegraph.cypher.session import Session
from sensegraph.cypher.snapshot import Snapshot
from sensegraph.cypher.store import Store
from sensegraph.linking import ngd
from sensegraph.linking.ends import Ends, find_ends

_VERSION = 1
_BACKGROUNDS_KEPT = 3


@dataclass(frozen=True)
class Background:
    # Texts by words.
    gloss_words: sparse.csr_array
    example_words: sparse.csr_array
    assertion_words: sparse.csr_array
    # By term (see `Ends`): its entries, the prior of its synsets, and the terms that face it.
    terms: list[list[int]]
    meanings: sparse.csr_array
    company: sparse.csr_array

    def company_of(self, ends: Ends) -> sparse.csr_array:
        """The terms of `ends` by the terms here. Term 0 has no company."""
        numbers = dict.fromkeys(ends.terms, 0)
        for number, entries in enumerate(map(tuple, self.terms)):
            if entries in numbers:
                numbers[entries] = number
        return self.company[list(numbers.values())]


def open_background(snapshot: Snapshot, store: Store, cache: Path) -> Background:
    """The graph's. It is read from the store only if it is not in the cache."""
    knowledge = snapshot.knowledge
    if background := arrays.load(_path(cache, knowledge, snapshot.conceptnet), Background):
        return background
    with store.reading() as session:
        assertions = read_assertions(session)
        ends = find_ends(assertions, knowledge.lexicon)
        return keep_background(session, knowledge, assertions, ends, cache)


def keep_background(
    session: Session, knowledge: GraphArrays, assertions: pd.DataFrame, ends: Ends, cache: Path
) -> Background:
    """The same, given all the graph's assertions."""

    def build() -> Background:
        return build_background(knowledge, read_examples(session), assertions, ends)

    path = _path(cache, knowledge, conceptnet_digest(session))
    return arrays.kept(path, Background, build, _BACKGROUNDS_KEPT)


def _path(cache: Path, knowledge: GraphArrays, conceptnet: str) -> Path:
    key = f"{_VERSION} {knowledge.wordnet_digest} {conceptnet}"
    return cache / "backgrounds" / f"{disk.digest(key.encode())}.npz"


def build_background(
    knowledge: GraphArrays, examples: list[str], assertions: pd.DataFrame, ends: Ends
) -> Background:
    """`examples` has a text for each synset, and `ends` are those of the `assertions`."""
    lexicon, size = knowledge.lexicon, len(ends.terms)
    starts = np.flatnonzero((assertions["source"] != USER) & ~assertions["negated"])
    both = np.concatenate([starts, ends.other(starts)])
    both = both[ends.term[both] > 0]
    met = ends.term[both], ends.term[ends.other(both)]
    meant = ragged.owners(ends.term_sizes), lexicon.synsets[ends.term_senses]
    terms = ngd.BagOfWords(ends.morphology)
    return Background(
        gloss_words=terms.matrix(lexicon.glosses),
        example_words=terms.matrix(examples),
        assertion_words=ngd.binary(ends.other_words(starts) + ends.other_words(ends.other(starts))),
        terms=list(map(list, ends.terms)),
        meanings=sparse.csr_array(
            (ends.prior.astype(np.float32), meant), (size, len(lexicon.names))
        ),
        company=sparse.csr_array((np.ones(len(both), np.float32), met), (size, size)),
    )
