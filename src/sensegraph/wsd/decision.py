"""From a method's scores to ranked answers."""

from typing import NamedTuple

import numpy as np

from sensegraph._util import ragged
from sensegraph.core.lexicon import Lexicon


class Ranking(NamedTuple):
    """Each target's answers, best first, end to end. A target with none has a count of 0."""

    senses: np.ndarray
    probabilities: np.ndarray
    counts: np.ndarray


def rank(
    lexicon: Lexicon,
    entries: np.ndarray,
    scores: np.ndarray,
    backoff: bool,
    clusters: np.ndarray | None,
) -> Ranking:
    """Ties go to the lower sense number. With `clusters`, the best sense of each cluster stands
    for it, with the cluster's summed probability."""
    senses, sizes = lexicon.senses(entries), lexicon.sizes[entries]
    owners = ragged.owners(sizes)
    totals = ragged.sums(scores, sizes)
    blind = (totals == 0)[owners]
    if blind.any():
        scores = np.where(blind, lexicon.first_sense_scores(senses), scores)
        totals = ragged.sums(scores, sizes)
    shares = scores / totals[owners]
    answered = ~blind | backoff | (sizes == 1)[owners]
    senses, shares, owners = senses[answered], shares[answered], owners[answered]
    if clusters is not None:
        order = np.argsort(-shares, kind="stable")
        groups = (owners * len(clusters) + clusters[senses])[order]
        _, leaders, group = np.unique(groups, return_index=True, return_inverse=True)
        senses, owners = senses[order[leaders]], owners[order[leaders]]
        shares = np.bincount(group, shares[order])
    order = np.lexsort((senses, -shares, owners))
    return Ranking(senses[order], shares[order], np.bincount(owners, minlength=len(entries)))
