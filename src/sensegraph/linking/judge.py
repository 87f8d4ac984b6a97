"""Whether a stated relation holds between the two senses that were chosen for it."""

from enum import StrEnum
from pathlib import Path

import numpy as np
import pandas as pd
from safetensors.numpy import load_file
from scipy.special import expit

from sensegraph._util.columns import is_in, places
from sensegraph._util.workers import THREADS, Workers
from sensegraph.core.graph_arrays import GraphArrays
from sensegraph.core.lexicon import Lexicon
from sensegraph.core.relations import JUDGED
from sensegraph.encoder.glosses import embed_glosses
from sensegraph.encoder.runtime import Encoder
from sensegraph.encoder.spec import SHIPPED
from sensegraph.encoder.vectors import centred
from sensegraph.linking import learned, plausibility
from sensegraph.linking.evidence import Evidence
from sensegraph.linking.spec import JUDGE, LinkerSpec
from sensegraph.linking.verdicts import UNREAD, Triples, Verdicts

_KIND_OF = ["IsA", "InstanceOf"]


class Standing(StrEnum):
    TRUE = "true"
    ASSOCIATED = "associated"  # the senses belong together, but not by this relation
    NONSENSE = "nonsense"


def judge(
    linked: pd.DataFrame,
    evidence: Evidence,
    verdicts: Verdicts,
    cache: Path,
    workers: Workers = THREADS,
) -> pd.DataFrame:
    """Each row's `truth` and `standing`, given its `confidence` before any verdict.

    A row that lacks a sense has 0, and is nonsense. One whose relation has no verdicts to learn
    from is taken to hold if its senses are right.
    """
    knowledge = evidence.knowledge
    spec, triples = LinkerSpec.read(), Triples.of(linked, knowledge.lexicon)
    verdict, truth = verdicts.on(triples), linked["confidence"].to_numpy(copy=True)
    complete = (triples.start >= 0) & (triples.end >= 0)
    judged = complete & is_in(linked["relation"], JUDGED)
    if judged.any():
        odds = odds_alone(linked[judged], triples[judged], evidence, verdicts, cache, workers)
        slopes, biases = np.array([spec.truth_slopes, spec.truth_biases])[:, verdict[judged]]
        truth[judged] = expit(slopes * odds + biases)
    truth[cannot_hold(linked, knowledge) & (verdict == UNREAD)] = 0
    standing = np.select(
        [~complete, judged & (truth < np.array(spec.min_truths)[verdict])],
        [Standing.NONSENSE, Standing.ASSOCIATED],
        Standing.TRUE,
    )
    return pd.DataFrame({"truth": truth.round(4), "standing": pd.array(standing, "str")})


def odds_alone(
    rows: pd.DataFrame,
    triples: Triples,
    evidence: Evidence,
    verdicts: Verdicts,
    cache: Path,
    workers: Workers = THREADS,
) -> np.ndarray:
    """The learned judge's log odds, which are blind to each triple's own verdict."""
    synsets, inputs = plausibility.inputs_of(rows, triples, evidence, verdicts)
    glosses = glosses_of(synsets, evidence.knowledge.lexicon, cache, workers)
    weights = {name: x.astype(np.float32) for name, x in load_file(SHIPPED / JUDGE).items()}
    return plausibility.in_steps(weights, glosses, inputs)


def glosses_of(
    synsets: np.ndarray, lexicon: Lexicon, cache: Path, workers: Workers = THREADS
) -> np.ndarray:
    vectors = embed_glosses(Encoder(cache, LinkerSpec.read().encoder), lexicon, synsets, workers)
    return centred(vectors, learned.load_weights()["centre"])


def cannot_hold(linked: pd.DataFrame, knowledge: GraphArrays) -> np.ndarray:
    """An `IsA` against WordNet's hierarchy, or a property that lost all its words but a noun."""
    stated = (linked["start_id"].notna() & linked["end_id"].notna() & ~linked["negated"]).to_numpy()
    to_noun = linked["end_id"].str.endswith("n")
    found = np.array((linked["relation"] == "HasProperty") & ~linked["end_exact"] & to_noun)
    kinds = np.flatnonzero(stated & linked["relation"].isin(_KIND_OF))
    if len(kinds):
        ids = knowledge.lexicon.synset_ids
        starts, ends = (places(linked[side].iloc[kinds], ids) for side in ("start_id", "end_id"))
        found[kinds] = plausibility.is_ancestor(knowledge, starts, ends)
    return found & stated
