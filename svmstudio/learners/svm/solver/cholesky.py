"""Cholesky's method: SciPy's, or NumPy's slower one while the loops are compiled."""

import numpy as np

from svmstudio.core import parallel
from svmstudio.core.arrays import Floats
from svmstudio.learners.svm.compiled import compiler

_BLOCK = 48


class Cholesky:
    """Of a symmetric matrix. It has `failed` if that is not positive definite."""

    def __init__(self, matrix: Floats, *, overwrite: bool = False) -> None:
        self._with_numpy = compiler.does_without(len(matrix) - 1)
        self._factor: Floats
        if self._with_numpy:
            try:
                self._factor, self.failed = np.asarray(np.linalg.cholesky(matrix), float), False
            except np.linalg.LinAlgError:
                self._factor, self.failed = np.full_like(matrix, np.nan), True
        else:
            from scipy.linalg import lapack

            with parallel.single_threaded_blas():  # That import may have brought another BLAS.
                self._factor, problem = lapack.dpotrf(matrix.T, overwrite_a=overwrite, clean=False)
            self.failed = bool(problem)

    def solve(self, right: Floats) -> Floats:
        if self._with_numpy:
            halfway = _substitute(self._factor, right)
            return _substitute(self._factor.T[::-1, ::-1], halfway[::-1])[::-1]
        from scipy.linalg import lapack

        return np.asarray(lapack.dpotrs(self._factor, right)[0])


def _substitute(lower: Floats, right: Floats) -> Floats:
    """NumPy has no triangular solver, and its general one is quick only on small blocks."""
    found = np.empty(len(right))
    for start in range(0, len(right), _BLOCK):
        rows = slice(start, start + _BLOCK)
        rest = right[rows] - lower[rows, :start] @ found[:start]
        # Reversed, the block is upper triangular, so that no rows are exchanged.
        found[rows] = np.linalg.solve(lower[rows, rows][::-1, ::-1], rest[::-1])[::-1]
    return found
