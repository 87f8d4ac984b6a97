"""GM and ExtGM (Chen and Liu 2011): a sense scores by its nearness to the context's senses."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from sensegraph import ragged
from sensegraph.contexts import Context
from sensegraph.cypher.store import Store
from sensegraph.knowledge import Knowledge
from sensegraph.options import Engine, MethodName, MethodOptions
from sensegraph.wsd.distances import CypherExpander, Expander, MatrixExpander, Reach, between

_TARGETS_PER_BLOCK = 500


@dataclass(frozen=True)
class Scoring:
    max_length: int
    window: int  # sentences on either side
    distance_power: float  # a path weighs 1 / length ** this
    context_prior: float  # powers of the prior, for a context's sense and for the candidate
    own_prior: float
    degree_power: float  # a well-connected sense is near everything, so it counts for less


PAPER = Scoring(
    max_length=4, window=1, distance_power=1, context_prior=0, own_prior=0, degree_power=0
)
# Chosen on SemCor by training/tune_paths.py.
TUNED = Scoring(
    max_length=3, window=5, distance_power=2, context_prior=1, own_prior=0.5, degree_power=0
)


class Paths:
    def __init__(self, knowledge: Knowledge, store: Store, options: MethodOptions) -> None:
        self._knowledge, self._store, self._engine = knowledge, store, options.engine
        asked = {
            name: value
            for name in ("max_length", "window")
            if (value := getattr(options, name)) is not None
        }
        self.scoring = replace(PAPER if options.paper else TUNED, **asked)
        self.reach = Reach(options.graph, self.scoring.max_length, options.method == MethodName.GM)
        self._matrices = MatrixExpander(knowledge, self.reach)

    @contextmanager
    def _expander(self) -> Iterator[Expander]:
        if self._engine == Engine.MATRIX:
            yield self._matrices
        else:
            with self._store.reading() as session:
                yield CypherExpander(session, self._knowledge, self.reach)

    def scores(self, contexts: Iterable[Context]) -> Iterator[np.ndarray]:
        with self._expander() as expander:
            for context in contexts:
                # Overlapping windows share one query, so no synset is expanded twice.
                starts = range(0, len(context.entry), _TARGETS_PER_BLOCK)
                yield np.concatenate([[], *(self._block(context, at, expander) for at in starts)])

    def _block(self, context: Context, first: int, expander: Expander) -> np.ndarray:
        lexicon, scoring = self._knowledge.lexicon, self.scoring
        block = slice(first, first + _TARGETS_PER_BLOCK)
        entries, sentences = context.entry[block], context.sentence[block]
        around = slice(
            *np.searchsorted(
                context.sentence,
                [sentences[0] - scoring.window, sentences[-1] + scoring.window + 1],
            )
        )
        clues, clue_of = np.unique(context.entry[around], return_inverse=True)
        # Targets by clues: the other lemmas in each target's window, each counted once.
        sees = np.zeros((len(entries), len(clues)), bool)
        rows, columns = np.nonzero(
            abs(sentences[:, None] - context.sentence[around]) <= scoring.window
        )
        sees[rows, clue_of[columns]] = True
        sees &= (entries[:, None] // 4 != clues // 4) & (lexicon.sizes[entries] > 1)[:, None]

        senses, owner = lexicon.senses(entries), ragged.owners(lexicon.sizes[entries])
        if not sees.any():
            return np.zeros(len(senses))
        sources, source_of = np.unique(lexicon.synsets[senses], return_inverse=True)
        clue_senses = lexicon.senses(clues)
        targets, target_of = np.unique(lexicon.synsets[clue_senses], return_inverse=True)
        members = sparse.csr_array(
            (
                self._weights(clue_senses, scoring.context_prior),
                (target_of, ragged.owners(lexicon.sizes[clues])),
            )
        )
        rings = expander.around(targets.tolist())
        source_rings = [rings[at] for at in np.searchsorted(targets, sources)]
        lengths = between(source_rings, rings, self.reach, len(lexicon.synset_ids))
        nearness = np.concatenate([[0], np.arange(1.0, 7) ** -scoring.distance_power])[lengths]
        support = ((nearness @ members)[source_of] * sees[owner]).sum(axis=1)
        # Rounding lets equal sums tie, whatever the order of their terms.
        return (support * self._weights(senses, scoring.own_prior)).round(10)

    def _weights(self, senses: np.ndarray, prior_power: float) -> np.ndarray:
        lexicon = self._knowledge.lexicon
        degrees = np.diff(self._matrices.steps.indptr)[lexicon.synsets[senses]]
        return lexicon.prior[senses] ** prior_power / (1 + degrees) ** self.scoring.degree_power
