"""Fine-tune the context model on SemCor, WordNet's examples and the graph's links."""

import argparse
from pathlib import Path

import bert
import losses
import network
import numpy as np
import torch
from material import Material
from optimizing import fit

from sensegraph.encoder.vectors import centred, encode_texts
from sensegraph.wsd.neural import model

WINDOWS_PER_STEP = {"all words": 13, "verbs": 4, "examples": 55, "links": 40}
RATES = {
    **dict.fromkeys(("encoder", bert.CASES, bert.POSITIONS, "embeddings.LayerNorm"), 1.5e-4),
    **dict.fromkeys(("gloss.direct", "gloss.lexnames", "neighbours", "fit"), 3e-4),
    "gloss.out": 3e-5,
    "gloss.in": 1e-3,
    "gloss.bias": 1e-3,
    "head": 7e-4,
}


def main(data: Path, out: Path, steps: int) -> None:
    material = Material(data)
    weights = network.first_weights(material.glosses)
    senses = network.Senses(weights, material.knowledge, material.glosses)
    known: dict[str, np.ndarray] = {}

    def frozen_topics(sentences: list[str]) -> torch.Tensor:
        if new := [sentence for sentence in sentences if sentence not in known]:
            vectors = centred(encode_texts(material.base, new), weights["gloss.centre"].numpy())
            known.update(zip(new, vectors, strict=True))
        return torch.tensor(np.array([known[each] for each in sentences])) @ weights["gloss.topic"]

    def loss() -> torch.Tensor:
        chosen, with_links = material.deal(WINDOWS_PER_STEP)
        batch = material.batch(chosen)
        words = network.words(weights, batch)
        found = losses.score(words, senses.of(batch["synsets"], with_links), weights["fit"], batch)
        topics = frozen_topics([sentence for each in chosen for sentence in each.sentences])
        return losses.on_labels(found, batch) + losses.on_topics(words, topics, batch)

    fit(weights, RATES, loss, steps, lambda: network.save(weights, out))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds semcor.zip")
    parser.add_argument("--out", type=Path, default=model.WEIGHTS)
    parser.add_argument("--steps", type=int, default=3400)
    main(**vars(parser.parse_args()))
