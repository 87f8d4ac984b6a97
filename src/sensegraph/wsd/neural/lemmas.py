"""Choosing among the lemma candidates, and having no sense, of each word."""

import numpy as np

from sensegraph._util import ragged
from sensegraph.encoder.batch import LemmaCandidates


def choose_lemmas(
    candidates: LemmaCandidates, logits: np.ndarray, tops: np.ndarray, foreign: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The candidates to tag, which do not overlap, and the chance that each is right.

    `logits` are log odds against having no sense, and `tops` each candidate's best sense's share.
    The likeliest of all a word's senses wins, or having none. `foreign` has each word's log odds of
    standing in a sentence that is not English.
    """
    first, last = candidates.first, candidates.last
    starts, lengths = np.unique(first, return_counts=True)
    odds = ragged.logsumexp(logits, lengths)
    shares = np.exp(logits - np.logaddexp(odds, 0).repeat(lengths))
    best_senses = logits + np.log(tops)
    has_sense = (ragged.maxima(best_senses, lengths) > 0) & (foreign[starts] <= 0)

    # The likeliest multiwords take their words first. The other words then stand alone.
    best, taken, longer = (
        ragged.argmax(best_senses, lengths)[has_sense],
        np.zeros(len(foreign), bool),
        [],
    )
    best = best[last[best] > first[best]]
    second = np.where(candidates.split, last, first + 1)
    for at in best[np.argsort(-shares[best], kind="stable")].tolist():
        if not taken[words := [first[at], *range(second[at], last[at] + 1)]].any():
            taken[words] = True
            longer.append(at)
    best = ragged.argmax(np.where(last > first, -np.inf, best_senses), lengths)[has_sense]
    best = np.union1d(best[(last == first)[best] & ~taken[first[best]]], np.array(longer, int))

    counts = last + 1 - second
    absorbed = np.bincount(ragged.ranges(second, counts), shares.repeat(counts), len(foreign))
    stands_alone = (1 - absorbed).clip(0) * np.exp(-np.logaddexp(foreign, 0))
    return best, shares[best] * stands_alone[first[best]]
