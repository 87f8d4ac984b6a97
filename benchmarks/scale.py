"""Loading a generated dump the size of ConceptNet 5.7, beside `zcat | grep`.

    scale.py DATA WORK [--link]

The English rows are the subset's, grown by pairing its terms anew; the rest are the multilingual
sample's. The dump is kept in WORK.
"""

import gzip
import random
import sys
from pathlib import Path

from common import WSD, process

ROWS, ENGLISH, PARTS = 34_074_917, 3_423_004, 10
READ = (
    "import sys, pathlib, sensegraph.loaders.conceptnet as c\n"
    "c.read_conceptnet(pathlib.Path(sys.argv[1]))"
)


def generate(data: Path, path: Path, parts: int) -> None:
    rng = random.Random(0)
    with gzip.open(data / "english-subset.csv.gz", "rt", encoding="utf-8") as file:
        english = [line.split("\t") for line in file]
    sample = [
        line.split("\t")
        for line in (data / "multilingual-sample.csv").read_text("utf-8").splitlines(keepends=True)
    ]
    foreign = [
        "\t".join(row)
        for row in sample
        if not (row[2].startswith("/c/en/") and row[3].startswith("/c/en/"))
    ]
    # Gzip members can be joined, so the bulk is compressed only once.
    bulk = gzip.compress("".join(rng.choices(foreign, k=(ROWS - ENGLISH) // PARTS // 10)).encode())
    with path.open("wb") as out:
        for _ in range(10 * parts):
            lines = []
            for _ in range(ENGLISH // PARTS // 10):
                (_, relation, start, _, _), end = rng.choice(english), rng.choice(english)[3]
                if rng.random() < 0.3:  # the real dump has over a million English terms
                    word = rng.choice(english)[2].split("/")[3].split("_")[0]
                    start = f"/c/en/{word}_{start.split('/')[3]}"
                lines.append(
                    f"/a/[{relation}/,{start}/,{end}/]\t{relation}\t{start}\t{end}\t{rng.choice(sample)[4]}"
                )
            out.write(gzip.compress("".join(lines).encode(), 1) + bulk)


def main(data: Path, work: Path) -> None:
    work.mkdir(parents=True, exist_ok=True)
    for parts in (1, PARTS):
        dump = work / f"dump-{parts}.csv.gz"
        if not dump.exists():
            generate(data / "conceptnet5", dump, parts)
        limit, _ = process("sh", "-c", 'zcat "$0" | grep -c "\t/c/en/.*\t/c/en/"', dump, LC_ALL="C")
        taken, memory = process(sys.executable, "-c", READ, dump)
        print(
            f"{ROWS * parts // PARTS:,} rows: read in {taken:.0f} s and {memory:,.0f} MB, "
            f"{taken / limit:.2f} of zcat | grep",
            flush=True,
        )
    commands = [["load", "--conceptnet", dump]] + [["disambiguate-conceptnet"]] * (
        "--link" in sys.argv
    )
    for command in commands:
        taken, memory = process(*WSD, *command, WSD_HOME=work / "home")
        print(f"wsd {command[0]}: {taken:.0f} s and {memory:,.0f} MB", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
