"""Chen and Liu's Tables 1 and 2, and their sweep of n: how well assertions are linked."""

from pathlib import Path
from typing import Unpack

import numpy as np
import pandas as pd

from sensegraph._util import progress
from sensegraph._util.errors import SensegraphError
from sensegraph.core.assertions import TRIPLE
from sensegraph.core.options import RESOURCES, LinkKeywords, LinkOptions
from sensegraph.evaluation.reproduction.results import BASELINE, OURS, PAPER, Table
from sensegraph.graph import Graph
from sensegraph.linking import linker
from sensegraph.linking.background import open_background
from sensegraph.linking.evidence import Evidence
from sensegraph.loaders.assertions import user_assertions
from sensegraph.loaders.files import read_lines
from sensegraph.loaders.tables import read_table

SWEEP = "Sweep"
_FILTERS = {"top-n": 82.4, "threshold": 61.4, "top-percent": 60.5, "none": 44.0}
_RESOURCES = (68.2, 73.4, 76.2, 78.1, 80.7, 82.4, 80.5, 80.2, 79.8, 73.4)


class _Labels:
    """Ends of assertions that have a right sense."""

    def __init__(self, graph: Graph, path: Path) -> None:
        rows = read_table(read_lines(path), str(path), [*TRIPLE, "side"], ["keys"])
        self._table = pd.DataFrame([row for _, row in rows if row.get("keys", "").strip()])
        if self._table.empty:
            raise SensegraphError(f"{path} has no row with sense keys in a column named keys.")
        self._cache = graph.home.cache
        snapshot = graph.snapshot(linked=False)
        background = open_background(snapshot, graph.store, self._cache)
        self._evidence = Evidence.of(snapshot.knowledge, user_assertions(self._table), background)

    def outcomes(self, **options: Unpack[LinkKeywords]) -> np.ndarray:
        options.setdefault("method", "profile")
        rows, chosen = np.arange(len(self._table)), LinkOptions(**options)
        linked = linker.link(self._evidence, rows, chosen, self._cache)
        keys = linked["start_key"].where(self._table["side"] == "start", linked["end_key"])
        pairs = zip(keys, self._table["keys"], strict=True)
        return np.array([key in gold.split() for key, gold in pairs], float)


def linking_tables(graph: Graph, path: Path) -> list[Table]:
    progress.say("Tables 1 and 2: linking the labelled ends")
    labels = _Labels(graph, path)
    filters = Table("Table 1", "Accuracy of links by noise filter, on model-labelled ends")
    first = filters.add(
        BASELINE, "Most frequent sense", labels.outcomes(method="first-sense"), 57.4
    )
    filters.add(BASELINE, "Random sense", labels.outcomes(method="random"), 20.8)
    for name, published in _FILTERS.items():
        filters.add(PAPER, f"Filter {name}", labels.outcomes(filter=name), published, first)
    filters.add(OURS, "Learned linker", labels.outcomes(method="learned"), against="Filter top-n")

    resources = Table("Table 2", "Accuracy of links by the resources in a profile")
    before = None
    for number, (name, published) in enumerate(zip(RESOURCES, _RESOURCES, strict=True)):
        outcomes = labels.outcomes(resources=(*RESOURCES[: min(number, 6)], name))
        label = name if number == 0 else f"+ {name}" if number < 6 else f"Those six + {name}"
        resources.add(PAPER, label, outcomes, published, before)
        before = label if number < 6 else before

    sweep = Table(SWEEP, "Accuracy of links by n, for the filter top-n")
    for n in range(1, 51):
        sweep.add(PAPER, str(n), labels.outcomes(top_n=n), _FILTERS["top-n"] if n == 10 else None)
    return [filters, resources, sweep]
