"""AnalogySpace for its own sake: what is like a concept, and what probably holds of it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from msgspec import Struct

from sensegraph._util.errors import SensegraphError
from sensegraph.core.lexicon import Lexicon
from sensegraph.core.morphology import Morphology
from sensegraph.wsd.blending.space import Space, Vectors

_WELL_KNOWN = 10  # features; a concept with fewer is like anything that shares one
_ROWS_PER_STEP = 4096


class Similar(Struct, frozen=True):
    """`kind` is `concept`, whose score is a cosine, or `feature`, whose score is the space's
    value for it as a share of the highest."""

    kind: str
    text: str
    score: float


@dataclass(frozen=True)
class Analogies:
    space: Space
    lexicon: Lexicon
    clusters: np.ndarray

    @cached_property
    def _is_sense(self) -> np.ndarray:
        counts = map(len, (self.lexicon.words, self.lexicon.keys, self.space.phrases))
        return np.repeat([False, True, False], list(counts))

    def find(self, text: str) -> int:
        """The concept for a word, phrase, sense key or synset's name."""
        lexicon, phrases = self.lexicon, self.space.phrases
        phrase = " ".join(text.lower().replace("_", " ").split())
        if (synset := lexicon.synset(text)) is not None:
            senses = np.flatnonzero(lexicon.synsets == synset)
            candidates = (len(lexicon.words) + self.clusters[senses]).tolist()
            candidates.sort(key=lambda concept: -self.space.known[concept])
        else:
            morphology = Morphology(lexicon)
            candidates = [] if (word := lexicon.word(phrase)) is None else [word]
            if phrase in phrases:
                candidates.append(len(self.space.known) - len(phrases) + phrases.index(phrase))
            candidates += [match.entry // 4 for match in morphology.whole(morphology.forms(phrase))]
        for concept in candidates:
            if self.space.concepts.lengths[concept] > 0:
                return concept
        raise SensegraphError(
            f"The space knows nothing of {text!r}. Give a word, a concept of ConceptNet's, or a "
            "sense such as bank.n.01."
        )

    def label(self, concept: int) -> str:
        lexicon, sense = self.lexicon, concept - len(self.lexicon.words)
        if sense < 0:
            return lexicon.words[concept]
        if sense < len(lexicon.keys):
            return lexicon.names[lexicon.synsets[sense]]
        return self.space.phrases[sense - len(lexicon.keys)]

    def nearest(self, concept: int, limit: int) -> dict[int, float]:
        """Senses for a sense, and words and phrases for the others, with their cosines."""
        space, is_sense = self.space, self._is_sense
        rows = np.flatnonzero((is_sense == is_sense[concept]) & (space.known > 0))
        if (well_known := space.known[rows] >= _WELL_KNOWN).sum() > 10 * limit:
            rows = rows[well_known]
        cosines = _cosines(space.concepts, rows, space.concepts.directions(concept))
        found: dict[int, float] = {}
        seen = {self.label(concept)}  # the senses of one synset have one label
        for at in np.argsort(-cosines, kind="stable"):
            if len(found) == limit or cosines[at] <= 0:
                break
            if (label := self.label(rows[at])) not in seen:
                found[int(rows[at])] = float(cosines[at])
                seen.add(label)
        return found

    def predicted(self, concept: int, limit: int) -> dict[str, float]:
        space = self.space
        # A feature of a sense would only repeat that of its word.
        rows = np.flatnonzero(
            (space.feature_concepts != concept) & ~self._is_sense[space.feature_concepts]
        )
        values = _cosines(space.features, rows, space.concepts.directions(concept))
        values *= space.features.lengths[rows]
        found: dict[str, float] = {}
        for at in np.argsort(-values, kind="stable"):
            if len(found) == limit or values[at] <= 0:
                break
            row = rows[at]
            ends = self.label(concept), self.label(space.feature_concepts[row])
            start, end = ends if space.feature_at_end[row] else ends[::-1]
            found.setdefault(
                f"{start} -{space.feature_relations[row]}-> {end}", float(values[at] / values.max())
            )
        return found

    def similar(self, concept: int, limit: int) -> list[Similar]:
        concepts = {self.label(each): score for each, score in self.nearest(concept, limit).items()}
        kinds = {"concept": concepts, "feature": self.predicted(concept, limit)}
        return [
            Similar(kind, text, round(score, 3))
            for kind, scores in kinds.items()
            for text, score in scores.items()
        ]


def _cosines(vectors: Vectors, rows: np.ndarray, direction: np.ndarray) -> np.ndarray:
    steps = np.array_split(rows, 1 + len(rows) // _ROWS_PER_STEP)
    return np.concatenate([vectors.directions(step) @ direction for step in steps])
