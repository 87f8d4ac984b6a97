"""Commands that keep documents in the graph and search them."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from sensegraph.cli import common, inputs, output
from sensegraph.errors import SensegraphError


def index(
    files: Annotated[list[Path], Argument(help="UTF-8 files, or folders of them.")],
    remove: Annotated[bool, Option("--remove", help="Take these out of the index.")] = False,
    force: Annotated[bool, Option("--force", help="Tag unchanged documents again.")] = False,
    json: common.Json = False,
    neo4j: common.Neo4j = None,
) -> None:
    """Tag documents and keep them in the graph, under their absolute paths."""
    from sensegraph import Graph, Tagger

    paths = [file.resolve() for file in files]
    with Graph(neo4j=neo4j) as graph:
        if remove:
            held, names = graph.documents(), set()
            for name in map(inputs.name_of, paths):
                names.update([each for each in held if Path(each).is_relative_to(name)] or [name])
            graph.remove_documents(sorted(names))
            counts = {"removed": len(names)}
        else:
            counts = vars(
                Tagger(graph, alternatives=0).index(inputs.documents(None, paths), force=force)
            )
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
    from sensegraph import Graph, progress

    with Graph(neo4j=neo4j) as graph:
        if senses := graph.senses(query):
            progress.say("Search again with one of these senses:")
            if json:
                output.json_lines(senses)
            else:
                output.table(
                    ("sense", "gloss"),
                    ((each["synset"], each["gloss"]) for each in senses),
                    clip=True,
                )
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
