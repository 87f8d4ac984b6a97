"""What the benchmarks share."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from sensegraph.evaluation import significance
from sensegraph.loaders.corpora import Corpus, read_corpus, read_keys

WSD = [sys.executable, "-m", "sensegraph"]
# A child's peak memory starts at its parent's, so a small process stands between.
_MEASURE = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
_FILES = {
    "task 7": ("semeval2007-task7", "eng-coarse-all-words.xml", "dataset21.test.key"),
    "ALL": ("allwords", "ALL.data.xml", "ALL.gold.key.txt"),
}


def test_set(data: Path, name: str) -> tuple[Corpus, dict[str, list[str]]]:
    folder, text, keys = _FILES[name]
    corpus = read_corpus(data / folder / text)
    return corpus, read_keys(data / folder / keys, corpus)


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def process(
    *command: object, cwd: Path | None = None, **environment: object
) -> tuple[float, float]:
    """A command's seconds and peak megabytes."""
    settings = os.environ | {name: str(value) for name, value in environment.items()}
    done = subprocess.run(
        [sys.executable, "-S", "-c", _MEASURE, *map(str, command)],
        stdout=subprocess.PIPE, env=settings, cwd=cwd, check=True,
    )  # fmt: skip
    taken, kilobytes = map(float, done.stdout.split())
    return taken, kilobytes / 1024


def interval(values: np.ndarray) -> str:
    """The mean as a percentage, with its 95% bootstrap interval."""
    low, high = significance.interval(values)
    return f"{100 * values.mean():.1f} ({low:.1f} to {high:.1f})"


def calibration_error(probabilities: np.ndarray, right: np.ndarray) -> float:
    """Expected calibration error, over ten bins of equal width."""
    bins = np.minimum(probabilities * 10, 9).astype(int)
    return abs(np.bincount(bins, probabilities - right)).sum() / len(right)
