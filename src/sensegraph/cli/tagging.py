"""The command that tags raw text."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from sensegraph._util.errors import SensegraphError
from sensegraph.cli import common
from sensegraph.core.options import InputFormat, MethodName, OutputFormat


@common.taking(common.space_options, common.method_options, common.worker_options)
def tag(
    text: Annotated[
        str | None, Argument(help="The text. Without it or --file, standard input.")
    ] = None,
    file: Annotated[
        list[Path] | None, Option(help="A UTF-8 file, or a folder of them. Repeatable.")
    ] = None,
    column: common.Column = None,
    id_column: common.IdColumn = None,
    input: common.Input = None,
    format: Annotated[OutputFormat | None, Option(help="What to print. Default: a table.")] = None,
    json: Annotated[bool, Option("--json", help="The same as --format jsonl.")] = False,
    html: common.Html = None,
    min_probability: Annotated[float, Option(help="Leave out tags below this probability.")] = 0,
    alternatives: Annotated[int, Option(help="How many other senses to list.")] = 3,
    neo4j: common.Neo4j = None,
    method: Annotated[MethodName, Option(help="How to choose senses.")] = MethodName.CONTEXT,
    **options: Any,
) -> None:
    """Tag raw text with senses. The first run builds what it needs."""
    from sensegraph import Graph, Tagger
    from sensegraph._util import disk
    from sensegraph.cli import inputs
    from sensegraph.loaders.documents import Layout
    from sensegraph.writers import formats

    if json and format not in (None, OutputFormat.JSONL):
        raise SensegraphError("Give --json or --format, not both.")
    format = format or (OutputFormat.JSONL if json else OutputFormat.TABLE)
    documents = inputs.documents(text, file or [], Layout(input, column, id_column))
    titles = bool(file or column or id_column or input not in (None, InputFormat.TEXT))
    if html:
        disk.check_output(html, inputs=file or [])
    with Graph(neo4j=neo4j) as store:
        tagger = Tagger(
            store,
            min_probability=min_probability,
            alternatives=alternatives,
            method=method,
            **options,
        )
        coarse = tagger.disambiguator.clusters is not None
        if not html:
            formats.print_tags(tagger.chunks(documents), format, titles=titles, coarse=coarse)
            return
        from sensegraph.writers.report import write_tags

        parts = list(tagger.chunks(inputs.held_whole(documents)))
        formats.print_tags(parts, format, titles=titles, coarse=coarse)
        write_tags(html, tagger.disambiguator, parts, titles)
