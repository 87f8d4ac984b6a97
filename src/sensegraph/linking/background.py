"""What the linkers know beyond the assertion at hand: glosses and the rest of ConceptNet.

Only ConceptNet's own positive assertions count, so a row's senses do not depend on the rows that
come with it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import msgspec
import numpy as np
import pandas as pd
from scipy import sparse

from sensegraph._util import disk
from sensegraph._util.cache import Cache, Provenance
from sensegraph.core.graph_arrays import GraphArrays
from sensegraph.core.relations import OPPOSITES, USER
from sensegraph.cypher.reading import conceptnet_digest, read_assertions, read_examples
from sensegraph.cypher.session import Session
from sensegraph.cypher.snapshot import Snapshot
from sensegraph.cypher.store import Store
from sensegraph.linking import ngd
from sensegraph.linking.ends import Ends, find_ends

_BACKGROUNDS_KEPT = 3


@dataclass(frozen=True)
class Background:
    # Texts by words.
    gloss_words: sparse.csr_array
    example_words: sparse.csr_array
    assertion_words: sparse.csr_array
    # By candidate set: its entries, the prior of its synsets, and the sets that it meets.
    set_entries: list[list[int]]
    meanings: sparse.csr_array
    cooccurrences: sparse.csr_array

    def cooccurrences_of(self, ends: Ends) -> sparse.csr_array:
        """The candidate sets of `ends` by those here. A set that is new here has met none."""
        return self.cooccurrences[self._numbers(ends)]

    def meetings(self, ends: Ends, starts: np.ndarray) -> np.ndarray:
        """How many assertions join the candidates of each start and those of its end."""
        first, second = self._numbers(ends)[
            ends.candidate_set[np.stack([starts, ends.other(starts)])]
        ]
        return self.cooccurrences[first, second]

    def _numbers(self, ends: Ends) -> np.ndarray:
        numbers = dict.fromkeys(ends.set_entries, 0)
        for number, entries in enumerate(map(tuple, self.set_entries)):
            if entries in numbers:
                numbers[entries] = number
        return np.array(list(numbers.values()))


def open_background(snapshot: Snapshot, store: Store, cache: Path) -> Background:
    """The graph's. It is read from the store only if it is not in the cache."""
    knowledge = snapshot.knowledge

    def build() -> Background:
        with store.reading() as session:
            assertions, examples = read_assertions(session), read_examples(session)
        ends = find_ends(assertions, knowledge.lexicon)
        return build_background(knowledge, examples, assertions, ends)

    return _kept(cache, knowledge, snapshot.conceptnet, snapshot.examples, build)


def keep_background(
    session: Session, knowledge: GraphArrays, assertions: pd.DataFrame, ends: Ends, cache: Path
) -> Background:
    """The same, given all the graph's assertions."""
    examples = read_examples(session)
    digests = conceptnet_digest(session), disk.digest(msgspec.json.encode(examples))
    build = partial(build_background, knowledge, examples, assertions, ends)
    return _kept(cache, knowledge, *digests, build)


def _kept(
    cache: Path,
    knowledge: GraphArrays,
    conceptnet: str,
    examples: str,
    build: Callable[[], Background],
) -> Background:
    inputs = {"inventory": knowledge.wordnet_digest, "assertions": conceptnet, "examples": examples}
    provenance = Provenance("backgrounds", 2, inputs)
    return Cache(cache, _BACKGROUNDS_KEPT).record(provenance, Background, build)


def build_background(
    knowledge: GraphArrays, examples: list[str], assertions: pd.DataFrame, ends: Ends
) -> Background:
    """`examples` has a text for each synset, and `ends` are those of the `assertions`."""
    lexicon, size = knowledge.lexicon, len(ends.set_entries)
    positive = ~assertions["negated"] & ~assertions["relation"].isin(OPPOSITES)
    starts = np.flatnonzero((assertions["source"] != USER) & positive)
    both = np.concatenate([starts, ends.other(starts)])
    both = both[ends.candidate_set[both] > 0]
    met = ends.candidate_set[both], ends.candidate_set[ends.other(both)]
    words = ngd.BagOfWords(ends.morphology)
    return Background(
        gloss_words=words.matrix(lexicon.glosses),
        example_words=words.matrix(examples),
        assertion_words=ngd.binary(ends.other_words(starts) + ends.other_words(ends.other(starts))),
        set_entries=list(map(list, ends.set_entries)),
        meanings=ends.by_synset(),
        cooccurrences=sparse.csr_array((np.ones(len(both), np.float32), met), (size, size)),
    )
