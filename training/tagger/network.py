"""The context model in PyTorch, with its weights named as the product loads them."""

import hashlib
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors.numpy import save_file
from safetensors.torch import load_file
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel, AutoTokenizer

from sensegraph._util import disk
from sensegraph.core.lexicon import LEXNAMES
from sensegraph.encoder.network import quantized
from sensegraph.encoder.spec import BaseEncoder, Description, Outputs
from sensegraph.encoder.vectors import centred, unit
from sensegraph.wsd.neural.model import NEIGHBOURS, TRAITS, neighbour_means
from training.tagger.batches import Tensors
from training.tagger.material import Material

WORDS, CASES, POSITIONS = (
    f"embeddings.{name}_embeddings.weight" for name in ("word", "token_type", "position")
)
_HIDDEN = 512
# Without the processor's own bfloat16, it is far slower than float32.
narrow = torch.autocast("cpu", torch.bfloat16, enabled=torch.ops.mkldnn._is_mkldnn_bf16_supported())


def describe_base(name: str) -> BaseEncoder:
    repository, _, revision = name.partition("@")
    config = AutoConfig.from_pretrained(repository, revision=revision)
    checksums = {
        file: hashlib.sha256(Path(path).read_bytes()).hexdigest()
        for file in ("model.safetensors", "tokenizer.json")
        for path in [hf_hub_download(repository, file, revision=revision)]
    }
    shape = config.num_hidden_layers, config.num_attention_heads, config.hidden_size
    return BaseEncoder(
        repository, revision, checksums, config.model_type, *shape, config.layer_norm_eps
    )


class Dropout(nn.Dropout):
    """Drawing random numbers is slow on a CPU, so rows draw their masks from a small pool."""

    def forward(self, values: Tensor) -> Tensor:
        if not (torch.is_grad_enabled() and self.p):
            return values
        pool = (torch.rand(64, values.shape[-1]) > self.p).to(values.dtype) / (1 - self.p)
        return values * pool[torch.randint(64, values.shape[:-1])]


class WordEncoder(nn.Module):
    """A pretrained encoder, on texts that are packed side by side into rows, and a linear head."""

    def __init__(self, name: str, layout: Outputs, material: Material) -> None:
        super().__init__()
        repository, _, revision = name.partition("@")
        self.body = AutoModel.from_pretrained(
            repository,
            revision=revision,
            add_pooling_layer=False,
            attention_probs_dropout_prob=0.0,
            attn_implementation="eager",  # in bfloat16 on a CPU, the fused kernel is slower
        )
        for module in list(self.body.modules()):
            if isinstance(dropout := getattr(module, "dropout", None), nn.Dropout):
                module.dropout = Dropout(dropout.p)
        width = self.body.config.hidden_size
        self.cases = nn.Parameter(torch.zeros(3, width))
        self.head = nn.Linear(width, layout.traits.start + TRAITS + 1)
        # A teacher may number the same pieces otherwise, and start its positions past the padding.
        theirs, ours = (
            AutoTokenizer.from_pretrained(repository, revision=revision),
            material.vocabulary,
        )
        pieces = sorted(material.tokenizer.get_vocab(), key=material.tokenizer.token_to_id)
        self._pieces = torch.tensor(theirs.convert_tokens_to_ids(pieces))
        special = [theirs.cls_token_id, theirs.mask_token_id, theirs.sep_token_id]
        self._pieces[[ours.opening, ours.mask, ours.closing]] = torch.tensor(special)
        self._first_position = getattr(self.body.embeddings, "padding_idx", -1) + 1

    @property
    def weights(self) -> Tensors:
        return {name.removeprefix("body."): value for name, value in self.named_parameters()}

    def hidden(self, batch: Tensors) -> Tensor:
        """A word's vector is its first piece's."""
        same = batch["segments"][:, None, :, None] == batch["segments"][:, None, None, :]
        pieces = self.body.embeddings.word_embeddings(self._pieces[batch["pieces"]])
        with narrow:
            hidden = self.body(
                inputs_embeds=pieces + nn.functional.embedding(batch["cases"], self.cases),
                position_ids=batch["positions"] + self._first_position,
                attention_mask=torch.where(same, 0.0, -1e4).bfloat16(),
            ).last_hidden_state
        return hidden.flatten(0, 1).index_select(0, batch["slots"]).float()

    def forward(self, batch: Tensors) -> Tensor:
        return self.head(self.hidden(batch))


