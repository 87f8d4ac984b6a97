"""What the linkers know beyond the assertion at hand: glosses and the rest of ConceptNet.

Only ConceptNet's own positive assertions count, so a row's senses do not depend on the rows that
come with it.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from sensegraph import ragged
from sensegraph.knowledge import Knowledge
from sensegraph.linking import ngd
from sensegraph.linking.ends import Ends
from sensegraph.relations import USER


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
        numbers = {tuple(entries): number for number, entries in enumerate(self.terms)}
        return self.company[[numbers.get(entries, 0) for entries in ends.terms]]


def survey(
    knowledge: Knowledge, examples: list[str], assertions: pd.DataFrame, ends: Ends
) -> Background:
    """`examples` has a text for each synset, and `ends` are those of the `assertions`."""
    lexicon, size = knowledge.lexicon, len(ends.terms)
    starts = np.flatnonzero((assertions["source"] != USER) & ~assertions["negated"])
    both = np.concatenate([starts, ends.other(starts)])
    both = both[ends.term[both] > 0]
    met = ends.term[both], ends.term[ends.other(both)]
    meant = ragged.owners(ends.term_sizes), lexicon.synsets[ends.term_senses]
    terms = ngd.Terms(ends.morphology)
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
