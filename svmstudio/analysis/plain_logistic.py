"""The logistic baseline's fit, without the second that importing scikit-learn takes.

It has LogisticRegression's objective, method and rule for stopping, and so gives its answers.
"""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from svmstudio.core import parallel
from svmstudio.core.arrays import EPSILON, Floats
from svmstudio.core.tasks import Task
from svmstudio.learners.forms.linear import Linear
from svmstudio.learners.options import Options
from svmstudio.learners.scikit.base import Learnt, described
from svmstudio.learners.scikit.logistic import Logistic
from svmstudio.learners.training import Training

_MEMORY, _MOST_TRIES, _LEAST_DESCENT, _MOST_OVERSHOOT = 10, 50, 1e-3, 0.9


@dataclass(frozen=True)
class PlainLogistic(Logistic):
    """For standardised columns. Of its settings it heeds only C, `tol` and `max_iter`."""

    def learn(self, training: Training, options: Options, task: Task) -> Learnt:
        points, total = training.points, training.full_weights.sum()
        shares, penalty = training.full_weights / total, 1 / (self.C * total)
        classes = len(training.classes)
        # Of two classes the first has the logit 0.
        own = slice(1 if classes == 2 else 0, classes)
        shape = classes - own.start, points.shape[1] + 1
        truth = training.labels, np.arange(len(points))

        def objective(flat: Floats) -> tuple[float, Floats]:
            task.check()
            slopes, offsets = np.split(flat.reshape(shape), [-1], axis=1)
            logits = np.zeros((classes, len(points)))
            logits[own] = slopes @ points.T + offsets
            logits -= logits.max(axis=0)
            excess = np.exp(logits)
            sums = excess.sum(axis=0)
            loss = shares @ (np.log(sums) - logits[truth]) + penalty * np.square(slopes).sum() / 2
            excess *= shares / sums
            excess[truth] -= shares
            gradient = excess[own] @ points + penalty * slopes, excess[own].sum(axis=1)
            return float(loss), np.column_stack(gradient).ravel()

        with parallel.single_threaded_blas():
            found = _minimum(objective, np.zeros(shape).ravel(), self.tol, self.max_iter)
        found = found.reshape(shape)
        return Learnt(Linear(*described(training), found[:, :-1].copy(), found[:, -1].copy()))


def _minimum(
    objective: Callable[[Floats], tuple[float, Floats]], at: Floats, tol: float, most_steps: int
) -> Floats:
    """L-BFGS (Nocedal and Wright, algorithm 7.5), until no slope exceeds `tol`."""
    past: deque[tuple[Floats, Floats]] = deque(maxlen=_MEMORY)
    value, gradient = objective(at)
    for _ in range(most_steps):
        if np.abs(gradient).max() <= tol:
            break
        step = _direction(gradient, past)
        for _ in range(_MOST_TRIES):
            new_value, new_gradient = objective(at + step)
            rise = new_value - value
            slope, end_slope = float(gradient @ step), float(new_gradient @ step)
            if rise <= _LEAST_DESCENT * slope and end_slope <= -_MOST_OVERSHOOT * slope:
                break
            step *= _shortening(rise, slope, end_slope)
        if not value - new_value > 64 * EPSILON * max(value, 1.0):
            break
        past.append((step, new_gradient - gradient))
        at, value, gradient = at + step, new_value, new_gradient
    return at


def _direction(gradient: Floats, past: deque[tuple[Floats, Floats]]) -> Floats:
    """`past` has each step, with the change of the gradient along it."""
    if not past:
        return -gradient / np.linalg.norm(gradient)
    direction, amounts = -gradient, []
    for step, change in reversed(past):
        amounts.append(step @ direction / (step @ change))
        direction -= amounts[-1] * change
    step, change = past[-1]
    direction *= step @ change / (change @ change)
    for step, change in past:
        direction += (amounts.pop() - change @ direction / (step @ change)) * step
    return direction


def _shortening(rise: float, slope: float, end_slope: float) -> float:
    """For a step that went too far, as Moré and Thuente (1994) interpolate."""
    bend = slope + end_slope - 3 * rise
    root = np.sqrt(bend * bend - slope * end_slope)
    cubic = (root - slope + bend) / (2 * root - slope + end_slope)
    if rise <= 0:
        return float(min(cubic, slope / (slope - end_slope)))
    quadratic = slope / (slope - rise) / 2
    return float(min(cubic, (cubic + quadratic) / 2))
