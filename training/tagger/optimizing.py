"""The training loop of the context model and its teacher."""

from collections.abc import Callable
from pathlib import Path

import torch
from transformers import get_linear_schedule_with_warmup

from sensegraph._util import disk, progress
from training.tagger.batches import Tensors

_STEPS_PER_CHECKPOINT = 500


def fit(
    weights: Tensors,
    rates: dict[str, float],
    loss: Callable[[], torch.Tensor],
    steps: int,
    checkpoint: Path,
    report: Callable[[], None],
) -> None:
    """`rates` has peak learning rates by the start of a weight's name. Other weights stay fixed."""
    peaks = {
        name: rate for start, rate in rates.items() for name in weights if name.startswith(start)
    }
    for name, value in weights.items():
        value.requires_grad_(name in peaks)
    trained = [weights[name] for name in peaks]
    groups = [{"params": [weights[name]], "lr": rate} for name, rate in peaks.items()]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.02, fused=True)
    schedule = get_linear_schedule_with_warmup(optimizer, steps // 25, steps)
    if checkpoint.exists():
        values, *states = torch.load(checkpoint)
        for weight, value in zip(trained, values, strict=True):
            weight.data.copy_(value)
        for part, state in zip((optimizer, schedule), states, strict=True):
            part.load_state_dict(state)
        progress.say(f"Going on from step {schedule.last_epoch} of {checkpoint}")
    with progress.bar("Training", steps - schedule.last_epoch, "steps") as bar:
        for step in range(schedule.last_epoch + 1, steps + 1):
            (value := loss()).backward()
            torch.nn.utils.clip_grad_norm_(trained, 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
            bar.set_postfix(loss=value.item(), refresh=False)
            bar.update()
            if step % _STEPS_PER_CHECKPOINT == 0 or step == steps:
                with disk.replacing(checkpoint) as scratch:
                    torch.save((trained, optimizer.state_dict(), schedule.state_dict()), scratch)
                report()
