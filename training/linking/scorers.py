"""The linker's two linear models: the score of a candidate, and the confidence of the best."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
import torch
from torch import Tensor
from torch.nn import functional
from towers import ROLES

from sensegraph._util import ragged
from sensegraph.core.lexicon import LEXNAMES
from sensegraph.linking import learned
from sensegraph.linking.features import Features, Named
from sensegraph.linking.vectors import Weights

FOLDS = 5
_POS_OF_LEXNAME = torch.tensor(
    [["noun", "verb", "adj", "adv"].index(name.split(".")[0]) for name in LEXNAMES]
)


@dataclass(frozen=True)
class Examples:
    """Labelled ends, and their candidates end to end."""

    labels: pd.DataFrame
    sizes: np.ndarray
    roles: np.ndarray
    about_end: Named
    features: Named
    lexnames: np.ndarray
    right: np.ndarray

    @classmethod
    def of(cls, features: Features, wanted: np.ndarray, labels: pd.DataFrame) -> "Examples":
        ends, lexicon = features.ends, features.ends.lexicon
        groups = list(learned.groups(ends, wanted))
        order, found = np.concatenate(groups), [features.of(wanted[places]) for places in groups]
        labels, sizes = labels.iloc[order], ends.sizes(wanted[order])
        senses = np.concatenate([each.senses.ravel() for each in found])
        gold = labels["keys"].str.split().to_numpy()[ragged.owners(sizes)]
        return cls(
            labels=labels,
            sizes=sizes,
            roles=ends.role[wanted[order]],
            about_end=_joined([each.about_end for each in found]),
            features=_joined([each.features for each in found]),
            lexnames=lexicon.lexnames[lexicon.synsets[senses]].astype(int),
            right=np.array([lexicon.keys[s] in keys for s, keys in zip(senses, gold, strict=True)]),
        )

    def scores(self, weights: Weights) -> np.ndarray:
        by_role = weights["role.lexname"][np.repeat(self.roles, self.sizes), self.lexnames]
        return learned.weighted_sum(weights, "score", self.features) + by_role

    def facts(self, scores: np.ndarray) -> Named:
        best = ragged.argmax(scores, self.sizes)
        winner = {name: column[best] for name, column in self.features.items()}
        share = ragged.softmax(scores, self.sizes)[best]
        return learned.confidence_facts(share, winner, self.about_end)


def _joined(parts: list[Named]) -> Named:
    return {name: np.concatenate([part[name].ravel() for part in parts]) for name in parts[0]}


def _minimise(loss: Callable[[], Tensor], parameters: list[Tensor]) -> None:
    optimizer = torch.optim.LBFGS(parameters, max_iter=150, line_search_fn="strong_wolfe")

    def step() -> Tensor:
        optimizer.zero_grad()
        value = loss()
        value.backward()
        return value

    optimizer.step(step)


def _zeros(*shape: int) -> Tensor:
    return torch.zeros(*shape, requires_grad=True)


def _standardised(features: Named) -> tuple[Tensor, np.ndarray, np.ndarray]:
    table = np.column_stack(list(features.values()))
    mean, spread = table.mean(axis=0), table.std(axis=0) + 1e-6
    return torch.tensor((table - mean) / spread).float(), mean, spread


def _named(model: str, features: Named, values: np.ndarray) -> Weights:
    return {f"{model}: {name}": values[at : at + 1] for at, name in enumerate(features)}


def fit_scores(data: Examples, used: np.ndarray) -> Weights:
    """A softmax over each end's candidates, which may put its weight on any of the right ones."""
    inputs, _, spread = _standardised(data.features)
    listed = torch.tensor(np.arange(data.sizes.max()) < data.sizes[:, None])
    right = listed.masked_scatter(listed, torch.tensor(data.right))
    counted = torch.tensor(used) & right.any(dim=1)
    cells = torch.tensor(np.repeat(data.roles, data.sizes) * len(LEXNAMES) + data.lexnames)
    weights, by_lexname = _zeros(len(spread)), _zeros(len(LEXNAMES))
    by_role, by_role_and_pos = _zeros(ROLES, len(LEXNAMES)), _zeros(ROLES, 4)

    def table() -> Tensor:
        return by_lexname + by_role + 2 * by_role_and_pos[:, _POS_OF_LEXNAME]

    def loss() -> Tensor:
        scores = inputs @ weights + table().take(cells)
        padded = torch.full(listed.shape, -50.0).masked_scatter(listed, scores)
        surprise = padded.logsumexp(1) - padded.masked_fill(~right, -50).logsumexp(1)
        tables = sum(each.square().sum() for each in (by_lexname, by_role, by_role_and_pos))
        return surprise[counted].mean() + 2e-3 * weights.square().sum() + 7e-4 * tables

    _minimise(loss, [weights, by_lexname, by_role, by_role_and_pos])
    scaled = weights.detach().numpy() / spread
    return _named("score", data.features, scaled) | {"role.lexname": table().detach().numpy()}


def fit_confidence(data: Examples, scores: np.ndarray, used: np.ndarray) -> Weights:
    """The chance that the best candidate by held-out `scores` is right."""
    facts = data.facts(scores)
    inputs, mean, spread = _standardised(facts)
    fits = torch.tensor(data.right[ragged.argmax(scores, data.sizes)]).float()
    weights, bias, by_role = _zeros(len(mean)), _zeros(1), _zeros(ROLES)

    def loss() -> Tensor:
        odds = inputs @ weights + bias + by_role[data.roles]
        error = functional.binary_cross_entropy_with_logits(odds[used], fits[used])
        # The first fact is the winner's share, which is not held back.
        return error + 1e-2 * weights[1:].square().sum() + 1e-3 * by_role.square().sum()

    _minimise(loss, [weights, bias, by_role])
    scaled = weights.detach().numpy() / spread
    biases = (bias + by_role).detach().numpy() - mean @ scaled
    return _named("confidence", facts, scaled) | {"confidence.role": biases}


def fit(data: Examples) -> tuple[Weights, pd.DataFrame]:
    """Both models, and the labels with whether each was `right` and its `confidence`, held out."""
    fold = data.labels.index.to_numpy() % FOLDS
    scores, odds = np.empty(len(data.right)), np.empty(len(fold))
    for number in range(FOLDS):
        rows = np.repeat(fold == number, data.sizes)
        scores[rows] = data.scores(fit_scores(data, fold != number))[rows]
    for number in range(FOLDS):
        weights = fit_confidence(data, scores, fold != number)
        found = learned.weighted_sum(weights, "confidence", data.facts(scores))
        odds[fold == number] = (found + weights["confidence.role"][data.roles])[fold == number]
    right = data.right[ragged.argmax(scores, data.sizes)]
    held_out = data.labels.assign(right=right, confidence=1 / (1 + np.exp(-odds))).sort_index()
    every = np.ones(len(fold), bool)
    return fit_scores(data, every) | fit_confidence(data, scores, every), held_out
