"""From each source's triples to one concept-by-feature matrix, and from that to a space."""

from collections.abc import Mapping

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from sensegraph._util import progress
from sensegraph._util.errors import SensegraphError
from sensegraph.wsd.blending.relations import ASSOCIATED, Triples
from sensegraph.wsd.blending.space import Space, Vectors

# A feature or concept with fewer cells does little to the axes, and they are most of the matrix.
_FEWEST_CELLS = 3
_WORTH_PRUNING = 100_000  # cells
_FEATURES_KEPT = 50_000
_ROUNDING = 1e-5  # in single precision


class Blend:
    """A feature's code is `size * slot + concept`. Slot 0 is `associated`; other relations have
    two, for the concept at their end and at their start."""

    def __init__(self, size: int, damped: bool) -> None:
        self._size, self._damped = size, damped
        self._slots = {ASSOCIATED: 0}

    def matrix(self, source: list[Triples]) -> sparse.csr_array:
        """Concepts by feature codes."""
        rows, codes, weights = [np.zeros(0, int)], [np.zeros(0, int)], [np.zeros(0)]
        for relation, start, end, weight in source:
            slot = self._slots.setdefault(relation, 2 * len(self._slots) - 1)
            rows += [start, end]
            codes.append(self._size * slot + end.astype(np.int64))
            codes.append(self._size * (slot + (slot > 0)) + start.astype(np.int64))
            weights += [weight, weight]
        cells = (
            np.concatenate(weights, dtype=np.float32),
            (np.concatenate(rows), np.concatenate(codes)),
        )
        matrix = sparse.csr_array(cells, (self._size, 1 << 50))
        matrix.eliminate_zeros()
        if self._damped:
            matrix.data = np.sign(matrix.data) * np.log1p(abs(matrix.data))
        return matrix

    def mix(
        self, sources: Mapping[str, list[Triples]], emphasis: Mapping[str, float]
    ) -> tuple[sparse.csr_array, np.ndarray]:
        """The sum of the sources, each with a top singular value of 1, and its columns' codes."""
        matrices = {name: self.matrix(source) for name, source in sources.items()}
        matrices = {name: matrix for name, matrix in matrices.items() if matrix.nnz}
        if not matrices:
            raise SensegraphError("The chosen sources are empty, so there is nothing to blend.")
        codes = np.unique(np.concatenate([np.unique(each.indices) for each in matrices.values()]))
        total = sparse.csr_array((self._size, len(codes)), dtype=np.float32)
        for name, matrix in matrices.items():
            columns = np.searchsorted(codes, matrix.indices).astype(np.int32)
            part = sparse.csr_array(
                (matrix.data, columns, matrix.indptr.astype(np.int32)), total.shape
            )
            top = randomized_svd(part, 1, n_oversamples=3, n_iter=4, random_state=0)[1][0]
            total += part * np.float32(emphasis.get(name, 1) / top)
        return total, codes

    def space(
        self, matrix: sparse.csr_array, codes: np.ndarray, axes: int, words: int, phrases: list[str]
    ) -> Space:
        fewest = _FEWEST_CELLS if matrix.nnz > _WORTH_PRUNING else 1
        uses = np.bincount(matrix.indices, minlength=len(codes))
        shared = matrix[:, uses >= fewest]
        known = np.diff(shared.indptr)
        if not (known >= fewest).any():
            raise SensegraphError("The chosen sources share too few features to blend.")
        progress.say(f"Finding {axes} axes in {shared.nnz:,} cells")
        left, values, right = randomized_svd(
            shared[known >= fewest], axes, n_iter=2, random_state=0
        )
        real = np.count_nonzero(values > _ROUNDING * values[0])  # a small blend has fewer axes
        # What the SVD left out is placed by what it has in common with the rest.
        concepts = Vectors.of(_project(shared, right[:real].T))
        del right
        left, values, columns = left[:, :real], values[:real], matrix[known >= fewest].T.tocsr()

        associated = np.zeros((words, real), np.float32)
        associated[codes[codes < words]] = _project(columns[codes < words], left) / values
        typed = np.flatnonzero(codes >= self._size)
        typed = typed[np.argsort(-uses[typed], kind="stable")[:_FEATURES_KEPT]]
        slots, ends = np.divmod(codes[typed], self._size)
        names = list(self._slots)
        return Space(
            concepts=concepts,
            phrases=phrases,
            known=known,
            associated=Vectors.of(associated),
            features=Vectors.of(_project(columns[typed], left) / values),
            feature_relations=[names[(slot + 1) // 2] for slot in slots.tolist()],
            feature_concepts=ends,
            feature_at_end=slots % 2 == 1,
        )


def _project(rows: sparse.csr_array, axes: np.ndarray) -> np.ndarray:
    """A row that lies outside the axes gets zeros, since rounding would give it some direction."""
    placed = rows @ np.ascontiguousarray(axes)
    placed[np.einsum("ij,ij->i", placed, placed) < _ROUNDING**2 * rows.power(2).sum(axis=1)] = 0
    return placed
