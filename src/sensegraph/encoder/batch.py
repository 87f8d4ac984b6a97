"""Windows as arrays: the encoder's input, and every way to read their words as WordNet entries."""

from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise

import numpy as np

from sensegraph._util import ragged
from sensegraph.core.chunks import Window
from sensegraph.encoder.words import FIELDS, UPPER, Vocabulary

_LONGEST_MULTIWORD = 9


@dataclass(frozen=True)
class LemmaCandidates:
    """Words `first` to `last` may stand for `entry`. Rows are in order of `first`."""

    first: np.ndarray
    last: np.ndarray
    entry: np.ndarray
    inflected: np.ndarray


class Batch:
    """Words are numbered through all the windows."""

    def __init__(self, windows: list[Window], vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._words = list(
            map(vocabulary.word, chain.from_iterable(each.words for each in windows))
        )
        table = _integers([word.fields for word in self._words]).reshape(-1, len(FIELDS))
        self._fields = fields = dict(zip(FIELDS, table.T, strict=True))
        self.hyphen, self.function = fields["hyphen"], fields["function"]
        self.certain = fields["certain"] > 0

        self.word_counts = np.array([len(window.words) for window in windows])
        self.window = ragged.owners(self.word_counts)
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
    def readings(self) -> LemmaCandidates:
        first = ragged.owners(self._fields["readings"])
        single = _integers([word.readings for word in self._words]).reshape(-1, 2)
        upper = np.pad(self._fields["case"] == UPPER, 1)
        joined = np.pad(np.diff(self.window) == 0, 1)
        shouted = (self.function > 0) & (upper[:-2] & joined[:-1] | upper[2:] & joined[1:])
        singles = np.column_stack([first, first, single])[~shouted[first]]
        rows = np.concatenate([singles, self._multiwords()])
        return LemmaCandidates(*rows[np.argsort(rows[:, 0], kind="stable")].T)

    def _multiwords(self) -> np.ndarray:
        forms = [word.form for word in self._words]
        starts = [
            at
            for at, (form, following) in enumerate(pairwise(forms))
            if not form.followers.isdisjoint(following.spellings)
        ]
        sentence_ends = np.cumsum(self.sentence_lengths)[self.sentence[starts]].tolist()
        rows = [
            (at, at + match.length - 1, match.entry, match.inflected)
            for at, end in zip(starts, sentence_ends, strict=True)
            if at + 1 < end
            for match in self._vocabulary.morphology.multiwords(
                forms[at : min(end, at + _LONGEST_MULTIWORD)]
            )
        ]
        # "co-operate" is WordNet's "cooperate".
        for at in np.flatnonzero(self.hyphen[:-1] * (np.diff(self.sentence) == 0)).tolist():
            closed = self._vocabulary.morphology.form(forms[at].text + forms[at + 1].text)
            rows += [(at, at + 1, match.entry, match.inflected) for match in closed.matches]
        return np.array(rows, np.int64).reshape(-1, 4)


def _integers(chunks: list[bytes]) -> np.ndarray:
    return np.frombuffer(b"".join(chunks), np.int32)
