"""Senses for raw text."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import tee
from typing import TYPE_CHECKING, Any

import numpy as np

from sensegraph._util import limits, ragged
from sensegraph._util.errors import SensegraphError
from sensegraph._util.workers import THREADS, Workers
from sensegraph.core.chunks import DocumentChunk
from sensegraph.core.contexts import Context
from sensegraph.core.lexicon import POS
from sensegraph.core.morphology import Match
from sensegraph.core.options import MethodOptions
from sensegraph.core.tags import Span, Tag
from sensegraph.encoder.work_batches import work_batches
from sensegraph.graph import Graph
from sensegraph.wsd.decision import Ranking
from sensegraph.wsd.neural.context import Proposals, Targets
from sensegraph.wsd.tag_maker import TagMaker

if TYPE_CHECKING:
    import pandas as pd

    from sensegraph.cypher.index import IndexReport
    from sensegraph.wsd.explaining.results import Explanation

Name = int | str
Documents = Iterable[tuple[Name, Iterable[str]]]
_Found = tuple[list[DocumentChunk[Name]], Targets]


class Tagger:
    """Tags text with WordNet senses. Make one and reuse it; threads may share it.

    `store` is the graph to use, by default the user's. The other keywords are the options of
    `wsd tag`: see `MethodOptions` and docs/python.md.
    """

    def __init__(
        self,
        store: Graph | None = None,
        *,
        min_probability: float = 0,
        alternatives: int = 3,
        jobs: int | None = None,
        scheduler: str | None = None,
        **options: Any,
    ) -> None:
        self._workers, chosen = Workers(jobs, scheduler), MethodOptions(**options)
        self._maker = TagMaker(min_probability, alternatives)
        self.disambiguator = (store or Graph()).disambiguator(chosen)
        self._model, self._lexicon = self.disambiguator.model, self.disambiguator.lexicon
        self._by_model = self.disambiguator.method is self._model

    def tag(self, text: str) -> list[Tag]:
        """A tag for each word or multiword that has a sense, in order."""
        return [tag for _, tags in self._chunks([_whole((0, text))], THREADS) for tag in tags]

    def pipe(self, texts: Iterable[str]) -> Iterator[list[Tag]]:
        """The tags of each text, lazily and in order. `document` is the text's number."""
        if isinstance(texts, str):
            raise TypeError("pipe() takes many texts. For one, call tag().")
        return self.pipe_named(enumerate(texts))

    def pipe_named(self, documents: Iterable[tuple[Name, str]]) -> Iterator[list[Tag]]:
        """The same for (name, text) pairs. `document` is the name."""
        tags: list[Tag] = []
        for chunk, some in self.chunks(map(_whole, documents)):
            tags += some
            if chunk.last:
                yield tags
                tags = []

    def stream(self, documents: Documents) -> Iterator[list[Tag]]:
        """The tags of (name, text) pairs in short runs, so that a long text's never pile up.

        A text may come in pieces, as from an open file.
        """
        return (tags for _, tags in self.chunks(documents) if tags)

    def chunks(self, documents: Documents) -> Iterator[tuple[DocumentChunk[Name], list[Tag]]]:
        """The same runs, each with the words and sentences that it covers."""
        return self._chunks(documents, self._workers)

    def dataframe(self, texts: "str | Iterable[str] | pd.Series") -> "pd.DataFrame":
        """A row for each tag. `document` is the text's number, or its label in a Series."""
        from sensegraph.writers.tag_table import tag_table

        return tag_table(self.pipe, texts, coarse=self.disambiguator.clusters is not None)

    def tag_spans(self, text: str, spans: Iterable[Span | tuple[int, int]]) -> list[Tag | None]:
        """A tag for each span, in the order given; None where there is no answer."""
        chosen = [span if isinstance(span, Span) else Span(*span) for span in spans]
        rows = sorted(
            (span.start, number, span.end, match.entry, match.inflected)
            for number, span in enumerate(chosen)
            for match in self._matches(text, span)
        )
        if not rows:
            return [None] * len(chosen)
        start, number, end, entry, inflected = np.array(rows).T
        ((logits, sentence, probabilities),) = self._model.score_spans(
            [(Proposals(start, end, entry, inflected), text)]
        )
        lengths = np.diff(np.flatnonzero(np.diff(number, prepend=-1, append=-1)))
        best, certainty = ragged.argmax(logits, lengths), ragged.softmax(logits, lengths)
        targets = Targets(
            *(each[best] for each in (number, start, end, sentence, entry, certainty))
        )
        if self._by_model:
            scores = ragged.take(probabilities, self._lexicon.sizes[entry], best)
            ranking = self.disambiguator.rank(targets.entry, scores)
        else:
            (ranking,) = self.disambiguator.decide([_context(text, targets)])
        tags = self._maker.tags(self.disambiguator, [(0, 0, text)] * len(chosen), targets, ranking)
        found = dict(zip(*tags, strict=True))
        return [found.get(number) for number in range(len(chosen))]

    def explain(self, text: str, word: str) -> list["Explanation"]:
        """Why each occurrence of a word got its sense."""
        from sensegraph.wsd.explaining.explainer import explain

        return explain(self.disambiguator, text, self.tag(text), word)

    def index(self, documents: Iterable[tuple[str, str]], *, force: bool = False) -> "IndexReport":
        """Keep (name, text) pairs in the graph, tagged. Unchanged ones wait for `force`."""
        from sensegraph.cypher.index import index

        return index(
            self.disambiguator.store, self._lexicon, self.chunks, map(_whole, documents), force
        )

    def _matches(self, text: str, span: Span) -> list[Match]:
        if not (0 <= span.start < span.end <= len(text) and text[span.start : span.end].strip()):
            raise SensegraphError(f"The span {span.start} to {span.end} holds no word of the text.")
        if span.pos not in (None, *POS):
            raise SensegraphError(f"Unknown part of speech {span.pos!r}. Choose from n, v, a, r.")
        morphology = self._model.vocabulary.morphology
        matches = morphology.whole(morphology.forms(" ".join(text[span.start : span.end].split())))
        if span.lemma is not None:
            entries = (self._lexicon.entry(span.lemma, pos) for pos in range(len(POS)))
            inflected = {match.entry: match.inflected for match in matches}
            matches = [
                Match(entry, inflected.get(entry, False)) for entry in entries if entry is not None
            ]
        return [match for match in matches if span.pos in (None, POS[match.entry % 4])]

    def _chunks(
        self, documents: Documents, workers: Workers
    ) -> Iterator[tuple[DocumentChunk[Name], list[Tag]]]:
        ours, theirs = tee(work_batches(documents, self._model.vocabulary))
        read = zip(workers.map(self._model.find_targets, theirs), ours, strict=True)
        ranked: Iterable[tuple[Ranking, _Found]]
        if self._by_model:
            ranked = (
                (self.disambiguator.rank(targets.entry, scores), (work, targets))
                for (targets, scores), work in read
            )
        else:
            whole, again = tee(_whole_documents((work, targets) for (targets, _), work in read))
            contexts = (
                _context("".join(p.text() for p in chunks), found) for chunks, found in again
            )
            ranked = zip(self.disambiguator.decide(contexts), whole, strict=True)
        for ranking, (chunks, targets) in ranked:
            texts = [(chunk.payload, chunk.start, chunk.text()) for chunk in chunks]
            owners, tags = self._maker.tags(self.disambiguator, texts, targets, ranking)
            bounds = np.searchsorted(owners, np.arange(len(chunks) + 1)).tolist()
            yield from ((chunk, tags[bounds[n] : bounds[n + 1]]) for n, chunk in enumerate(chunks))


