"""Senses for raw text."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise, tee
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from sensegraph import ragged
from sensegraph.contexts import Context
from sensegraph.disambiguator import Disambiguator
from sensegraph.errors import SensegraphError
from sensegraph.graph import Graph
from sensegraph.lexicon import LEXNAMES, POS
from sensegraph.options import MethodName, MethodOptions, within
from sensegraph.tags import Alternative, Span, Tag
from sensegraph.text.morphology import Match
from sensegraph.text.parts import Part, loads
from sensegraph.threads import in_threads
from sensegraph.wsd.context import Proposals, Targets
from sensegraph.wsd.decision import Ranking

if TYPE_CHECKING:
    from sensegraph.explaining.results import Explanation
    from sensegraph.indexing.index import IndexReport

Name = int | str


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
        coarse: bool = False,
        clusters: str | Path | None = None,
        **options: Any,
    ) -> None:
        within("min-probability", min_probability, 0, 1)
        within("alternatives", alternatives, 0, 1000)
        self._min_probability, self._alternatives = min_probability, alternatives
        chosen = MethodOptions(**options)
        self.core = Disambiguator(store or Graph(), chosen, coarse, clusters)
        self._model, self._lexicon = self.core.model, self.core.lexicon
        self._by_model = chosen.method == MethodName.CONTEXT

    def tag(self, text: str) -> list[Tag]:
        """A tag for each word or multiword that has a sense, in order."""
        (tags,) = self.pipe([text])
        return tags

    def pipe(self, texts: Iterable[str]) -> Iterator[list[Tag]]:
        """The tags of each text, lazily and in order. `document` is the text's number."""
        if isinstance(texts, str):
            raise TypeError("pipe() takes many texts. For one, call tag().")
        tags: list[Tag] = []
        for some, last in self._parts(enumerate(texts)):
            tags += some
            if last:
                yield tags
                tags = []

    def stream(self, documents: Iterable[tuple[Name, str]]) -> Iterator[list[Tag]]:
        """The tags of (name, text) pairs in short runs, so that a long text's never pile up."""
        return (tags for tags, _ in self._parts(documents) if tags)

    def tag_spans(self, text: str, spans: Iterable[Span | tuple[int, int]]) -> list[Tag | None]:
        """A tag for each span, in the order given; None where there is no answer."""
        chosen = [span if isinstance(span, Span) else Span(*span) for span in spans]
        rows = sorted(
            (span.start, number, span.end, match.entry, match.inflected)
            for number, span in enumerate(chosen)
            for match in self._matches(text, span)
        )
        results: list[Tag | None] = [None] * len(chosen)
        if not rows:
            return results
        start, number, end, entry, inflected = np.array(rows).T
        ((logits, sentence, probabilities),) = self._model.weigh(
            [(Proposals(start, end, entry, inflected), text)]
        )
        lengths = np.diff(np.flatnonzero(np.diff(number, prepend=-1, append=-1)))
        best, sizes = ragged.argmax(logits, lengths), self._lexicon.sizes[entry]
        targets = Targets(
            number[best], start[best], end[best], sentence[best], entry[best],
            ragged.softmax(logits, lengths)[best],
            ragged.take(probabilities, sizes, best),
        )  # fmt: skip
        (ranking,) = self._rankings([(text, targets)])
        for place, tag in zip(
            *self._tags([(0, text)] * len(chosen), targets, ranking), strict=True
        ):
            results[place] = tag
        return results

    def explain(self, text: str, word: str) -> list["Explanation"]:
        """Why each occurrence of a word got its sense."""
        from sensegraph.explaining.explainer import explain

        return explain(self.core, text, self.tag(text), word)

    def index(self, documents: Iterable[tuple[str, str]], *, force: bool = False) -> "IndexReport":
        """Keep (name, text) pairs in the graph, tagged. Unchanged ones wait for `force`."""
        from sensegraph.indexing.index import index

        return index(self, documents, force)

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

    def _parts(self, documents: Iterable[tuple[Name, str]]) -> Iterator[tuple[list[Tag], bool]]:
        """Runs of tags, each with whether it ends its document."""
        work = loads(map(_checked, documents), self._model.vocabulary)
        if self._by_model:
            for results in in_threads(self._tag_load, work):
                yield from results
            return
        ours, theirs = tee(self._whole_documents(work))
        rankings = self._rankings((text, targets) for _, text, targets in theirs)
        for ranking, (name, text, targets) in zip(rankings, ours, strict=True):
            yield self._tags([(name, text)], targets, ranking)[1], True

    def _tag_load(self, load: list[Part[Name]]) -> list[tuple[list[Tag], bool]]:
        targets = self._model.read(load)
        ranking = self.core.rank(targets.entry, targets.probabilities)
        parts, tags = self._tags([(part.note, part.text) for part in load], targets, ranking)
        bounds = np.searchsorted(parts, np.arange(len(load) + 1)).tolist()
        return [(tags[bounds[n] : bounds[n + 1]], part.last) for n, part in enumerate(load)]

    def _whole_documents(
        self, work: Iterable[list[Part[Name]]]
    ) -> Iterator[tuple[Name, str, Targets]]:
        """The graph methods take their targets from the model, a document at a time."""
        pieces = []
        for load, targets in in_threads(lambda load: (load, self._model.read(load)), work):
            for number, part in enumerate(load):
                pieces.append([column[targets.part == number] for column in targets[1:-1]])
                if part.last:
                    columns = [np.concatenate(column) for column in zip(*pieces, strict=True)]
                    yield (
                        part.note,
                        part.text,
                        Targets._make([0 * columns[0], *columns, np.zeros(0)]),
                    )
                    pieces = []

    def _rankings(self, documents: Iterable[tuple[str, Targets]]) -> Iterator[Ranking]:
        if self._by_model:
            return (self.core.rank(each.entry, each.probabilities) for _, each in documents)
        return self.core.decide(
            Context(text, each.start, each.end, each.entry, each.sentence)
            for text, each in documents
        )

    def _tags(
        self, parts: Sequence[tuple[Name, str]], targets: Targets, ranking: Ranking
    ) -> tuple[list[int], list[Tag]]:
        """The tags of the answered targets, and the part that each is in."""
        lexicon = self._lexicon
        keys, names, glosses = lexicon.keys, lexicon.names, lexicon.glosses
        probabilities = (
            ranking.probabilities * np.repeat(targets.certainty, ranking.counts)
        ).round(4)
        best = ragged.offsets(ranking.counts)
        kept = np.flatnonzero(ranking.counts)
        kept = kept[probabilities[best[kept]] >= self._min_probability]
        best, extra = best[kept], np.minimum(ranking.counts[kept] - 1, self._alternatives)

        def answers(rows: np.ndarray) -> tuple[list[str], list[str], list[str], list[float]]:
            senses = ranking.senses[rows]
            synsets = lexicon.synsets[senses].tolist()
            return (
                [keys[sense] for sense in senses.tolist()],
                [names[synset] for synset in synsets],
                [glosses[synset] for synset in synsets],
                probabilities[rows].tolist(),
            )

        others = tuple(map(Alternative, *answers(ragged.ranges(best + 1, extra))))
        bounds = [0, *np.cumsum(extra).tolist()]
        part, start, end, sentence, entry = (column[kept].tolist() for column in targets[:5])
        senses = ranking.senses[best]
        sense_keys, synsets, definitions, best_probabilities = answers(best)
        columns: list[Iterable] = [
            [parts[number][0] for number in part],
            start,
            end,
            [
                parts[number][1][low:high]
                for number, low, high in zip(part, start, end, strict=True)
            ],
            sentence,
            [key.partition("%")[0] for key in sense_keys],
            [POS[each % 4] for each in entry],
            sense_keys,
            synsets,
            definitions,
            [LEXNAMES[number] for number in lexicon.lexnames[lexicon.synsets[senses]].tolist()],
            best_probabilities,
            [others[low:high] for low, high in pairwise(bounds)],
        ]
        if self.core.clusters is not None:
            columns.append(map(self._cluster, senses.tolist()))
        return part, list(map(Tag, *columns))

    def _cluster(self, sense: int) -> tuple[str, ...]:
        lexicon, clusters = self._lexicon, self.core.clusters
        assert clusters is not None
        start, stop = lexicon.first_sense[lexicon.entries[sense] :][:2].tolist()
        return tuple(lexicon.keys[s] for s in range(start, stop) if clusters[s] == clusters[sense])


def _checked(document: tuple[Name, str]) -> tuple[Name, str]:
    if not isinstance(document[1], str):
        raise TypeError(f"Document {document[0]} is a {type(document[1]).__name__}, not a str.")
    return document


@cache
def _default_tagger() -> Tagger:
    return Tagger()


def tag(text: str) -> list[Tag]:
    """Tag a text with the default settings. The first call makes a `Tagger`, which is kept."""
    return _default_tagger().tag(text)
