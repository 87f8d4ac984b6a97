"""Fit the learned linker to the model-labelled ends in links/train.tsv. Load ConceptNet 4 first."""

import argparse
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import msgspec
import numpy as np
import pandas as pd
import scorers
import torch
from safetensors.numpy import save_file
from towers import Towers, train_towers

from sensegraph import Graph
from sensegraph.core.assertions import among
from sensegraph.core.graph_arrays import GraphArrays
from sensegraph.cypher.reading import read_assertions, read_examples
from sensegraph.encoder.glosses import SomeGlosses, embed_glosses
from sensegraph.encoder.runtime import Encoder
from sensegraph.encoder.vectors import unit
from sensegraph.linking import learned
from sensegraph.linking.background import build_background
from sensegraph.linking.ends import find_ends
from sensegraph.linking.evidence import Evidence
from sensegraph.linking.features import Features, build_features, key_hashes
from sensegraph.linking.spec import WEIGHTS, LinkerSpec
from sensegraph.linking.vectors import Weights, synset_vectors
from sensegraph.loaders.assertions import user_assertions
from sensegraph.loaders.conceptnet import read_conceptnet

LABELS = Path(__file__).parents[1] / "links"
PRECISION = 0.935  # cross-validated, and a point above what a new sample should reach
_SURE = 0.75
_LEAST_USAGE = 0.05
_NO_USAGE = {"usage.keys": np.zeros(0, np.int64), "usage": np.zeros(0, np.float32)}


def read_labels(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, sep="\t", keep_default_na=False)


@dataclass(frozen=True)
class Source:
    """One ConceptNet, whichever the graph holds."""

    knowledge: GraphArrays
    examples: list[str]
    encoder: Encoder
    assertions: pd.DataFrame

    @cached_property
    def evidence(self) -> Evidence:
        ends = find_ends(self.assertions, self.knowledge.lexicon)
        background = build_background(self.knowledge, self.examples, self.assertions, ends)
        return Evidence(self.knowledge, self.assertions, ends, background)

    def fit(self, labels: pd.DataFrame, weights: Weights) -> tuple[Weights, pd.DataFrame]:
        """The new weights, and the labels' held-out results."""
        evidence = Evidence.of(self.knowledge, user_assertions(labels), self.evidence.background)
        ends = evidence.ends
        linkable = np.flatnonzero(ends.candidate_set > 0)
        features = build_features(evidence, linkable, self.encoder, weights)
        labelled = np.arange(len(labels)) + len(labels) * (labels["side"] == "end").to_numpy()
        fitted, held_out = scorers.fit(scorers.Examples.of(features, labelled, labels))
        print(f"cross-validated: {held_out['right'][labels['keys'] != ''].mean():.1%} right")
        features = replace(features, weights=weights | fitted)
        confidence = np.zeros(len(ends.role))
        confidence[linkable] = learned.decide(features, linkable).confidence
        return features.weights, held_out.assign(other=confidence[ends.other(labelled)])

    def link(
        self, weights: Weights, labels: pd.DataFrame
    ) -> tuple[Features, np.ndarray, learned.Choices]:
        """Assertions that have a label are left out, so that the figures on them stay honest."""
        left_out = among(self.assertions, labels) | self.assertions["negated"].to_numpy()
        wanted = np.flatnonzero((self.evidence.ends.candidate_set > 0) & ~np.tile(left_out, 2))
        features = build_features(self.evidence, wanted, self.encoder, weights)
        return features, wanted, learned.decide(features, wanted)


def usage(features: Features, wanted: np.ndarray, choices: learned.Choices) -> Weights:
    """How many of ConceptNet's statements mean each sense, by the linker's shares of them."""
    ends = features.ends
    shares = choices.shares * np.repeat(ends.exact[wanted], ends.sizes(wanted))
    counts = np.bincount(ends.set_senses[ends.candidates(wanted)], shares)
    used = np.flatnonzero(counts > _LEAST_USAGE)
    return {"usage.keys": key_hashes(ends.lexicon, used), "usage": counts[used]}


def sure_ends(features: Features, wanted: np.ndarray, choices: learned.Choices) -> list[np.ndarray]:
    """The synset, role and other end's vector of each end that the linker is fairly sure of."""
    ends, sure = features.ends, choices.confidence > _SURE
    others = features.vectors.of_concepts(ends.concept[ends.other(wanted[sure])])
    synsets = ends.lexicon.synsets[choices.senses[sure]]
    return [synsets, ends.role[wanted[sure]], others.astype(np.float16)]


def new_towers(sources: list[Source], train: pd.DataFrame, labels: pd.DataFrame) -> Weights:
    """Fit a linker without towers, and teach them its confident choices."""
    knowledge, encoder = sources[0].knowledge, sources[0].encoder
    lexicon, every = knowledge.lexicon, np.arange(len(knowledge.lexicon.names))
    centre = unit(embed_glosses(encoder, lexicon).astype(np.float32)).mean(axis=0)
    blank = {"centre": centre} | Towers(len(centre)).arrays(scale=0) | _NO_USAGE
    weights, _ = sources[0].fit(train, blank)
    found = zip(*(sure_ends(*source.link(weights, labels)) for source in sources), strict=True)
    glosses = SomeGlosses(encoder, lexicon, centre, [every])
    vectors = np.hstack(synset_vectors(knowledge, every, glosses))
    return {"centre": centre} | train_towers(vectors, lexicon.lexnames, *map(np.concatenate, found))


def least_cut(held_out: pd.DataFrame) -> float:
    """The lowest cut that keeps the precision."""
    product = held_out["confidence"] * held_out["other"]
    cuts = np.arange(50, 100, 5) / 100
    cut = next(cut for cut in cuts if held_out["right"][product >= cut].mean() >= PRECISION)
    print(f"from {cut}: {(product >= cut).mean():.1%} of ends accepted, cross-validated")
    return float(cut)


def main(data: Path, out: Path, keep_towers: bool) -> None:
    torch.manual_seed(0)
    graph, spec = Graph(), LinkerSpec.read()
    knowledge = graph.snapshot(linked=False).knowledge
    with graph.store.reading() as session:
        common = knowledge, read_examples(session), Encoder(graph.home.cache, spec.encoder)
        source = Source(*common, read_assertions(session))
    train = read_labels(LABELS / "train.tsv")
    unseen = LABELS / "dev.tsv", data / "conceptnet5" / "links-dev.tsv"
    labels = pd.concat([train, *map(read_labels, unseen)])

    if keep_towers:
        shipped = learned.load_weights().items()
        towers = {name: x for name, x in shipped if name.startswith(("centre", "sense.", "end."))}
    else:
        version_5 = read_conceptnet(data / "conceptnet5" / "english-subset.csv.gz").assertions
        towers = new_towers([source, Source(*common, version_5)], train, labels)
    weights, _ = source.fit(train, towers | _NO_USAGE)
    weights, held_out = source.fit(train, weights | usage(*source.link(weights, labels)))

    out.mkdir(parents=True, exist_ok=True)
    msgspec.structs.replace(spec, min_confidence=least_cut(held_out)).save(out)
    kinds = {name: np.float16 if x.ndim == 2 else np.float32 for name, x in weights.items()}
    kinds["usage.keys"] = np.int64
    arrays = {name: np.ascontiguousarray(x, kinds[name]) for name, x in weights.items()}
    save_file(arrays, out / WEIGHTS)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="see docs/data.md")
    parser.add_argument("--out", type=Path, required=True, help="a folder for the two files")
    parser.add_argument("--keep-towers", action="store_true", help="use the shipped towers")
    main(**vars(parser.parse_args()))
