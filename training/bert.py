"""BERT in PyTorch, on texts that are packed side by side into rows."""

import torch
from torch import Tensor
from torch.nn import functional

Tensors = dict[str, Tensor]

WORDS, CASES, POSITIONS = (
    f"embeddings.{name}_embeddings.weight" for name in ("word", "token_type", "position")
)
HEADS = 12


def dropout(values: Tensor, share: float = 0.1) -> Tensor:
    """Drawing random numbers is slow on a CPU, so rows draw their masks from a small pool."""
    if not torch.is_grad_enabled():
        return values
    pool = (torch.rand(64, values.shape[-1]) > share).to(values.dtype) / (1 - share)
    return values * pool[torch.randint(64, values.shape[:-1])]


def linear(weights: Tensors, hidden: Tensor, name: str) -> Tensor:
    return functional.linear(hidden, weights[f"{name}.weight"], weights[f"{name}.bias"])


def norm(weights: Tensors, hidden: Tensor, name: str) -> Tensor:
    scale, bias = (weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
    return functional.layer_norm(hidden, scale.shape, scale, bias, 1e-12)


def embed(weights: Tensors, tables: dict[str, Tensor]) -> Tensor:
    rows = sum(functional.embedding(ids, weights[table]) for table, ids in tables.items())
    return dropout(norm(weights, rows, "embeddings"))


def keep_apart(batch: Tensors) -> Tensor:
    """The attention mask that hides the texts of a row from each other."""
    same = batch["segments"][:, None, :, None] == batch["segments"][:, None, None, :]
    return torch.where(same, 0, -1e4).bfloat16()


@torch.autocast("cpu", torch.bfloat16)
def layers(weights: Tensors, hidden: Tensor, mask: Tensor, numbers: range) -> Tensor:
    for name in (f"encoder.layer.{number}" for number in numbers):
        narrow = hidden.bfloat16()
        query, key, value = (
            linear(weights, narrow, f"{name}.attention.self.{part}")
            .unflatten(2, (HEADS, -1))
            .transpose(1, 2)
            for part in ("query", "key", "value")
        )
        attended = functional.scaled_dot_product_attention(query, key, value, mask)
        mixed = linear(
            weights, attended.transpose(1, 2).flatten(2), f"{name}.attention.output.dense"
        )
        hidden = norm(weights, hidden + dropout(mixed), f"{name}.attention.output")
        wide = functional.gelu(linear(weights, hidden, f"{name}.intermediate.dense"))
        added = dropout(linear(weights, wide, f"{name}.output.dense"))
        hidden = norm(weights, hidden + added, f"{name}.output")
    return hidden


def first_pieces(hidden: Tensor, batch: Tensors) -> Tensor:
    """A word's vector is its first piece's."""
    return hidden.flatten(0, 1).index_select(0, batch["slots"]).float()
