"""The rates that size a large job, and tagging's memory at two sizes of text.

    workers.py TEXT [--memory]

TEXT has a million words. `--memory` also tags it ten times over.
"""

import sys
import tempfile
import time
from pathlib import Path

import msgspec
from common import WSD, process
from distributed import LocalCluster

from sensegraph import Tagger


def rates(text: str, name: str, **where: object) -> None:
    tagger, words = Tagger(alternatives=0, **where), len(text.split())
    encode = msgspec.json.Encoder().encode_lines
    started, busy = time.perf_counter(), time.process_time()
    size = sum(len(encode(tags)) for tags in tagger.stream([("a.txt", text)]))
    print(
        f"{name}: {words / (time.perf_counter() - started):,.0f} words/s; "
        f"{words / (time.process_time() - busy):,.0f} for each second of this process's own; "
        f"{size / words:.0f} bytes a word",
        flush=True,
    )


if __name__ == "__main__":
    text = Path(sys.argv[1]).read_text("utf-8")
    sample = text[: len(text) // 2]
    rates(sample, "threads")
    rates(sample, "two jobs", jobs=2)
    # The scheduler runs in this process, and so counts against it.
    with LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None) as cluster:
        rates(sample, "two Dask workers", scheduler=cluster.scheduler_address)
    for times in (1, 10) if "--memory" in sys.argv else ():
        with tempfile.NamedTemporaryFile("w", encoding="utf-8") as file:
            file.write(text * times)
            file.flush()
            _, memory = process(*WSD, "tag", "--json", "--file", file.name)
            print(f"{times} times the text: {memory:.0f} MB")
