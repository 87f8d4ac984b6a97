"""The two baselines."""

import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from sensegraph.core.contexts import Context
from sensegraph.core.lexicon import Lexicon


@dataclass(frozen=True)
class FirstSense:
    lexicon: Lexicon

    def scores(self, contexts: Iterable[Context]) -> Iterator[np.ndarray]:
        for context in contexts:
            yield self.lexicon.first_sense_scores(self.lexicon.senses(context.entry))


@dataclass(frozen=True)
class RandomSense:
    lexicon: Lexicon

    def scores(self, contexts: Iterable[Context]) -> Iterator[np.ndarray]:
        for context in contexts:
            # Seeded by the text, so that a run can be repeated.
            random = np.random.default_rng(zlib.crc32(context.text.encode(errors="replace")))
            yield 1 + 1e-6 * random.random(self.lexicon.sizes[context.entry].sum())
