"""The choices that users make, checked in one place. Nothing heavy is imported here."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any, TypedDict, TypeVar, Unpack

from sensegraph._util.errors import SensegraphError
from sensegraph._util.limits import within

_Choice = TypeVar("_Choice", bound=StrEnum)


class MethodName(StrEnum):
    CONTEXT = "context"
    PPR = "ppr"
    BLEND = "blend"
    EXTGM = "extgm"
    GM = "gm"
    DEGREE = "degree"
    FIRST_SENSE = "first-sense"
    RANDOM = "random"


class GraphPart(StrEnum):
    BOTH = "both"
    WORDNET = "wordnet"
    CONCEPTNET = "conceptnet"


class Engine(StrEnum):
    CYPHER = "cypher"
    MATRIX = "matrix"


class Source(StrEnum):
    """What can go into a blend. `ambiguated` is the three before it, with words for senses."""

    CONCEPTNET = "conceptnet"
    ASSOCIATIONS = "associations"
    LINKS = "links"
    WORDNET = "wordnet"
    GLOSSES = "glosses"
    SEMCOR = "semcor"
    AMBIGUATED = "ambiguated"


class LinkMethod(StrEnum):
    LEARNED = "learned"
    PROFILE = "profile"
    FIRST_SENSE = "first-sense"
    RANDOM = "random"


class InputFormat(StrEnum):
    TEXT = "text"
    JSONL = "jsonl"
    JSON = "json"
    CSV = "csv"
    PARQUET = "parquet"
    HTML = "html"
    MARKDOWN = "markdown"
    CONLLU = "conllu"
    TOKENS = "tokens"


class OutputFormat(StrEnum):
    TABLE = "table"
    JSONL = "jsonl"
    CSV = "csv"
    CONLLU = "conllu"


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


CORPORA = ("task7", "all", "senseval2", "senseval3", "semeval2007", "semeval2013", "semeval2015")
LONGEST_DEGREE_PATH = 3

# The options that only some methods take.
_KNOWLEDGE_BASED = ("gm", "extgm", "degree", "ppr", "blend")
_TAKEN_BY = {
    "graph": ("context", *_KNOWLEDGE_BASED),
    "backoff": _KNOWLEDGE_BASED,
    "paper": ("gm", "extgm", "degree", "blend"),
    "engine": ("gm", "extgm"),
    "max_length": ("gm", "extgm", "degree"),
    "window": _KNOWLEDGE_BASED,
    "plain": ("ppr",),
    "semcor": ("blend",),
    "without": ("blend",),
    "triples": ("blend",),
    "axes": ("blend",),
}
# The options of the linking method `profile`, each with the filter that it belongs to, if any.
_PROFILE_OPTIONS = {
    "resources": None,
    "filter": None,
    "corpus": None,
    "top_n": Filter.TOP_N,
    "threshold": Filter.THRESHOLD,
    "percent": Filter.TOP_PERCENT,
}


class SpaceKeywords(TypedDict, total=False):
    """Keywords for `Tagger` and `similar` that say what knowledge is used.

    Each is the option of `wsd tag` with that name.
    """

    model: str | Path
    graph: str
    coarse: bool
    clusters: str | Path | None
    semcor: str | Path | None
    without: Sequence[str] | None
    triples: Sequence[str | Path] | None
    axes: int | None


class MethodKeywords(SpaceKeywords, total=False):
    """Keywords for `Tagger`. Each is the option of `wsd tag` with that name."""

    backoff: bool
    engine: str
    paper: bool
    max_length: int | None
    window: int | None
    plain: bool


class LinkKeywords(TypedDict, total=False):
    """Keywords for linking. Each is the option of `wsd link` with that name."""

    method: str
    min_confidence: float | None
    heads: bool | None
    resources: tuple[str, ...]
    filter: str
    top_n: int
    threshold: float
    percent: float
    corpus: str | None


@dataclass(frozen=True, kw_only=True)
class MethodOptions:
    """How words are disambiguated. None stands for the method's own setting."""

    method: str = MethodName.CONTEXT
    model: str | Path = "fast"
    graph: str = GraphPart.BOTH
    backoff: bool = True
    coarse: bool = False
    clusters: str | Path | None = None
    engine: str = Engine.CYPHER
    paper: bool = False
    max_length: int | None = None
    window: int | None = None
    plain: bool = False
    semcor: str | Path | None = None
    without: Sequence[str] | None = None
    triples: Sequence[str | Path] | None = None
    axes: int | None = None

    def __post_init__(self) -> None:
        choose("method", self.method, MethodName)
        choose("graph", self.graph, GraphPart)
        choose("engine", self.engine, Engine)
        longest = LONGEST_DEGREE_PATH if self.method == MethodName.DEGREE else 6
        within("max-length", self.max_length, 1, longest)
        within("window", self.window, 0, 1000)
        within("axes", self.axes, 2, 1000)
        for name in ("without", "triples"):
            given = getattr(self, name)
            object.__setattr__(
                self, name, [given] if isinstance(given, str | Path) else given or None
            )
        for source in self.without or ():
            choose("source", source, Source)
        for name, methods in _TAKEN_BY.items():
            if self.method not in methods and getattr(self, name) != getattr(MethodOptions, name):
                raise SensegraphError(f"{flag(name)} needs --method {' or '.join(methods)}.")

    @classmethod
    def each(
        cls, methods: Sequence[str], **options: Unpack[MethodKeywords]
    ) -> list["MethodOptions"]:
        """Each method with the options that it takes. One that none takes is refused."""

        def taken(method: str) -> dict[str, Any]:
            takers = {name: set(methods).intersection(_TAKEN_BY.get(name, ())) for name in options}
            return {n: value for n, value in options.items() if method in (takers[n] or methods)}

        if not methods:
            for name, value in options.items():
                if value != getattr(cls, name):
                    raise SensegraphError(f"{flag(name)} needs a --method to apply to.")
        return [cls(method=method, **taken(method)) for method in methods]

    def window_or(self, default: int) -> int:
        return default if self.window is None else self.window

    @property
    def uses_links(self) -> bool:
        if self.method == MethodName.BLEND and (self.paper or Source.LINKS in (self.without or ())):
            return False
        baseline = self.method in (MethodName.FIRST_SENSE, MethodName.RANDOM)
        return not baseline and self.graph != GraphPart.WORDNET

    @property
    def uses_glosses(self) -> bool:
        """Whether paths may run over GLOSS edges, which the papers do not have."""
        return (
            self.method in (MethodName.EXTGM, MethodName.PPR, MethodName.DEGREE)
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
        if isinstance(self.resources, str):
            names = tuple(name.strip().lower() for name in self.resources.split(","))
            object.__setattr__(self, "resources", names)
        if unknown := [name for name in self.resources or [""] if name not in RESOURCES]:
            raise SensegraphError(
                f"Unknown resource {unknown[0]!r}. Choose from {', '.join(RESOURCES)}."
            )
        if self.corpus:  # it is stored with the graph, and read again from any folder
            object.__setattr__(self, "corpus", str(Path(self.corpus).expanduser().absolute()))

    @classmethod
    def checked(cls, **options: Unpack[LinkKeywords]) -> "LinkOptions":
        """For options that a user gives: one that the method or filter ignores is refused."""
        chosen = cls(**options)
        for name, filter in _PROFILE_OPTIONS.items():
            if getattr(chosen, name) == getattr(cls, name):
                continue
            if chosen.method != LinkMethod.PROFILE:
                raise SensegraphError(f"{flag(name)} needs --method profile.")
            if filter not in (None, chosen.filter):
                raise SensegraphError(f"{flag(name)} needs --filter {filter}.")
        return chosen


def flag(name: str) -> str:
    """The command line's name for a keyword that is not at its default."""
    return "--no-backoff" if name == "backoff" else f"--{name.replace('_', '-')}"


def choose(name: str, value: str, choices: type[_Choice]) -> _Choice:
    if value not in list(choices):
        raise SensegraphError(f"Unknown {name} {value!r}. Choose from {', '.join(choices)}.")
    return choices(value)
