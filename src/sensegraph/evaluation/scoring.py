"""Precision, recall and F1 by the rules that task 7 and the unified sets share."""

from dataclasses import dataclass

from sensegraph.loaders.corpora import Corpus

Keys = dict[str, list[str]]
_PARTS = {"n": "nouns", "v": "verbs", "a": "adjectives", "r": "adverbs"}


@dataclass(frozen=True)
class Score:
    """Precision is over the words answered, recall over all that have a gold key."""

    words: str
    total: int
    answered: int
    correct: float

    @property
    def precision(self) -> float:
        return 100 * self.correct / self.answered if self.answered else 0.0

    @property
    def recall(self) -> float:
        return 100 * self.correct / self.total

    @property
    def f1(self) -> float:
        return 200 * self.correct / (self.answered + self.total)


def credit(answer: list[str], gold: list[str]) -> float:
    """Any key on the gold line is right. Several answers share one point."""
    return len(set(answer) & set(gold)) / len(set(answer))


def score(corpus: Corpus, answers: Keys, gold: Keys) -> list[Score]:
    """For all words, then for each part of speech that the corpus has."""
    judged = [instance for instance in corpus.instances if instance.id in gold]
    groups = {"all": judged} | {
        name: [each for each in judged if each.pos == pos] for pos, name in _PARTS.items()
    }
    scores = []
    for name, instances in groups.items():
        credits = [
            credit(answers[each.id], gold[each.id]) for each in instances if each.id in answers
        ]
        if instances:
            scores.append(Score(name, len(instances), len(credits), sum(credits)))
    return scores
