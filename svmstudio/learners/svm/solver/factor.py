"""A low-rank factor G of the kernel matrix, by pivoted Cholesky."""

from typing import Any

import numpy as np

from svmstudio.core import parallel
from svmstudio.core.arrays import EPSILON, Floats
from svmstudio.core.tasks import Task
from svmstudio.learners.svm.solver.problem import Rows

_CHUNK_FLOPS = 2e8
# So many narrow rows stay in the processor's cache between their scaling and their product.
_CACHED_ROWS = 2048


class Factor:
    """βᵀGGᵀβ = βᵀKβ whenever Σβ = 0. It is grown on demand, and keeps what it has.

    Feature space is shifted to put the first row at its origin. That leaves the problem alone,
    and makes a kernel that is PSD only on zero-sum vectors, like thin plate, PSD outright.
    """

    def __init__(self, rows: Rows) -> None:
        self._rows = rows
        self._columns = np.empty((0, len(rows)))
        self._residual: Floats | None = None

    def within(self, rank: int, task: Task) -> Floats | None:
        """G, if this many columns reproduce the matrix to rounding."""
        rows = self._rows
        if rows.space.lifted and rows.gram.points.shape[1] <= rank:
            return rows.gram.points
        if self._residual is None:
            self._residual = rows.diagonal - 2 * rows.first_row + rows.diagonal[0]
        residual = self._residual
        floor = 8 * EPSILON * rows.magnitude
        found = len(self._columns)
        columns = np.empty((max(min(rank, len(rows)), found), len(rows)))
        columns[:found] = self._columns
        with parallel.single_threaded_blas():
            while found < len(columns) and residual.max() > floor:
                task.check()
                pivot = int(residual.argmax())
                column = rows.gram.rows(np.array([pivot]), task)[0] - rows.first_row
                column -= column[0]
                column -= columns[:found, pivot] @ columns[:found]
                columns[found] = column / np.sqrt(residual[pivot])
                residual -= np.square(columns[found])
                residual[pivot] = 0.0
                found += 1
        self._columns = columns[:found]
        return self._columns.T if residual.max() <= floor else None


def principal_axes(features: Floats, task: Task) -> Floats:
    """Orthonormal axes, as columns, along which the features are uncorrelated."""
    triangle: Any = np.empty((0, features.shape[1]))
    stride = max(int(_CHUNK_FLOPS / features.shape[1] ** 2), 256)
    for start in range(0, len(features), stride):
        task.check()
        triangle = np.linalg.qr(np.vstack([triangle, features[start : start + stride]]), mode="r")
    return np.ascontiguousarray(np.linalg.svd(triangle, full_matrices=False)[2].T)


def weighted_square(matrix: Floats, weights: Floats, task: Task) -> Floats:
    """[M 1]ᵀ·diag(weights)·[M 1], in pieces that can be shared and cancelled."""
    count, width = matrix.shape
    stride = min(max(int(_CHUNK_FLOPS / (width + 1) ** 2), 256), _CACHED_ROWS)
    pieces = min(parallel.CORES, count) if count * width * width > 2e7 else 1
    roots = np.sqrt(weights)

    def accumulate(piece: int) -> Floats:
        total = np.zeros((width + 1, width + 1))
        end = count * (piece + 1) // pieces
        for start in range(count * piece // pieces, end, stride):
            task.check()
            rows = slice(start, min(start + stride, end))
            scaled = np.empty((rows.stop - start, width + 1))
            np.multiply(matrix[rows], roots[rows, None], out=scaled[:, :-1])
            scaled[:, -1] = roots[rows]
            total += scaled.T @ scaled
        return total

    first, *others = parallel.share(accumulate, range(pieces))
    return sum(others, first)
