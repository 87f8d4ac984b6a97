"""The edges and paths that a graph method may take."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from sensegraph.core.graph_arrays import GraphArrays
from sensegraph.core.options import GraphPart, MethodName, MethodOptions
from sensegraph.core.schema import HYPERNYMS, POINTERS


@dataclass(frozen=True)
class Strengths:
    """How near one step brings two synsets. A link's is also scaled by its weight."""

    pointer: float = 1
    gloss: float = 1
    exact_link: float = 0.5
    head_link: float = 0.1


@dataclass(frozen=True)
class PathRules:
    """The paths that count. GM takes a single step, or two to a sibling."""

    graph: str
    max_length: int
    gm: bool
    glosses: bool

    @classmethod
    def of(cls, options: MethodOptions, max_length: int) -> "PathRules":
        """`max_length` is the method's own, for when the options have none."""
        gm = options.method == MethodName.GM
        return cls(options.graph, options.max_length or max_length, gm, options.uses_glosses)

    @property
    def pointers(self) -> tuple[str, ...]:
        return () if self.graph == GraphPart.CONCEPTNET else HYPERNYMS if self.gm else POINTERS

    @property
    def commonsense(self) -> bool:
        return self.graph != GraphPart.WORDNET

    @property
    def types(self) -> tuple[str, ...]:
        return self.pointers + ("COMMONSENSE",) * self.commonsense + ("GLOSS",) * self.glosses

    def _edges(self, knowledge: GraphArrays) -> dict[str, np.ndarray]:
        """The ends of the edges that a path may take, by kind."""
        edges = {"pointers": knowledge.pointers.of(self.pointers)}
        if self.commonsense:
            edges["links"] = knowledge.links.ends
        if self.glosses:
            edges["glosses"] = knowledge.pointers.glosses
        return edges

    def steps(self, knowledge: GraphArrays) -> sparse.csr_array:
        """Synsets by synsets: whether an edge joins them."""
        return knowledge.adjacency(np.concatenate([*self._edges(knowledge).values()])).astype(bool)

    def weights(self, knowledge: GraphArrays, strengths: Strengths) -> sparse.csr_array:
        """Synsets by synsets: the summed strength of the edges between them."""
        links = knowledge.links
        kinds = np.where(links.exact, strengths.exact_link, strengths.head_link)
        weights = {
            "pointers": strengths.pointer,
            "glosses": strengths.gloss,
            "links": np.where(links.by_user, 1, links.weights * kinds),
        }
        edges = self._edges(knowledge)
        return knowledge.adjacency(
            np.concatenate([*edges.values()]),
            np.concatenate([np.full(len(edges[kind]), weights[kind], float) for kind in edges]),
        )

    @property
    def siblings(self) -> bool:
        return self.gm and self.max_length > 1 and self.graph != GraphPart.CONCEPTNET

    @property
    def longest(self) -> int:
        return min(self.max_length, 2) if self.gm else self.max_length

    @property
    def radius(self) -> int:
        return self.split(self.longest)[0]

    def split(self, length: int) -> tuple[int, int]:
        """The steps to take from each end to find the paths of this length."""
        return (length, 0) if self.gm else ((length + 1) // 2, length // 2)
