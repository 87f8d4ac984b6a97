"""Senses for raw text."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import tee
from typing import TYPE_CHECKING, Any

import numpy as np

from sensegraph import limits, ragged
from sensegraph.contexts import Context
from sensegraph.disambiguator import Disambiguator
from sensegraph.errors import SensegraphError
from sensegraph.graph import Graph
from sensegraph.lexicon import POS
from sensegraph.options import MethodOptions
from sensegraph.tag_maker import TagMaker
from sensegraph.tags import Span, Tag
from sensegraph.text.morphology import Match
from sensegraph.text.parts import Part, loads
from sensegraph.workers import THREADS, Workers
from sensegraph.wsd.context import Proposals, Targets
from sensegraph.wsd.decision import Ranking

if TYPE_CHECKING:
    import pandas as pd

    from sensegraph.explaining.results import Explanation
    from sensegraph.indexing.index import IndexReport

Name = int | str
Documents = Iterable[tuple[Name, Iterable[str]]]
_Found = tuple[list[Part[Name]], Targets]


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
        self.core = Disambiguator(store or Graph(), chosen)
        self._model, self._lexicon = self.core.model, self.core.lexicon
        self._by_model = self.core.method is self._model

    def tag(self, text: str) -> list[Tag]:
        """A tag for each word or multiword that has a sense, in order."""
        return [tag for _, tags in self._parts([_whole((0, text))], THREADS) for tag in tags]

    def pipe(self, texts: Iterable[str]) -> Iterator[list[Tag]]:
        """The tags of each text, lazily and in order. `document` is the text's number."""
        if isinstance(texts, str):
            raise TypeError("pipe() takes many texts. For one, call tag().")
        return self.pipe_named(enumerate(texts))

    def pipe_named(self, documents: Iterable[tuple[Name, str]]) -> Iterator[list[Tag]]:
        """The same for (name, text) pairs. `document` is the name."""
        tags: list[Tag] = []
        for part, some in self.parts(map(_whole, documents)):
            tags += some
            if part.last:
                yield tags
                tags = []

    def stream(self, documents: Documents) -> Iterator[list[Tag]]:
        """The tags of (name, text) pairs in short runs, so that a long text's never pile up.

        A text may come in pieces, as from an open file.
        """
        return (tags for _, tags in self.parts(documents) if tags)

    def parts(self, documents: Documents) -> Iterator[tuple[Part[Name], list[Tag]]]:
        """The same runs, each with the words and sentences that it covers."""
        return self._parts(documents, self._workers)

    def dataframe(self, texts: "str | Iterable[str] | pd.Series") -> "pd.DataFrame":
        """A row for each tag. `document` is the text's number, or its label in a Series."""
        from sensegraph.tag_table import tag_table

        return tag_table(self.pipe, texts, coarse=self.core.clusters is not None)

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
        ((logits, sentence, probabilities),) = self._model.weigh(
            [(Proposals(start, end, entry, inflected), text)]
        )
        lengths = np.diff(np.flatnonzero(np.diff(number, prepend=-1, append=-1)))
        best, certainty = ragged.argmax(logits, lengths), ragged.softmax(logits, lengths)
        targets = Targets(
            *(each[best] for each in (number, start, end, sentence, entry, certainty))
        )
        if self._by_model:
            scores = ragged.take(probabilities, self._lexicon.sizes[entry], best)
            ranking = self.core.rank(targets.entry, scores)
        else:
            (ranking,) = self.core.decide([_context(text, targets)])
        tags = self._maker.tags(self.core, [(0, 0, text)] * len(chosen), targets, ranking)
        found = dict(zip(*tags, strict=True))
        return [found.get(number) for number in range(len(chosen))]

    def explain(self, text: str, word: str) -> list["Explanation"]:
        """Why each occurrence of a word got its sense."""
        from sensegraph.explaining.explainer import explain

        return explain(self.core, text, self.tag(text), word)

    def index(self, documents: Iterable[tuple[str, str]], *, force: bool = False) -> "IndexReport":
        """Keep (name, text) pairs in the graph, tagged. Unchanged ones wait for `force`."""
        from sensegraph.indexing.index import index

        return index(
            self.core.graph.store, self._lexicon, self.parts, map(_whole, documents), force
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

    def _parts(
        self, documents: Documents, workers: Workers
    ) -> Iterator[tuple[Part[Name], list[Tag]]]:
        ours, theirs = tee(loads(documents, self._model.vocabulary))
        read = zip(workers.map(self._model.read, theirs), ours, strict=True)
        ranked: Iterable[tuple[Ranking, _Found]]
        if self._by_model:
            ranked = (
                (self.core.rank(targets.entry, scores), (load, targets))
                for (targets, scores), load in read
            )
        else:
            whole, again = tee(_whole_documents((load, targets) for (targets, _), load in read))
            contexts = (_context("".join(p.text() for p in parts), found) for parts, found in again)
            ranked = zip(self.core.decide(contexts), whole, strict=True)
        for ranking, (parts, targets) in ranked:
            texts = [(part.note, part.start, part.text()) for part in parts]
            owners, tags = self._maker.tags(self.core, texts, targets, ranking)
            bounds = np.searchsorted(owners, np.arange(len(parts) + 1)).tolist()
            yield from ((part, tags[bounds[n] : bounds[n + 1]]) for n, part in enumerate(parts))


def _whole_documents(read: Iterable[_Found]) -> Iterator[_Found]:
    """The other methods take their targets from the model, a document at a time."""
    parts: list[Part[Name]] = []
    pieces = []
    for load, targets in read:
        bounds = np.searchsorted(targets.part, np.arange(len(load) + 1))
        for part, low, high in zip(load, bounds, bounds[1:], strict=False):
            limits.check(part.start, limits.WHOLE_FILE, f"For this method, {part.note}")
            pieces.append([np.full(high - low, len(parts)), *(c[low:high] for c in targets[1:])])
            parts.append(part)
            if part.last:
                yield parts, Targets(*map(np.concatenate, zip(*pieces, strict=True)))
                parts, pieces = [], []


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
