"""What gamma="scale" comes to."""

import numpy as np

from svmstudio.core.arrays import Floats
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.tasks import Task
from svmstudio.data.table.stored_rows import SparseRows


def inverse_variance(points: Floats | SparseRows, weights: Floats, task: Task) -> float:
    """1 / the summed weighted variances."""
    if isinstance(points, SparseRows):
        return _inverse(_sparse_spread(points, weights))
    return _inverse(_spread(points, weights)[0])


def inverse_double_diameter(points: Floats | SparseRows, weights: Floats, task: Task) -> float:
    if isinstance(points, SparseRows):
        # The exact diameter would take every pair of rows. No two are further apart than this.
        return _inverse(4 * float(np.sqrt(points.squared_lengths.max())))
    return _inverse(2 * _diameter(*_spread(points, weights)[1:], task))


def _inverse(size: float) -> float:
    return 1 / size if size > 1e-300 else 1.0


def _spread(points: Floats, weights: Floats) -> tuple[float, Floats, Floats]:
    """The summed variances, the centred points, and their squared lengths."""
    with np.errstate(all="ignore"):
        shares = weights / weights.sum()
        centred = points - points[0]
        centred -= np.einsum("i,ij->j", shares, centred)
        squares = np.einsum("ij,ij->i", centred, centred)
        size = float((shares * squares).sum())
    return _finite(size), centred, squares


def _sparse_spread(rows: SparseRows, weights: Floats) -> float:
    matrix, shares = rows.matrix, weights / weights.sum()
    columns = matrix.indices
    if matrix.shape[1] > matrix.nnz:
        columns = np.unique(columns, return_inverse=True)[1]
    with np.errstate(all="ignore"):
        means = np.bincount(columns, matrix.data * np.repeat(shares, np.diff(matrix.indptr)))
        return _finite(float(shares @ rows.squared_lengths - means @ means))


def _finite(size: float) -> float:
    if not np.isfinite(size):
        raise SVMStudioError(
            "The values are so large that their squares overflow. Scale the columns."
        )
    return size


def _diameter(centred: Floats, squares: Floats, task: Task) -> float:
    """Exact. Going inwards, it compares only the pairs that could still beat the best so far."""
    inwards = np.argsort(-squares)
    centred, squares = centred[inwards], squares[inwards]
    radii = np.sqrt(squares)
    longest = 0.0
    for start in range(0, len(centred), 32):
        task.check()
        if 2 * radii[start] <= longest:
            break
        block = slice(start, start + 32)
        rivals = slice(start, np.searchsorted(-radii, radii[start] - longest, side="right"))
        distances = squares[block, None] + squares[rivals] - 2 * centred[block] @ centred[rivals].T
        longest = max(longest, float(np.sqrt(max(distances.max(), 0.0))))
    return longest
