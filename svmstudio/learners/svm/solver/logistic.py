"""Newton's method for the logistic loss, on explicit features G."""

import numpy as np

from svmstudio.core.arrays import Floats, sigmoid
from svmstudio.core.tasks import Task
from svmstudio.learners.svm.solver.factor import weighted_square
from svmstudio.learners.svm.solver.interior import Primal
from svmstudio.learners.svm.solver.normal_equations import NormalEquations

_MOST_STEPS = 200


def solve_logistic(features: Floats, signs: Floats, costs: Floats, task: Task) -> Primal:
    """Minimise ½‖w‖² + Σ cost·log(1 + exp(−y·f))."""

    def objective(normal: Floats, decisions: Floats) -> float:
        return float(normal @ normal / 2 + costs @ np.logaddexp(0.0, -signs * decisions))

    normal, bias, decisions = np.zeros(features.shape[1]), 0.0, np.zeros(len(signs))
    for _ in range(_MOST_STEPS):
        doubt = sigmoid(-signs * decisions)
        beta = signs * costs * doubt
        weights = costs * doubt * (1 - doubt)
        descent, imbalance = beta @ features - normal, float(beta.sum())
        equations = NormalEquations(weighted_square(features, weights, task), task)
        normal_step, bias_step = equations.solve(descent, imbalance)
        change = features @ normal_step + bias_step
        promised = float(descent @ normal_step) + imbalance * bias_step
        now, length = objective(normal, decisions), 1.0
        # So close to the optimum the objective's rounding hides the gain, and a full step is safe.
        last = promised < 1e-14 * now
        while not last and length > 1e-10:
            reached = objective(normal + length * normal_step, decisions + length * change)
            if reached <= now - 0.1 * length * promised:
                break
            length /= 2
        normal, bias = normal + length * normal_step, bias + length * bias_step
        decisions = features @ normal + bias
        if last or length <= 1e-10:
            break
    return Primal(normal, bias, signs * costs * sigmoid(-signs * decisions))
