"""Every command and public function, on small and large inputs, beside what it cannot beat.

    wide.py DATA NOVEL [tag python methods store building]

Commands are timed in new processes, beside bare.py. The group `store` works on a copy of the
embedded graph or, with WSD_NEO4J_URI set, on that server; it removes what it adds.
"""

import csv
import json
import os
import re
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

import wide_graph
import wide_tagging
from common import test_set

from sensegraph._util.home import Home

GROUPS = {
    "tag": wide_tagging.commands,
    "python": wide_tagging.functions,
    "methods": wide_tagging.methods,
    "store": wide_graph.commands,
    "building": wide_graph.building,
}


def write_inputs(novel: str, data: Path) -> None:
    """Each input, and its first tenth and hundredth."""
    words = cycle(novel.split())
    lines = [" ".join(islice(words, 2 + number % 5)) for number in range(100_000)]
    paragraphs = [each for each in novel.split("\n\n") if each.strip()]
    texts = {
        "tweet": "just landed!! the plane was late again but the crew were stars #travel",
        "novel": novel,
        "paragraph": " ".join(re.findall(r"[A-Za-z']+", novel)),
        "lines": "\n".join(lines),
        "records.jsonl": "\n".join(json.dumps({"text": line}) for line in lines),
        "paragraphs.jsonl": "\n".join(json.dumps({"text": each}) for each in paragraphs),
        "corpus": "\n".join(each.text for each in test_set(data, "ALL")[0].documents),
        "row.tsv": "relation\tstart\tend\nUsedFor\tplane\tfly",
    }
    for name, text in texts.items():
        Path(name).write_text(text, "utf-8")
        for prefix, size in (("tenth", len(text) // 10), ("hundredth", len(text) // 100)):
            start = text[:size].rpartition("\n")[0] or text[:size]
            Path(f"{prefix}-{name}").write_text(start, "utf-8")
    with Path("paragraphs.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "text"), *enumerate(paragraphs)])


def main(data: str, novel: str, *groups: str) -> None:
    folder, text, home = Path(data).absolute(), Path(novel).read_text("utf-8"), Home.find()
    with tempfile.TemporaryDirectory() as work:
        os.chdir(work)
        write_inputs(text, folder)
        for group in groups or GROUPS:
            os.environ["WSD_HOME"] = str(home.root)
            GROUPS[group](folder)


if __name__ == "__main__":
    main(*sys.argv[1:])
