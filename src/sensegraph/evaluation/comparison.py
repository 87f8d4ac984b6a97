"""Several methods on one corpus, side by side, and the words that they get wrong."""

import time
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sensegraph.core.lexicon import POS, Lexicon
from sensegraph.evaluation.answers import answer, answer_raw
from sensegraph.evaluation.scoring import Answers, GoldScorer
from sensegraph.loaders.corpora import Corpus, read_answers
from sensegraph.tagger import Tagger
from sensegraph.wsd.disambiguator import Disambiguator

ERROR_COLUMNS = (
    "method", "id", "document", "lemma", "pos", "answer", "answer_gloss",
    "gold", "gold_gloss", "context"
)  # fmt: skip
_CONTEXT = 100  # characters on either side


@dataclass(frozen=True)
class Run:
    """A method's answers, or a key file's. Setting a method up is not timed."""

    name: str
    keys: Answers
    words_per_second: float | None = None
    strays: int = 0  # a key file's answers for words that are no instance

    @classmethod
    def of(cls, disambiguator: Disambiguator, corpus: Corpus) -> "Run":
        _, started = disambiguator.method, time.perf_counter()
        keys = {id_: [key] for id_, (key, _) in answer(disambiguator, corpus).items()}
        rate = len(corpus.instances) / (time.perf_counter() - started)
        return cls(str(disambiguator.options.method), keys, rate)

    @classmethod
    def of_tagger(cls, tagger: Tagger, corpus: Corpus) -> "Run":
        started, keys = time.perf_counter(), answer_raw(tagger, corpus)
        rate = len(corpus.instances) / (time.perf_counter() - started)
        return cls(str(tagger.disambiguator.options.method), keys, rate)

    @classmethod
    def read(cls, path: Path, corpus: Corpus) -> "Run":
        keys, strays = read_answers(path, corpus)
        return cls(str(path), keys, strays=strays)


def breakdown(judge: GoldScorer, lexicon: Lexicon) -> dict[str, np.ndarray]:
    """Groups of words: by part of speech, where the first sense is wrong, and by document."""
    if judge.corpus.raw:
        return judge.by_part_of_speech()
    entries = {each.id: lexicon.entry(each.lemma, POS.index(each.pos)) for each in judge.instances}
    first = {
        id_: [lexicon.keys[lexicon.first_sense[e]]] for id_, e in entries.items() if e is not None
    }
    not_first = judge.outcomes(first) == 0
    return judge.by_part_of_speech() | {"not the first sense": not_first} | judge.by_document()


def errors(judge: GoldScorer, lexicon: Lexicon, run: Run) -> Iterator[tuple[str, ...]]:
    """Rows of `ERROR_COLUMNS`, for the words that are wrong or have no answer."""

    def described(keys: Collection[str]) -> tuple[str, str]:
        senses = (sense for key in keys if (sense := lexicon.sense(key)) is not None)
        return " ".join(keys), " | ".join(lexicon.glosses[lexicon.synsets[s]] for s in senses)

    credit = zip(judge.instances, judge.outcomes(run.keys), strict=True)
    wrong = {instance.id for instance, outcome in credit if outcome != 1}
    for document in judge.corpus.documents:
        for each in (each for each in document.instances if each.id in wrong):
            text, start, end = document.text, each.start, each.end
            before, after = text[max(0, start - _CONTEXT) : start], text[end : end + _CONTEXT]
            yield (
                run.name, each.id, document.id, each.lemma, each.pos,
                *described(run.keys.get(each.id, [])), *described(judge.gold[each.id]),
                f"{before}[{text[start:end]}]{after}",
            )  # fmt: skip
