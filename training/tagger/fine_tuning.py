"""Fine-tuning the context model on labelled text."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch

from sensegraph._util import progress, ragged
from sensegraph.encoder.vectors import centred, encode_texts
from training.tagger import losses
from training.tagger.batches import Example, Tensors
from training.tagger.material import MIX, Material
from training.tagger.network import POSITIONS, Model
from training.tagger.optimizing import fit

RATES = {
    **dict.fromkeys(("encoder", "cases", POSITIONS, "embeddings.LayerNorm"), 1.5e-4),
    **dict.fromkeys(("gloss.direct", "gloss.lexnames", "neighbours", "fit"), 3e-4),
    "gloss.out": 3e-5,
    "gloss.in": 1e-3,
    "gloss.bias": 1e-3,
    "head": 7e-4,
}
_TOPIC_SHARE = 0.25  # of the steps, since the frozen encoder has to read their sentences too

Words = Callable[[Tensors], torch.Tensor]


def fine_tune(model: Model, material: Material, steps: int, work: Path) -> None:
    def frozen_topics(chosen: list[Example]) -> torch.Tensor:
        sentences = [sentence for each in chosen for sentence in each.sentences]
        vectors = encode_texts(material.frozen, sentences)
        vectors = centred(vectors, model.weights["gloss.centre"].numpy())
        return torch.tensor(vectors) @ model.weights["gloss.topic"]

    def loss() -> torch.Tensor:
        chosen, with_links = material.deal(MIX)
        batch = material.batch(chosen)
        words = model.words(batch)
        total = losses.on_labels(losses.score(model, words, batch, with_links), batch)
        if material.rng.random() < _TOPIC_SHARE:
            total = total + 2 * losses.on_topics(model, words, frozen_topics(chosen), batch)
        return total

    fit(
        model.weights,
        RATES,
        loss,
        steps,
        work / "tuned.pt",
        lambda: report(model, model.words, material),
    )


@torch.no_grad()
def report(model: Model, words: Words, material: Material) -> None:
    figures = []
    for name, batches in material.held_out_batches.items():
        right = []
        for batch in batches:
            gold, sizes = batch["row_gold"].numpy(), batch["row_lemma"].bincount().numpy()
            rows = losses.score(model, words(batch), batch, True).rows.numpy()
            right += gold[ragged.argmax(rows, sizes)][ragged.sums(gold, sizes) > 0].tolist()
        figures.append(f"{name} {np.mean(right):.2%}")
    progress.say(f"Right senses in the held-out text: {', '.join(figures)}")
