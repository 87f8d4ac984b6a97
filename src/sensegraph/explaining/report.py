"""Writing tagged documents and explanations as a page."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from sensegraph import disk
from sensegraph.disambiguator import Disambiguator
from sensegraph.explaining import page, routes
from sensegraph.explaining.results import Explanation
from sensegraph.lexicon import Lexicon
from sensegraph.tags import Tag
from sensegraph.text.parts import Part

_MOST_EDGES = 20  # more make a picture that nobody can read


def write_tags(
    path: Path, core: Disambiguator, parts: Iterable[tuple[Part, list[Tag]]], titles: bool
) -> None:
    """For each document: its text, and the edges among its senses."""

    knowledge, documents = core.model.knowledge, list(_documents(parts))
    exact = knowledge.links.ends[knowledge.links.exact]
    joined = knowledge.adjacency(np.concatenate([knowledge.pointers.ends, exact]))
    drawn = [_pairs_among(core.lexicon, joined, tags) for _, _, tags in documents]
    every = {pair for pairs in drawn for pair in pairs}
    edges = routes.links(core.graph.store, knowledge, every) | routes.pointers(knowledge, every)

    def sections() -> Iterator[str]:
        for (name, text, tags), pairs in zip(documents, drawn, strict=True):
            yield page.text_section(name if titles else None, text, tags)
            yield page.edges_section([edges[frozenset(pair)] for pair in pairs])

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


def _documents(parts: Iterable[tuple[Part, list[Tag]]]) -> Iterator[tuple[str, str, list[Tag]]]:
    texts, tags = [], []
    for part, some in parts:
        texts.append(part.text())
        tags += some
        if part.last:
            yield str(part.note), "".join(texts), tags
            texts, tags = [], []


def _pairs_among(lexicon: Lexicon, joined: csr_array, tags: list[Tag]) -> list[routes.Pair]:
    """The rarest senses say most about a text, so their edges are the ones drawn."""
    senses = sorted({sense for tag in tags if (sense := lexicon.sense(tag.sense_key)) is not None})
    counts = {int(lexicon.synsets[sense]): lexicon.counts[sense] for sense in senses}
    pairs = [
        (synset, other)
        for synset in counts
        for other in joined.indices[joined.indptr[synset] : joined.indptr[synset + 1]].tolist()
        if other > synset and other in counts
    ]
    return sorted(pairs, key=lambda pair: (counts[pair[0]] + counts[pair[1]], pair))[:_MOST_EDGES]
