"""Options that several commands share."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, TypeVar

from typer import Option

from sensegraph.core.options import (
    Engine,
    Filter,
    GraphPart,
    InputFormat,
    LinkMethod,
    LinkOptions,
    Source,
)

_Command = TypeVar("_Command", bound=Callable[..., None])

Neo4j = Annotated[
    str | None,
    Option(
        metavar="URI", help="Use this Neo4j server (also WSD_NEO4J_URI), not the embedded graph."
    ),
]
Json = Annotated[bool, Option("--json", help="Print JSON Lines.")]
Html = Annotated[Path | None, Option(metavar="OUT", help="Also write a page to look at.")]
Column = Annotated[
    str | None, Option(help="The column or field that holds the texts. Default: text.")
]
IdColumn = Annotated[str | None, Option(help="Name each record by this column, not by its line.")]
Input = Annotated[InputFormat | None, Option(help="Default: as the file's ending says.")]
Encoding = Annotated[
    str | None, Option(metavar="NAME", help="Such as cp1252 or utf-16. Default: utf-8.")
]
Model = Annotated[
    str, Option(metavar="NAME|FOLDER", help="A shipped model, or a folder that training wrote.")
]
Jobs = Annotated[int | None, Option(help="Work in this many processes, in place of threads.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Work on this Dask cluster.")]
GraphOption = Annotated[GraphPart, Option(help="Whose edges to use.")]
Clusters = Annotated[
    Path | None, Option(help="A sense-cluster file, one cluster a line. Implies --coarse.")
]
SemCor = Annotated[Path | None, Option(help="blend: a copy of SemCor, as a zip file or a folder.")]
ConceptNet = Annotated[
    str | None, Option(metavar="4|5.7|none|PATH", help="Default: the one last used, at first 4.")
]
WordNet = Annotated[
    str | None, Option(metavar="3.0|PATH", help="A folder or archive of WordNet 3.0.")
]


def taking(*groups: Callable[..., None]) -> Callable[[_Command], _Command]:
    """Add the parameters of each group to a command, which gets them in its `**options`."""

    def decorate(command: _Command) -> _Command:
        declared: Any = command
        parameters = [
            parameter
            for function in (declared, *groups)
            for parameter in inspect.signature(function).parameters.values()
            if parameter.kind != parameter.VAR_KEYWORD
        ]
        declared.__signature__ = inspect.Signature(parameters)
        declared.__annotations__ = {each.name: each.annotation for each in parameters}
        return command

    return decorate


def method_options(
    backoff: Annotated[
        bool, Option(help="Give the first sense to a word without evidence.")
    ] = True,
    paper: Annotated[
        bool, Option("--paper", help="gm, extgm, degree, blend: as published.")
    ] = False,
    engine: Annotated[
        Engine, Option(help="gm, extgm: where distances are computed.")
    ] = Engine.CYPHER,
    max_length: Annotated[
        int | None, Option(help="gm, extgm, degree: the longest path that counts.")
    ] = None,
    window: Annotated[
        int | None,
        Option(help="gm, extgm, degree, ppr, blend: sentences of context on either side."),
    ] = None,
    plain: Annotated[
        bool, Option("--plain", help="ppr: not word-to-word. Faster, and less accurate.")
    ] = False,
) -> None:
    """With `space_options`, the fields of `MethodOptions`."""


def space_options(
    model: Model = "fast",
    graph: GraphOption = GraphPart.BOTH,
    coarse: Annotated[
        bool, Option("--coarse", help="Use clusters of near-duplicate senses.")
    ] = False,
    clusters: Clusters = None,
    semcor: SemCor = None,
    without: Annotated[
        list[Source] | None, Option(help="blend: leave out a source. Repeatable.")
    ] = None,
    triples: Annotated[
        list[Path] | None,
        Option(help="blend: add a CSV or TSV with relation, start and end. Repeatable."),
    ] = None,
    axes: Annotated[int | None, Option(help="blend: how many axes the SVD keeps.")] = None,
) -> None:
    """Those that say what knowledge is used."""


def link_options(
    method: Annotated[
        LinkMethod, Option(help="How to choose the senses of an assertion's ends.")
    ] = LinkMethod.LEARNED,
    min_confidence: Annotated[
        float | None,
        Option(help="Accept an assertion from this confidence up. See docs/linking.md."),
    ] = None,
    heads: Annotated[
        bool | None,
        Option(
            help="Accept a phrase that is linked through its head word. On for the method learned."
        ),
    ] = None,
    resources: Annotated[
        str, Option(help="profile: what goes into a sense's profile, comma-separated.")
    ] = ",".join(LinkOptions.resources),
    filter: Annotated[
        Filter, Option(help="profile: which of a profile's terms count.")
    ] = Filter.TOP_N,
    top_n: Annotated[
        int, Option(help="profile: how many terms the filter top-n keeps.")
    ] = LinkOptions.top_n,
    threshold: Annotated[
        float, Option(help="profile: the NGD below which the filter threshold keeps a term.")
    ] = LinkOptions.threshold,
    percent: Annotated[
        float, Option(help="profile: the share that the filter top-percent keeps.")
    ] = LinkOptions.percent,
    corpus: Annotated[
        str | None,
        Option(metavar="PATH", help="profile: text to count NGD over, a document on each line."),
    ] = None,
) -> None:
    """The fields of `LinkOptions`."""
