"""A word's scores taken apart: by their terms, by the links in them, and by the words around."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache

import numpy as np

from sensegraph._util import ragged
from sensegraph.core.chunks import Window
from sensegraph.core.tags import Tag
from sensegraph.encoder.batch import Batch, LemmaCandidates
from sensegraph.encoder.glosses import SomeGlosses
from sensegraph.encoder.runtime import Encoder
from sensegraph.wsd.disambiguator import Disambiguator
from sensegraph.wsd.explaining.results import Candidate, Influence
from sensegraph.wsd.neural import model, sense_vectors
from sensegraph.wsd.neural.context import ContextModel
from sensegraph.wsd.neural.scorer import WordVectors, span_vectors

_NAMES = dict(zip(model.NEIGHBOURS, ("hypernyms", "wordnet", "conceptnet"), strict=True))
_SHOWN = 5
_LEAST_EFFECT = 0.1


@dataclass(frozen=True)
class Breakdown:
    candidates: list[Candidate]
    # What each neighbour added to the winner, by its synset and whether a link leads to it, not a
    # pointer. Links of the user's come with their bonus.
    lent: dict[tuple[int, bool], float]


class SenseTerms:
    """The terms that sense vectors are the sums of."""

    def __init__(self, disambiguator: Disambiguator) -> None:
        self._lexicon, self._spec = disambiguator.lexicon, disambiguator.spec
        description = self._spec.description
        self._base = Encoder(disambiguator.home.cache, description.gloss_encoder)
        means = model.neighbour_means(disambiguator.knowledge, description.neighbour_shrinkage)
        self.means = {
            name: means[name] for name in sense_vectors.GROUPS[disambiguator.options.graph]
        }
        self.glosses = cache(self._glosses)

    def _glosses(self, entry: int) -> SomeGlosses:
        """Those of an entry's synsets, and of their neighbours."""
        synsets = self._lexicon.synsets[self._lexicon.senses(np.array([entry]))]
        needed = [synsets, *(each[synsets].indices for each in self.means.values())]
        return SomeGlosses(self._base, self._lexicon, self._spec.weight("gloss.centre"), needed)


