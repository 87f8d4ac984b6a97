"""Senses for raw text."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import starmap, tee
from typing import TYPE_CHECKING, Unpack

import numpy as np

from sensegraph._util import limits
from sensegraph._util.workers import THREADS, Workers
from sensegraph.building import freshness
from sensegraph.core.chunks import DocumentChunk
from sensegraph.core.contexts import Context
from sensegraph.core.options import MethodKeywords, MethodName, MethodOptions
from sensegraph.core.prose import Prose
from sensegraph.core.sources import Sources
from sensegraph.core.tags import Span, Tag
from sensegraph.core.tokens import Tokens
from sensegraph.encoder.work_batches import work_batches
from sensegraph.graph import Graph
from sensegraph.loaders.documents import parse
from sensegraph.wsd.decision import Ranking
from sensegraph.wsd.disambiguator import Disambiguator
from sensegraph.wsd.neural.context import Found, Targets
from sensegraph.wsd.spans import tag_spans
from sensegraph.wsd.tag_maker import TagMaker

if TYPE_CHECKING:
    import pandas as pd

    from sensegraph.cypher.index import IndexReport
    from sensegraph.wsd.explaining.results import Explanation

Name = int | str
Text = str | list[str]
Documents = Iterable[tuple[Name, Iterable[str]]]
Tagged = Iterator[tuple[DocumentChunk[Name], list[Tag]]]
_Found = tuple[list[DocumentChunk[Name]], Targets]


class Tagger:
    """Tags text with WordNet senses. Make one and reuse it; threads may share it.

    `store` is the graph to use, by default the user's. Each call sees the graph as it is then.
    The other keywords are the options of `wsd tag`.

    >>> tagger = Tagger(min_probability=0.2, alternatives=1)
    >>> [tag.synset for tag in tagger.tag("A goose on the river.")]
    ['goose.n.01', 'river.n.01']
    """

    def __init__(
        self,
        store: Graph | None = None,
        *,
        method: str = MethodName.CONTEXT,
        min_probability: float = 0,
        alternatives: int = 3,
        jobs: int | None = None,
        scheduler: str | None = None,
        **options: Unpack[MethodKeywords],
    ) -> None:
        self._workers = Workers(jobs, scheduler)
        self._options = MethodOptions(method=method, **options)
        self._maker = TagMaker(min_probability, alternatives)
        self._graph = store or Graph()
        self._latest = self._set_up()

    def _set_up(self) -> Disambiguator:
        disambiguator = self._graph.disambiguator(self._options)
        _ = disambiguator.model, disambiguator.method  # built now, and not by several threads
        return disambiguator

    @property
    def disambiguator(self) -> Disambiguator:
        if self._graph.store.fingerprint() != self._latest.snapshot.fingerprint:
            self._latest = self._set_up()
        return self._latest

    def tag(self, text: str, *, input: str | None = None) -> list[Tag]:
        """A tag for each word or multiword that has a sense, in order.

        `input` may be `html`, `markdown`, `conllu` or `tokens`. Offsets count in the source.

        >>> (found,) = Tagger().tag('<p class="lead">A <b>goose</b>.', input="html")
        >>> found.synset, found.start
        ('goose.n.01', 21)
        """
        if not isinstance(text, str):
            raise TypeError(
                f"tag() takes a str, not a {type(text).__name__}. See also pipe() and tag_tokens()."
            )
        chunks = self._tagged([_document((0, text), input)], THREADS)
        return [tag for _, tags in chunks for tag in tags]

    def tag_tokens(
        self,
        tokens: Sequence[str],
        lemmas: Sequence[str | None] | None = None,
        pos: Sequence[str | None] | None = None,
    ) -> list[Tag]:
        """Tags whose `start` and `end` count tokens. See `Tokens`.

        >>> tags = Tagger().tag_tokens(["I", "ca", "n't", "see", "the", "fire", "engine"])
        >>> [(tag.start, tag.end, tag.lemma) for tag in tags]
        [(3, 4, 'see'), (5, 7, 'fire_engine')]
        """
        return self.tag(Tokens(tokens, lemmas, pos))

    def pipe(self, texts: Iterable[Text], *, input: str | None = None) -> Iterator[list[Tag]]:
        """The tags of each text or list of tokens, lazily and in order.

        `document` is the text's number.

        >>> [len(tags) for tags in Tagger().pipe(["A goose.", "", ["the", "river"]])]
        [1, 0, 1]
        """
        if isinstance(texts, str):
            raise TypeError("pipe() takes many texts. For one, call tag().")
        return self.pipe_named(enumerate(texts), input=input)

    def pipe_named(
        self, documents: Iterable[tuple[Name, Text]], *, input: str | None = None
    ) -> Iterator[list[Tag]]:
        """The same for (name, text) pairs. `document` is the name.

        >>> next(Tagger().pipe_named([("a", "A goose.")]))[0].document
        'a'
        """
        tags: list[Tag] = []
        for chunk, some in self.chunks(_document(each, input) for each in documents):
            tags += some
            if chunk.last:
                yield tags
                tags = []

    def stream(self, documents: Documents) -> Iterator[list[Tag]]:
        """The tags of (name, text) pairs in short runs, so that a long text's never pile up.

        A text may come in pieces, as from an open file.

        >>> [tag.text for tags in Tagger().stream([("a", ["A go", "ose."])]) for tag in tags]
        ['goose']
        """
        return (tags for _, tags in self.chunks(documents) if tags)

    def chunks(self, documents: Documents) -> Tagged:
        """The same runs, each with the words and sentences that it covers."""
        return self._tagged(documents, self._workers)

    def conllu(
        self, documents: Iterable[tuple[Name, Text]], *, input: str | None = None
    ) -> Iterator[str]:
        """(name, text) pairs as CoNLL-U, in pieces. CoNLL-U comes back with senses in `MISC`.

        >>> "Synset=goose.n.01" in "".join(Tagger().conllu([("a", "A goose.")]))
        True
        """
        from sensegraph.writers.conllu import conllu

        return conllu(self.chunks(_document(each, input) for each in documents))

    def dataframe(
        self,
        texts: "str | Iterable[Text] | pd.Series",
        *,
        input: str | None = None,
        keep_untagged: bool = False,
    ) -> "pd.DataFrame":
        """A row for each tag. `document` is the text's number, or its label in a Series.

        Texts without tags are counted on standard error or, with `keep_untagged`, get an empty row.

        >>> Tagger().dataframe(["A goose.", "123"], keep_untagged=True)[["document", "lemma"]]
           document  lemma
        0         0  goose
        1         1    NaN
        """
        from sensegraph.writers.tag_table import tag_table

        pipe = partial(self.pipe, input=input)
        return tag_table(pipe, texts, self._latest.clusters is not None, keep_untagged)

    def tag_spans(self, text: str, spans: Iterable[Span | tuple[int, int]]) -> list[Tag | None]:
        """A tag for each span, in the order given; None where there is no answer.

        >>> tags = Tagger().tag_spans("We saw it.", [Span(3, 6, lemma="saw", pos="n"), (0, 2)])
        >>> [tag and tag.lemma for tag in tags]
        ['saw', None]
        """
        chosen = [span if isinstance(span, Span) else Span(*span) for span in spans]
        return tag_spans(self.disambiguator, self._maker, text, chosen)

    def explain(self, text: str, word: str) -> list["Explanation"]:
        """Why each occurrence of a word got its sense.

        >>> (why,) = Tagger().explain("We fished from the bank of the river.", "bank")
        >>> why.tag.synset
        'bank.n.01'
        """
        from sensegraph.wsd.explaining.explainer import explain

        return explain(self.disambiguator, text, self.tag(text), word)

    def index(self, documents: Iterable[tuple[str, str]], *, force: bool = False) -> "IndexReport":
        """Keep (name, text) pairs in the graph, tagged.

        Unchanged ones wait for `force`, unless another model or other options tagged them.

        >>> Tagger().index([("note", "A goose.")]).mentions
        1
        """
        from sensegraph.cypher.index import index

        current = self.disambiguator
        made_by = freshness.of_index(current, self._maker.min_probability)
        sources = map(_document, documents)
        return index(current.store, current.lexicon, self.chunks, sources, force, made_by)

    def _tagged(self, documents: Documents, workers: Workers) -> Tagged:
        disambiguator, sources = self.disambiguator, Sources()
        batches = work_batches(sources.noting(documents), disambiguator.model.vocabulary)
        tagged = self._chunks(disambiguator, map(sources.with_tokens, batches), workers)
        return sources.restored(tagged, disambiguator.lexicon)

    def _chunks(
        self,
        disambiguator: Disambiguator,
        batches: Iterable[list[DocumentChunk[Name]]],
        workers: Workers,
    ) -> Tagged:
        model, (ours, theirs) = disambiguator.model, tee(batches)
        read = starmap(_counted, zip(workers.map(model.find_targets, theirs), ours, strict=True))
        ranked: Iterable[tuple[Ranking, _Found]]
        if disambiguator.method is model:
            ranked = (
                (disambiguator.rank(targets.entry, scores), (work, targets))
                for work, targets, scores in read
            )
        else:
            whole, again = tee(_whole_documents((work, targets) for work, targets, _ in read))
            contexts = (
                Context("".join(c.text() for c in chunks), t.start, t.end, t.entry, t.sentence)
                for chunks, t in again
            )
            ranked = zip(disambiguator.decide(contexts), whole, strict=True)
        for ranking, (chunks, targets) in ranked:
            texts = [(chunk.payload, chunk.start, chunk.text()) for chunk in chunks]
            owners, tags = self._maker.tags(disambiguator, texts, targets, ranking)
            bounds = np.searchsorted(owners, np.arange(len(chunks) + 1)).tolist()
            yield from ((chunk, tags[bounds[n] : bounds[n + 1]]) for n, chunk in enumerate(chunks))


def _counted(
    found: Found, work: list[DocumentChunk[Name]]
) -> tuple[list[DocumentChunk[Name]], Targets, np.ndarray]:
    for chunk, count in zip(work, found.foreign_sentences, strict=True):
        chunk.foreign_sentences = count
    return work, found.targets, found.probabilities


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


def _document(document: tuple, input: str | None = None) -> tuple:
    """A name, its text and whatever follows them, with the text as the model takes it."""
    name, text, *rest = document
    if isinstance(text, list | np.ndarray):
        text = Tokens(list(text))
    elif not isinstance(text, str):
        raise TypeError(f"Document {name} is a {type(text).__name__}, not a str or a list.")
    elif not isinstance(text, Prose):
        text = parse(text, input, f"Document {name}")
    return name, text, *rest


@cache
def _default_tagger() -> Tagger:
    return Tagger()


def tag(text: str, *, input: str | None = None) -> list[Tag]:
    """Tag a text with the default settings. The first call makes a `Tagger`, which is kept.

    >>> [(each.text, each.lemma) for each in tag("Two geese.")][-1]
    ('geese', 'goose')
    """
    return _default_tagger().tag(text, input=input)
