"""Chen and Liu's linker: the sense whose profile of related words is nearest the other end."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import tee

import numpy as np
from scipy import sparse

from sensegraph._util import progress, ragged
from sensegraph._util.workers import THREADS, Workers
from sensegraph.core.graph_arrays import GraphArrays, row_means
from sensegraph.core.options import Filter, LinkOptions
from sensegraph.core.schema import HOLONYMS
from sensegraph.linking.evidence import Evidence
from sensegraph.linking.ngd import binary

_LEVELS = (1 << 20) - 1
_WORDS_PER_TASK = 200


def profiles(
    knowledge: GraphArrays, glosses: sparse.csr_array, resources: Iterable[str], synsets: np.ndarray
) -> sparse.csr_array:
    """`synsets` by words. A resource such as `hyponymy-gloss` names the steps to take, in order."""
    up, lemmas = knowledge.hypernyms, knowledge.lemmas
    steps = {
        "hypernymy": up,
        "hyponymy": up.T.tocsr(),
        "meronymy": knowledge.adjacency(knowledge.pointers.of(HOLONYMS)),
    }
    chosen = sparse.eye_array(lemmas.shape[0], format="csr", dtype=np.float32)[synsets]
    total = sparse.csr_array((len(synsets), lemmas.shape[1]), dtype=np.float32)
    for resource in resources:
        reached = chosen
        for step in resource.split("-"):
            reached = reached @ steps[step] if step in steps else reached
        total = total + reached @ (glosses if resource.endswith("gloss") else lemmas)
    return binary(total)


def distances(
    evidence: Evidence, wanted: np.ndarray, options: LinkOptions, workers: Workers = THREADS
) -> np.ndarray:
    """For each candidate of each wanted end, the mean NGD of its profile to the other end.

    A phrase has no useful count in a small corpus, so each of its words is measured alone.
    """
    ends, sizes = evidence.ends, evidence.ends.sizes(wanted)
    synsets, profile_of = np.unique(ends.lexicon.synsets[ends.term_senses], return_inverse=True)
    used = np.zeros(len(synsets), bool)
    one_of_each_term = wanted[np.unique(ends.term[wanted], return_index=True)[1]]
    used[profile_of[ends.candidates(one_of_each_term)]] = True
    table = profiles(
        evidence.knowledge, evidence.background.gloss_words, options.resources, synsets[used]
    )
    profile_of, first_rows = (np.cumsum(used) - 1)[profile_of], ragged.offsets(sizes)
    # An end with one candidate needs no score.
    shares = sparse.csc_array(row_means(ends.other_words(wanted)) * (sizes > 1)[:, None])
    shares.eliminate_zeros()
    words = np.flatnonzero(np.diff(shares.indptr))
    closeness, shares = evidence.closeness(words, options.corpus), shares[:, words]

    def tasks() -> Iterator[tuple[np.ndarray, np.ndarray, tuple]]:
        for first in range(0, len(words), _WORDS_PER_TASK):
            cells = shares[:, first : first + _WORDS_PER_TASK].tocoo()
            counts = sizes[cells.row]
            asked = np.repeat(cells.col, counts), profile_of[ends.candidates(wanted[cells.row])]
            rows = ragged.ranges(first_rows[cells.row], counts)
            yield (
                rows,
                np.repeat(cells.data, counts),
                (closeness[first : first + _WORDS_PER_TASK], *asked),
            )

    result, (ours, theirs) = np.ones(sizes.sum(), np.float32), tee(tasks())
    means = workers.map(partial(_means, table, options), (task for _, _, task in theirs))
    with progress.bar("Scoring profiles", len(words), "words") as bar:
        for found, (rows, weights, (near, _, _)) in zip(means, ours, strict=True):
            np.subtract.at(result, rows, (found * weights).astype(np.float32))
            bar.update(near.shape[0])
    return result


def _means(table: sparse.csr_array, options: LinkOptions, task: tuple) -> np.ndarray:
    """For pairs of a row of `closeness`, in order, and a profile: the filtered mean closeness."""
    closeness, words, wanted = task
    bounds = np.searchsorted(words, np.arange(closeness.shape[0] + 1))
    lengths = np.diff(table.indptr)
    near, means = np.zeros(table.shape[1], np.float32), np.empty(len(words))
    for word in range(closeness.shape[0]):
        pairs, met = slice(*bounds[word : word + 2]), slice(*closeness.indptr[word : word + 2])
        distinct, back = np.unique(wanted[pairs], return_inverse=True)
        terms = table.indices[ragged.ranges(table.indptr[distinct], lengths[distinct])]
        near[closeness.indices[met]] = closeness.data[met]
        means[pairs] = filtered_means(near[terms], lengths[distinct], options)[back]
        near[closeness.indices[met]] = 0
    return means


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
