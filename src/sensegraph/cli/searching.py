"""Commands that search: indexed documents by sense, and concepts by likeness."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from sensegraph._util.errors import SensegraphError
from sensegraph.cli import common
from sensegraph.writers import output


@common.taking(common.worker_options)
def index(
    files: Annotated[list[Path], Argument(help="UTF-8 files, or folders of them.")],
    remove: Annotated[bool, Option("--remove", help="Take these out of the index.")] = False,
    force: Annotated[bool, Option("--force", help="Tag unchanged documents again.")] = False,
    column: common.Column = None,
    id_column: common.IdColumn = None,
    input: common.Input = None,
    json: common.Json = False,
    neo4j: common.Neo4j = None,
    **options: Any,
) -> None:
    """Tag documents and keep them in the graph, under their absolute paths."""
    from sensegraph import Graph, Tagger
    from sensegraph.cli.inputs import started
    from sensegraph.loaders.documents import Layout
    from sensegraph.loaders.indexed_files import Files, names_within

    with Graph(neo4j=neo4j) as graph:
        if remove:
            graph.remove_documents(gone := names_within(files, graph.documents()))
            counts = {}
        else:
            given = Files(files, Layout(input, column, id_column))
            documents = started(given.documents())
            counts = vars(Tagger(graph, alternatives=0, **options).index(documents, force=force))
            if gone := given.outdated(graph.documents()):
                graph.remove_documents(gone)
    if gone:
        counts["removed"] = len(gone)
    if json:
        output.json_lines([counts])
    else:
        print(", ".join(f"{count:,} {name}" for name, count in counts.items()))


def search(
    query: Annotated[
        str, Argument(help="A sense such as bank.n.01, or a word to list the senses of.")
    ],
    related: Annotated[
        str | None,
        Option(metavar="RELATION", help="Find what stands in this relation to the sense."),
    ] = None,
    limit: Annotated[int | None, Option(help="Stop after this many hits.")] = None,
    json: common.Json = False,
    neo4j: common.Neo4j = None,
) -> None:
    """Find the indexed sentences that mention a sense, or a kind of it."""
    from sensegraph import Graph
    from sensegraph._util import progress

    with Graph(neo4j=neo4j) as graph:
        if senses := graph.senses(query):
            progress.say("Search again with one of these senses:")
            if json:
                output.json_lines(senses)
            else:
                glosses = ((each["synset"], each["gloss"]) for each in senses)
                output.table(("sense", "gloss"), glosses, clip=True)
            return
        hits = graph.search(query, related=related, limit=limit)
        if not hits:
            if not graph.documents():
                raise SensegraphError("No documents are indexed. Run `wsd index FILES` first.")
            progress.say("No sentence mentions it.")
    if json:
        output.json_lines(hits)
    elif hits:
        rows = (
            (hit.document, hit.start, hit.text, hit.synset, " ".join(hit.sentence.split()))
            for hit in hits
        )
        output.table(("document", "at", "word", "sense", "sentence"), rows)


@common.taking(common.space_options)
def similar(
    concept: Annotated[str, Argument(help="A word, a phrase, or a sense such as bank.n.01.")],
    limit: Annotated[int, Option(help="How many concepts, and how many features.")] = 10,
    plot: Annotated[
        Path | None, Option(metavar="OUT", help="Also draw them, as .png, .svg or .pdf.")
    ] = None,
    json: common.Json = False,
    neo4j: common.Neo4j = None,
    **options: Any,
) -> None:
    """Show the nearest concepts in AnalogySpace, and the features that it predicts."""
    from sensegraph import Graph, analogies

    with Graph(neo4j=neo4j) as store:
        found = analogies.similar(concept, store, limit=limit, plot=plot, **options)
    if json:
        output.json_lines(found)
    else:
        output.table(("kind", "score", ""), ((e.kind, f"{e.score:.2f}", e.text) for e in found))
