"""Whether the dual is convex on this data, for kernels that give no guarantee."""

import numpy as np
from scipy.linalg import lapack

from svmstudio.engine import parallel
from svmstudio.engine.arrays import EPSILON
from svmstudio.engine.problem import Rows
from svmstudio.tasks import Task

QUICK_ROWS = 150
THOROUGH_ROWS = 1500


def is_convex(rows: Rows, thorough: bool, task: Task) -> bool:
    """Whether the centred kernel matrix has no negative eigenvalue beyond rounding.

    Larger data is judged on a sample of this many rows. Half of it is the outermost rows, where
    thin plate and sigmoid fail first.
    """
    if rows.space.kernel.psd:
        return True
    if not _sample_is_convex(rows, QUICK_ROWS, task):
        return False
    return not thorough or len(rows) <= QUICK_ROWS or _sample_is_convex(rows, THOROUGH_ROWS, task)


def _sample_is_convex(rows: Rows, size: int, task: Task) -> bool:
    sample = np.arange(len(rows))
    if len(rows) > size:
        outwards = np.argsort(np.square(rows.points - rows.points.mean(axis=0)).sum(axis=1))
        inner = np.linspace(0, len(rows) - size // 2 - 1, size // 2).astype(np.intp)
        sample = np.concatenate([outwards[inner], outwards[-(size // 2) :]])
    matrix = rows.gram.take(sample).rows(np.arange(len(sample)), task)
    rows.space.require_finite(matrix)
    means = matrix.mean(axis=0)
    matrix -= means
    matrix -= (means - means.mean())[:, None]
    matrix[np.diag_indices(len(sample))] += 32 * len(sample) * EPSILON * rows.magnitude
    task.check()
    with parallel.single_threaded_blas():
        return bool(lapack.dpotrf(matrix.T, overwrite_a=True)[1] == 0)
