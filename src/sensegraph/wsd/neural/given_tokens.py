"""Holding lemma candidates to the tokens, lemmas and parts of speech that came with a text."""

import re
from itertools import chain

import numpy as np

from sensegraph._util import ragged
from sensegraph.core.chunks import DocumentChunk
from sensegraph.core.lexicon import ADJECTIVE, POS, Lexicon
from sensegraph.core.morphology import TWO_FACED_WORDS
from sensegraph.core.parts_of_speech import CLOSED, PROPER_NOUNS, WORDNET_POS
from sensegraph.encoder.batch import Batch, LemmaCandidates

# Added to the log odds of a word that is known to be a noun, verb, adjective or adverb.
_CERTAIN = 30.0
_CHUNK = 1 << 40  # more than any offset, so that a chunk's number and an offset make one position
# By tag: which of WordNet's parts of speech it allows.
_TAGS = {tag: number for number, tag in enumerate(WORDNET_POS)}
_ALLOWS = np.array([[given in (None, pos) for pos in POS] for given in WORDNET_POS.values()])
_CONTENT = np.array(
    [pos not in (None, CLOSED) and tag not in PROPER_NOUNS for tag, pos in WORDNET_POS.items()]
)
# What a tag must cover of a token: not the marks around it, nor a possessive.
_CORE = re.compile(r"[\W_]*+(.*?)(?:['’][sS])?[\W_]*+", re.DOTALL)
_LONGEST_TOKEN = 100


def held_to_tokens(
    work: list[DocumentChunk], batch: Batch, lexicon: Lexicon
) -> tuple[LemmaCandidates, np.ndarray | float]:
    """The batch's candidates that agree with the chunks' tokens, and a bonus for their logits."""
    if not any(chunk.tokens for chunk in work):
        return batch.candidates, 0.0
    tokens = _Tokens(work, batch, lexicon)
    rows = np.column_stack(batch.candidates)
    rows = rows[tokens.agree_with(batch.candidates)]
    rows = np.concatenate([rows, tokens.missing_from(LemmaCandidates(*rows.T))])
    candidates = LemmaCandidates(*rows[np.argsort(rows[:, 0], kind="stable")].T)
    return candidates, _CERTAIN * tokens.have_a_sense(candidates)


class _Tokens:
    """The tokens of all the chunks, beside the words that the batch has cut the same text into."""

    def __init__(self, work: list[DocumentChunk], batch: Batch, lexicon: Lexicon) -> None:
        starts, forms, lemmas, tags = zip(*chain(*(chunk.tokens for chunk in work)), strict=True)
        sizes = np.array([len(chunk.tokens) for chunk in work])
        start = ragged.owners(sizes) * _CHUNK + starts
        self._core = start[:, None] + np.array(list(map(_core, forms)))
        self._words = batch.chunk[:, None] * _CHUNK + np.column_stack([batch.start, batch.end])
        self._function = batch.function > 0
        self._has = sizes[batch.chunk] > 0
        self._of_word = np.searchsorted(start, self._words[:, 1]) - 1

        tag = np.array([_TAGS[each] for each in tags])
        self._allows = _ALLOWS[tag]
        numbers = {each: _word_number(each, lexicon) for each in set(lemmas)}
        self._lemma = np.array([numbers[each] for each in lemmas])
        self._inflected = np.array([f.lower() != e for f, e in zip(forms, lemmas, strict=True)])
        # The parts of speech in which WordNet has the given lemma. With none, it is not used.
        known = lexicon.sizes.reshape(-1, len(POS))[self._lemma] > 0
        self._lemma_in = known & self._allows & (self._lemma >= 0)[:, None]
        # Without a tag, a known lemma shows a sense unless the word may be a name or grammar.
        ordinary = np.array([form.islower() and form not in TWO_FACED_WORDS for form in forms])
        self._content = _CONTENT[tag] | (
            self._lemma_in.any(axis=1) & ordinary & (tag == _TAGS["_"])
        )

    def agree_with(self, candidates: LemmaCandidates) -> np.ndarray:
        first, last = self._of_word[candidates.first], self._of_word[candidates.last]
        word, pos = np.divmod(candidates.entry, len(POS))
        whole = (self._words[candidates.first, 0] <= self._core[first, 0]) & (
            self._words[candidates.last, 1] >= self._core[last, 1]
        )
        lemma_fits = (word == self._lemma[first]) | ~self._lemma_in[first].any(axis=1)
        # An adverb such as "in fact" may be made of any words. A noun or verb holds one.
        counted = np.cumsum(self._allows, axis=0)
        holds_one = counted[last, pos] - counted[first, pos] + self._allows[first, pos] > 0
        fits = np.where(
            first == last,
            self._allows[first, pos] & lemma_fits,
            np.where(candidates.split, self._allows[first, pos], holds_one | (pos >= ADJECTIVE)),
        )
        return ~self._has[candidates.first] | (whole & fits)

    def missing_from(self, candidates: LemmaCandidates) -> np.ndarray:
        """Rows for the given lemmas that their forms do not lead to, as where one is misspelt."""
        starts, ends = self._words.T
        first = np.searchsorted(starts, self._core[:, 0]).clip(max=len(starts) - 1)
        last = np.searchsorted(ends, self._core[:, 1]).clip(max=len(ends) - 1)
        wanted = (self._core == np.column_stack([starts[first], ends[last]])).all(axis=1)
        wanted &= ~self._function[first] & (np.diff(self._core)[:, 0] > 1) & (first <= last)
        wanted &= ~self._stand_alone(candidates)
        token, pos = np.nonzero(self._lemma_in & wanted[:, None])
        entry = len(POS) * self._lemma[token] + pos
        return np.column_stack([first[token], last[token], entry, self._inflected[token], 0 * pos])

    def have_a_sense(self, candidates: LemmaCandidates) -> np.ndarray:
        """Whether each candidate starts at a token that is sure to have a sense."""
        sure = self._content & self._stand_alone(candidates)
        return sure[self._of_word[candidates.first]] & self._has[candidates.first]

    def _stand_alone(self, candidates: LemmaCandidates) -> np.ndarray:
        """Whether each token has a candidate of its own."""
        first = self._of_word[candidates.first]
        own = self._has[candidates.first] & (first == self._of_word[candidates.last])
        return np.bincount(first[own], minlength=len(self._core)) > 0


def _core(form: str) -> tuple[int, int]:
    plain = form.isalpha() or len(form) > _LONGEST_TOKEN
    return (0, len(form)) if plain or not (found := _CORE.fullmatch(form)) else found.span(1)


def _word_number(lemma: str | None, lexicon: Lexicon) -> int:
    word = lexicon.word(lemma.lower().replace("_", " ")) if lemma else None
    return -1 if word is None else word
