"""The linker's two towers, which learn from ConceptNet what each sense is asserted with."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from sensegraph.core.lexicon import LEXNAMES
from sensegraph.core.relations import RELATIONS

ROLES = 2 * len(RELATIONS)
_HIDDEN, _OUTPUTS = 384, 128
_INPUT_GAIN = 8  # brings unit vectors to the scale that the default initialisation expects
_STEPS, _BATCH = 6000, 512


class Tower(nn.Module):
    def __init__(self, inputs: int, kinds: int) -> None:
        super().__init__()
        self.direct = nn.Linear(inputs, _OUTPUTS, False)
        self.inner = nn.Linear(inputs, _HIDDEN, False)
        self.kinds = nn.Parameter(0.3 * torch.randn(kinds, _HIDDEN))
        self.out = nn.Linear(_HIDDEN, _OUTPUTS, False)

    def forward(self, vectors: Tensor, kinds: Tensor) -> Tensor:
        vectors = _INPUT_GAIN * vectors.float()
        with torch.autocast("cpu", torch.bfloat16):
            placed = self.direct(vectors) + self.out(
                (self.inner(vectors) + self.kinds[kinds]).relu()
            )
        return functional.normalize(placed.float())


class Towers(nn.ModuleDict):
    def __init__(self, width: int) -> None:
        super().__init__({"sense": Tower(2 * width, len(LEXNAMES)), "end": Tower(width, ROLES)})

    def arrays(self, scale: float = 1) -> dict[str, np.ndarray]:
        """As `vectors.tower` takes them."""
        return {
            f"{name}.{part}": scale * value.detach().numpy()
            for name, tower in self.items()
            for part, value in (
                ("direct", _INPUT_GAIN * tower.direct.weight.T),
                ("in", _INPUT_GAIN * tower.inner.weight.T),
                ("kinds", tower.kinds),
                ("out", tower.out.weight.T),
            )
        }


def train_towers(
    vectors: np.ndarray,
    lexnames: np.ndarray,
    synsets: np.ndarray,
    roles: np.ndarray,
    others: np.ndarray,
) -> dict[str, np.ndarray]:
    """Each end must pick out its own sense among the batch's, and each sense its own end."""
    towers, rng = Towers(others.shape[1]), np.random.default_rng(0)
    optimizer = torch.optim.AdamW(towers.parameters(), weight_decay=0.05)
    shares = 1 / np.sqrt(np.bincount(synsets)[synsets])  # "person" must not fill every batch
    for step, rows in enumerate(
        rng.choice(len(synsets), (_STEPS, _BATCH), p=shares / shares.sum())
    ):
        optimizer.param_groups[0]["lr"] = 2e-3 * min(step / 50, 1 - step / _STEPS)
        ends = towers["end"](torch.tensor(others[rows]), torch.tensor(roles[rows]))
        senses = towers["sense"](
            torch.tensor(vectors[synsets[rows]]), torch.tensor(lexnames[synsets[rows]]).long()
        )
        logits, own = 14 * ends @ senses.T, torch.arange(_BATCH)
        (functional.cross_entropy(logits, own) + functional.cross_entropy(logits.T, own)).backward()
        optimizer.step()
        optimizer.zero_grad()
    return towers.arrays()
