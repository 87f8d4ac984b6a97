"""Writing tagged documents and explanations as a page."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from sensegraph._util import disk
from sensegraph.core.chunks import DocumentChunk
from sensegraph.core.lexicon import Lexicon
from sensegraph.core.prose import ProseChunk
from sensegraph.core.tags import Tag
from sensegraph.writers.page import Section, page
from sensegraph.wsd.disambiguator import Disambiguator
from sensegraph.wsd.explaining import routes
from sensegraph.wsd.explaining.results import Explanation

_MOST_EDGES = 20  # more make a picture that nobody can read


def write_tags(
    path: Path,
    disambiguator: Disambiguator,
    chunks: Iterable[tuple[DocumentChunk, list[Tag]]],
    titles: bool,
) -> None:
    """For each document: its text, and the edges among its senses."""

    knowledge, documents = disambiguator.model.knowledge, list(_documents(chunks))
    exact = knowledge.links.ends[knowledge.links.exact]
    joined = knowledge.adjacency(np.concatenate([knowledge.pointers.ends, exact]))
    drawn = [_pairs_among(disambiguator.lexicon, joined, tags) for _, _, tags in documents]
    every = {pair for pairs in drawn for pair in pairs}
    edges = routes.links(disambiguator.store, knowledge, every) | routes.pointers(knowledge, every)

    sections = (
        Section(name if titles else None, text, tags, [edges[frozenset(pair)] for pair in pairs])
        for (name, text, tags), pairs in zip(documents, drawn, strict=True)
    )
    _write(path, page(sections))


def write_explanations(
    path: Path, text: str, tags: list[Tag], explanations: list[Explanation]
) -> None:
    _write(path, page([Section(None, text, tags, [])], explanations))


def _write(path: Path, pieces: Iterable[str]) -> None:
    with disk.replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        file.writelines(pieces)


def _documents(
    chunks: Iterable[tuple[DocumentChunk, list[Tag]]],
) -> Iterator[tuple[str, str, list[Tag]]]:
    texts, tags = [], []
    for chunk, some in chunks:
        texts.append(chunk.text())
        tags += chunk.tags if isinstance(chunk, ProseChunk) else some
        if chunk.last:
            yield str(chunk.payload), "".join(texts), tags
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
