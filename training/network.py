"""The context model in PyTorch. Teacher and student differ only in the encoder they start from."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from batches import ROW, Arrays, Corpus
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from sensegraph.knowledge import Links
from sensegraph.lexicon import LEXNAMES
from sensegraph.wsd import model

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
WORDS = "embeddings.word_embeddings.weight"
Tensors = dict[str, Tensor]


def tensors(arrays: Arrays | Tensors) -> Tensors:
    return {
        name: torch.as_tensor(each).to(DEVICE, non_blocking=True) for name, each in arrays.items()
    }


def total(values: Tensor, owners: Tensor, size: int) -> Tensor:
    return values.new_zeros(size, *values.shape[1:]).index_add(0, owners, values)


def logsumexp(values: Tensor, owners: Tensor, size: int) -> Tensor:
    top = values.new_full((size,), -1e4).scatter_reduce(0, owners, values.detach(), "amax")
    return top + total((values - top[owners]).exp(), owners, size).clamp_min(1e-30).log()


class Prediction(NamedTuple):
    """Log probabilities of each row given its reading, of each reading, and of no reading."""

    senses: Tensor
    readings: Tensor
    nothing: Tensor
    queries: Tensor


class Network(nn.Module):
    """Sense vectors come from `glosses`, a table that lags the weights between refreshes."""

    def __init__(self, folder: Path, heads: int, dropout: float, corpus: Corpus) -> None:
        super().__init__()
        self.heads, self.dropout, self.corpus = heads, dropout, corpus
        weights = {
            name: value.float()
            for name, value in load_file(folder / "model.safetensors").items()
            if value.is_floating_point() and not name.startswith("pooler")
        }
        kinds, positions = (
            f"embeddings.{name}_embeddings.weight" for name in ("token_type", "position")
        )
        weights[kinds] = weights[kinds][:1].repeat(model.FIRST_GLOSS_KIND + len(LEXNAMES), 1)
        weights[positions] = weights[positions][:ROW].clone()
        weights["head.weight"] = torch.zeros(model.OUTPUTS, weights[WORDS].shape[1])
        weights["head.bias"] = torch.zeros(model.OUTPUTS)
        weights["fit"] = torch.tensor(0.3)
        for name, start in zip(model.NEIGHBOURS, (0.2, 0.2, 0.05), strict=True):
            weights[f"neighbours.{name}"] = start * torch.eye(model.DIMENSIONS)
        self.weights = {
            name: nn.Parameter(value.to(DEVICE), name != WORDS) for name, value in weights.items()
        }
        self.registered = nn.ParameterList(self.weights.values())
        self.layers = len({name.split(".")[2] for name in weights if name.startswith("encoder.")})
        empty = np.zeros(0)
        self.use_links(Links(np.zeros((0, 2), int), empty, empty > 0, empty > 0))

    def use_links(self, links: Links) -> None:
        means = model.neighbour_means(self.corpus.knowledge(links))
        self.means = {
            name: torch.sparse_coo_tensor(
                np.array(matrix.tocoo().coords), matrix.tocoo().data, matrix.shape,
                dtype=torch.float32, device=DEVICE, check_invariants=True,
            ).coalesce()
            for name, matrix in means.items()
        }  # fmt: skip

    def _linear(self, hidden: Tensor, name: str) -> Tensor:
        return functional.linear(
            hidden, self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        )

    def _norm(self, hidden: Tensor, name: str) -> Tensor:
        scale, bias = (self.weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(hidden, scale.shape, scale, bias, 1e-12)

    def hidden(self, batch: Tensors, dropout: float = 0) -> Tensor:
        """BERT, on packed rows."""
        hidden = sum(
            functional.embedding(batch[ids], self.weights[f"embeddings.{table}_embeddings.weight"])
            for table, ids in (
                ("word", "pieces"),
                ("token_type", "kinds"),
                ("position", "positions"),
            )
        )
        hidden = functional.dropout(self._norm(hidden, "embeddings"), dropout)
        same = batch["segments"][:, None, :, None] == batch["segments"][:, None, None, :]
        mask = torch.where(same, 0, -1e4).to(torch.bfloat16)
        with torch.autocast(DEVICE, torch.bfloat16):
            for name in (f"encoder.layer.{number}" for number in range(self.layers)):
                narrow = hidden.bfloat16()
                query, key, value = (
                    self._linear(narrow, f"{name}.attention.self.{part}")
                    .unflatten(2, (self.heads, -1))
                    .transpose(1, 2)
                    for part in ("query", "key", "value")
                )
                attended = functional.scaled_dot_product_attention(query, key, value, mask)
                mixed = self._linear(
                    attended.transpose(1, 2).flatten(2), f"{name}.attention.output.dense"
                )
                hidden = self._norm(
                    hidden + functional.dropout(mixed, dropout), f"{name}.attention.output"
                )
                wide = functional.gelu(self._linear(hidden, f"{name}.intermediate.dense"))
                output = functional.dropout(self._linear(wide, f"{name}.output.dense"), dropout)
                hidden = self._norm(hidden + output, f"{name}.output")
        return hidden.flatten(0, 1).float()

    def words(self, batch: Tensors) -> Tensor:
        return self._linear(
            self.hidden(batch, self.dropout * self.training)[batch["slots"]], "head"
        )

    def _pooled(self, synsets: np.ndarray) -> Tensor:
        batch = tensors(self.corpus.glosses(synsets))
        segments, size = batch["segments"].flatten(), len(synsets) + 1
        counts = total(torch.ones_like(segments), segments, size)
        return total(self.hidden(batch), segments, size)[1:] / counts[1:, None]

    def encode_glosses(self, synsets: np.ndarray) -> Tensor:
        return functional.normalize(
            self._linear(self._pooled(synsets), "head")[:, : model.DIMENSIONS]
        )

    def _all_synsets(self) -> list[np.ndarray]:
        return np.array_split(np.arange(len(self.corpus.lexicon.lexnames)), 24)

    @torch.no_grad()
    def start_head(self, sample: Tensors) -> None:
        """Project onto the glosses' main axes, so that scores start as scaled cosines."""
        pooled = torch.cat([self._pooled(part[::8]) for part in self._all_synsets()])
        words = self.hidden(sample)[sample["slots"]]
        centre = (pooled.mean(0) + words.mean(0)) / 2
        axes = torch.linalg.eigh(torch.cov(pooled.T)).eigenvectors[:, -model.DIMENSIONS :].T
        axes = axes * 14 / ((words - centre) @ axes.T).norm(dim=1).mean()
        self.weights["head.weight"][: model.DIMENSIONS] = axes
        self.weights["head.bias"][: model.DIMENSIONS] = -axes @ centre

    @torch.no_grad()
    def refresh(self) -> None:
        self.glosses = torch.cat([self.encode_glosses(part) for part in self._all_synsets()])
        self.neighbours = {name: matrix @ self.glosses for name, matrix in self.means.items()}

    def senses(
        self,
        synsets: Tensor,
        glosses: Tensor | None = None,
        groups: tuple[str, ...] = model.NEIGHBOURS,
    ) -> Tensor:
        vectors = self.glosses[synsets] if glosses is None else glosses
        for name in groups:
            vectors = vectors + self.neighbours[name][synsets] @ self.weights[f"neighbours.{name}"]
        return vectors


def predict(batch: Tensors, words: Tensor, senses: Tensor, fit: Tensor) -> Prediction:
    """`senses` has a vector for each of the batch's synsets."""
    spans = (words[batch["first"]] + words[batch["last"]]) / 2
    queries, owners = spans[:, : model.DIMENSIONS], batch["row_reading"]
    scores = (queries.index_select(0, owners) * senses.index_select(0, batch["row_synset"])).sum(1)
    scores = scores + spans[:, model.PROPER][owners] * batch["row_proper"] + batch["row_prior"]
    best = logsumexp(scores, owners, len(spans))
    readings = (spans[:, model.TRAITS :] * batch["traits"]).sum(1) + fit * best
    readings = readings + spans[:, model.COUNT] * batch["count"]
    norm = functional.softplus(logsumexp(readings, batch["first"], len(words)))
    return Prediction(scores - best[owners], readings - norm[batch["first"]], -norm, queries)
