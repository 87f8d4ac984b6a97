"""Commands that fill the graph and link assertions to senses."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Unpack

from typer import Argument, Option

from sensegraph.cli import common
from sensegraph.core.options import LinkKeywords
from sensegraph.writers import output

if TYPE_CHECKING:
    from sensegraph.building.loading import LoadReport
    from sensegraph.linking.relink import LinkReport

_Sense = Annotated[str, Argument(help="A sense key, or a synset's name or id, such as bank.n.01.")]


def load(
    conceptnet: common.ConceptNet = None,
    wordnet: common.WordNet = None,
    add: Annotated[
        list[Path] | None, Option(help="Assertions of your own, as CSV or TSV. Repeatable.")
    ] = None,
    json: common.Json = False,
    neo4j: common.Neo4j = None,
) -> None:
    """Fetch WordNet and ConceptNet, and fill the graph."""
    from sensegraph import Graph
    from sensegraph.loaders.assertions import user_rows

    for path in add or []:
        user_rows(path, optional=True)  # a bad file should stop the command before it writes
    with Graph(neo4j=neo4j) as graph:
        if conceptnet or wordnet or not add:
            report = graph.load(wordnet=wordnet, conceptnet=conceptnet)
            if json:
                output.json_lines([report])
            else:
                _print_load(report)
        for path in add or []:
            _print_links(graph.add(path), json)


@common.taking(common.link_options)
def disambiguate_conceptnet(
    jobs: common.Jobs = None,
    scheduler: common.Scheduler = None,
    json: common.Json = False,
    neo4j: common.Neo4j = None,
    **options: Unpack[LinkKeywords],
) -> None:
    """Link every assertion to senses, and write the COMMONSENSE edges."""
    from sensegraph import Graph

    with Graph(neo4j=neo4j) as graph:
        report = graph.disambiguate_conceptnet(jobs=jobs, scheduler=scheduler, **options)
    _print_links(report, json)


@common.taking(common.link_options)
def link(
    file: Annotated[Path, Argument(help="CSV or TSV with the columns relation, start and end.")],
    json: common.Json = False,
    neo4j: common.Neo4j = None,
    **options: Unpack[LinkKeywords],
) -> None:
    """Show the senses of your own assertions, without changing the graph."""
    from sensegraph import Graph

    with Graph(neo4j=neo4j) as graph:
        table = graph.link(file, **options)
    table = table.astype(object).where(table.notna(), None)
    if json:
        output.json_lines(table.to_dict("records"))
        return
    ends = [f"{end}{part}" for end in ("start", "end") for part in ("", "_synset", "_confidence")]
    header = ("relation", "start", "sense", "p", "end", "sense", "p", "accepted", "truth")
    output.table(header, table[["relation", *ends, "accepted", "truth"]].itertuples(index=False))


def pin(
    relation: str,
    start: str,
    end: str,
    start_sense: _Sense,
    end_sense: _Sense,
    neo4j: common.Neo4j = None,
) -> None:
    """Fix the senses of an assertion's ends. Relinking keeps them."""
    from sensegraph import Graph

    with Graph(neo4j=neo4j) as graph:
        _print_links(graph.pin(relation, start, end, start_sense, end_sense))


def reject(relation: str, start: str, end: str, neo4j: common.Neo4j = None) -> None:
    """Deny an assertion, so that it makes no COMMONSENSE edge. Relinking keeps it out."""
    from sensegraph import Graph

    with Graph(neo4j=neo4j) as graph:
        _print_links(graph.reject(relation, start, end))


def forget(relation: str, start: str, end: str, neo4j: common.Neo4j = None) -> None:
    """Take back an assertion that you added, pinned or rejected."""
    import pandas as pd

    from sensegraph import Graph

    row = pd.DataFrame([{"relation": relation, "start": start, "end": end}], dtype=object)
    with Graph(neo4j=neo4j) as graph:
        _print_links(graph.forget(row))


def _print_load(report: "LoadReport") -> None:
    wordnet, conceptnet = output.printable(report.wordnet), output.printable(report.conceptnet)
    print(f"WordNet ({wordnet}): {report.synsets:,} synsets, {report.senses:,} senses")
    print(f"ConceptNet ({conceptnet}): {report.rows_read:,} rows read, {report.assertions:,} kept")
    _print_counts("dropped", report.dropped)


def _print_links(report: "LinkReport", json: bool = False) -> None:
    if json:
        output.json_lines([report])
        return
    print(
        f"{report.edges:,} COMMONSENSE edges from {report.assertions:,} assertions "
        f"({report.edges - report.exact_edges:,} through a phrase's head word)"
    )
    if report.associations:
        print(f"  {report.associations:,} of them state only that their ends are related")
    if report.negated_edges:
        print(f"  and {report.negated_edges:,} NEGATED edges")
    _print_counts("without an edge", report.skipped)


def _print_counts(what: str, counts: dict[str, int]) -> None:
    for reason, count in counts.items():
        print(f"  {count:,} {what}: {reason}")
