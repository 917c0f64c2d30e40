"""SMO in NumPy, a pair at a time. It chooses and moves pairs as `compiled/smo_steps` does.

It solves small problems while the loops are compiled, and lets a lesson watch every step.
"""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from svmstudio.core.arrays import Floats
from svmstudio.core.tasks import Task
from svmstudio.learners.svm.compiled import compiler
from svmstudio.learners.svm.solver.effort import Effort
from svmstudio.learners.svm.solver.problem import Iterate, Problem, Rows

KernelRow = Callable[[int], Floats]
_STEP_SECONDS = 1.5e-5


def kernel_rows(rows: Rows) -> KernelRow:
    """A small problem gets all at once, when it first asks. A large one keeps a few."""

    @lru_cache(1)
    def matrix() -> list[Floats]:
        return list(rows.gram.rows(np.arange(len(rows)), Task()))

    @lru_cache(compiler.UNCOMPILED_ROWS**2 // len(rows) + 2)
    def row(place: int) -> Floats:
        if len(rows) <= compiler.UNCOMPILED_ROWS:
            return matrix()[place]
        return np.asarray(rows.gram.rows(np.array([place]), Task())[0])

    return row


class Pairs:
    """β and its `outputs` Kβ, as they go from `start`."""

    def __init__(self, problem: Problem, start: Iterate, row: KernelRow) -> None:
        self._problem, self._row, self._is_logistic = problem, row, problem.loss == "logistic"
        self.beta, self.outputs = start.beta.copy(), start.outputs.copy()
        self._targets = problem.targets(self.beta).copy()
        self._curvature = problem.rows.diagonal + problem.curvature(self.beta)
        self._flat = 1e-15 * problem.rows.magnitude
        lower, upper = problem.bounds
        self._lower, self._upper = lower.tolist(), upper.tolist()
        # 0 where β may move that way, and −∞ where it may not.
        self._rise_gate = np.where(self.beta < upper, 0.0, -np.inf)
        self._fall_gate = np.where(self.beta > lower, 0.0, -np.inf)
        self._partner = 0

    def step(self, tolerance: float) -> tuple[int, int] | None:
        """The pivot and its partner, or None if the KKT violation is within `tolerance`."""
        gradient = self._targets - self.outputs
        rising, falling = gradient + self._rise_gate, self._fall_gate - gradient
        pivot, lowest = int(rising.argmax()), int(falling.argmax())
        violation = rising[pivot] + falling[lowest]
        if not violation > tolerance:
            return None
        rises, own = True, self._curvature[pivot]
        if self._is_logistic:
            # A tiny α is never chosen as a partner, so the worst of either side must be the pivot.
            if 2 * (rising[pivot] - gradient[self._partner]) < violation:
                pivot, rises = lowest, False
            own = self._problem.rows.diagonal[pivot] + 4 / self._problem.costs[pivot]
        slopes = np.maximum(falling + gradient[pivot] if rises else rising - gradient[pivot], 0.0)
        bends = np.maximum(own + self._curvature - 2.0 * self._row(pivot), self._flat)
        self._partner = partner = int((slopes * slopes / bends).argmax())
        i, j = (pivot, partner) if rises else (partner, pivot)
        room = min(self._upper[i] - self.beta.item(i), self.beta.item(j) - self._lower[j])
        if self._is_logistic:
            length = self._logistic_length(i, j, room)
        else:
            length = min(slopes.item(partner) / bends.item(partner), room)
        self.outputs += length * (self._row(i) - self._row(j))
        self._move(i, length)
        self._move(j, -length)
        return pivot, partner

    def _logistic_length(self, i: int, j: int, room: float) -> float:
        """Where the slope along the pair vanishes, by bisection of the length's logarithm."""
        diagonal = self._problem.rows.diagonal
        bend = diagonal[i] + diagonal[j] - 2 * self._row(i)[j]
        lead = self.outputs[i] - self.outputs[j]
        wanted = self._targets[i] - self._targets[j] - lead
        below, above, length = 1e-40 * room, room, room
        for _ in range(60):
            slope = self._log_odds(i, length) - self._log_odds(j, -length) - lead - length * bend
            if slope >= 0 and (slope < 0.01 * wanted or length == room):
                break
            below, above = (length, above) if slope > 0 else (below, length)
            length = math.sqrt(below) * math.sqrt(above)
        return length

    def _log_odds(self, k: int, change: float) -> float:
        """`Problem.targets` of one row, if it were moved."""
        alpha = abs(min(max(self.beta[k] + change, self._lower[k]), self._upper[k]))
        sign, cost = self._problem.rows.signs[k], self._problem.costs[k]
        return float(sign * math.log((cost - alpha) / alpha))

    def _move(self, k: int, change: float) -> None:
        old, lower, upper = self.beta.item(k), self._lower[k], self._upper[k]
        # Compared as the room was measured, so that a full step lands on the bound exactly.
        new = upper if change >= upper - old else lower if -change >= old - lower else old + change
        self.beta[k] = new
        self._rise_gate[k] = 0.0 if new < upper else -np.inf
        self._fall_gate[k] = 0.0 if new > lower else -np.inf
        if self._is_logistic:
            cost = self._problem.costs[k]
            self._targets[k] = self._log_odds(k, 0.0)
            own = cost / (abs(new) * (cost - abs(new)))
            self._curvature[k] = self._problem.rows.diagonal[k] + own
        elif self._problem.loss == "squared_hinge":
            self._targets[k] -= self._problem.ridge[k] * change


class PlainSmo:
    """Takes the place of `Smo`."""

    def __init__(self, problem: Problem, row: KernelRow, effort: Effort) -> None:
        self.steps = 0
        self._problem, self._row, self._effort = problem, row, effort

    @property
    def spent(self) -> float:
        return self.steps * _STEP_SECONDS

    @property
    def steps_left(self) -> float:
        return self._effort.most_steps - self.steps

    def run(self, start: Iterate, tolerance: float, seconds: float) -> tuple[Iterate, bool]:
        effort, pairs = self._effort, Pairs(self._problem, start, self._row)
        before, limit, converged = self.steps, self.spent + seconds, False
        with np.errstate(all="ignore"):
            while self.steps_left > 0 and not (converged := pairs.step(tolerance) is None):
                self.steps += 1
                effort.task.check()
                if self.spent > limit or effort.overdue:
                    break
        if self.steps == before:
            return start, converged
        rows, beta = self._problem.rows, pairs.beta
        if rows.space.lifted:
            return self._problem.at(beta, effort.task), converged
        drift = start.drift_after(self.steps - before, beta, rows)
        return Iterate(beta, pairs.outputs, drift), converged
