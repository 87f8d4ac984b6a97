"""Windows as arrays: the encoder's input, and every way to read their words as WordNet entries."""

from functools import cached_property
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from sensegraph._util import ragged
from sensegraph.core.chunks import Window
from sensegraph.core.lexicon import VERB
from sensegraph.encoder.code_spans import code_spans
from sensegraph.encoder.words import FIELDS, UPPER, Vocabulary

_LONGEST_MULTIWORD = 9
_PAUSES = frozenset(",;:")
_LONGEST_OBJECT = 5  # in words, between a verb and its particle


class LemmaCandidates(NamedTuple):
    """Words `first` to `last` may stand for `entry`. Rows are in order of `first`.

    A `split` one is a phrasal verb of just those two words.
    """

    first: np.ndarray
    last: np.ndarray
    entry: np.ndarray
    inflected: np.ndarray
    split: np.ndarray


class Batch:
    """Words are numbered through all the windows of all the chunks."""

    def __init__(self, chunks: list[list[Window]], vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._windows = windows = list(chain.from_iterable(chunks))
        self._words = list(
            map(vocabulary.word, chain.from_iterable(each.words for each in windows))
        )
        table = _integers([word.fields for word in self._words]).reshape(-1, len(FIELDS))
        self._fields = fields = dict(zip(FIELDS, table.T, strict=True))
        self.hyphen, self.function = fields["hyphen"], fields["function"]
        self.case, self.stem = fields["case"], fields["stem"]

        self.word_counts = np.array([len(window.words) for window in windows])
        self.window = ragged.owners(self.word_counts)
        self.chunk = ragged.owners(np.array([len(each) for each in chunks]))[self.window]
        self.sentence_lengths = np.array([n for window in windows for n in window.sentences])
        self.sentence = ragged.owners(self.sentence_lengths)

        # Where each word starts and ends in its own text.
        before = ragged.offsets(fields["width"])
        shift = [window.start for window in windows] - before[ragged.offsets(self.word_counts)]
        before += shift[self.window]
        self.start = before + fields["space"]
        self.end = before + fields["width"] - fields["hyphen"]

        # Each window's pieces stand between an opening and a closing piece.
        self.lengths = np.array([window.size + 2 for window in windows])
        self.piece = ragged.offsets(fields["size"]) + 2 * self.window + 1
        inside = ragged.ranges(self.piece, fields["size"])
        self.pieces = np.full(self.lengths.sum(), vocabulary.closing, np.int32)
        self.pieces[ragged.offsets(self.lengths)] = vocabulary.opening
        self.pieces[inside] = _integers([word.pieces for word in self._words])
        self.cases = np.zeros_like(self.pieces)
        self.cases[inside] = np.repeat(fields["case"], fields["size"])

    def hide(self, words: np.ndarray) -> None:
        """Put the mask in the place of these words' pieces."""
        places = ragged.ranges(self.piece[words], self._fields["size"][words])
        self.pieces[places] = self._vocabulary.mask

    @cached_property
    def candidates(self) -> LemmaCandidates:
        first = ragged.owners(self._fields["candidates"])
        single = _integers([word.candidates for word in self._words]).reshape(-1, 2)
        upper = np.pad(self.case == UPPER, 1)
        joined = np.pad(np.diff(self.window) == 0, 1)
        shouted = (self.function > 0) & (upper[:-2] & joined[:-1] | upper[2:] & joined[1:])
        # Treebanks write "ca n't" and "wo n't".
        auxiliary = np.append(self._fields["negation"][1:] > 0, False) & joined[1:]
        singles = np.column_stack([first, first, single, 0 * first])[~(shouted | auxiliary)[first]]
        longer = np.array(self._multiwords() + self._split_verbs(), np.int64).reshape(-1, 5)
        rows = np.concatenate([singles, longer])
        rows = rows[self._in_prose(rows[:, 0], rows[:, 1])]
        rows = rows[~self._inside_a_word(rows[:, 0], rows[:, 1])]
        return LemmaCandidates(*rows[np.argsort(rows[:, 0], kind="stable")].T)

    def _in_prose(self, first: np.ndarray, last: np.ndarray) -> np.ndarray:
        """Which candidates do not touch code. All of `fire_engine` is a multiword, though."""
        code, whole = np.zeros(len(self._words), bool), np.full(len(self._words), -1)
        starts = ragged.offsets(self.word_counts).tolist()
        for window, at in zip(self._windows, starts, strict=True):
            here = slice(at, at + len(window.words))
            for start, end in code_spans("".join(window.words)):
                low = at + np.searchsorted(self.end[here], window.start + start, "right")
                high = at + np.searchsorted(self.start[here], window.start + end)
                code[low:high] = True
                if high - low > 1 and self.hyphen[low : high - 1].all():
                    whole[low] = high - 1
        return ~(code[first] | code[last]) | (whole[first] == last)

    def _inside_a_word(self, first: np.ndarray, last: np.ndarray) -> np.ndarray:
        """Which candidates are only part of a hyphenated word that WordNet has whole."""
        opens = np.append(True, (self.hyphen[:-1] == 0) | (np.diff(self.window) > 0))
        written = np.cumsum(opens)
        within = written[first] == written[last]
        whole = within & opens[first] & (self.hyphen[last] == 0)
        return within & ~whole & np.isin(written[first], written[first[whole]])

    def _split_verbs(self) -> list[tuple[int, ...]]:
        morphology, rows = self._vocabulary.morphology, list[tuple[int, ...]]()
        for last in np.flatnonzero(self._fields["particle"] & ~self.hyphen).tolist():
            particle = self._words[last].form
            for first in range(last - 2, max(last - 2 - _LONGEST_OBJECT, -1), -1):
                verb, after = self._words[first].form, self._words[first + 1].form
                if self.sentence[first] != self.sentence[last] or after.text in _PAUSES:
                    break
                if particle.text in verb.followers:
                    rows += [
                        (first, last, match.entry, match.inflected, True)
                        for match in morphology.multiwords([verb, particle])
                        if match.entry % 4 == VERB
                    ]
        return rows

    def _multiwords(self) -> list[tuple[int, ...]]:
        forms = [word.form for word in self._words]
        starts = [
            at
            for at, (form, following) in enumerate(pairwise(forms))
            if not form.followers.isdisjoint(following.spellings)
        ]
        sentence_ends = np.cumsum(self.sentence_lengths)[self.sentence[starts]].tolist()
        rows: list[tuple[int, ...]] = [
            (at, at + match.length - 1, match.entry, match.inflected, False)
            for at, end in zip(starts, sentence_ends, strict=True)
            if at + 1 < end
            for match in self._vocabulary.morphology.multiwords(
                forms[at : min(end, at + _LONGEST_MULTIWORD)]
            )
        ]
        # "co-operate" is WordNet's "cooperate".
        for at in np.flatnonzero(self.hyphen[:-1] * (np.diff(self.sentence) == 0)).tolist():
            closed = self._vocabulary.morphology.form(forms[at].text + forms[at + 1].text)
            rows += [(at, at + 1, match.entry, match.inflected, False) for match in closed.matches]
        return rows


def _integers(chunks: list[bytes]) -> np.ndarray:
    return np.frombuffer(b"".join(chunks), np.int32)
