"""The shipped, model-labelled verdicts on whether a relation holds between two synsets."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from sensegraph._util.columns import places
from sensegraph.core.lexicon import Lexicon
from sensegraph.core.relations import KNOWN_RELATIONS
from sensegraph.encoder.spec import SHIPPED

TABLE = SHIPPED / "linker-verdicts.tsv.gz"
FALSE, PROBABLE, TRUE, UNREAD = range(4)
# Triples number their relations in this order. Any other is -1.
PREDICATES = [f"{prefix}{name}" for prefix in ("", "Not") for name in KNOWN_RELATIONS]
_BITS = 21  # of a key, for each of its parts


@dataclass(frozen=True)
class Triples:
    start: np.ndarray  # synsets
    predicate: np.ndarray
    end: np.ndarray

    @classmethod
    def of(cls, table: pd.DataFrame, lexicon: Lexicon) -> "Triples":
        start, end = (places(table[side], lexicon.synset_ids) for side in ("start_id", "end_id"))
        return cls(start, predicates(table), end)

    def __getitem__(self, rows: np.ndarray) -> "Triples":
        return Triples(self.start[rows], self.predicate[rows], self.end[rows])

    def keys(self) -> np.ndarray:
        return key(self.start, self.predicate, self.end)


def predicates(table: pd.DataFrame) -> np.ndarray:
    """Each row's place in `PREDICATES`."""
    names = table["relation"]
    return places(names.mask(table["negated"], "Not" + names), PREDICATES)


def key(*parts: np.ndarray) -> np.ndarray:
    """One number for up to three synsets or predicates, any of which may be -1."""
    return np.sum([(part.astype(np.int64) + 1) << _BITS * at for at, part in enumerate(parts)], 0)


@dataclass(frozen=True)
class Verdicts:
    triples: Triples
    values: np.ndarray

    @classmethod
    def read(cls, lexicon: Lexicon) -> "Verdicts":
        """Those whose synsets the lexicon has."""
        table = pd.read_csv(TABLE, sep="\t", engine="pyarrow").assign(negated=False)
        triples = Triples.of(table, lexicon)
        every = cls(triples, table["verdict"].to_numpy())
        return every[(triples.start >= 0) & (triples.end >= 0)]

    def __getitem__(self, rows: np.ndarray) -> "Verdicts":
        return Verdicts(self.triples[rows], self.values[rows])

    def without(self, triples: Triples) -> "Verdicts":
        return self[~np.isin(self.triples.keys(), triples.keys())]

    def true_shares(self, synsets: int) -> np.ndarray:
        """For each synset, the smoothed share of its triples that are true."""
        ends = np.concatenate([self.triples.start, self.triples.end])
        true = np.bincount(ends, np.tile(self.values / TRUE, 2), synsets)
        return (true + 1) / (np.bincount(ends, minlength=synsets) + 3)

    def on(self, triples: Triples) -> np.ndarray:
        """Each triple's verdict, or `UNREAD`."""
        found = self._index.get_indexer(pd.Index(triples.keys()))
        return np.append(self.values, UNREAD)[found]

    @cached_property
    def _index(self) -> pd.Index:
        return pd.Index(self.triples.keys())
