"""The choices that users make, checked in one place. Nothing heavy is imported here."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import TypeVar

from sensegraph.errors import SensegraphError

_Choice = TypeVar("_Choice", bound=StrEnum)


class MethodName(StrEnum):
    CONTEXT = "context"
    EXTGM = "extgm"
    GM = "gm"
    FIRST_SENSE = "first-sense"
    RANDOM = "random"


class GraphPart(StrEnum):
    BOTH = "both"
    WORDNET = "wordnet"
    CONCEPTNET = "conceptnet"


class Engine(StrEnum):
    CYPHER = "cypher"
    MATRIX = "matrix"


class LinkMethod(StrEnum):
    LEARNED = "learned"
    PROFILE = "profile"
    FIRST_SENSE = "first-sense"
    RANDOM = "random"


class ExportFormat(StrEnum):
    TSV = "tsv"
    JSONL = "jsonl"
    PARQUET = "parquet"
    UKB = "ukb"
    NEO4J_ADMIN = "neo4j-admin"


class Filter(StrEnum):
    TOP_N = "top-n"
    THRESHOLD = "threshold"
    TOP_PERCENT = "top-percent"
    NONE = "none"


# In the order in which the paper adds them; it uses the first six.
RESOURCES = (
    "hyponymy-gloss",
    "gloss",
    "hyponymy",
    "hypernymy",
    "meronymy",
    "synonymy",
    "hyponymy-hyponymy",
    "hypernymy-hypernymy",
    "hypernymy-gloss",
    "hypernymy-hyponymy",
)


@dataclass(frozen=True, kw_only=True)
class MethodOptions:
    """How words are disambiguated. None stands for the method's own setting."""

    method: str = MethodName.CONTEXT
    graph: str = GraphPart.BOTH
    backoff: bool = True
    engine: str = Engine.CYPHER
    paper: bool = False
    max_length: int | None = None
    window: int | None = None

    def __post_init__(self) -> None:
        choose("method", self.method, MethodName)
        choose("graph", self.graph, GraphPart)
        choose("engine", self.engine, Engine)
        within("max-length", self.max_length, 1, 6)
        within("window", self.window, 0, 1000)
        for_paths = (
            self.paper
            or self.engine != Engine.CYPHER
            or (self.max_length, self.window) != (None, None)
        )
        if for_paths and self.method not in (MethodName.GM, MethodName.EXTGM):
            raise SensegraphError(
                "--paper, --engine, --max-length and --window need --method gm or extgm."
            )

    @property
    def uses_glosses(self) -> bool:
        """Whether paths may run over GLOSS edges, which the paper does not have."""
        return (
            self.method == MethodName.EXTGM
            and not self.paper
            and self.graph != GraphPart.CONCEPTNET
        )


@dataclass(frozen=True, kw_only=True)
class LinkOptions:
    """How assertions are linked to senses. The last six belong to the method `profile`."""

    method: str = LinkMethod.LEARNED
    min_confidence: float | None = None
    heads: bool | None = None
    resources: tuple[str, ...] = RESOURCES[:6]
    filter: str = Filter.TOP_N
    top_n: int = 10
    threshold: float = 0.2
    percent: float = 20
    corpus: str | None = None

    def __post_init__(self) -> None:
        choose("method", self.method, LinkMethod)
        choose("filter", self.filter, Filter)
        within("min-confidence", self.min_confidence, 0, 1)
        within("top-n", self.top_n, 1, 100_000)
        within("threshold", self.threshold, 0, 1)
        within("percent", self.percent, 0.01, 100)
        if unknown := [name for name in self.resources or [""] if name not in RESOURCES]:
            raise SensegraphError(
                f"Unknown resource {unknown[0]!r}. Choose from {', '.join(RESOURCES)}."
            )
        if self.corpus:  # it is stored with the graph, and read again from any folder
            object.__setattr__(self, "corpus", str(Path(self.corpus).expanduser().absolute()))
        if self.method != LinkMethod.PROFILE and (self.corpus or self.filter != Filter.TOP_N):
            raise SensegraphError("--corpus and --filter need --method profile.")


def choose(name: str, value: str, choices: type[_Choice]) -> _Choice:
    if value not in list(choices):
        raise SensegraphError(f"Unknown {name} {value!r}. Choose from {', '.join(choices)}.")
    return choices(value)


def within(name: str, value: float | None, low: float, high: float) -> None:
    if value is not None and not low <= value <= high:
        raise SensegraphError(f"--{name} must be from {low} to {high}, not {value}.")
