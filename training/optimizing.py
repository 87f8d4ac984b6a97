"""The training loop of the context model and its teacher."""

from collections.abc import Callable

import torch
from bert import Tensors

from sensegraph._util import progress

_CHECKPOINTS = 4


def fit(
    weights: Tensors,
    rates: dict[str, float],
    loss: Callable[[], torch.Tensor],
    steps: int,
    checkpoint: Callable[[], None],
) -> None:
    """`rates` has peak learning rates by the start of a weight's name. Other weights stay fixed."""
    groups = [
        {"params": [value.requires_grad_()], "peak": peaks[0]}
        for name, value in weights.items()
        if (peaks := [rate for start, rate in rates.items() if name.startswith(start)])
    ]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.02, fused=True)
    with progress.bar("Training", steps, "steps") as bar:
        for step in range(1, steps + 1):
            for group in optimizer.param_groups:
                group["lr"] = group["peak"] * min(step / steps / 0.04, (1 - step / steps) / 0.96)
            (value := loss()).backward()
            torch.nn.utils.clip_grad_norm_([group["params"][0] for group in groups], 1.0)
            optimizer.step()
            optimizer.zero_grad()
            bar.set_postfix(loss=value.item(), refresh=False)
            bar.update()
            if step * _CHECKPOINTS % steps < _CHECKPOINTS:
                checkpoint()
