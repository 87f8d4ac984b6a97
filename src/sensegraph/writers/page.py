"""One self-contained HTML page. It has no script, and loads nothing."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from importlib import resources

from sensegraph.core.tags import Alternative, Tag
from sensegraph.writers.drawing import drawing
from sensegraph.wsd.explaining.results import Edge, Explanation


def page(sections: Iterable[str]) -> Iterator[str]:
    style = (resources.files("sensegraph.writers") / "page.css").read_text("utf-8")
    yield (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        '<meta http-equiv="Content-Security-Policy" '
        """content="default-src 'none'; style-src 'unsafe-inline'">"""
        f"<title>Word senses</title><style>{style}</style></head><body><h1>Word senses</h1>"
        '<p class="note">A darker word is surer. '
        "Point at one, or reach it with Tab, for its senses.</p>"
    )
    yield from sections
    yield "</body></html>\n"


def text_section(title: str | None, text: str, tags: list[Tag]) -> str:
    parts, at = [], 0
    for tag in tags:
        answers: list[Tag | Alternative] = [tag, *tag.alternatives]
        senses = "".join(
            f'<span class="sense"><b>{escape(each.synset)}</b> {each.probability:.0%} '
            f"{escape(each.gloss)}</span>"
            for each in answers
        )
        parts.append(
            f"{escape(text[at : tag.start])}"
            f'<span class="tag" tabindex="0" style="--p:{tag.probability}">'
            f'{escape(tag.text)}<span class="senses" role="tooltip">{senses}</span></span>'
        )
        at = tag.end
    heading = f"<h2>{escape(title)}</h2>" if title else ""
    return f'{heading}<div class="text">{"".join(parts)}{escape(text[at:])}</div>'


def edges_section(edges: list[Edge]) -> str:
    ends = Counter(name for edge in edges for name in (edge.start, edge.end))
    picture = drawing(
        [name for name, _ in ends.most_common()], dict.fromkeys(edges, False), set(ends)
    )
    note = '<p class="note">Edges that join the chosen senses. They illustrate the choices.</p>'
    return note + picture if picture else ""


def explanation_section(explanation: Explanation) -> str:
    tag, candidates = explanation.tag, explanation.candidates
    html = f"<h2>Why “{escape(tag.text)}” is {escape(tag.synset)}</h2>"
    html += _table(
        ["sense", "p", "score", *candidates[0].parts, "meaning"],
        (
            [
                each.synset,
                f"{each.probability:.0%}",
                *(f"{value:+.2f}" for value in (each.score, *each.parts.values())),
                each.gloss,
            ]
            for each in candidates
        ),
    )
    if explanation.influences:
        words = ", ".join(
            f"<b>{escape(each.text)}</b> {each.effect:+.2f}" for each in explanation.influences
        )
        html += f"<p>Words that moved it most: {words}</p>"
    edges = {edge: False for path in explanation.paths for edge in path.edges}
    edges |= {each.edge: True for each in explanation.evidence}
    if edges:
        html += '<p class="note">Solid edges entered the score. Dashed ones only illustrate it.</p>'
        html += drawing(
            [tag.synset], edges, {tag.synset, *(path.synsets[-1] for path in explanation.paths)}
        )
    if explanation.evidence:
        rows = (
            [str(each.edge), f"{each.effect:+.2f}", each.edge.assertion or ""]
            for each in explanation.evidence
        )
        html += _table(["edge that entered the score", "effect", "assertion"], rows)
    if explanation.cypher:
        paths = (
            [
                path.word,
                str(path),
                "; ".join(edge.assertion for edge in path.edges if edge.assertion),
            ]
            for path in explanation.paths
        )
        html += _table(["word", "path, as an illustration", "assertions"], paths)
        html += "<details><summary>The paths in Cypher</summary>"
        html += f"<pre>{escape(explanation.cypher)}</pre></details>"
    return html


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def row(cells: Sequence[str], kind: str) -> str:
        return f"<tr>{''.join(f'<{kind}>{escape(cell)}</{kind}>' for cell in cells)}</tr>"

    return f"<table>{row(header, 'th')}{''.join(row(cells, 'td') for cells in rows)}</table>"
