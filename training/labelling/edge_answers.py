"""Score an answer to the check batch, or pack the answers into the table of verdicts."""

import argparse
import re
import sys
from pathlib import Path

import numpy as np
import pandas as pd

TRIPLE = ["start_id", "relation", "end_id"]
_LONGEST_SILENCE = 300  # so many edges in a row with none true were not read


def read_answer(path: Path, size: int) -> np.ndarray:
    """Each edge's verdict: 2 for true, 1 for probably true, and 0 for false."""
    true = np.zeros(size, int)
    for item in path.read_text("utf-8").replace(",", " ").split():
        found = re.fullmatch(r"(\d+)(?:-(\d+))?\??", item)
        first, last = (int(found[1]), int(found[2] or found[1])) if found else (0, 0)
        if not 1 <= first <= last <= size:
            raise ValueError(f"{path}: {item!r} is not a number or range from 1 to {size}")
        true[first - 1 : last] = 1 if item.endswith("?") else 2
    if np.diff([-1, *np.flatnonzero(true), size]).max() > _LONGEST_SILENCE:
        raise ValueError(f"{path}: it passes over {_LONGEST_SILENCE} edges in a row")
    return true


def read_check(path: Path) -> pd.DataFrame:
    """A file like truth-dev.tsv, in the order of the check batch."""
    return pd.read_csv(path, sep="\t").sort_values(["start_synset", "relation", "end_synset"])


def score(labels: Path, answer: Path) -> None:
    true = (read_check(labels)["edge_is"].astype(str).str.lower() == "true").to_numpy()
    verdicts = read_answer(answer, len(true))
    for verdict, name in enumerate(("false", "probably true", "true")):
        given = verdicts == verdict
        print(
            f"{given.sum()} are {name}: {true[given].mean():.1%} of those are true, "
            f"and they hold {given[true].mean():.1%} of the true edges"
        )


def pack(batches: Path, answers: Path, out: Path) -> None:
    """Add to the table `out`. A batch without an answer adds nothing. A faulty one stops all."""
    tables, faults = [], []
    for answer in sorted(answers.glob("[0-9][0-9][0-9].txt")):
        edges = pd.read_csv(batches / f"{answer.stem}.keys", sep="\t", names=TRIPLE)
        try:
            tables.append(edges.assign(verdict=read_answer(answer, len(edges))))
        except ValueError as error:
            faults.append(str(error))
    if faults or not tables:
        raise ValueError("\n".join(faults) or f"{answers} has no answers")
    earlier = [pd.read_csv(out, sep="\t")] if out.exists() else []
    table = pd.concat(earlier + tables).drop_duplicates(TRIPLE, keep="last").sort_values(TRIPLE)
    table.to_csv(out, sep="\t", index=False, compression={"method": "gzip", "mtime": 0})
    print(f"{len(table):,} verdicts, with those of {len(tables)} batches")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    for command, names in ((score, ["labels", "answer"]), (pack, ["batches", "answers"])):
        subparser = commands.add_parser(command.__name__)
        subparser.set_defaults(command=command)
        for name in names:
            subparser.add_argument(name, type=Path)
    subparser.add_argument("--out", type=Path, required=True, help="linker-verdicts.tsv.gz")
    arguments = vars(parser.parse_args())
    try:
        arguments.pop("command")(**arguments)
    except (OSError, ValueError) as error:
        sys.exit(str(error))
