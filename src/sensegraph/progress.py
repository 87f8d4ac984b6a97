"""Progress on standard error, so that standard output holds results alone."""

import sys

from tqdm import tqdm


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def bar(label: str, total: int | None, unit: str) -> tqdm:
    """A bar that stays silent for quick jobs, and writes seldom to a log file."""
    interval = 0.2 if sys.stderr.isatty() else 10
    return tqdm(
        desc=label, total=total, unit=f" {unit}", unit_scale=True, delay=1, mininterval=interval
    )
