"""The context model in PyTorch, with its weights named as the product loads them."""

import numpy as np
import torch
from batches import ROW
from safetensors.torch import load_file
from segments import logsumexp, total
from torch import Tensor
from torch.nn import functional

from sensegraph.encoder.base import base_file
from sensegraph.knowledge import Knowledge
from sensegraph.lexicon import LEXNAMES
from sensegraph.wsd import model

WORDS = "embeddings.word_embeddings.weight"
_LAYERS, _HEADS, _HIDDEN = 6, 12, 512
Tensors = dict[str, Tensor]


def _dropout(values: Tensor, share: float = 0.1) -> Tensor:
    """Drawing random numbers is slow on a CPU, so rows draw their masks from a small pool."""
    pool = (torch.rand(64, values.shape[-1]) > share).to(values.dtype) / (1 - share)
    return values * pool[torch.randint(64, values.shape[:-1])]


class Network:
    def __init__(self, knowledge: Knowledge, glosses: np.ndarray) -> None:
        """`glosses` are the frozen encoder's vectors, centred."""
        self._glosses = torch.tensor(glosses).bfloat16()
        self._neighbours = {
            name: torch.tensor(means @ glosses).bfloat16()
            for name, means in model.neighbour_means(knowledge).items()
        }
        self._lexnames = torch.tensor(knowledge.lexicon.lexnames).long()
        width = glosses.shape[1]
        axes = torch.linalg.eigh(torch.cov(torch.tensor(glosses).T)).eigenvectors.flip(1)
        self.topic_axes, axes = axes[:, : model.DIMENSIONS - model.QUERY], axes[:, : model.QUERY]

        pretrained = load_file(base_file("model.safetensors"))
        weights = {
            name: value
            for name, value in pretrained.items()
            if name.endswith(("weight", "bias")) and not name.startswith("pooler")
        }
        cases, positions = (
            f"embeddings.{name}_embeddings.weight" for name in ("token_type", "position")
        )
        weights |= {
            cases: weights[cases][:1].repeat(3, 1),
            positions: weights[positions][:ROW],
            # At the start, a score is a scaled cosine in the frozen encoder's space.
            "head.weight": torch.cat(
                [
                    1.5 * axes.T,
                    self.topic_axes.T,
                    torch.zeros(model.OUTPUTS - model.DIMENSIONS, width),
                ]
            ),
            "head.bias": torch.zeros(model.OUTPUTS),
            "fit": torch.tensor(0.3),
            "gloss.direct": axes,
            "gloss.lexnames": torch.zeros(len(LEXNAMES), model.QUERY),
            "gloss.in": torch.randn(width, _HIDDEN),
            "gloss.bias": torch.zeros(_HIDDEN),
            "gloss.out": torch.zeros(_HIDDEN, model.QUERY),
        }
        for name, share in zip(model.NEIGHBOURS, (0.3, 0.5, 0.3), strict=True):
            weights[f"neighbours.{name}"] = share * axes
        self.weights = {
            name: value.contiguous().clone().requires_grad_(name != WORDS)
            for name, value in weights.items()
        }

    def _linear(self, hidden: Tensor, name: str) -> Tensor:
        return functional.linear(
            hidden, self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        )

    def _norm(self, hidden: Tensor, name: str) -> Tensor:
        scale, bias = (self.weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(hidden, scale.shape, scale, bias, 1e-12)

    def words(self, batch: Tensors) -> Tensor:
        """BERT on packed rows, then the head on each word's first piece."""
        hidden = sum(
            functional.embedding(batch[ids], self.weights[f"embeddings.{table}_embeddings.weight"])
            for table, ids in (
                ("word", "pieces"),
                ("token_type", "cases"),
                ("position", "positions"),
            )
        )
        hidden = _dropout(self._norm(hidden, "embeddings"))
        same = batch["segments"][:, None, :, None] == batch["segments"][:, None, None, :]
        mask = torch.where(same, 0, -1e4).bfloat16()
        with torch.autocast("cpu", torch.bfloat16):
            for name in (f"encoder.layer.{number}" for number in range(_LAYERS)):
                narrow = hidden.bfloat16()
                query, key, value = (
                    self._linear(narrow, f"{name}.attention.self.{part}")
                    .unflatten(2, (_HEADS, -1))
                    .transpose(1, 2)
                    for part in ("query", "key", "value")
                )
                attended = functional.scaled_dot_product_attention(query, key, value, mask)
                mixed = self._linear(
                    attended.transpose(1, 2).flatten(2), f"{name}.attention.output.dense"
                )
                hidden = self._norm(hidden + _dropout(mixed), f"{name}.attention.output")
                wide = functional.gelu(self._linear(hidden, f"{name}.intermediate.dense"))
                hidden = self._norm(
                    hidden + _dropout(self._linear(wide, f"{name}.output.dense")), f"{name}.output"
                )
        return self._linear(hidden.flatten(0, 1)[batch["slots"]].float(), "head")

    def senses(self, synsets: Tensor, groups: tuple[str, ...]) -> Tensor:
        weights, glosses = self.weights, _dropout(self._glosses[synsets], 0.15)
        with torch.autocast("cpu", torch.bfloat16):
            vectors = (
                weights["gloss.lexnames"][self._lexnames[synsets]]
                + glosses @ weights["gloss.direct"]
            )
            inner = (glosses @ weights["gloss.in"] + weights["gloss.bias"]).relu()
            vectors = vectors + _dropout(inner, 0.2) @ weights["gloss.out"]
            for name in groups:
                vectors = (
                    vectors
                    + _dropout(self._neighbours[name][synsets], 0.15)
                    @ weights[f"neighbours.{name}"]
                )
        return vectors

    def loss(self, batch: Tensors, sentences: Tensor, groups: tuple[str, ...]) -> Tensor:
        """`sentences` are the frozen encoder's vectors of the batch's sentences."""
        words, senses = self.words(batch), self.senses(batch["synsets"], groups)
        spans = (words[batch["first"]] + words[batch["last"]]) / 2
        queries, owners, right = spans[:, : model.QUERY], batch["row_reading"], batch["row_gold"]
        scores = (
            queries.index_select(0, owners) * senses.index_select(0, batch["row_synset"])
        ).sum(1)
        scores = scores + spans[:, model.PROPER][owners] * batch["row_proper"] + batch["row_prior"]
        best = logsumexp(scores, owners, len(spans))
        gold = total(right.float(), owners, len(spans)) > 0
        on_senses = (best - logsumexp(scores.masked_fill(~right, -1e4), owners, len(spans)))[
            gold
        ].sum()

        readings = (spans[:, model.TRAITS :] * batch["traits"]).sum(1) + self.weights["fit"] * best
        readings = readings + spans[:, model.COUNT] * batch["count"]
        norm = functional.softplus(logsumexp(readings, batch["first"], len(words)))
        seen = gold & ~batch["masked"][batch["first"]]
        on_readings = (norm[batch["first"]] - readings)[seen].sum() + norm[batch["no_sense"]].sum()

        # Telling a sense from other words' senses too keeps unseen senses' vectors meaningful.
        against_all = (queries[owners[right]].bfloat16() @ senses.bfloat16().T).float()
        on_all = functional.cross_entropy(against_all, batch["row_synset"][right])
        # Keeping the frozen encoder's view of each sentence keeps what it knew about topics.
        topics = total(words[:, model.QUERY : model.DIMENSIONS], batch["sentence"], len(sentences))
        on_topics = 1 - functional.cosine_similarity(topics, sentences @ self.topic_axes).mean()
        return (on_senses + 0.5 * on_readings) / gold.sum() + 0.15 * on_all + on_topics
