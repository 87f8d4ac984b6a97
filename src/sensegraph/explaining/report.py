"""Writing tagged documents and explanations as a page."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from sensegraph import disk
from sensegraph.disambiguator import Disambiguator
from sensegraph.explaining import page, routes
from sensegraph.explaining.results import Edge, Explanation
from sensegraph.tags import Tag
from sensegraph.text.parts import Part

_MOST_EDGES = 20  # more make a picture that nobody can read


def write_tags(
    path: Path, core: Disambiguator, parts: Iterable[tuple[Part, list[Tag]]], titles: bool
) -> None:
    """For each document: its text, and the edges among its senses."""

    def sections() -> Iterator[str]:
        texts, tags = [], []
        for part, some in parts:
            texts.append(part.text())
            tags += some
            if part.last:
                yield page.text_section(str(part.note) if titles else None, "".join(texts), tags)
                yield page.edges_section(_edges_among(core, tags))
                texts, tags = [], []

    _write(path, sections())


def write_explanations(
    path: Path, text: str, tags: list[Tag], explanations: list[Explanation]
) -> None:
    _write(
        path, [page.text_section(None, text, tags), *map(page.explanation_section, explanations)]
    )


def _write(path: Path, sections: Iterable[str]) -> None:
    with disk.replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        file.writelines(page.page(sections))


def _edges_among(core: Disambiguator, tags: list[Tag]) -> list[Edge]:
    """The rarest senses say most about a text, so their edges are the ones drawn."""
    knowledge, lexicon = core.model.knowledge, core.lexicon
    senses = np.array([lexicon.sense(key) for key in {tag.sense_key for tag in tags}], int)
    counts = np.full(len(lexicon.names), np.inf)
    counts[lexicon.synsets[senses]] = lexicon.counts[senses]
    ends = np.concatenate([knowledge.pointers.ends, knowledge.links.ends[knowledge.links.exact]])
    ends = np.unique(np.sort(ends[np.isfinite(counts[ends]).all(axis=1)]), axis=0)
    pairs = [
        (a, b)
        for a, b in ends[np.argsort(counts[ends].sum(axis=1), kind="stable")[:_MOST_EDGES]].tolist()
    ]
    if not pairs:
        return []
    with core.graph.store.reading() as session:
        links = routes.links(session, knowledge, pairs)
    return [routes.pointer(knowledge, pair) or links[frozenset(pair)] for pair in pairs]
