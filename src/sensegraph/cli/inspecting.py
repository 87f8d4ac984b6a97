"""Commands that show what is in the graph."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from sensegraph._util.errors import SensegraphError
from sensegraph.cli import common
from sensegraph.core.options import ExportFormat
from sensegraph.writers import output


def query(
    cypher: Annotated[str, Argument(help="The query.")],
    write: Annotated[bool, Option("--write", help="Let the query change the graph.")] = False,
    json: common.Json = False,
    neo4j: common.Neo4j = None,
) -> None:
    """Run a Cypher query, read-only unless --write is given."""
    from sensegraph import Graph

    with Graph(neo4j=neo4j) as graph:
        rows = graph.query(cypher, write=write)
    if json:
        output.json_lines(rows)
    elif rows:
        output.table(list(rows[0]), (list(row.values()) for row in rows))


def info(json: common.Json = False, neo4j: common.Neo4j = None) -> None:
    """Show what is loaded, from where, what is out of date, and how much room it takes."""
    from sensegraph import Graph

    with Graph(neo4j=neo4j) as graph:
        facts = graph.info()
    if json:
        output.json_lines([facts])
        return
    rows: list[tuple[str, Any]] = [
        (name, facts[name])
        for name in ("store", "home", "note", "wordnet", "conceptnet", "format")
        if name in facts
    ]
    if facts["loaded"]:
        rows.append(("links", facts["linking"]["method"] if facts["linking"] else "none yet"))
        rows += [("out of date", _stale(**each)) for each in facts["out_of_date"]]
        rows += [(name, f"{count:,}") for name, count in facts["counts"].items()]
    rows += [(f"{name} on disk", f"{size / 1e6:,.0f} MB") for name, size in facts["bytes"].items()]
    output.table((), rows)


def _stale(step: str, command: str, documents: int = 0) -> str:
    return f"{f'{documents:,} documents' if documents else step}: run {command}"


def export(
    out: Annotated[Path, Argument(help="The file to write or, for neo4j-admin, the folder.")],
    format: Annotated[ExportFormat | None, Option(help="Default: as OUT's extension says.")] = None,
    neo4j: common.Neo4j = None,
) -> None:
    """Write the sense-linked assertions, or the whole graph for Neo4j's importer."""
    from sensegraph import Graph
    from sensegraph._util import disk, progress

    name = format or out.suffix.lower().removeprefix(".")
    if name not in list(ExportFormat):
        raise SensegraphError(f"Give --format: one of {', '.join(ExportFormat)}.")
    if name != ExportFormat.NEO4J_ADMIN:
        disk.check_output(out)
    with Graph(neo4j=neo4j) as graph:
        progress.say(f"Wrote {graph.export(out, name):,} rows to {out}")
