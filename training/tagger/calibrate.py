"""Fitting the weight of every term in the scores, on the held-out text."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import msgspec
import numpy as np
from scipy.optimize import minimize

from sensegraph._util import progress, ragged
from sensegraph.encoder.batch import Batch
from sensegraph.encoder.runtime import Encoder
from sensegraph.encoder.spec import Calibration, Description, ModelSpec
from sensegraph.encoder.work_batches import work_batches
from sensegraph.wsd.neural import sense_vectors
from sensegraph.wsd.neural.context import ContextModel
from sensegraph.wsd.neural.model import NEIGHBOURS
from sensegraph.wsd.neural.scorer import Terms, WordVectors, weighted
from training.tagger.batches import gold_labels
from training.tagger.material import Material
from training.tagger.sources import Labelled

# How much each held-out set counts. The written sentences stand for rare senses.
SENSE_SHARES = {"semcor": 1.0, "modern": 0.6, "written": 0.25}
LEMMA_SHARES = {"semcor": 1.0, "modern": 4.0}


class Choices(NamedTuple):
    """Runs of options, of which some are right."""

    terms: Terms
    sizes: np.ndarray
    right: np.ndarray

    def surprise(self, weights: dict[str, float]) -> float:
        shares = ragged.softmax(weighted(self.terms, weights), self.sizes)
        return -np.log(ragged.sums(shares * self.right, self.sizes) + 1e-9).mean()

    def accuracy(self, weights: dict[str, float]) -> float:
        return self.right[ragged.argmax(weighted(self.terms, weights), self.sizes)].mean()


def open_model(
    spec: ModelSpec, material: Material, vectors: np.ndarray | None
) -> tuple[ContextModel, np.ndarray]:
    """Its prior has not seen the held-out text. By default, its senses have no prototypes."""
    knowledge = replace(material.knowledge, lexicon=material.lexicon)
    if vectors is None:
        vectors = sense_vectors.from_glosses(spec, material.knowledge, material.cache, NEIGHBOURS)
    encoder = Encoder(material.cache, spec.description.base, spec.weights)
    return ContextModel(spec, knowledge, encoder, vectors), vectors


def labelled_batches(
    model: ContextModel, texts: list[Labelled]
) -> Iterator[tuple[Batch, WordVectors, np.ndarray, dict[int, list[int]]]]:
    """The texts as the product reads them, with `gold_labels`."""
    for work in work_batches(((text, text.text) for text in texts), model.vocabulary):
        if windows := [(chunk.payload, window) for chunk in work for window in chunk.windows]:
            batch = Batch([chunk.windows for chunk in work], model.vocabulary)
            yield (
                batch,
                model.scorer.words(batch),
                *gold_labels(windows, batch, model.knowledge.lexicon),
            )


def choices(model: ContextModel, examples: ContextModel, texts: list[Labelled]) -> list[Choices]:
    """Among each labelled word's lemmas and no sense, and among the right lemma's senses."""
    lexicon, found = model.knowledge.lexicon, []
    for batch, words, no_sense, gold in labelled_batches(model, texts):
        candidates, right = batch.candidates, np.array(sorted(gold), int)
        of_lemmas, of_senses = model.scorer.terms(batch, words, candidates)
        of_senses["examples"] = (
            examples.scorer.terms(batch, words, candidates)[1]["word"] - of_senses["word"]
        )

        kept = np.flatnonzero(
            no_sense[candidates.first] | np.isin(candidates.first, candidates.first[right])
        )
        asked, sizes = np.unique(candidates.first[kept], return_counts=True)
        ends = np.cumsum(sizes)  # having no sense follows each word's candidates
        lemmas = Choices(
            {name: np.insert(term[kept], ends, 0) for name, term in of_lemmas.items()},
            sizes + 1,
            np.insert(np.isin(kept, right), ends, no_sense[asked]),
        )
        sizes, entries = lexicon.sizes[candidates.entry], candidates.entry[right]
        fits = [s in gold[at] for at in right for s in lexicon.senses(candidates.entry[[at]])]
        terms = {name: ragged.take(term, sizes, right) for name, term in of_senses.items()}
        found.append((lemmas, Choices(terms, lexicon.sizes[entries], np.array(fits, bool))))
    return [_joined(each) for each in zip(*found, strict=True)]


def _joined(parts: tuple[Choices, ...]) -> Choices:
    terms, sizes, right = zip(*parts, strict=True)
    joined = {name: np.concatenate([each[name] for each in terms]) for name in terms[0]}
    return Choices(joined, np.concatenate(sizes), np.concatenate(right))


def fitted(sets: dict[str, Choices], shares: dict[str, float]) -> dict[str, float]:
    names = list(sets["semcor"].terms)

    def surprise(values: np.ndarray) -> float:
        weights = dict(zip(names, values, strict=True))
        return sum(shares.get(name, 0) * each.surprise(weights) for name, each in sets.items())

    values = minimize(surprise, np.ones(len(names))).x
    weights = dict(zip(names, values.round(3).tolist(), strict=True))
    progress.say(
        f"{weights}: " + ", ".join(f"{n} {s.accuracy(weights):.2%}" for n, s in sets.items())
    )
    return weights


def held_out_choices(spec: ModelSpec, material: Material) -> list[dict[str, Choices]]:
    model, vectors = open_model(spec, material, None)
    examples, _ = open_model(
        spec, material, vectors + sense_vectors.prototypes(spec, material.lexicon, vectors)
    )
    found = {
        name: choices(model, examples, texts) for name, texts in material.held_out.items() if texts
    }
    return [
        {name: both[level] for name, both in found.items() if len(both[level].sizes)}
        for level in range(2)
    ]


def calibrated(spec: ModelSpec, material: Material) -> Description:
    lemmas, senses = held_out_choices(spec, material)
    calibration = Calibration(fitted(senses, SENSE_SHARES), fitted(lemmas, LEMMA_SHARES))
    return msgspec.structs.replace(spec.description, calibration=calibration)
