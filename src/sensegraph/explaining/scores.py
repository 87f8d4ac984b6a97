"""A word's scores taken apart: by their terms, by the links in them, and by the words around."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from sensegraph import ragged
from sensegraph.disambiguator import Disambiguator
from sensegraph.encoder.runtime import Encoder
from sensegraph.encoder.vectors import centred, embed_glosses
from sensegraph.explaining.results import Candidate, Influence
from sensegraph.tags import Tag
from sensegraph.text.batch import Batch, Readings
from sensegraph.text.windows import windows
from sensegraph.wsd import model, sense_vectors
from sensegraph.wsd.scorer import span_vectors

_NAMES = dict(zip(model.NEIGHBOURS, ("hypernyms", "wordnet", "conceptnet"), strict=True))
_SHOWN = 5
_LEAST_EFFECT = 0.1


@dataclass(frozen=True)
class Breakdown:
    candidates: list[Candidate]
    # What each neighbour added to the winner, by its synset and whether a link leads to it, not a
    # pointer. Links of the user's come with their bonus.
    lent: dict[tuple[int, bool], float]


class WordScores:
    """The model's view of one tagged word, in the very window that the tagger gave it."""

    def __init__(self, core: Disambiguator, text: str, tag: Tag) -> None:
        self._core, self._text, self._lexicon = core, text, core.lexicon
        self._scorer, self._vocabulary = core.model.scorer, core.model.vocabulary
        self._window = [
            each for each in windows(text, self._vocabulary) if each.start <= tag.start
        ][-1]
        self._batch = batch = Batch([self._window], self._vocabulary)
        self.bounds = int(batch.start[0]), int(batch.end[-1])
        winner = self._lexicon.sense(tag.sense_key)
        assert winner is not None
        span = np.searchsorted(batch.start, [tag.start]), np.searchsorted(batch.end, [tag.end])
        self._reading = Readings(*span, self._lexicon.entries[[winner]], np.zeros(1, int))
        self._senses = self._lexicon.senses(self._reading.entry)
        self._place = self._senses.tolist().index(winner)

    def breakdown(self, base: Encoder, groups: tuple[str, ...]) -> Breakdown:
        lexicon, senses, knowledge = self._lexicon, self._senses, self._core.knowledge
        synsets, (for_word, for_prior, for_topic) = (
            lexicon.synsets[senses],
            self._scorer.calibration,
        )
        (span,) = span_vectors(self._scorer.words(self._batch), self._reading)
        query = np.concatenate(
            [for_word * span[: model.QUERY], for_topic * span[model.QUERY : model.DIMENSIONS]]
        )

        means = {
            name: each[synsets]
            for name, each in model.neighbour_means(knowledge).items()
            if name in groups
        }
        needed = np.unique(np.concatenate([synsets, *(each.indices for each in means.values())]))
        glosses = centred(
            embed_glosses(base, lexicon, needed), sense_vectors.weight("gloss.centre")
        )
        own = sense_vectors.own_vectors(
            glosses[np.searchsorted(needed, synsets)], lexicon.lexnames[synsets]
        )
        parts = {"gloss": own @ query}
        lent: dict[tuple[int, bool], float] = defaultdict(float)
        for name, matrix in means.items():
            effects = matrix[:, needed].toarray() * (
                sense_vectors.lent_vectors(glosses, name) @ query
            )
            parts[_NAMES[name]] = effects.sum(axis=1)
            for at in np.flatnonzero(effects[self._place]):
                lent[int(needed[at]), name == "commonsense"] += float(effects[self._place, at])
        parts["frequency"] = for_prior * np.log(lexicon.prior[senses])
        parts["capitals"] = for_word * span[model.PROPER] * lexicon.proper[senses]
        parts["yours"] = self._scorer.own_link_bonus(self._batch, 0 * synsets, synsets)
        if bonus := float(parts["yours"][self._place]):
            ends = knowledge.links.ends[knowledge.links.own]
            present = lexicon.synsets[lexicon.senses(self._batch.readings.entry)]
            reasons = np.intersect1d(ends[:, ::-1][ends == synsets[self._place]], present).tolist()
            for reason in reasons:
                lent[reason, True] += bonus / len(reasons)

        parts = {name: values - values.mean() for name, values in parts.items() if np.ptp(values)}
        scores = sum(parts.values(), np.zeros(len(senses)))
        probabilities = ragged.softmax(scores, np.array([len(senses)]))
        candidates = [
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
        return Breakdown(candidates, lent)

    def influences(self) -> list[Influence]:
        """Hide each other word in turn, and run the model again."""
        window, size = self._window, len(self._window.words)
        (first,), (last,) = self._reading.first, self._reading.last
        hidden = [
            at
            for at in range(size)
            if not first <= at <= last and window.words[at].lstrip()[:1].isalnum()
        ]
        copies = 1 + len(hidden)
        batch, shifts = Batch([window] * copies, self._vocabulary), size * np.arange(copies)
        batch.hide(shifts[1:] + np.array(hidden, int))
        readings = Readings(
            first + shifts, last + shifts, self._reading.entry.repeat(copies), 0 * shifts
        )
        _, probabilities = self._scorer.score(batch, self._scorer.words(batch), readings)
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
