"""The finite Newton method (Keerthi and DeCoste 2005) for the squared hinge, on explicit features.

The loss is quadratic on the rows inside the margin, so it ends once those stay the same.
"""

import numpy as np

from svmstudio.core.arrays import Floats, Mask
from svmstudio.core.tasks import Task
from svmstudio.learners.svm.solver.factor import weighted_square
from svmstudio.learners.svm.solver.interior import Primal
from svmstudio.learners.svm.solver.normal_equations import NormalEquations

# A very large C takes more, and the interior-point method is then quicker.
_MOST_STEPS = 30


def solve_squared_hinge(features: Floats, signs: Floats, costs: Floats, task: Task) -> Primal:
    """Minimise ½‖w‖² + Σ cost·max(0, 1 − y·f)²."""

    def square_of(rows: Mask) -> Floats:
        return weighted_square(features if rows.all() else features[rows], 2 * costs[rows], task)

    normal, bias, shortfalls = np.zeros(features.shape[1]), 0.0, np.ones(len(signs))
    inside = shortfalls > 0
    square = square_of(inside)
    for _ in range(_MOST_STEPS):
        beta = 2 * signs * costs * np.maximum(shortfalls, 0.0)
        equations = NormalEquations(square.copy(), task)
        step, bias_step = equations.solve(beta @ features - normal, float(beta.sum()))
        gains = signs * (features @ step + bias_step)
        length = _best_length(normal, step, shortfalls, gains, costs)
        normal, bias = normal + length * step, bias + length * bias_step
        shortfalls -= length * gains
        before, inside = inside, shortfalls > 0
        if not (changed := np.count_nonzero(before != inside)):
            break
        if changed < np.count_nonzero(inside):
            square += square_of(inside & ~before) - square_of(before & ~inside)
        else:
            square = square_of(inside)
    return Primal(normal, bias, 2 * signs * costs * np.maximum(shortfalls, 0.0))


def _best_length(
    normal: Floats, step: Floats, shortfalls: Floats, gains: Floats, costs: Floats
) -> float:
    """Along a step the objective's slope is piecewise linear, so this is Newton's method again."""
    pulls, length = 2 * costs * gains, 1.0
    for _ in range(8):
        left = shortfalls - length * gains
        counted = pulls * (left > 0)
        slope = (normal + length * step) @ step - counted @ left
        move = float(slope) / max(float(step @ step + counted @ gains), 1e-300)
        length = max(length - move, length / 10)
        if abs(move) < 1e-3 * length:
            break
    return length
