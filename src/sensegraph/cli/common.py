"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

from sensegraph.options import Engine, Filter, GraphPart, LinkMethod, MethodName

Neo4j = Annotated[
    str | None,
    Option(
        metavar="URI", help="Use this Neo4j server (also WSD_NEO4J_URI), not the embedded graph."
    ),
]
Json = Annotated[bool, Option("--json", help="Print JSON Lines.")]

Html = Annotated[Path | None, Option(metavar="OUT", help="Also write a page to look at.")]

Method = Annotated[MethodName, Option(help="How to choose senses.")]
Part = Annotated[GraphPart, Option(help="Whose edges to use.")]
Backoff = Annotated[bool, Option(help="Give the first sense to a word without evidence.")]
PathEngine = Annotated[Engine, Option(help="gm, extgm: where distances are computed.")]
Paper = Annotated[bool, Option("--paper", help="gm, extgm: score as Chen and Liu published.")]
MaxLength = Annotated[int | None, Option(help="gm, extgm: the longest path that counts.")]
Window = Annotated[int | None, Option(help="gm, extgm: sentences of context on either side.")]
Coarse = Annotated[bool, Option("--coarse", help="Answer with clusters of near-duplicate senses.")]
Clusters = Annotated[
    Path | None, Option(help="A sense-cluster file, one cluster a line. Implies --coarse.")
]

Linker = Annotated[LinkMethod, Option(help="How to choose the senses of an assertion's ends.")]
MinConfidence = Annotated[
    float | None, Option(help="Accept an assertion from this confidence up. See docs/linking.md.")
]
Heads = Annotated[
    bool | None,
    Option(help="Accept a phrase that is linked through its head word. On for the method learned."),
]
Resources = Annotated[
    str, Option(help="profile: what goes into a sense's profile, comma-separated.")
]
ProfileFilter = Annotated[Filter, Option(help="profile: which of a profile's terms count.")]
TopN = Annotated[int, Option(help="profile: how many terms the filter top-n keeps.")]
Threshold = Annotated[
    float, Option(help="profile: the NGD below which the filter threshold keeps a term.")
]
Percent = Annotated[float, Option(help="profile: the share that the filter top-percent keeps.")]
CorpusPath = Annotated[
    str | None,
    Option(metavar="PATH", help="profile: text to count NGD over, a document on each line."),
]
