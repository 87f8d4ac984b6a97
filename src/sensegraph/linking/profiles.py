"""Chen and Liu's linker: the sense whose profile of related words is nearest the other end."""

from collections.abc import Iterable

import numpy as np
from scipy import sparse

from sensegraph import progress, ragged
from sensegraph.cypher.schema import HOLONYMS, HYPERNYMS
from sensegraph.knowledge import Knowledge, row_means
from sensegraph.linking.evidence import Evidence
from sensegraph.linking.ngd import binary
from sensegraph.options import Filter, LinkOptions

_LEVELS = (1 << 20) - 1


def profiles(
    knowledge: Knowledge, glosses: sparse.csr_array, resources: Iterable[str]
) -> sparse.csr_array:
    """Synsets by words. A resource such as `hyponymy-gloss` names the steps to take, in order."""
    up = knowledge.matrix(knowledge.pointers.of(HYPERNYMS))
    steps = {
        "hypernymy": up,
        "hyponymy": up.T.tocsr(),
        "meronymy": knowledge.adjacency(knowledge.pointers.of(HOLONYMS)),
    }
    lemmas = knowledge.lemma_matrix()
    total = sparse.csr_array(lemmas.shape, dtype=np.float32)
    for resource in resources:
        words = glosses if resource.endswith("gloss") else lemmas
        for step in reversed(resource.split("-")):
            words = steps[step] @ words if step in steps else words
        total = total + words
    return binary(total)


def distances(evidence: Evidence, wanted: np.ndarray, options: LinkOptions) -> np.ndarray:
    """For each candidate of each wanted end, the mean NGD of its profile to the other end.

    A phrase has no useful count in a small corpus, so each of its words is measured alone.
    """
    ends, closeness = evidence.ends, evidence.closeness(options.corpus)
    table = profiles(evidence.knowledge, evidence.gloss_words, options.resources)
    lengths = np.diff(table.indptr)
    sizes = ends.sizes(wanted)
    term_synsets = ends.lexicon.synsets[ends.term_senses]
    first_rows = ragged.offsets(sizes)
    # An end with one candidate needs no score.
    shares = sparse.csc_array(row_means(evidence.other_words(wanted)) * (sizes > 1)[:, None])
    shares.eliminate_zeros()
    result = np.ones(sizes.sum())
    near = np.zeros(table.shape[1], np.float32)
    with progress.bar("Scoring profiles", shares.nnz, "pairs") as bar:
        for word in np.flatnonzero(np.diff(shares.indptr)).tolist():
            column, met = (
                slice(*shares.indptr[word : word + 2]),
                slice(*closeness.indptr[word : word + 2]),
            )
            facing = shares.indices[column]
            rows = ragged.ranges(first_rows[facing], sizes[facing])
            synsets = term_synsets[ends.candidates(wanted[facing])]
            distinct, back = np.unique(synsets, return_inverse=True)
            terms = table.indices[ragged.ranges(table.indptr[distinct], lengths[distinct])]
            near[closeness.indices[met]] = closeness.data[met]
            means = filtered_means(near[terms], lengths[distinct], options)
            near[closeness.indices[met]] = 0
            result[rows] -= means[back] * np.repeat(shares.data[column], sizes[facing])
            bar.update(len(facing))
    return result


def filtered_means(values: np.ndarray, lengths: np.ndarray, options: LinkOptions) -> np.ndarray:
    """The mean closeness of the terms that the filter keeps in each profile; 0 if it keeps none."""
    least = 1 - options.threshold if options.filter == Filter.THRESHOLD else 0
    found = values > least
    owners, values = ragged.owners(lengths)[found], values[found]
    counts = np.bincount(owners, minlength=len(lengths))
    if options.filter == Filter.THRESHOLD:
        kept = counts
    elif options.filter == Filter.NONE:
        kept = lengths
    else:
        top_n = options.filter == Filter.TOP_N
        kept = np.minimum(
            lengths, options.top_n if top_n else np.ceil(lengths * options.percent / 100)
        )
        # One sort of integers puts every profile's terms in order, nearest first.
        levels = np.sort(owners << 20 | ((1 - values) * _LEVELS).astype(np.int64)) & _LEVELS
        places = np.arange(len(owners)) - ragged.offsets(counts)[owners]
        values = np.where(places < kept[owners], 1 - levels / _LEVELS, 0)
    return np.bincount(owners, values, minlength=len(lengths)) / np.maximum(kept, 1)