class Model:
    """The encoder of words, and the networks that make the sense vectors' query parts."""

    def __init__(self, description: Description, material: Material, start: Path | None) -> None:
        base, self.layout = description.base, description.outputs
        self.words = WordEncoder(f"{base.repository}@{base.revision}", self.layout, material)
        self.fit, self._positions = torch.tensor(description.fit), description.window_pieces + 2
        self.weights = (
            self.words.weights | {"fit": self.fit} | self._first_weights(material.glosses)
        )
        if start:
            self.move_toward(start, 1.0)
        glosses = centred(material.glosses, self.weights["gloss.centre"].numpy())
        means = neighbour_means(material.knowledge, description.neighbour_shrinkage)
        self._glosses = torch.tensor(glosses).half()
        self._neighbours = {name: torch.tensor(means[name] @ glosses).half() for name in means}
        self._lexnames = torch.tensor(material.knowledge.lexicon.lexnames).long()

    @torch.no_grad()
    def _first_weights(self, glosses: np.ndarray) -> Tensors:
        """With these, a score is a scaled cosine in the frozen encoder's space."""
        layout, head = self.layout, self.words.head
        centre, width = unit(glosses.astype(np.float32)).mean(axis=0), glosses.shape[1]
        axes = torch.linalg.eigh(torch.cov(torch.tensor(centred(glosses, centre)).T)).eigenvectors
        axes, topic_axes = (axes.flip(1)[:, :n] for n in (layout.query_size, layout.topic_size))
        head.weight.zero_()
        head.bias.zero_()
        head.weight[: layout.dimensions, :width] = torch.cat([1.5 * axes.T, topic_axes.T])
        weights = {
            "gloss.centre": torch.tensor(centre),
            "gloss.topic": topic_axes,
            "gloss.direct": axes,
            "gloss.lexnames": torch.zeros(len(LEXNAMES), layout.query_size),
            "gloss.in": torch.randn(width, _HIDDEN),
            "gloss.bias": torch.zeros(_HIDDEN),
            "gloss.out": torch.zeros(_HIDDEN, layout.query_size),
        }
        for name, share in zip(NEIGHBOURS, (0.3, 0.5, 0.3), strict=True):
            weights[f"neighbours.{name}"] = share * axes
        return {name: value.contiguous().clone() for name, value in weights.items()}

    @torch.no_grad()
    def move_toward(self, path: Path, share: float) -> None:
        """Give a saved model's weights this share."""
        saved = {name: value.float() for name, value in load_file(path).items()}
        for name in [name for name in saved if name.endswith(".scale")]:
            saved[name.removesuffix("scale") + "weight"] *= saved.pop(name)[:, None]
        saved["cases"] = saved.pop(CASES) - self.weights[CASES][0]
        for name in saved.keys() & self.weights.keys():
            self.weights[name][: len(saved[name])].lerp_(saved[name], share)

    def save(self, path: Path) -> None:
        """Letter cases take the place of token types. The word embeddings stay the base's."""
        weights = {name: value.detach().numpy() for name, value in self.weights.items()}
        weights[CASES] = weights[CASES][0] + weights.pop("cases")
        weights[POSITIONS] = weights[POSITIONS][: self._positions]
        del weights[WORDS], weights["fit"]
        halved = {
            name: value.astype(np.float16)
            if value.dtype == np.float32 and value.ndim == 2
            else value
            for name, value in quantized(weights).items()
        }
        with disk.replacing(path) as scratch:
            save_file(halved, scratch)

    @narrow
    def senses(self, synsets: Tensor, with_links: bool) -> Tensor:
        weights, dropout = self.weights, Dropout(0.15)
        glosses = dropout(self._glosses[synsets].float())
        inner = (glosses @ weights["gloss.in"] + weights["gloss.bias"]).relu()
        vectors = (
            weights["gloss.lexnames"][self._lexnames[synsets]]
            + glosses @ weights["gloss.direct"]
            + dropout(inner) @ weights["gloss.out"]
        )
        for name in NEIGHBOURS[: 2 + with_links]:
            near = dropout(self._neighbours[name][synsets].float())
            vectors = vectors + near @ weights[f"neighbours.{name}"]
        return vectors
