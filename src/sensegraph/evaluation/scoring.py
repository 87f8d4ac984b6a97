"""Precision, recall and F1 by the rules that task 7 and the unified sets share."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from sensegraph.loaders.corpora import Corpus, Instance

Keys = dict[str, list[str]]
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
    """Holds answers against the gold keys. Arrays have an item for each of `instances`."""

    def __init__(self, corpus: Corpus, gold: Keys) -> None:
        self.corpus, self.gold = corpus, gold
        self.instances: list[Instance] = [each for each in corpus.instances if each.id in gold]

    def outcomes(self, answers: Keys) -> np.ndarray:
        """Any key on the gold line is right, and several answers share one point. NaN is none."""
        given = ((set(answers.get(each.id, ())), self.gold[each.id]) for each in self.instances)
        return np.array(
            [len(keys & set(gold)) / len(keys) if keys else np.nan for keys, gold in given]
        )

    def by_part_of_speech(self) -> dict[str, np.ndarray]:
        """All words, then each part of speech."""
        pos = np.array([each.pos for each in self.instances])
        return {"all": pos != ""} | {name: pos == letter for letter, name in _PARTS.items()}

    def by_document(self) -> dict[str, np.ndarray]:
        documents = self.corpus.documents
        sizes = [sum(each.id in self.gold for each in document.instances) for document in documents]
        members = np.split(np.arange(sum(sizes)), np.cumsum(sizes))
        return {f"document {each.id or n + 1}": members[n] for n, each in enumerate(documents)}


def scores(outcomes: np.ndarray, groups: Mapping[str, np.ndarray]) -> list[Score]:
    """For each group of words that is not empty."""
    found = (Score.of(name, outcomes[members]) for name, members in groups.items())
    return [score for score in found if score.total]
