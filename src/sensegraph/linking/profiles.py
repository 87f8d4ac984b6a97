"""Chen and Liu's linker: the sense whose profile of related words is nearest the other end."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import sparse

from sensegraph._util import progress, ragged
from sensegraph._util.workers import THREADS, Workers
from sensegraph.core.graph_arrays import GraphArrays, row_means
from sensegraph.core.options import Filter, LinkOptions
from sensegraph.core.schema import HOLONYMS
from sensegraph.linking.evidence import Evidence
from sensegraph.linking.ngd import binary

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


@dataclass(frozen=True)
class _Comparisons:
    """Pairs of a word and a profile, sorted by word."""

    closeness: sparse.csr_array  # the words here by all words
    word: np.ndarray  # a row of `closeness`
    profile: np.ndarray
    candidate: np.ndarray  # whose distance the pair counts toward
    share: np.ndarray  # of the word in its concept


def distances(
    evidence: Evidence, wanted: np.ndarray, options: LinkOptions, workers: Workers = THREADS
) -> np.ndarray:
    """For each candidate of each wanted end, the mean NGD of its profile to the other end.

    A phrase has no useful count in a small corpus, so each of its words is measured alone.
    """
    ends, sizes = evidence.ends, evidence.ends.sizes(wanted)
    set_synsets = ends.lexicon.synsets[ends.set_senses]
    one_of_each_set = wanted[np.unique(ends.candidate_set[wanted], return_index=True)[1]]
    synsets = np.unique(set_synsets[ends.candidates(one_of_each_set)])
    table = profiles(
        evidence.knowledge, evidence.background.gloss_words, options.resources, synsets
    )
    profile_of, first_candidates = np.searchsorted(synsets, set_synsets), ragged.offsets(sizes)
    # An end with one candidate needs no score.
    shares = sparse.csc_array(row_means(ends.other_words(wanted)) * (sizes > 1)[:, None])
    shares.eliminate_zeros()
    words = np.flatnonzero(np.diff(shares.indptr))
    closeness = evidence.closeness(words, options.corpus)

    def comparisons(first: int) -> _Comparisons:
        step = slice(first, first + _WORDS_PER_TASK)
        cells = shares[:, words[step]].tocoo()
        counts = sizes[cells.row]
        return _Comparisons(
            closeness=closeness[step],
            word=np.repeat(cells.col, counts),
            profile=profile_of[ends.candidates(wanted[cells.row])],
            candidate=ragged.ranges(first_candidates[cells.row], counts),
            share=np.repeat(cells.data, counts),
        )

    result, firsts = np.ones(sizes.sum(), np.float32), range(0, len(words), _WORDS_PER_TASK)
    compared = workers.map(partial(_compare, table, options), map(comparisons, firsts))
    with progress.bar("Scoring profiles", len(words), "words") as bar:
        for first, (candidates, nearness) in zip(firsts, compared, strict=True):
            np.subtract.at(result, candidates, nearness)
            bar.update(min(_WORDS_PER_TASK, len(words) - first))
    return result


def _compare(
    table: sparse.csr_array, options: LinkOptions, pairs: _Comparisons
) -> tuple[np.ndarray, np.ndarray]:
    """Each pair's candidate, and how much nearer the word brings it to the other end."""
    closeness, lengths = pairs.closeness, np.diff(table.indptr)
    bounds = np.searchsorted(pairs.word, np.arange(closeness.shape[0] + 1))
    dense_row, means = np.zeros(table.shape[1], np.float32), np.empty(len(pairs.word))
    for word in range(closeness.shape[0]):
        here, met = slice(*bounds[word : word + 2]), slice(*closeness.indptr[word : word + 2])
        distinct, back = np.unique(pairs.profile[here], return_inverse=True)
        terms = table.indices[ragged.ranges(table.indptr[distinct], lengths[distinct])]
        dense_row[closeness.indices[met]] = closeness.data[met]
        means[here] = filtered_means(dense_row[terms], lengths[distinct], options)[back]
        dense_row[closeness.indices[met]] = 0
    return pairs.candidate, (means * pairs.share).astype(np.float32)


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
        # A distance is below 1, so one sort orders the profiles and, within each, its terms.
        nearest_first = np.sort(owners + (1 - values.astype(float))) - owners
        places = np.arange(len(owners)) - ragged.offsets(counts)[owners]
        values = np.where(places < kept[owners], 1 - nearest_first, 0)
    return np.bincount(owners, values, minlength=len(lengths)) / np.maximum(kept, 1)