class WordScores:
    """The model's view of one tagged word, in the very window that the tagger gave it."""

    def __init__(
        self, model: ContextModel, text: str, window: Window, document: np.ndarray, tag: Tag
    ) -> None:
        """`document` is what the rest of the document tells each of the window's words."""
        self._model, self._text, self._window, self._document = model, text, window, document
        self._lexicon, self._scorer = model.knowledge.lexicon, model.scorer
        self._batch = batch = Batch([[window]], model.vocabulary)
        self.bounds = int(batch.start[0]), int(batch.end[-1])
        winner = self._lexicon.sense(tag.sense_key)
        assert winner is not None
        first = np.searchsorted(batch.start, [tag.start])
        last = np.searchsorted(batch.end, [tag.particle[1] if tag.particle else tag.end])
        entry = self._lexicon.entries[[winner]]
        self._lemma = LemmaCandidates(first, last, entry, 0 * first, 0 * first)
        self._senses = self._lexicon.senses(entry)
        self._place = self._senses.tolist().index(winner)

    def _words(self, batch: Batch) -> WordVectors:
        """For a batch of copies of the window."""
        document = np.tile(self._document, (len(batch.lengths), 1))
        return WordVectors(self._scorer.words(batch).outputs, document)

    def breakdown(self, terms: SenseTerms) -> Breakdown:
        lexicon, senses = self._lexicon, self._senses
        synsets, glosses = lexicon.synsets[senses], terms.glosses(int(self._lemma.entry[0]))
        spec = self._model.spec
        layout, weights = spec.description.outputs, spec.description.calibration.senses
        (span,), (document,) = span_vectors(self._words(self._batch), self._lemma)
        query = np.concatenate(
            [
                weights[name] * span[part] + weights[f"document_{name}"] * document[part]
                for name, part in (("word", layout.query), ("topic", layout.topic))
            ]
        )
        # Prototypes are in part a linear map of the other terms, which get the credit for that.
        on_examples = sense_vectors.examples_share(spec) * query[layout.query]
        query[layout.query] += spec.weight("examples.map") @ on_examples
        examples = sense_vectors.beyond_prediction(spec, [lexicon.synset_ids[at] for at in synsets])
        own = sense_vectors.gloss_vectors(spec, glosses.of(synsets), lexicon.lexnames[synsets])
        parts = {"gloss": own @ query, "examples": examples @ on_examples}
        lent: dict[tuple[int, bool], float] = defaultdict(float)
        for name, means in terms.means.items():
            worth = sense_vectors.neighbour_vectors(spec, glosses.vectors, name) @ query
            effects = means[synsets][:, glosses.synsets].toarray() * worth
            parts[_NAMES[name]] = effects.sum(axis=1)
            for at in np.flatnonzero(to_winner := effects[self._place]):
                lent[int(glosses.synsets[at]), name == "commonsense"] += float(to_winner[at])
        parts["frequency"] = weights["prior"] * np.log(lexicon.prior[senses])
        parts["capitals"] = weights["word"] * span[layout.proper] * lexicon.proper[senses]
        parts["yours"] = self._scorer.user_link_bonus(self._batch, 0 * synsets, synsets)
        if bonus := float(parts["yours"][self._place]):
            reasons = self._linked_by_user(synsets[self._place])
            for reason in reasons:
                lent[reason, True] += bonus / len(reasons)
        return Breakdown(self._candidates(parts), lent)

    def _linked_by_user(self, synset: int) -> list[int]:
        """The senses of the window's words that the user's own links join to a synset."""
        lexicon, links = self._lexicon, self._model.knowledge.links
        ends, present = links.ends[links.by_user], lexicon.senses(self._batch.candidates.entry)
        return np.intersect1d(ends[:, ::-1][ends == synset], lexicon.synsets[present]).tolist()

    def _candidates(self, parts: dict[str, np.ndarray]) -> list[Candidate]:
        lexicon, senses, synsets = self._lexicon, self._senses, self._lexicon.synsets[self._senses]
        parts = {name: values - values.mean() for name, values in parts.items() if np.ptp(values)}
        scores = sum(parts.values(), np.zeros(len(senses)))
        probabilities = ragged.softmax(scores, np.array([len(senses)]))
        return [
            Candidate(
                lexicon.keys[senses[at]],
                lexicon.names[synsets[at]],
                lexicon.glosses[synsets[at]],
                round(float(probabilities[at]), 4),
                round(float(scores[at]), 3),
                {name: round(float(values[at]), 3) for name, values in parts.items()},
            )
            for at in np.argsort(-scores, kind="stable")
        ]

    def influences(self) -> list[Influence]:
        """Hide each other word in turn, and run the model again."""
        window, size = self._window, len(self._window.words)
        (first,), (last,) = self._lemma.first, self._lemma.last
        hidden = [
            at
            for at in range(size)
            if not first <= at <= last and window.words[at].lstrip()[:1].isalnum()
        ]
        copies = 1 + len(hidden)
        batch, shifts = Batch([[window]] * copies, self._model.vocabulary), size * np.arange(copies)
        batch.hide(shifts[1:] + np.array(hidden, int))
        candidates = LemmaCandidates(
            first + shifts, last + shifts, self._lemma.entry.repeat(copies), 0 * shifts, 0 * shifts
        )
        _, probabilities = self._scorer.score(batch, self._words(batch), candidates)
        winning = probabilities[self._place :: len(self._senses)].clip(1e-12, 1 - 1e-12)
        odds = np.log(winning / (1 - winning))
        found = (
            Influence(self._text[start:end], int(start), int(end), round(float(effect), 2))
            for start, end, effect in zip(
                batch.start[hidden], batch.end[hidden], odds[0] - odds[1:], strict=True
            )
            if abs(effect) >= _LEAST_EFFECT
        )
        return sorted(found, key=lambda each: -abs(each.effect))[:_SHOWN]
