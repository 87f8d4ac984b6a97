"""The senses of the words in WordNet's glosses, by our tagger, in place of eXtended WordNet."""

from pathlib import Path

import numpy as np

from sensegraph import arrays, disk, progress, ragged
from sensegraph.cache import Snapshot
from sensegraph.encoder.glosses import gloss_texts
from sensegraph.options import GraphPart
from sensegraph.text.parts import Part, loads
from sensegraph.workers.threads import in_threads
from sensegraph.wsd.context import ContextModel
from sensegraph.wsd.model import WEIGHTS


def gloss_tags(snapshot: Snapshot, cache: Path) -> np.ndarray:
    """Rows of a synset, a sense in its gloss, and that sense's probability."""
    name = f"glosses-{snapshot.knowledge.wordnet_digest}-{disk.checksum(WEIGHTS)}.npy"
    return arrays.mapped(
        cache / name, lambda: _tag(ContextModel.open(snapshot, cache, GraphPart.WORDNET))
    )


def _tag(model: ContextModel) -> np.ndarray:
    lexicon = model.knowledge.lexicon
    texts = gloss_texts(lexicon)  # a synset's own words, then its gloss
    gloss_starts = np.array([len(t) - len(g) for t, g in zip(texts, lexicon.glosses, strict=True)])

    def tag(load: list[Part[int]]) -> tuple[int, np.ndarray]:
        found, probabilities = model.read(load)
        synsets = np.array([part.note for part in load], int)[found.part]
        best = ragged.argmax(probabilities, lexicon.sizes[found.entry])
        senses = lexicon.senses(found.entry)[best]
        rows = np.column_stack([synsets, senses, probabilities[best] * found.certainty])
        return sum(part.last for part in load), rows[found.start >= gloss_starts[synsets]]

    pieces = []
    with progress.bar("Tagging glosses", len(texts), "glosses") as bar:
        for count, rows in in_threads(tag, loads(enumerate(texts), model.vocabulary)):
            pieces.append(rows)
            bar.update(count)
    return np.concatenate(pieces)
