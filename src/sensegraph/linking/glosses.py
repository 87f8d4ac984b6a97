"""Edges from each synset to the senses of the words in its gloss."""

import numpy as np
import pandas as pd

from sensegraph._util.provenance import Provenance
from sensegraph.core.lexicon import Lexicon
from sensegraph.cypher import sync
from sensegraph.cypher.session import Session

_LEAST_PROBABILITY = 0.5
_MOST_GLOSSES = 1000  # a sense in more than this, such as "use", says little about any of them


def link_glosses(session: Session, lexicon: Lexicon, tags: np.ndarray, made_by: Provenance) -> None:
    """`tags` has rows of a synset, a sense in its gloss, and that sense's probability."""
    defined, senses = tags[tags[:, 2] > _LEAST_PROBABILITY, :2].astype(int).T
    ends = pd.DataFrame({"start": defined, "end": lexicon.synsets[senses]}).drop_duplicates()
    uses = ends["end"].map(ends["end"].value_counts())
    ends = ends[(ends["start"] != ends["end"]) & (uses < _MOST_GLOSSES)]
    manifest, ids = session.loaded(), pd.array(lexicon.synset_ids, dtype="str")
    changes = sync.plan(
        session, {"GLOSS": pd.DataFrame({name: ids.take(ends[name]) for name in ends})}
    )
    session.begin(manifest, "disambiguate-conceptnet")
    sync.apply(session, changes)
    session.save(manifest.after(made_by))
