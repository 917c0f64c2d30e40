"""Whether the dual is convex on this data, for kernels that give no guarantee."""

import numpy as np

from svmstudio.core import parallel
from svmstudio.core.arrays import EPSILON
from svmstudio.core.tasks import Task
from svmstudio.learners.svm.kernels.free_forms import FreeForm
from svmstudio.learners.svm.kernels.kernels import Kernel
from svmstudio.learners.svm.solver.cholesky import Cholesky
from svmstudio.learners.svm.solver.problem import Rows

QUICK_ROWS = 150
THOROUGH_ROWS = 1500


def is_beyond_checking(kernel: Kernel, count: int) -> bool:
    """A typed formula may fail on any one pair of rows, so no sample of them vouches for it."""
    return count > THOROUGH_ROWS and kernel.contains(FreeForm) and not kernel.conditionally_psd


def is_convex(rows: Rows, thorough: bool, task: Task) -> bool:
    """Whether the centred kernel matrix has no negative eigenvalue beyond rounding.

    Larger data is judged on a sample of this many rows. Half of it is the outermost rows, where
    thin plate and sigmoid fail first.
    """
    if rows.space.kernel.conditionally_psd:
        return True
    if is_beyond_checking(rows.space.kernel, len(rows)) or not _sample_is_convex(
        rows, QUICK_ROWS, task
    ):
        return False
    return not thorough or len(rows) <= QUICK_ROWS or _sample_is_convex(rows, THOROUGH_ROWS, task)


def _sample_is_convex(rows: Rows, size: int, task: Task) -> bool:
    sample = np.arange(len(rows))
    if len(rows) > size:
        outwards = np.argsort(np.square(rows.points - rows.points.mean(axis=0)).sum(axis=1))
        inner = np.linspace(0, len(rows) - size // 2 - 1, size // 2).astype(np.intp)
        sample = np.concatenate([outwards[inner], outwards[-(size // 2) :]])
    gram, count = rows.gram.take(sample), len(sample)
    # LAPACK would copy a part of the padded matrix, so it gets all, with the identity as padding.
    whole = gram.padded_matrix(task)
    whole[count:] = whole[:, count:] = 0.0
    np.fill_diagonal(whole[count:, count:], 1.0)
    matrix = whole[:count, :count]
    rows.space.require_finite(matrix)
    means = matrix.mean(axis=0)
    matrix -= means
    matrix -= (means - means.mean())[:, None]
    matrix[np.diag_indices(count)] += 32 * count * EPSILON * rows.magnitude
    task.check()
    with parallel.single_threaded_blas():
        return not Cholesky(whole, overwrite=True).failed
