"""Progress on standard error, so that standard output holds results alone."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Timer
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tqdm import tqdm


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def bar(label: str, total: int | None, unit: str) -> "tqdm":
    """A bar that stays silent for quick jobs, and writes seldom to a log file."""
    from tqdm import tqdm

    interval = 0.2 if sys.stderr.isatty() else 10
    return tqdm(
        desc=label, total=total, unit=f" {unit}", unit_scale=True, delay=1, mininterval=interval
    )


@contextmanager
def after_a_second(message: str) -> Iterator[None]:
    """Say why the block is waiting, if it does."""
    timer = Timer(1, say, [message])
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
