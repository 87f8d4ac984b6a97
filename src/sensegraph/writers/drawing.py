"""Where the parts of a picture of edges go: synsets in columns, by their distance from a root."""

from collections import Counter, defaultdict
from typing import NamedTuple

from sensegraph.wsd.explaining.results import Edge, Explanation

_COLUMN, _ROW, _BOX = 272, 46, 140


class Arrow(NamedTuple):
    edge: Edge
    scored: bool
    path: str
    label_x: float
    label_y: float


class Box(NamedTuple):
    synset: str
    in_text: bool
    x: int
    y: int
    width: int = _BOX


class Drawing(NamedTuple):
    width: int
    height: int
    arrows: list[Arrow]
    boxes: list[Box]


def among(edges: list[Edge]) -> Drawing:
    """Edges between the senses of one text."""
    ends = Counter(name for edge in edges for name in (edge.start, edge.end))
    return _drawing(
        [name for name, _ in ends.most_common()], dict.fromkeys(edges, False), set(ends)
    )


def behind(why: Explanation) -> Drawing:
    """The edges that entered a sense's score, and the paths from it to the words around."""
    edges = {edge: False for path in why.paths for edge in path.edges}
    edges |= {each.edge: True for each in why.evidence}
    root = why.tag.synset
    return _drawing([root], edges, {root, *(path.synsets[-1] for path in why.paths)})


def _drawing(roots: list[str], edges: dict[Edge, bool], in_text: set[str]) -> Drawing:
    places = _layout(roots, list(edges))
    right, bottom = (max((each[axis] for each in places.values()), default=0) for axis in (0, 1))
    arrows = [_arrow(e, scored, *places[e.start], *places[e.end]) for e, scored in edges.items()]
    boxes = [Box(name, name in in_text, x, y) for name, (x, y) in places.items()]
    return Drawing(right + _BOX + 110, bottom + 24, arrows, boxes)


def _arrow(edge: Edge, scored: bool, x1: int, y1: int, x2: int, y2: int) -> Arrow:
    # Two boxes in one column are joined by a curve on their right.
    x1, x2, bend = x1 + _BOX * (x1 <= x2), x2 + _BOX * (x2 <= x1), 70 * (x1 == x2)
    middle = (x1 + x2) / 2 + bend
    toward_end = 0.5 if bend else 0.75 if x1 < x2 else 0.25
    path = f"M{x1} {y1}C{middle} {y1} {middle} {y2} {x2} {y2}"
    return Arrow(edge, scored, path, middle + 15 * (not bend), y1 + toward_end * (y2 - y1) - 4)


def _layout(roots: list[str], edges: list[Edge]) -> dict[str, tuple[int, int]]:
    """Trees by breadth-first search, one below the other. Each leaf has a row of its own."""
    neighbours = defaultdict(list)
    for edge in edges:
        neighbours[edge.start].append(edge.end)
        neighbours[edge.end].append(edge.start)
    children: dict[str, list[str]] = {}
    places: dict[str, tuple[int, int]] = {}
    rows = 0

    def place(name: str, depth: int) -> None:
        nonlocal rows
        first = rows
        for child in children[name]:
            place(child, depth + 1)
        rows = max(rows, first + 1)
        places[name] = 4 + depth * _COLUMN, 24 + (first + rows - 1) * _ROW // 2

    for root in roots:
        if root in neighbours and root not in children:
            children[root], queue = [], [root]
            for name in queue:
                for other in neighbours[name]:
                    if other not in children:
                        children[name].append(other)
                        children[other] = []
                        queue.append(other)
            place(root, 0)
    return places
