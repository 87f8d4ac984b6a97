"""What a sense's example sentences add to its vector: the mean of their words' queries."""

import numpy as np
from safetensors.numpy import load_file, save_file
from scipy.sparse import csr_array
from sklearn.linear_model import Ridge

from sensegraph._util import disk
from sensegraph.encoder.spec import ModelSpec
from sensegraph.encoder.vectors import unit
from sensegraph.wsd.neural.scorer import span_vectors
from training.tagger.calibrate import labelled_batches, open_model
from training.tagger.material import Material

_SHRINKAGE = 1.5  # as so many examples that are just what the gloss predicts


def add_prototypes(spec: ModelSpec, material: Material) -> None:
    """A linear map predicts any synset's mean query from its vector. Examples correct that."""
    model, vectors = open_model(spec, material, None)
    lexicon, query, queries, synsets = material.lexicon, spec.description.outputs.query, [], []
    for batch, words, _, gold in labelled_batches(model, material.examples):
        queries.append(span_vectors(words, batch.candidates).outputs[list(gold), query])
        synsets += [lexicon.synsets[senses[0]] for senses in gold.values()]
    found = np.concatenate(queries)
    found = unit(found - found.mean(axis=0))
    seen, row, counts = np.unique(synsets, return_inverse=True, return_counts=True)
    means = csr_array((1 / counts[row], (row, np.arange(len(row))))) @ found
    ridge = Ridge(alpha=1.0).fit(vectors[seen, query], means)
    rest = (means - ridge.predict(vectors[seen, query])) * (counts / (counts + _SHRINKAGE))[:, None]
    step = abs(rest).max() / 127
    weights = load_file(spec.weights) | {
        "examples.map": np.ascontiguousarray(ridge.coef_.T, np.float16),
        "examples.ids": np.array([lexicon.synset_ids[each] for each in seen], "S10")[:, None].view(
            np.uint8
        ),
        "examples.rest": np.round(rest / step).astype(np.int8),
        "examples.step": np.array([step], np.float32),
    }
    with disk.replacing(spec.weights) as scratch:
        save_file(weights, scratch)
