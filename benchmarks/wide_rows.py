"""The rows of wide.py's tables: time, peak memory, and the ratios to bare calls and to a tenth."""

import sys
from pathlib import Path

from common import WSD, process

BARE = [sys.executable, Path(__file__).with_name("bare.py")]
LEXICON = ["arrays", "graph-*/arrays/*"]

Cost = tuple[float, float]


def best(*command: object) -> Cost:
    """A quick command is run three times."""
    first = process(*command)
    return min(first, process(*command), process(*command)) if first[0] < 2 else first


def wsd(*arguments: object) -> Cost:
    return best(*WSD, *arguments)


def bare(*steps: object) -> float:
    return best(*BARE, *steps)[0]


def show(name: str, ours: Cost, limit: float | None, tenth: Cost | None = None) -> None:
    cells = [
        name,
        f"{ours[0]:.2f} s",
        f"{ours[1]:,.0f} MB" if ours[1] else "",
        f"{ours[0] / limit:.2f}" if limit else "",
        f"{ours[0] / tenth[0]:.1f}, {ours[1] / tenth[1]:.1f}" if tenth else "",
    ]
    print(f"| {' | '.join(cells)} |", flush=True)
