"""Edges between synsets as an SVG picture, in columns by their distance from a root."""

from collections import defaultdict
from html import escape

from sensegraph.wsd.explaining.results import Edge

_COLUMN, _ROW, _BOX = 272, 46, 140
_LONGEST_LABEL = 20


def drawing(roots: list[str], edges: dict[Edge, bool], in_text: set[str]) -> str:
    """`edges` says whether each entered a score. Synsets `in_text` are highlighted."""
    if not edges:
        return ""
    places = _layout(roots, list(edges))
    width, height = (max(place[axis] for place in places.values()) for axis in (0, 1))
    shapes = [
        '<defs><marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="9" '
        'markerHeight="9" markerUnits="userSpaceOnUse" orient="auto">'
        '<path d="M0 0L8 4L0 8z"/></marker></defs>'
    ]
    for edge, scored in edges.items():
        (x1, y1), (x2, y2) = places[edge.start], places[edge.end]
        # Two boxes in one column are joined by a curve on their right.
        x1, x2, bend = x1 + _BOX * (x1 <= x2), x2 + _BOX * (x2 <= x1), 70 * (x1 == x2)
        middle = (x1 + x2) / 2 + bend
        label_y = (
            (y1 + y2) / 2 if bend else (0.25 * y1 + 0.75 * y2 if x1 < x2 else 0.75 * y1 + 0.25 * y2)
        )
        shapes.append(
            f'<g class="edge{" scored" * scored}">'
            f"<title>{escape(edge.assertion or edge.relation)}</title>"
            f'<path d="M{x1} {y1}C{middle} {y1} {middle} {y2} {x2} {y2}" marker-end="url(#arrow)"/>'
            f'<text x="{middle + 15 * (not bend)}" y="{label_y - 4}">'
            f"{_label(edge.relation)}</text></g>"
        )
    for name, (x, y) in places.items():
        shapes.append(
            f'<g class="node{" in-text" * (name in in_text)}"><title>{escape(name)}</title>'
            f'<rect x="{x}" y="{y - 14}" width="{_BOX}" height="28" rx="6"/>'
            f'<text x="{x + _BOX / 2}" y="{y + 4}">{_label(name)}</text></g>'
        )
    width += _BOX + 110
    return (
        f'<figure><svg viewBox="0 0 {width} {height + 24}" width="{width}" role="img" '
        f'aria-label="Edges of the graph">{"".join(shapes)}</svg></figure>'
    )


def _label(text: str) -> str:
    return escape(text if len(text) <= _LONGEST_LABEL else text[: _LONGEST_LABEL - 1] + "…")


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
