"""The context model in PyTorch, with its weights named as the product loads them."""

from pathlib import Path

import bert
import numpy as np
import torch
from batches import ROW
from bert import CASES, POSITIONS, WORDS, Tensors, dropout
from safetensors.numpy import save_file
from safetensors.torch import load_file
from torch import Tensor

from sensegraph._util import disk
from sensegraph.core.graph_arrays import GraphArrays
from sensegraph.core.lexicon import LEXNAMES
from sensegraph.encoder.base import base_file
from sensegraph.encoder.network import quantized
from sensegraph.encoder.vectors import centred, unit
from sensegraph.wsd.neural import model

_LAYERS, _HIDDEN = 6, 512


def first_weights(glosses: np.ndarray) -> Tensors:
    """With these, a score is a scaled cosine in the frozen encoder's space."""
    centre, width = unit(glosses.astype(np.float32)).mean(axis=0), glosses.shape[1]
    axes = torch.linalg.eigh(torch.cov(torch.tensor(centred(glosses, centre)).T)).eigenvectors
    axes, topic_axes = (axes.flip(1)[:, :n] for n in (model.QUERY, model.DIMENSIONS - model.QUERY))
    weights = {
        name: value
        for name, value in load_file(base_file("model.safetensors")).items()
        if name.endswith(("weight", "bias")) and not name.startswith("pooler")
    }
    traits = torch.zeros(model.OUTPUTS - model.DIMENSIONS, width)
    weights |= {
        CASES: weights[CASES][:1].repeat(3, 1),
        POSITIONS: weights[POSITIONS][:ROW],
        "head.weight": torch.cat([1.5 * axes.T, topic_axes.T, traits]),
        "head.bias": torch.zeros(model.OUTPUTS),
        "fit": torch.tensor(0.3),
        "gloss.centre": torch.tensor(centre),
        "gloss.topic": topic_axes,
        "gloss.direct": axes,
        "gloss.lexnames": torch.zeros(len(LEXNAMES), model.QUERY),
        "gloss.in": torch.randn(width, _HIDDEN),
        "gloss.bias": torch.zeros(_HIDDEN),
        "gloss.out": torch.zeros(_HIDDEN, model.QUERY),
    }
    for name, share in zip(model.NEIGHBOURS, (0.3, 0.5, 0.3), strict=True):
        weights[f"neighbours.{name}"] = share * axes
    return {name: value.contiguous().clone() for name, value in weights.items()}


def save(weights: Tensors, path: Path) -> None:
    arrays = quantized(
        {name: value.detach().numpy() for name, value in weights.items() if name != WORDS}
    )
    halved = {
        name: value.astype(np.float16) if value.dtype == np.float32 and value.ndim == 2 else value
        for name, value in arrays.items()
    }
    with disk.replacing(path) as scratch:
        save_file(halved, scratch)


def load(path: Path) -> Tensors:
    weights = {name: value.float() for name, value in load_file(path).items()}
    for name in [name for name in weights if name.endswith(".scale")]:
        weights[name.removesuffix("scale") + "weight"] *= weights.pop(name)[:, None]
    return weights | {WORDS: load_file(base_file("model.safetensors"))[WORDS]}


def words(weights: Tensors, batch: Tensors) -> Tensor:
    ids = {WORDS: batch["pieces"], CASES: batch["cases"], POSITIONS: batch["positions"]}
    hidden = bert.layers(weights, bert.embed(weights, ids), bert.keep_apart(batch), range(_LAYERS))
    return bert.linear(weights, bert.first_pieces(hidden, batch), "head")


class Senses:
    """The part of a sense vector that meets a word's query."""

    def __init__(self, weights: Tensors, knowledge: GraphArrays, glosses: np.ndarray) -> None:
        self._weights, glosses = weights, centred(glosses, weights["gloss.centre"].numpy())
        self._glosses = torch.tensor(glosses).bfloat16()
        self._neighbours = {
            name: torch.tensor(means @ glosses).bfloat16()
            for name, means in model.neighbour_means(knowledge).items()
        }
        self._lexnames = torch.tensor(knowledge.lexicon.lexnames).long()

    @torch.autocast("cpu", torch.bfloat16)
    def of(self, synsets: Tensor, with_links: bool) -> Tensor:
        weights, glosses = self._weights, dropout(self._glosses[synsets], 0.15)
        inner = (glosses @ weights["gloss.in"] + weights["gloss.bias"]).relu()
        vectors = (
            weights["gloss.lexnames"][self._lexnames[synsets]]
            + glosses @ weights["gloss.direct"]
            + dropout(inner, 0.2) @ weights["gloss.out"]
        )
        for name in model.NEIGHBOURS[: 2 + with_links]:
            near = dropout(self._neighbours[name][synsets], 0.15)
            vectors = vectors + near @ weights[f"neighbours.{name}"]
        return vectors
