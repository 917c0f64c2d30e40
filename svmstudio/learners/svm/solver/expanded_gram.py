"""The RBF kernel's matrix from dot products, which take half the arithmetic of distances.

−‖x − z‖²/2 is ⟨(x, −‖x‖²/2, 1), (z, 1, −‖z‖²/2)⟩. The terms cancel for points that are far from
the mean, so only SMO reads this matrix, and it counts the error in its iterate's drift.
"""

import numpy as np

from svmstudio.core.arrays import EPSILON, Floats, Indices
from svmstudio.core.lazy import lazy
from svmstudio.learners.svm.kernels.program import DOT, EXP, SQUARED_DISTANCE
from svmstudio.learners.svm.solver.gram import Gram, packed

# Smaller problems get their rows one at a time, which memory holds back and not arithmetic.
_LEAST_ROWS, _LEAST_COLUMNS, _LEAST_CELLS = 800, 6, 32_000
_LARGEST_ERROR = 1e-11


class ExpandedGram(Gram):
    def take(self, rows: Indices) -> "ExpandedGram":
        return ExpandedGram(self.steps, self.points.take(rows, axis=0), False)

    @lazy
    def panels(self) -> Floats:
        panels = packed(self.points)
        panels[:, -1], panels[:, -2] = panels[:, -2], 1.0
        return panels

    def _is_interpreted(self, rows: Indices) -> bool:
        return False


def quickest(gram: Gram) -> tuple[Gram, float]:
    """The same matrix in its quickest form, and the rounding that this adds to each value."""
    count, width = gram.points.shape
    is_large = count >= _LEAST_ROWS and width >= _LEAST_COLUMNS and count * width >= _LEAST_CELLS
    if not is_large or gram.steps[:, 0].tolist() != [SQUARED_DISTANCE, EXP]:
        return gram, 0.0
    gamma, points = -gram.steps[1, 1], np.ones((count, width + 2))
    with np.errstate(all="ignore"):
        centred = np.subtract(gram.points, gram.points.mean(axis=0), out=points[:, :width])
        points[:, width] = np.einsum("ij,ij->i", centred, centred) / -2
        error = float(-4 * EPSILON * gamma * points[:, width].min() * np.sqrt(width))
    if not 0 < error <= _LARGEST_ERROR:
        return gram, 0.0
    steps = np.array([(DOT, 0, width + 2), (EXP, 2 * gamma, 0)], float)
    return ExpandedGram(steps, points, False), error
