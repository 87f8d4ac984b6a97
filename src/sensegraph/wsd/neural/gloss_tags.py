"""The senses of the words in WordNet's glosses, by our tagger, in place of eXtended WordNet."""

from pathlib import Path

import numpy as np

from sensegraph._util import progress, ragged
from sensegraph._util.cache import Cache, Provenance
from sensegraph._util.workers.threads import in_threads
from sensegraph.core.chunks import DocumentChunk
from sensegraph.core.options import GraphPart
from sensegraph.cypher.snapshot import Snapshot
from sensegraph.encoder.glosses import gloss_texts
from sensegraph.encoder.spec import ModelSpec
from sensegraph.encoder.work_batches import work_batches
from sensegraph.wsd.neural.context import ContextModel


def gloss_tags(snapshot: Snapshot, cache: Path) -> np.ndarray:
    """Rows of a synset, a sense in its gloss, and that sense's probability."""
    spec = ModelSpec.shipped()  # the graph has one set of GLOSS edges, whichever model reads it
    inputs = {"model": spec.digest, "wordnet": snapshot.knowledge.wordnet_digest}
    return Cache(cache).array(
        Provenance("gloss-tags", 1, inputs),
        lambda: _tag(ContextModel.open(spec, snapshot, cache, GraphPart.WORDNET)),
    )


def _tag(model: ContextModel) -> np.ndarray:
    lexicon = model.knowledge.lexicon
    texts = gloss_texts(lexicon)  # a synset's own words, then its gloss
    gloss_starts = np.array([len(t) - len(g) for t, g in zip(texts, lexicon.glosses, strict=True)])

    def tag(work: list[DocumentChunk[int]]) -> tuple[int, np.ndarray]:
        found, probabilities, _ = model.find_targets(work)
        synsets = np.array([chunk.payload for chunk in work], int)[found.chunk]
        best = ragged.argmax(probabilities, lexicon.sizes[found.entry])
        senses = lexicon.senses(found.entry)[best]
        rows = np.column_stack([synsets, senses, probabilities[best] * found.certainty])
        return sum(chunk.last for chunk in work), rows[found.start >= gloss_starts[synsets]]

    pieces = []
    with progress.bar("Tagging glosses", len(texts), "glosses") as bar:
        for count, rows in in_threads(tag, work_batches(enumerate(texts), model.vocabulary)):
            pieces.append(rows)
            bar.update(count)
    return np.concatenate(pieces)
