"""A low-rank factor G of the kernel matrix, by pivoted Cholesky."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from svmstudio.core import parallel
from svmstudio.core.arrays import EPSILON, Floats, Indices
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
    shares = [
        [slice(at, min(at + stride, end)) for at in range(start, end, stride)]
        for start, end in pairwise(count * piece // pieces for piece in range(pieces + 1))
    ]
    return square_by_blocks(matrix.__getitem__, width, weights, shares, task)


def square_by_blocks(
    block: Callable[[Any], Floats],
    width: int,
    weights: Floats,
    shares: Sequence[Iterable[slice | Indices]],
    task: Task,
) -> Floats:
    """The same of a matrix whose rows `block` gives. Each core takes one of the `shares`."""

    def add_up(share: Iterable[slice | Indices]) -> Floats:
        total = np.zeros((width + 1, width + 1))
        for rows in share:
            task.check()
            roots = np.sqrt(weights[rows])
            scaled = np.empty((len(roots), width + 1))
            np.multiply(block(rows), roots[:, None], out=scaled[:, :-1])
            scaled[:, -1] = roots
            total += scaled.T @ scaled
        return total

    first, *others = parallel.share(add_up, shares)
    return sum(others, first)
