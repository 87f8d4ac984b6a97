"""The command that tags raw text."""

from collections.abc import Iterator
from itertools import chain, tee
from pathlib import Path
from typing import Annotated, Unpack

from typer import Argument, Option

from sensegraph._util.errors import SensegraphError
from sensegraph.cli import common
from sensegraph.core.options import InputFormat, MethodKeywords, MethodName, OutputFormat

_ONE_DOCUMENT = (None, InputFormat.TEXT, InputFormat.HTML, InputFormat.MARKDOWN)


@common.taking(common.space_options, common.method_options)
def tag(
    text: Annotated[
        str | None, Argument(help="The text. Without it or --file, standard input.")
    ] = None,
    file: Annotated[list[Path] | None, Option(help="A file, or a folder. Repeatable.")] = None,
    column: common.Column = None,
    id_column: common.IdColumn = None,
    input: common.Input = None,
    encoding: common.Encoding = None,
    format: Annotated[OutputFormat | None, Option(help="What to print. Default: a table.")] = None,
    json: Annotated[bool, Option("--json", help="The same as --format jsonl.")] = False,
    per_document: Annotated[
        bool, Option("--per-document", help="Print a line of JSON for each record, at once.")
    ] = False,
    html: common.Html = None,
    min_probability: Annotated[float, Option(help="Leave out tags below this probability.")] = 0,
    alternatives: Annotated[
        int | None, Option(help="How many other senses JSON, CSV and --html list. Default: 3.")
    ] = None,
    jobs: common.Jobs = None,
    scheduler: common.Scheduler = None,
    neo4j: common.Neo4j = None,
    method: Annotated[MethodName, Option(help="How to choose senses.")] = MethodName.CONTEXT,
    **options: Unpack[MethodKeywords],
) -> None:
    """Tag raw text with senses. The first run builds what it needs."""
    from sensegraph import Graph, Tagger
    from sensegraph._util import disk
    from sensegraph.cli import inputs
    from sensegraph.loaders.documents import Layout
    from sensegraph.writers import formats

    if (json or per_document) and format not in (None, OutputFormat.JSONL):
        raise SensegraphError(
            f"Give {'--json' if json else '--per-document'} or --format, not both."
        )
    format = format or (OutputFormat.JSONL if json or per_document else OutputFormat.TABLE)
    listed = html or format in (OutputFormat.JSONL, OutputFormat.CSV)
    if alternatives is not None and not listed:
        raise SensegraphError("--alternatives needs --json, --format csv or --html.")
    documents = inputs.documents(text, file or [], Layout(input, column, id_column, encoding))
    titles = text is None and bool(file or column or id_column or input not in _ONE_DOCUMENT)
    if html:
        disk.check_output(html, inputs=file or [])
        documents = inputs.held_whole(documents)
    with Graph(neo4j=neo4j) as store:
        tagger = Tagger(
            store,
            method=method,
            min_probability=min_probability,
            alternatives=3 if alternatives is None else alternatives,
            jobs=jobs,
            scheduler=scheduler,
            **options,
        )
        piped = titles and not (file and all(each.is_file() or each.is_dir() for each in file))
        runs = inputs.bursts(documents) if per_document and piped else [documents]
        chunks: Iterator = chain.from_iterable(map(tagger.chunks, runs))
        if html:
            chunks, for_page = tee(chunks)
        if per_document:
            formats.print_documents(chunks)
        else:
            coarse = tagger.disambiguator.clusters is not None
            formats.print_tags(chunks, format, titles=titles, coarse=coarse)
        if html:
            from sensegraph.writers.report import write_tags

            write_tags(html, tagger.disambiguator, for_page, titles)
