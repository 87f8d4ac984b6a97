"""Pack answered batches into training/data. A folder holds batches in in/ and answers in out/."""

import argparse
import gzip
import json
import re
from collections.abc import Iterable
from pathlib import Path

from training.labelling.questions import read_answers
from training.tagger.sources import FOLDER

_MARKED = re.compile(r"[^][]*\[[^][]+\](?:[^][]*\[[^][]+\])?[^][]*")


def _write(name: str, lines: Iterable[str]) -> None:
    kept = list(dict.fromkeys(lines))
    (FOLDER / name).write_bytes(
        gzip.compress("".join(f"{line}\n" for line in kept).encode(), mtime=0)
    )
    print(f"{name}: {len(kept):,} lines")


def sentences(folders: list[Path]) -> None:
    rows = []
    for path in (path for folder in folders for path in sorted(folder.glob("out/*.txt"))):
        keys = (path.parents[1] / "in" / f"{path.stem}.keys").read_text().split()
        for number, texts in re.findall(r"(?m)^(\d+) (.+)", path.read_text()):
            rows += [
                f"{keys[int(number) - 1]}\t{t.strip()}"
                for t in texts.split("|")
                if _MARKED.fullmatch(t)
            ]
    _write("written.tsv.gz", sorted(rows))


def texts(folders: list[Path]) -> None:
    records = [each for folder in folders for each in read_answers(folder) if each["labels"]]
    for name, held_out in (("modern.jsonl.gz", False), ("modern-held-out.jsonl.gz", True)):
        part = (each for each in records if each["held_out"] == held_out)
        _write(
            name, (json.dumps({"text": each["text"], "labels": each["labels"]}) for each in part)
        )
    print(f"{sum(len(each['labels']) for each in records):,} labels")


def _disputed(folders: list[Path]) -> list[tuple[dict, list[str]]]:
    records = (each for folder in folders for each in read_answers(folder))
    answered = [(each, label["keys"]) for each in records for label in each["labels"]]
    others = [(each, keys) for each, keys in answered if not set(keys) & set(each["original"])]
    print(f"{len(others):,} of {len(answered):,} answers differ from the original label")
    return others


def semcor(folders: list[Path]) -> None:
    rows = (f"{e['name']}\t{e['at']}\t{' '.join(keys)}" for e, keys in _disputed(folders) if keys)
    _write("semcor-relabelled.tsv.gz", sorted(rows))


if __name__ == "__main__":
    kinds = {"sentences": sentences, "texts": texts, "semcor": semcor, "check": _disputed}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=kinds)
    parser.add_argument("folders", type=Path, nargs="+")
    options = parser.parse_args()
    kinds[options.kind](options.folders)
