"""The learned judge: the log odds that a triple is true, without its own verdict.

A small network sees the two glosses, WordNet's hierarchy, how sure the link is, and the verdicts on
triples that are like this one. See training/linking/fit_judge.py.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.special import logit

from sensegraph.core.graph_arrays import GraphArrays
from sensegraph.core.relations import KNOWN_RELATIONS, RELATIONS, family
from sensegraph.core.schema import HYPERNYMS
from sensegraph.linking.evidence import Evidence
from sensegraph.linking.verdicts import TRUE, UNREAD, Triples, Verdicts, key

_DEEPEST_HIERARCHY = 20  # a user's hypernyms may form a cycle
_HEAVIEST = 8
_ROWS_PER_STEP = 8192
_FAMILIES = np.array([list(RELATIONS).index(family(name)) for name in KNOWN_RELATIONS])
# By predicate: its family, with the negated ones after the others.
FAMILIES = np.concatenate([_FAMILIES, len(RELATIONS) + _FAMILIES])


@dataclass(frozen=True)
class Inputs:
    """Arrays or tensors, by row. `start` and `end` are rows in the table of glosses."""

    start: Any
    end: Any
    start_lexname: Any
    end_lexname: Any
    predicate: Any
    family: Any
    facts: Any

    def __getitem__(self, rows: Any) -> "Inputs":
        return Inputs(*(column[rows] for column in vars(self).values()))


def inputs_of(
    rows: pd.DataFrame, triples: Triples, evidence: Evidence, verdicts: Verdicts
) -> tuple[np.ndarray, Inputs]:
    """The synsets whose glosses are needed, and the rest. Column `row` indexes the evidence."""
    knowledge, background = evidence.knowledge, evidence.background
    lexicon, start, end = knowledge.lexicon, triples.start, triples.end
    synsets, places = np.unique(np.concatenate([start, end]), return_inverse=True)
    size = len(lexicon.glosses)
    counts = np.bincount(lexicon.synsets, lexicon.counts, minlength=size)
    hyponyms = np.bincount(knowledge.pointers.of(HYPERNYMS)[:, 1], minlength=size)
    above = _ancestors(knowledge, synsets)
    starts, ends = places.reshape(2, -1)
    glosses, lemmas = background.gloss_words, knowledge.lemmas
    depths = np.diff(above.indptr)
    facts = [
        logit(rows["confidence"].to_numpy().clip(0.2, 0.98)),
        rows["start_exact"],
        rows["end_exact"],
        np.log(rows["weight"].clip(1, _HEAVIEST)),
        np.log(background.meetings(evidence.ends, rows["row"].to_numpy()).clip(min=1)),
        _shared(glosses[start], lemmas[end]),
        _shared(lemmas[start], glosses[end]),
        _shared(glosses[start], glosses[end]),
        above[starts, end] > 0,
        above[ends, start] > 0,
        knowledge.neighbours[start, end] > 0,
        _shared(above[starts], above[ends]),
        *(np.log1p(depths[side]) for side in (starts, ends)),
        *(np.log1p(column[side]) / 2 for column in (counts, hyponyms) for side in (start, end)),
        *_like_verdicts(triples, knowledge, verdicts),
    ]
    return synsets, Inputs(
        starts,
        ends,
        start_lexname=lexicon.lexnames[start].astype(int),
        end_lexname=lexicon.lexnames[end].astype(int),
        predicate=triples.predicate,
        family=FAMILIES[triples.predicate],
        facts=np.stack([np.asarray(fact, np.float32) for fact in facts], axis=1),
    )


def _shared(first: csr_array, second: csr_array) -> np.ndarray:
    return np.log1p(np.diff(first.multiply(second).indptr))


def _like_verdicts(
    triples: Triples, knowledge: GraphArrays, verdicts: Verdicts
) -> list[np.ndarray]:
    """For each way to be like a triple, how many others of that kind are true, and how many not."""
    parent, hypernyms = np.arange(len(knowledge.lexicon.glosses)), knowledge.pointers.of(HYPERNYMS)
    parent[hypernyms[:, 0]] = hypernyms[:, 1]
    lexnames = knowledge.lexicon.lexnames

    def kinds(of: Triples) -> list[np.ndarray]:
        start, relation, end = of.start, FAMILIES[of.predicate], of.end
        return [
            key(start),
            key(end),
            key(start, end),
            key(start, relation),
            key(relation, end),
            key(parent[start], relation, end),
            key(start, relation, parent[end]),
            key(lexnames[start], relation, end),
            key(start, relation, lexnames[end]),
        ]

    own, found = verdicts.on(triples), []
    for asked, held in zip(kinds(triples), kinds(verdicts.triples), strict=True):
        kind, distinct = pd.factorize(np.concatenate([asked, held]))
        for shares in (np.arange(UNREAD) / TRUE, 1 - np.arange(UNREAD) / TRUE):
            totals = np.bincount(kind[len(asked) :], shares[verdicts.values], len(distinct))
            found.append(np.log1p(totals[kind[: len(asked)]] - np.append(shares, 0)[own]))
    start, predicate, end = triples.start, triples.predicate, triples.end
    turned = Triples(end, predicate, start)
    broader = Triples(parent[start], predicate, end), Triples(start, predicate, parent[end])
    for other in (turned, *broader):
        moved = (other.start != start) | (other.end != end)
        found += [moved & (verdicts.on(other) == verdict) for verdict in range(UNREAD)]
    return found


def _ancestors(knowledge: GraphArrays, synsets: np.ndarray) -> csr_array:
    ancestors = step = knowledge.hypernyms[synsets]
    for _ in range(_DEEPEST_HIERARCHY):
        step = step @ knowledge.hypernyms
        ancestors = ancestors + step
    return ancestors


def is_ancestor(knowledge: GraphArrays, upper: np.ndarray, lower: np.ndarray) -> np.ndarray:
    """For pairs of synsets, whether hypernyms lead from `lower` to `upper`."""
    distinct, rows = np.unique(lower, return_inverse=True)
    return _ancestors(knowledge, distinct)[rows, upper] > 0


def log_odds(weights: Mapping[str, Any], glosses: Any, inputs: Inputs) -> Any:
    """The network, in NumPy or in PyTorch."""

    def projected(name: str) -> Any:
        start = (glosses @ weights[f"start.{name}"])[inputs.start]
        return start, (glosses @ weights[f"end.{name}"])[inputs.end]

    (start, end), (left, right) = projected("alone"), projected("paired")
    cosine = (glosses[inputs.start] * glosses[inputs.end]).sum(-1)
    hidden = (
        start
        + end
        + (left * right * (1 + weights["family.paired"][inputs.family])) @ weights["paired"]
        + cosine[:, None] * weights["cosine"]
        + inputs.facts @ weights["facts"]
        + weights["start.lexname"][inputs.start_lexname]
        + weights["end.lexname"][inputs.end_lexname]
        + weights["predicate"][inputs.predicate]
        + weights["family"][inputs.family]
    ).clip(min=0)
    return (hidden @ weights["middle"]).clip(min=0) @ weights["out"]


def in_steps(weights: Mapping[str, np.ndarray], glosses: np.ndarray, inputs: Inputs) -> np.ndarray:
    """`log_odds` in little memory. Rows that share a start go together, and share its products."""
    odds, order = np.empty(len(inputs.start)), np.argsort(inputs.start, kind="stable")
    for rows in np.array_split(order, 1 + len(order) // _ROWS_PER_STEP):
        step = inputs[rows]
        used, places = np.unique(np.concatenate([step.start, step.end]), return_inverse=True)
        start, end = places.reshape(2, -1)
        odds[rows] = log_odds(weights, glosses[used], replace(step, start=start, end=end))
    return odds
