"""What `explain` gives. The attributes are the fields of `wsd explain --json`."""

from msgspec import Struct

from sensegraph.core.tags import Tag


class Candidate(Struct, frozen=True):
    """`parts` add up to `score`, whose softmax is `probability`, given the lemma.

    Only differences between candidates matter, so each part averages 0 over them.
    """

    sense_key: str
    synset: str
    gloss: str
    probability: float
    score: float
    parts: dict[str, float]


class Influence(Struct, frozen=True):
    """How far the winner's log odds fall when this word is hidden from the model."""

    text: str
    start: int
    end: int
    effect: float


class Edge(Struct, frozen=True):
    """An edge between synsets, with the ConceptNet assertion behind it if it has one."""

    start: str
    relation: str
    end: str
    assertion: str | None = None

    def __str__(self) -> str:
        return f"{self.start} -{self.relation}-> {self.end}"


class Evidence(Struct, frozen=True):
    """An edge that entered the winner's score, and how much it added."""

    edge: Edge
    effect: float


class Path(Struct, frozen=True):
    """From the winner to the sense of a context word. As a whole, it was not scored."""

    word: str
    synsets: list[str]
    edges: list[Edge]

    def __str__(self) -> str:
        """Such as `airplane.n.01 -UsedFor-> fly.v.01 <-CapableOf- bird.n.01`."""
        steps = (
            f"-{edge.relation}-> {synset}" if edge.end == synset else f"<-{edge.relation}- {synset}"
            for edge, synset in zip(self.edges, self.synsets[1:], strict=True)
        )
        return " ".join([self.synsets[0], *steps])


class Explanation(Struct, frozen=True):
    tag: Tag
    candidates: list[Candidate]
    influences: list[Influence]
    evidence: list[Evidence]
    paths: list[Path]
    cypher: str | None
