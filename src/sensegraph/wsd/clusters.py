"""Groups of a word's near-duplicate senses. Each sense is given the first sense of its group."""

from pathlib import Path

import numpy as np

from sensegraph._util.errors import SensegraphError
from sensegraph.core.lexicon import Lexicon
from sensegraph.loaders.files import read_lines

# The mean cosine above which groups merge, by part of speech. See benchmarks/clusters.py.
THRESHOLDS = (0.6, 0.6, 0.65, 0.75)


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
    lexicon: Lexicon, vectors: np.ndarray, thresholds: tuple[float, ...] = THRESHOLDS
) -> np.ndarray:
    """Average-link clustering of each entry's sense vectors."""
    from scipy.cluster.hierarchy import linkage

    clusters = np.arange(len(lexicon.keys))
    for entry in np.flatnonzero(lexicon.sizes > 1).tolist():
        start, stop = lexicon.first_sense[entry : entry + 2]
        groups = [[sense] for sense in range(start, stop)]
        for left, right, distance, _ in linkage(
            vectors[lexicon.synsets[start:stop]], "average", "cosine"
        ):
            if 1 - distance < thresholds[entry % 4]:
                break
            groups.append(groups[int(left)] + groups[int(right)])
            clusters[groups[-1]] = min(groups[-1])
    return clusters
