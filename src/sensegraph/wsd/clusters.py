"""Groups of a word's near-duplicate senses. Each sense is given the first sense of its group."""

from pathlib import Path

import numpy as np

from sensegraph._util.errors import SensegraphError
from sensegraph.core.lexicon import Lexicon
from sensegraph.loaders.files import read_lines


def read_clusters(path: Path, lexicon: Lexicon) -> np.ndarray:
    """From a file with the keys of one cluster on each line, as task 7 has them."""
    clusters, known = np.arange(len(lexicon.keys)), False
    for number, line in enumerate(read_lines(path), 1):
        keys = line.split()
        if not all("%" in key for key in keys):
            raise SensegraphError(
                f"{path}, line {number}: expected sense keys like bank%1:17:01::."
            )
        senses = [sense for key in keys if (sense := lexicon.sense(key)) is not None]
        if senses:
            clusters[senses], known = min(senses), True
    if not known:
        raise SensegraphError(f"{path} holds no sense key of WordNet 3.0.")
    return clusters


def derive_clusters(
    lexicon: Lexicon, vectors: np.ndarray, thresholds: tuple[float, ...]
) -> np.ndarray:
    """Average-link clustering of each entry's sense vectors."""
    from scipy.cluster.hierarchy import fcluster, linkage

    clusters = np.arange(len(lexicon.keys))
    for entry in np.flatnonzero(lexicon.sizes > 1).tolist():
        start, stop = lexicon.first_sense[entry : entry + 2]
        tree = linkage(vectors[lexicon.synsets[start:stop]], "average", "cosine")
        groups = fcluster(tree, 1 - thresholds[entry % 4], "distance")
        _, firsts, group = np.unique(groups, return_index=True, return_inverse=True)
        clusters[start:stop] = start + firsts[group]
    return clusters
