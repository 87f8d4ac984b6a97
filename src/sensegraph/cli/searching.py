"""Commands that search: indexed documents by sense, a sense's facts, and concepts by likeness."""

import shlex
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Unpack

from typer import Argument, Option

from sensegraph._util import progress
from sensegraph._util.errors import SensegraphError
from sensegraph.cli import common
from sensegraph.core.options import MethodOptions, SpaceKeywords
from sensegraph.writers import output

if TYPE_CHECKING:
    from sensegraph.building.file_index import FileUpdate
    from sensegraph.loaders.documents import Layout

_DEFAULT_MODEL = str(MethodOptions.model)


def index(
    files: Annotated[list[str], Argument(help="Files, or folders of them.")],
    remove: Annotated[bool, Option("--remove", help="Take these out of the index.")] = False,
    force: Annotated[bool, Option("--force", help="Tag unchanged documents again.")] = False,
    column: common.Column = None,
    id_column: common.IdColumn = None,
    input: common.Input = None,
    encoding: common.Encoding = None,
    model: common.Model = _DEFAULT_MODEL,
    jobs: common.Jobs = None,
    scheduler: common.Scheduler = None,
    json: common.Json = False,
    neo4j: common.Neo4j = None,
) -> None:
    """Tag documents and keep them in the graph, under their absolute paths.

    Each file is read as it was last time, unless an option says otherwise.
    """
    from sensegraph import Graph, Tagger
    from sensegraph.building.file_index import FileUpdate, names_within
    from sensegraph.loaders.documents import Layout

    layout = Layout(input, column, id_column, encoding)
    tagging = force or model != _DEFAULT_MODEL or jobs is not None or scheduler is not None
    if remove and (tagging or layout != Layout()):
        raise SensegraphError("--remove takes no option about reading or tagging.")
    if "" in files:
        raise SensegraphError("A file's name is empty.")
    with Graph(neo4j=neo4j) as graph:
        if remove:
            graph.remove_documents(names := names_within(graph.store, files))
            counts = {"removed": len(names)}
        else:
            update = FileUpdate(graph.store, files, layout)
            sources: Iterator[Any] = update.sources()
            sources = chain(list(islice(sources, 1)), sources)  # bad input waits for no build
            tagger = Tagger(graph, alternatives=0, model=model, jobs=jobs, scheduler=scheduler)
            update.rearrange()
            counts = vars(tagger.index(sources, force=force))
            others = {"moved": len(update.moved), "removed": len(update.removed)}
            counts |= {name: n for name, n in (others | {"gone": len(update.gone)}).items() if n}
            _explain(update, layout)
    if json:
        output.json_lines([counts])
    else:
        print(", ".join(f"{count:,} {name}" for name, count in counts.items()))


def _explain(update: "FileUpdate", given: "Layout") -> None:
    from sensegraph.loaders.indexed_files import as_options

    for layout in dict.fromkeys(update.layouts.values()):
        if layout != given:
            progress.say(output.printable(f"Read as before, with {as_options(layout)}"))
    if update.gone:
        progress.say("Files that have gone are still in the index. To remove them:")
        progress.say(output.printable(f"  wsd index --remove {shlex.join(update.gone)}"))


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

    with Graph(neo4j=neo4j) as graph:
        if senses := graph.senses(query):
            if related is not None or limit is not None:
                names = ", ".join(dict.fromkeys(sense["synset"] for sense in senses))
                option = "--limit" if related is None else "--related"
                raise SensegraphError(f"{option} needs a sense, not a word. Give one of: {names}.")
            _print_senses(senses, "Search", json)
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
            (
                *(hit.document, hit.start, hit.text, hit.synset),
                *((hit.edge, hit.edge.assertion) if hit.edge else ()),
                " ".join(hit.sentence.split()),
            )
            for hit in hits
        )
        why = ("edge", "assertion") if related else ()
        output.table(("document", "at", "word", "sense", *why, "sentence"), rows)


def facts(
    sense: Annotated[
        str, Argument(help="A sense such as penguin.n.01, or a word to list the senses of.")
    ],
    json: common.Json = False,
    neo4j: common.Neo4j = None,
) -> None:
    """List what holds of a sense, directly or through its hypernyms."""
    from sensegraph import Graph

    with Graph(neo4j=neo4j) as graph:
        graph.snapshot(linked=False)
        if senses := graph.senses(sense):
            _print_senses(senses, "Ask", json)
            return
        found = graph.facts(sense)
    if json:
        output.json_lines(found)
    elif found:
        rows = (
            (
                *("Not" * fact.negated + fact.relation, fact.end, fact.start),
                *(f"{fact.confidence:.2f}", fact.support, fact.origin or fact.source),
                fact.assertion,
            )
            for fact in found
        )
        output.table(("relation", "sense", "said of", "p", "support", "source", "assertion"), rows)
    else:
        progress.say("The graph says nothing of it.")


def _print_senses(senses: list[dict[str, str]], verb: str, json: bool) -> None:
    progress.say(f"{verb} again with one of these senses:")
    if json:
        output.json_lines(senses)
    else:
        glosses = ((each["synset"], each["gloss"]) for each in senses)
        output.table(("sense", "gloss"), glosses, clip=True)


@common.taking(common.space_options)
def similar(
    concept: Annotated[str, Argument(help="A word, a phrase, or a sense such as bank.n.01.")],
    limit: Annotated[int, Option(help="How many concepts, and how many features.")] = 10,
    plot: Annotated[
        Path | None, Option(metavar="OUT", help="Also draw them, as .png, .svg or .pdf.")
    ] = None,
    json: common.Json = False,
    neo4j: common.Neo4j = None,
    **options: Unpack[SpaceKeywords],
) -> None:
    """Show the nearest concepts in AnalogySpace, and the features that it predicts."""
    from sensegraph import Graph, analogies

    with Graph(neo4j=neo4j) as store:
        found = analogies.similar(concept, store, limit=limit, plot=plot, **options)
    if json:
        output.json_lines(found)
    else:
        output.table(("kind", "score", ""), ((e.kind, f"{e.score:.2f}", e.text) for e in found))
