"""Precision, recall and F1 by the rules of Senseval's scorer and of the unified sets."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from sensegraph.core.lexicon import Lexicon
from sensegraph.loaders.corpora import NO_SENSE, Corpus, Instance

Keys = dict[str, list[str]]
# By instance: its answers, alone or with their weights.
Answers = Mapping[str, list[str] | dict[str, float]]
_PARTS = {"n": "nouns", "v": "verbs", "a": "adjectives", "r": "adverbs"}


@dataclass(frozen=True)
class Score:
    """Precision is over the words answered, recall over all that have a gold key."""

    words: str
    total: int
    answered: int
    correct: float

    @classmethod
    def of(cls, words: str, outcomes: np.ndarray) -> "Score":
        return cls(
            words, len(outcomes), int(np.isfinite(outcomes).sum()), float(np.nansum(outcomes))
        )

    @property
    def precision(self) -> float:
        return 100 * self.correct / self.answered if self.answered else 0.0

    @property
    def recall(self) -> float:
        return 100 * self.correct / self.total

    @property
    def f1(self) -> float:
        return 200 * self.correct / (self.answered + self.total)


class GoldScorer:
    """Holds answers against the gold keys. Arrays have an item for each of `instances`.

    With a lexicon, senses may also go by the names of their synsets.
    """

    def __init__(self, corpus: Corpus, gold: Keys, lexicon: Lexicon | None = None) -> None:
        self.corpus, self._lexicon = corpus, lexicon
        self.instances: list[Instance] = [each for each in corpus.instances if each.id in gold]
        self.gold = {
            each.id: [self._compared(name, each) for name in gold[each.id]]
            for each in self.instances
        }

    def _compared(self, name: str, instance: Instance) -> str:
        """A sense's key or, in raw text, where the lemma is not fixed, its synset's name."""
        if not (lexicon := self._lexicon) or ("%" in name and not self.corpus.raw):
            return name
        if self.corpus.raw:
            return name if (synset := lexicon.synset(name)) is None else lexicon.names[synset]
        return (
            name if (sense := lexicon.sense(name, instance.lemma)) is None else lexicon.keys[sense]
        )

    def outcomes(self, answers: Answers) -> np.ndarray:
        """Any key on the gold line is right, and answers share one point by weight. NaN is none."""

        def credit(instance: Instance) -> float:
            if not (given := answers.get(instance.id)):
                return np.nan
            weights = given if isinstance(given, dict) else dict.fromkeys(given, 1.0)
            gold = self.gold[instance.id]
            right = (w for name, w in weights.items() if self._compared(name, instance) in gold)
            return sum(right) / sum(weights.values())

        return np.array(list(map(credit, self.instances)))

    def unknown_gold(self, lexicon: Lexicon) -> list[str]:
        """The gold senses that WordNet lacks, once for each word. No method can give them."""
        names = [name for each in self.gold.values() for name in dict.fromkeys(each)]
        unknown = {name for name in set(names) if len(name) > 1 and lexicon.synset(name) is None}
        return [name for name in names if name in unknown]

    def by_part_of_speech(self) -> dict[str, np.ndarray]:
        """All words, then each part of speech or, in raw text, those with and without a sense."""
        pos = np.array([each.pos for each in self.instances])
        groups = {name: pos == letter for letter, name in _PARTS.items()}
        if self.corpus.raw:
            bare = np.array([self.gold[each.id] == [NO_SENSE] for each in self.instances])
            groups = {"with a sense": ~bare, "without a sense": bare}
        return {"all": np.ones(len(pos), bool)} | groups

    def by_document(self) -> dict[str, np.ndarray]:
        documents = self.corpus.documents
        sizes = [sum(each.id in self.gold for each in document.instances) for document in documents]
        members = np.split(np.arange(sum(sizes)), np.cumsum(sizes))
        return {f"document {each.id or n + 1}": members[n] for n, each in enumerate(documents)}


def scores(outcomes: np.ndarray, groups: Mapping[str, np.ndarray]) -> list[Score]:
    """For each group of words that is not empty."""
    found = (Score.of(name, outcomes[members]) for name, members in groups.items())
    return [score for score in found if score.total]
