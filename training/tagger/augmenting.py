"""Examples that need no labelling: other names, bare compounds, and other languages."""

import re
from collections.abc import Iterator

import numpy as np
from wordfreq import get_frequency_dict

from sensegraph.core.lexicon import NOUN, Lexicon
from sensegraph.core.morphology import FUNCTION_WORDS
from sensegraph.wsd.neural.model import proper_shares
from training.tagger.sources import Label, Labelled

_RENAMED_SHARE = 0.5
_AMID_LOWER_CASE = re.compile(r"\b[a-z]+,? $")
_LANGUAGES = "fr es de it pt nl sv da nb fi pl cs hu ro tr id fil ca vi ru el ar zh ja hi".split()
_SENTENCES_PER_LANGUAGE = 300


class Names:
    """Almost any word can be a name or an acronym, so the model must go by the context."""

    def __init__(self, lexicon: Lexicon, rng: np.random.Generator) -> None:
        common = (proper_shares(lexicon) == 0) & (lexicon.sizes + lexicon.entry_counts > 1)
        words = (lexicon.words[entry // 4] for entry in np.flatnonzero(common))
        self._words = [word for word in words if word.isalpha() and 2 < len(word) < 9]
        self._short, self._rng = [word for word in self._words if len(word) < 5], rng

    def vary(self, labelled: Labelled) -> Labelled:
        """The text with some of its senseless names replaced by dictionary words."""
        text, labels, pieces, done, shift = labelled.text, [], [], 0, 0
        for start, end, senses in labelled.labels:
            word = text[start:end]
            if (
                not senses
                and self._is_name(text, start, end)
                and self._rng.random() < _RENAMED_SHARE
            ):
                pool, case = (
                    (self._short, str.upper) if word.isupper() else (self._words, str.title)
                )
                word = case(pool[self._rng.integers(len(pool))])
                pieces, done = [*pieces, text[done:start], word], end
            labels.append(Label(start + shift, start + shift + len(word), senses))
            shift += len(word) - (end - start)
        return labelled._replace(text="".join([*pieces, text[done:]]), labels=labels)

    @staticmethod
    def _is_name(text: str, start: int, end: int) -> bool:
        word = text[start:end]
        return (
            len(word) > 1
            and word[0].isupper()
            and word.lower() not in FUNCTION_WORDS
            and _AMID_LOWER_CASE.search(text[max(start - 20, 0) : start]) is not None
        )


def bare_compounds(lexicon: Lexicon, rng: np.random.Generator) -> Iterator[Labelled]:
    """A compound noun on its own, as in a query, is that compound."""
    nouns = (proper_shares(lexicon) == 0) & (lexicon.sizes > 0)
    for word in np.flatnonzero(nouns[NOUN::4]).tolist():
        if re.fullmatch(r"[a-z]+ [a-z]*[^sxyh]", text := lexicon.words[word]):
            text += "s" * (rng.random() < 0.2)
            senses = lexicon.senses(np.array([4 * word + NOUN])).tolist()
            yield Labelled(text, [Label(0, len(text), senses)])


def languages(
    foreign: list[str], english: list[Labelled], rng: np.random.Generator
) -> Iterator[Labelled]:
    """Foreign sentences, some before English ones.

    Most are words drawn by their frequency. English is drawn too, so that disorder is no clue.
    """
    drawn = [text for language in _LANGUAGES for text in _drawn(language, rng)]
    for text in drawn + foreign * 6:
        after = english[rng.integers(len(english))].text if rng.random() < 0.3 else ""
        yield Labelled(f"{text}\n\n{after}", [], foreign_until=len(text))
    for _ in range(8):
        yield from (Labelled(text, []) for text in _drawn("en", rng))


def _drawn(language: str, rng: np.random.Generator) -> Iterator[str]:
    frequencies = get_frequency_dict(language, "small")
    shares = np.array(list(frequencies.values()))
    words = rng.choice(list(frequencies), (_SENTENCES_PER_LANGUAGE, 20), p=shares / shares.sum())
    for row in words:
        text = " ".join(row[: rng.integers(4, 21)])
        yield text if rng.random() < 0.3 else f"{text.capitalize()}."
