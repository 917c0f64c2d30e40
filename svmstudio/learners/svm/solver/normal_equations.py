"""The linear system behind each Newton step on (w, b)."""

import numpy as np

from svmstudio.core.arrays import Floats
from svmstudio.core.tasks import Task
from svmstudio.learners.svm.solver.cholesky import Cholesky


class NormalEquations:
    """(penalty·I + [G 1]ᵀD[G 1])·(w, b) = right side, where I leaves the intercept out."""

    def __init__(self, matrix: Floats, task: Task, penalty: float = 1.0) -> None:
        """`matrix` is the `weighted_square` of G, and is overwritten."""
        size = len(matrix)
        diagonal = matrix.reshape(-1)[:: size + 1]
        diagonal[:-1] += penalty
        # A unit diagonal makes the columns' scales irrelevant.
        self._scale = 1 / np.sqrt(np.maximum(diagonal, 1e-300))
        matrix *= self._scale
        matrix *= self._scale[:, None]
        for shift in (0.0, 1e-15, 1e-13, 1e-10, 1e-6):
            task.check()
            diagonal += shift
            self._cholesky = Cholesky(matrix)
            if not self._cholesky.failed:
                break

    def solve(self, for_normal: Floats, for_bias: float) -> tuple[Floats, float]:
        right = np.append(for_normal, for_bias) * self._scale
        solution = self._cholesky.solve(right) * self._scale
        return solution[:-1], float(solution[-1])
