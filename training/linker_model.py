"""Fit the learned linker to the model-labelled ends in links/train.tsv."""

import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from link_labels import FOLDER, conceptnets, development_sets, read_labels
from safetensors.numpy import save_file
from segments import logsumexp
from torch.nn import functional
from towers import ROLES, Towers, train_towers

from sensegraph import Graph
from sensegraph._util import ragged
from sensegraph.core.assertions import among
from sensegraph.core.lexicon import LEXNAMES
from sensegraph.cypher.reading import read_examples
from sensegraph.encoder.glosses import SomeGlosses, embed_glosses
from sensegraph.encoder.runtime import Encoder
from sensegraph.encoder.vectors import unit
from sensegraph.linking import learned
from sensegraph.linking.background import build_background
from sensegraph.linking.ends import find_ends
from sensegraph.linking.evidence import Evidence
from sensegraph.linking.features import Features, Weights, synset_vectors
from sensegraph.loaders.assertions import user_assertions

FOLDS = 5
_POS_OF_LEXNAME = torch.tensor(
    [["noun", "verb", "adj", "adv"].index(n.split(".")[0]) for n in LEXNAMES]
)


@dataclass
class Examples:
    """Labelled ends, and their candidates end to end."""

    labels: pd.DataFrame
    sizes: np.ndarray
    roles: np.ndarray
    about_end: np.ndarray
    features: np.ndarray
    lexnames: np.ndarray
    right: np.ndarray


def evidence_for(graph: Graph, assertions: pd.DataFrame) -> Evidence:
    """With these assertions as the background, whichever ConceptNet the graph holds."""
    knowledge = graph.snapshot(linked=False).knowledge
    ends = find_ends(assertions, knowledge.lexicon)
    with graph.store.reading() as session:
        background = build_background(knowledge, read_examples(session), assertions, ends)
    return Evidence(knowledge, assertions, ends, background)


def examples(
    graph: Graph, background: pd.DataFrame, labels: pd.DataFrame, weights: Weights
) -> Examples:
    assertions = pd.concat([background, user_assertions(labels)], ignore_index=True)
    evidence = evidence_for(graph, assertions)
    lexicon = evidence.knowledge.lexicon
    wanted = (
        len(background)
        + np.arange(len(labels))
        + len(assertions) * (labels["side"] == "end").to_numpy()
    )
    features = Features(evidence, wanted, Encoder(graph.home.cache), weights)
    groups = list(learned.groups(evidence, wanted))
    order, found = np.concatenate(groups), [features.of(wanted[places]) for places in groups]
    labels, sizes = labels.iloc[order], evidence.ends.sizes(wanted[order])
    senses = np.concatenate([each.senses.ravel() for each in found])
    gold = labels["keys"].str.split().to_numpy()[ragged.owners(sizes)]
    return Examples(
        labels,
        sizes,
        evidence.ends.role[wanted[order]],
        np.concatenate([each.about_end for each in found]),
        np.concatenate([np.concatenate(each.features) for each in found]),
        lexicon.lexnames[lexicon.synsets[senses]].astype(int),
        np.array([lexicon.keys[sense] in keys for sense, keys in zip(senses, gold, strict=True)]),
    )


def minimise(loss, parameters: list[torch.Tensor]) -> None:
    optimizer = torch.optim.LBFGS(parameters, max_iter=150, line_search_fn="strong_wolfe")

    def step() -> torch.Tensor:
        optimizer.zero_grad()
        value = loss()
        value.backward()
        return value

    optimizer.step(step)


def zeros(*shape: int) -> torch.Tensor:
    return torch.zeros(*shape, requires_grad=True)


def fit_scores(data: Examples, used: np.ndarray) -> Weights:
    """A softmax over each end's candidates, which may put its weight on any of the right ones."""
    spread = data.features.std(axis=0) + 1e-6
    features, right = torch.tensor(data.features / spread), torch.tensor(data.right)
    owners = torch.tensor(ragged.owners(data.sizes))
    used = torch.tensor(used & (ragged.sums(data.right, data.sizes) > 0))
    weights, by_lexname = zeros(len(spread)), zeros(len(LEXNAMES))
    by_role, by_role_and_pos = zeros(ROLES, len(LEXNAMES)), zeros(ROLES, 4)

    def table() -> torch.Tensor:
        return by_lexname + by_role + 2 * by_role_and_pos[:, _POS_OF_LEXNAME]

    def loss() -> torch.Tensor:
        scores = features @ weights + table()[torch.tensor(data.roles)[owners], data.lexnames]
        surprise = logsumexp(scores, owners, len(used)) - logsumexp(
            scores.masked_fill(~right, -1e3), owners, len(used)
        )
        tables = sum(each.square().sum() for each in (by_lexname, by_role, by_role_and_pos))
        return surprise[used].mean() + 2e-3 * weights.square().sum() + 7e-4 * tables

    minimise(loss, [weights, by_lexname, by_role, by_role_and_pos])
    return {"features": weights.detach().numpy() / spread, "role.lexname": table().detach().numpy()}


