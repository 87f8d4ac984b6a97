"""Edges from each synset to the senses of the words in its gloss."""

from pathlib import Path

import msgspec
import numpy as np
import pandas as pd
from scipy.special import softmax

from sensegraph import progress
from sensegraph.cypher import sync
from sensegraph.cypher.snapshot import read_knowledge
from sensegraph.cypher.store import Session
from sensegraph.encoder.runtime import Encoder
from sensegraph.encoder.vectors import centred, embed_glosses, unit
from sensegraph.knowledge import Knowledge, row_means
from sensegraph.linking.ngd import Terms
from sensegraph.text.morphology import Morphology

_SIMILARITY_WEIGHT, _PRIOR_WEIGHT = 8, 0.8
_LEAST_PROBABILITY = 0.5
_MOST_GLOSSES = 1000  # a word in more than this, such as "used", says little about any of them


def link_glosses(session: Session, cache: Path) -> None:
    progress.say("Linking the words of each gloss to senses")
    manifest, knowledge = session.loaded(), read_knowledge(session)
    ends = pd.DataFrame(
        _edges(knowledge, Encoder(cache)), columns=["start", "end"]
    ).drop_duplicates()
    ids = pd.array(knowledge.lexicon.synset_ids, dtype="str")
    changes = sync.plan(
        session, {"GLOSS": pd.DataFrame({name: ids.take(ends[name]) for name in ends})}
    )
    session.begin(manifest, "disambiguate-conceptnet")
    sync.apply(session, changes)
    session.save(msgspec.structs.replace(manifest, glossed=True))


def _edges(knowledge: Knowledge, encoder: Encoder) -> np.ndarray:
    """A word in a gloss means its sense that is frequent, and most like the synset defined."""
    lexicon = knowledge.lexicon
    vectors = embed_glosses(encoder, lexicon).astype(np.float32)
    vectors = centred(vectors, unit(vectors).mean(axis=0))
    vectors = unit(vectors + row_means(knowledge.adjacency(knowledge.pointers.ends)) @ vectors)
    frequency = _PRIOR_WEIGHT * np.log(lexicon.frequencies)
    uses = Terms(lexicon, Morphology(lexicon)).matrix(lexicon.glosses).tocsc()
    counts = np.diff(uses.indptr)
    edges = [np.zeros((0, 2), int)]
    for word in np.flatnonzero((counts > 0) & (counts < _MOST_GLOSSES)).tolist():
        defined = uses.indices[uses.indptr[word] : uses.indptr[word + 1]]
        senses = slice(lexicon.first_sense[4 * word], lexicon.first_sense[4 * word + 4])
        meant = lexicon.synsets[senses]
        shares = softmax(
            _SIMILARITY_WEIGHT * vectors[defined] @ vectors[meant].T + frequency[senses], axis=1
        )
        edges.append(
            np.column_stack([defined, meant[shares.argmax(axis=1)]])[
                shares.max(axis=1) > _LEAST_PROBABILITY
            ]
        )
    pairs = np.concatenate(edges)
    return pairs[pairs[:, 0] != pairs[:, 1]]
