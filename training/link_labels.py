"""The model-labelled senses for ends of assertions (see docs/data.md)."""

from pathlib import Path

import pandas as pd

from sensegraph.core.schema import TABLES
from sensegraph.graph import Graph
from sensegraph.loaders.conceptnet import read_conceptnet

FOLDER = Path(__file__).parent / "links"


def read_labels(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, sep="\t", keep_default_na=False)


def development_sets(data: Path) -> dict[str, pd.DataFrame]:
    return {
        "4": read_labels(FOLDER / "dev.tsv"),
        "5": read_labels(data / "conceptnet5" / "links-dev.tsv"),
    }


def conceptnets(graph: Graph, data: Path) -> dict[str, pd.DataFrame]:
    """The positive assertions of the loaded ConceptNet 4 and of the ConceptNet 5 subset."""
    with graph.store.reading() as session:
        version_4 = session.read(TABLES["ASSERTS"]).sort_values("id")
    version_5 = read_conceptnet(data / "conceptnet5" / "english-subset.csv.gz").assertions
    return {
        name: table[~table["negated"]].reset_index(drop=True)
        for name, table in (("4", version_4), ("5", version_5))
    }
