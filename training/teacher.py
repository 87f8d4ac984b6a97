"""MPNet as a larger context model, which takes the same batches and gives the same outputs."""

import math

import bert
import torch
from batches import ROW
from bert import CASES, POSITIONS, WORDS, Tensors
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

REPOSITORY = "sentence-transformers/all-mpnet-base-v2"
REVISION = "e8c3b32edf5434bc2275fc9bab85f82640a19130"
# To save time, the first layers stay as they are and the twelfth is left out.
_FIXED, _TRAINED = range(4), range(4, 11)
RATES = {**{f"encoder.layer.{number}.": 8e-5 for number in _TRAINED}, CASES: 1e-3, "head": 1e-3}
_AS_IN_BERT = {
    "attn.q.": "self.query.",
    "attn.k.": "self.key.",
    "attn.v.": "self.value.",
    "attn.o.": "output.dense.",
    "attention.LayerNorm": "attention.output.LayerNorm",
}


class Teacher:
    def __init__(self) -> None:
        path = hf_hub_download(REPOSITORY, "model.safetensors", revision=REVISION)
        self.weights = weights = {}
        for name, value in load_file(path).items():
            for old, new in _AS_IN_BERT.items():
                name = name.replace(old, new)
            weights[name] = value
        # Its pieces are BERT's after four of its own, and its positions start at 2.
        pieces = weights[WORDS][4:-1].clone()
        pieces[101:104] = weights[WORDS][[0, 2, -1]]
        weights |= {WORDS: pieces, POSITIONS: weights[POSITIONS][2:]}
        weights[CASES] = torch.zeros(3, pieces.shape[1])
        by_distance = weights["encoder.relative_attention_bias.weight"][_distance_buckets()]
        self._bias = by_distance.permute(2, 0, 1).bfloat16().contiguous()

    def _hidden(self, batch: Tensors) -> Tensor:
        weights, mask = self.weights, bert.keep_apart(batch) + self._bias
        with torch.no_grad():
            hidden = bert.embed(weights, {WORDS: batch["pieces"], POSITIONS: batch["positions"]})
            hidden = bert.layers(weights, hidden, mask, _FIXED)
        hidden = hidden + functional.embedding(batch["cases"], weights[CASES])
        return bert.first_pieces(bert.layers(weights, hidden, mask, _TRAINED), batch)

    def words(self, batch: Tensors) -> Tensor:
        return bert.linear(self.weights, self._hidden(batch), "head")

    @torch.no_grad()
    def imitate(self, some: list[Tensors], outputs: Tensor) -> None:
        """Start the head as the ridge regression to another model's outputs for these batches."""
        hidden = functional.pad(torch.cat([self._hidden(each) for each in some]), (0, 1), value=1)
        gram = (hidden.T @ hidden).double()
        ridge = 0.01 * gram.diagonal().median() * torch.eye(len(gram))
        head = torch.linalg.solve(gram + ridge, (hidden.T @ outputs).double()).float()
        self.weights |= {"head.weight": head[:-1].T.contiguous(), "head.bias": head[-1].clone()}


def _distance_buckets() -> Tensor:
    """T5's, as MPNet uses them: 16 for each direction, exact up to 8 and then ever wider."""
    ahead = torch.arange(ROW) - torch.arange(ROW)[:, None]
    far = 8 + (torch.log(ahead.abs().clamp(min=8) / 8) / math.log(128 / 8) * 8).long()
    return 16 * (ahead > 0) + torch.where(ahead.abs() < 8, ahead.abs(), far.clamp(max=15))
