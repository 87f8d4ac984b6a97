"""Both papers' tables, measured again."""

from pathlib import Path

from sensegraph._util.errors import SensegraphError
from sensegraph.evaluation.reproduction.linking import linking_tables
from sensegraph.evaluation.reproduction.results import Table
from sensegraph.evaluation.reproduction.tagging import Task7
from sensegraph.graph import Graph

_TASK_7 = "semeval2007-task7"
_FILES = {
    "labels": "links/dev.tsv",
    "semcor": "semcor.zip",
    "text": f"{_TASK_7}/eng-coarse-all-words.xml",
    "gold": f"{_TASK_7}/dataset21.test.key",
    "baseline": f"{_TASK_7}/fs_baseline.key",
    "clusters": f"{_TASK_7}/sense_clusters-30.senses",
}


def find_data(folder: Path, **given: Path | None) -> dict[str, Path]:
    files = {name: given.get(name) or folder / path for name, path in _FILES.items()}
    if missing := [str(path) for path in files.values() if not path.exists()]:
        raise SensegraphError(
            f"Missing: {', '.join(missing)}. docs/data.md says how to lay out the folder."
        )
    return files


def reproduce(files: dict[str, Path], wordnet: str | None, conceptnet: str | None) -> list[Table]:
    with Graph.scratch() as graph:
        task = Task7(graph, files)
        graph.load(wordnet=wordnet, conceptnet=conceptnet)
        return [*linking_tables(graph, files["labels"]), *task.tables()]