def scores_of(data: Examples, weights: Weights) -> np.ndarray:
    return (
        data.features @ weights["features"]
        + weights["role.lexname"][np.repeat(data.roles, data.sizes), data.lexnames]
    )


def fit_confidence(data: Examples, scores: np.ndarray, used: np.ndarray) -> Weights:
    """The chance that the best candidate by held-out `scores` is right."""
    best = ragged.argmax(scores, data.sizes)
    facts = learned.confidence_facts(
        ragged.softmax(scores, data.sizes)[best], data.features[best], data.about_end
    )
    mean, spread = facts.mean(axis=0), facts.std(axis=0) + 1e-6
    inputs = torch.tensor((facts - mean) / spread).float()
    fits = torch.tensor(data.right[best]).float()
    weights, bias, by_role = zeros(len(mean)), zeros(1), zeros(ROLES)

    def loss() -> torch.Tensor:
        error = functional.binary_cross_entropy_with_logits(
            (inputs @ weights + bias + by_role[data.roles])[used], fits[used]
        )
        return error + 1e-2 * weights[1:].square().sum() + 1e-3 * by_role.square().sum()

    minimise(loss, [weights, bias, by_role])
    scaled = weights.detach().numpy() / spread
    return {
        "confidence": scaled,
        "confidence.role": (bias + by_role).detach().numpy() - mean @ scaled,
    }


def accuracy(data: Examples, scores: np.ndarray, among: np.ndarray) -> str:
    right = data.right[ragged.argmax(scores, data.sizes)]
    return f"{100 * right[among & (data.labels['keys'] != '').to_numpy()].mean():.1f}"


def fit(data: Examples, weights: Weights) -> Weights:
    train, fold = data.labels["train"].to_numpy().copy(), data.labels.index.to_numpy() % FOLDS
    weights = weights | fit_scores(data, train)
    held_out = scores_of(data, weights)
    for number in range(FOLDS):
        rows = np.repeat(train & (fold == number), data.sizes)
        held_out[rows] = scores_of(data, fit_scores(data, train & (fold != number)))[rows]
    print(
        "cross-validated", accuracy(data, held_out, train), "dev", accuracy(data, held_out, ~train)
    )
    return weights | fit_confidence(data, held_out, train)


def confident_ends(
    graph: Graph, background: pd.DataFrame, weights: Weights, labels: pd.DataFrame
) -> list[np.ndarray]:
    """The synset, role and other end's vector of each end that the linker is fairly sure of.

    Assertions that have a label are left out, so that the figures on them stay honest.
    """
    evidence = evidence_for(graph, background)
    ends, lexicon = evidence.ends, evidence.knowledge.lexicon
    wanted = np.flatnonzero((ends.term > 0) & ~np.tile(among(background, labels), 2))
    features = Features(evidence, wanted, Encoder(graph.home.cache), weights)
    senses, confidence = learned.decide(evidence, wanted, features, weights)
    sure = confidence > 0.75
    others = features.concept_vectors(ends.other(wanted[sure])).astype(np.float16)
    return [lexicon.synsets[senses[sure]], ends.role[wanted[sure]], others]


def main(data_folder: Path) -> None:
    """Fit without the towers, teach them that linker's confident choices, and fit again."""
    torch.manual_seed(0)
    graph = Graph()
    knowledge, encoder = graph.snapshot(linked=False).knowledge, Encoder(graph.home.cache)
    backgrounds, development = conceptnets(graph, data_folder), development_sets(data_folder)
    train = read_labels(FOLDER / "train.tsv")
    labels = pd.concat(
        [train.assign(train=True), development["4"].assign(train=False)], ignore_index=True
    )
    every_label = pd.concat([labels, development["5"]])

    centre = unit(embed_glosses(encoder, knowledge.lexicon).astype(np.float32)).mean(axis=0)
    weights = {"centre": centre} | Towers().arrays(scale=0)
    weights = fit(examples(graph, backgrounds["4"], labels, weights), weights)
    found = (confident_ends(graph, each, weights, every_label) for each in backgrounds.values())
    every = np.arange(len(knowledge.lexicon.names))
    glosses = SomeGlosses(encoder, knowledge.lexicon, centre, [every])
    synsets = np.hstack(synset_vectors(knowledge, every, glosses))
    weights |= train_towers(
        synsets, knowledge.lexicon.lexnames, *map(np.concatenate, zip(*found, strict=True))
    )
    weights = fit(examples(graph, backgrounds["4"], labels, weights), weights)

    other = examples(graph, backgrounds["5"], development["5"], weights)
    print("ConceptNet 5 dev", accuracy(other, scores_of(other, weights), np.True_))
    save_file(
        {
            name: np.ascontiguousarray(value, np.float16 if value.ndim == 2 else np.float32)
            for name, value in weights.items()
        },
        learned.WEIGHTS,
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