def _whole_documents(read: Iterable[_Found]) -> Iterator[_Found]:
    """The other methods take their targets from the model, a document at a time."""
    chunks: list[DocumentChunk[Name]] = []
    pieces = []
    for work, targets in read:
        bounds = np.searchsorted(targets.chunk, np.arange(len(work) + 1))
        for chunk, low, high in zip(work, bounds, bounds[1:], strict=False):
            limits.check(chunk.start, limits.WHOLE_FILE, f"For this method, {chunk.payload}")
            pieces.append([np.full(high - low, len(chunks)), *(c[low:high] for c in targets[1:])])
            chunks.append(chunk)
            if chunk.last:
                yield chunks, Targets(*map(np.concatenate, zip(*pieces, strict=True)))
                chunks, pieces = [], []


def _context(text: str, targets: Targets) -> Context:
    return Context(text, targets.start, targets.end, targets.entry, targets.sentence)


def _whole(document: tuple[Any, str]) -> tuple[Any, str]:
    if not isinstance(document[1], str):
        raise TypeError(f"Document {document[0]} is a {type(document[1]).__name__}, not a str.")
    return document


@cache
def _default_tagger() -> Tagger:
    return Tagger()


def tag(text: str) -> list[Tag]:
    """Tag a text with the default settings. The first call makes a `Tagger`, which is kept."""
    return _default_tagger().tag(text)
