"""Explaining the default method's answer for a word."""

from bisect import bisect_left, bisect_right
from collections import ChainMap
from dataclasses import dataclass
from difflib import get_close_matches
from functools import lru_cache
from itertools import pairwise
from operator import attrgetter

from sensegraph._util.errors import SensegraphError
from sensegraph._util.workers.threads import in_threads
from sensegraph.core.graph_arrays import GraphArrays
from sensegraph.core.morphology import normal
from sensegraph.core.options import MethodName
from sensegraph.core.tags import Tag
from sensegraph.encoder.batch import Batch
from sensegraph.encoder.work_batches import work_batches
from sensegraph.wsd.disambiguator import Disambiguator
from sensegraph.wsd.explaining import routes
from sensegraph.wsd.explaining.results import (
    Candidate,
    Edge,
    Evidence,
    Explanation,
    Influence,
    Path,
)
from sensegraph.wsd.explaining.scores import SenseTerms, WordScores
from sensegraph.wsd.neural.scorer import WordVectors

_SHOWN = 5
_CHUNKS_KEPT = 4
_START = attrgetter("start")
_Edges = dict[frozenset[int], Edge]


def explain(
    disambiguator: Disambiguator, text: str, tags: list[Tag], word: str
) -> list[Explanation]:
    """One explanation for each of the text's tags that is `word`, or has it as its lemma."""
    if disambiguator.options.method != MethodName.CONTEXT:
        raise SensegraphError("Only the method context can be explained.")
    wanted = _plain(word)
    chosen = [tag for tag in tags if wanted in (_plain(tag.text), _plain(tag.lemma))]
    chosen = chosen or [tag for tag in tags if wanted in _plain(tag.text).split()]
    if not chosen:
        words = list(dict.fromkeys(_plain(tag.text) for tag in tags))
        near = get_close_matches(wanted, words, _SHOWN, 0.5) or words[: 2 * _SHOWN]
        hint = f"Did you mean: {', '.join(near)}?" if near else "None of its words has a sense."
        raise SensegraphError(f"The text has no word {word!r} with a sense. {hint}")
    explainer = _Explainer(disambiguator, text, tags)
    drafts = list(in_threads(explainer.draft, chosen))
    knowledge, pairs = (
        disambiguator.model.knowledge,
        {pair for each in drafts for pair in each.pairs()},
    )
    edges = routes.pointers(knowledge, pairs), routes.links(disambiguator.store, knowledge, pairs)
    return [each.finished(knowledge, *edges) for each in drafts]


def _plain(word: str) -> str:
    return " ".join(normal(word).replace("_", " ").split())


@dataclass(frozen=True)
class _Draft:
    """An explanation whose edges are still pairs of synsets, to be looked up all at once."""

    tag: Tag
    candidates: list[Candidate]
    influences: list[Influence]
    scored: dict[tuple[routes.Pair, bool], float]  # by its ends, and whether it is a link
    paths: list[tuple[str, list[int]]]  # each with the word that it leads to

    def pairs(self) -> list[routes.Pair]:
        steps = [pair for _, path in self.paths for pair in pairwise(path)]
        return steps + [pair for pair, _ in self.scored]

    def finished(self, knowledge: GraphArrays, pointers: _Edges, links: _Edges) -> Explanation:
        edges, names = ChainMap(pointers, links), knowledge.lexicon.names
        evidence = [
            Evidence((links if is_link else pointers)[frozenset(pair)], round(effect, 3))
            for (pair, is_link), effect in self.scored.items()
        ]
        paths = [
            Path(word, [names[at] for at in path], [edges[frozenset(p)] for p in pairwise(path)])
            for word, path in self.paths
        ]
        cypher = routes.browser_query(knowledge, [path for _, path in self.paths])
        return Explanation(self.tag, self.candidates, self.influences, evidence, paths, cypher)


class _Explainer:
    def __init__(self, disambiguator: Disambiguator, text: str, tags: list[Tag]) -> None:
        self._disambiguator, self._text, self._tags = disambiguator, text, tags
        work = work_batches([(None, text)], disambiguator.model.vocabulary)
        self._chunks = [chunk for chunks in work for chunk in chunks]
        self._encoded = lru_cache(_CHUNKS_KEPT)(self._encode)
        self._routes, self._terms = (
            routes.Routes(disambiguator.model.knowledge),
            SenseTerms(disambiguator),
        )

    def _encode(self, number: int) -> tuple[Batch, WordVectors]:
        model = self._disambiguator.model
        batch = Batch([self._chunks[number].windows], model.vocabulary)
        return batch, model.scorer.words(batch)

    def draft(self, tag: Tag) -> _Draft:
        number = bisect_right(self._chunks, tag.start, key=_START) - 1
        windows, (batch, vectors) = self._chunks[number].windows, self._encoded(number)
        at = bisect_right(windows, tag.start, key=_START) - 1
        model, document = self._disambiguator.model, vectors.document[batch.window == at]
        scores, winner = (
            WordScores(model, self._text, windows[at], document, tag),
            self._synset(tag),
        )
        breakdown, influences = scores.breakdown(self._terms), scores.influences()
        words = self._context(tag, scores.bounds, influences)
        paths = self._routes.paths(winner, words)[:_SHOWN]

        # A path's first step may have been scored too, and must then not pass for an illustration.
        first_steps = {path[1] for path in paths}
        lent = sorted(breakdown.lent.items(), key=lambda item: -item[1])
        scored = {
            ((winner, other), is_link): effect
            for place, ((other, is_link), effect) in enumerate(lent)
            if (place < _SHOWN and effect > 0) or other in first_steps
        }
        named = [(words[path[-1]], path) for path in paths]
        return _Draft(tag, breakdown.candidates, influences, scored, named)

    def _context(
        self, tag: Tag, bounds: tuple[int, int], influences: list[Influence]
    ) -> dict[int, str]:
        """The other words in the window, by synset: those that mattered most, then the nearest."""
        low, high = (bisect_left(self._tags, at, key=_START) for at in bounds)
        effects = {each.start: each.effect for each in influences}
        around = [each for each in self._tags[low:high] if each is not tag]
        around.sort(key=lambda each: (-effects.get(each.start, 0), abs(each.start - tag.start)))
        return {self._synset(each): each.text for each in around}

    def _synset(self, tag: Tag) -> int:
        lexicon = self._disambiguator.lexicon
        return int(lexicon.synsets[lexicon.sense(tag.sense_key)])
