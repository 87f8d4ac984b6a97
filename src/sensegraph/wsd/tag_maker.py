"""From ranked answers to `Tag`s, a column at a time."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise, repeat

import numpy as np

from sensegraph._util import ragged
from sensegraph._util.limits import within
from sensegraph.core.lexicon import LEXNAMES, POS, Lexicon
from sensegraph.core.tags import Alternative, Tag
from sensegraph.wsd.decision import Ranking
from sensegraph.wsd.disambiguator import Disambiguator
from sensegraph.wsd.neural.context import Targets


@dataclass(frozen=True)
class TagMaker:
    min_probability: float
    alternatives: int

    def __post_init__(self) -> None:
        within("min-probability", self.min_probability, 0, 1)
        within("alternatives", self.alternatives, 0, 1000)

    def tags(
        self,
        disambiguator: Disambiguator,
        chunks: Sequence[tuple[int | str, int, str]],
        targets: Targets,
        ranking: Ranking,
    ) -> tuple[list[int], list[Tag]]:
        """The chunk that each answered target is in, and its tag.

        A chunk is a document's name, an offset, and the document's text from there.
        """
        lexicon = disambiguator.lexicon
        shares = (ranking.probabilities * np.repeat(targets.certainty, ranking.counts)).round(4)
        best = ragged.offsets(ranking.counts)
        kept = np.flatnonzero(ranking.counts)
        kept = kept[shares[best[kept]] >= self.min_probability]
        best, extra = best[kept], np.minimum(ranking.counts[kept] - 1, self.alternatives)
        rest = ragged.ranges(best + 1, extra)
        others = tuple(
            map(Alternative, *_described(lexicon, ranking.senses[rest]), shares[rest].tolist())
        )
        owners, start, end, sentence, entry = (column[kept].tolist() for column in targets[:5])
        places = [chunks[number] for number in owners]
        senses = ranking.senses[best]
        keys, synsets, glosses = _described(lexicon, senses)
        columns: list[Iterable] = [
            [name for name, _, _ in places],
            start,
            end,
            [
                text[low - offset : high - offset]
                for (_, offset, text), low, high in zip(places, start, end, strict=True)
            ],
            sentence,
            [key.partition("%")[0] for key in keys],
            [POS[each % 4] for each in entry],
            keys,
            synsets,
            glosses,
            [LEXNAMES[number] for number in lexicon.lexnames[lexicon.synsets[senses]].tolist()],
            shares[best].tolist(),
            [others[low:high] for low, high in pairwise([0, *np.cumsum(extra).tolist()])],
        ]
        clusters = disambiguator.clusters
        columns.append(
            repeat(None) if clusters is None else [_cluster(lexicon, clusters, s) for s in senses]
        )
        particles = (
            column[kept].tolist() for column in (targets.particle_start, targets.particle_end)
        )
        columns.append([span if span[0] >= 0 else None for span in zip(*particles, strict=True)])
        return owners, list(map(Tag, *columns))


def _described(lexicon: Lexicon, senses: np.ndarray) -> tuple[list[str], list[str], list[str]]:
    keys, names, glosses = lexicon.keys, lexicon.names, lexicon.glosses
    synsets = lexicon.synsets[senses].tolist()
    return (
        [keys[sense] for sense in senses.tolist()],
        [names[synset] for synset in synsets],
        [glosses[synset] for synset in synsets],
    )


def _cluster(lexicon: Lexicon, clusters: np.ndarray, sense: int) -> tuple[str, ...]:
    start, stop = lexicon.first_sense[lexicon.entries[sense] :][:2].tolist()
    return tuple(lexicon.keys[s] for s in range(start, stop) if clusters[s] == clusters[sense])
