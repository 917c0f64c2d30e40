"""A record of SMO, run on all the rows and stopped after every step."""

from dataclasses import dataclass

import numpy as np

from svmstudio.core.arrays import Floats, Indices
from svmstudio.core.tasks import Task
from svmstudio.learners.svm.compiled.smo_state import CRUMB
from svmstudio.learners.svm.machine import Machine
from svmstudio.learners.svm.solver.plain_smo import Pairs, kernel_rows
from svmstudio.learners.svm.solver.problem import Problem

MOST_STEPS = 5000
_FEWEST_STEPS = 200
# Counted, not timed, so that a step's number means the same on every machine.
_SECONDS, _ROW_SECONDS = 1.5, 2e-8


@dataclass(frozen=True, eq=False)
class SmoTrace:
    """Step k + 1 sets β = α·y of the rows `pairs[k]` to `values[k]`.

    `bias`, `primal` and `dual` have one entry more, for the start. Under a hard margin the primal
    is that of f stretched to a margin of 1, and infinite while f does not separate.
    """

    problem: Problem
    start: Floats
    pairs: Indices
    values: Floats
    bias: Floats
    primal: Floats
    dual: Floats
    converged: bool

    @property
    def steps(self) -> int:
        return len(self.pairs)

    def beta(self, step: int) -> Floats:
        beta = self.start.copy()
        rows, latest = np.unique(self.pairs[:step].ravel()[::-1], return_index=True)
        beta[rows] = self.values[:step].ravel()[::-1][latest]
        return beta

    def machine(self, step: int) -> Machine:
        rows, beta = self.problem.rows, self.beta(step)
        support = np.flatnonzero(beta)
        normal = beta @ rows.gram.points if rows.space.lifted else None
        bias = float(self.bias[step])
        return Machine(rows.space, rows.points[support], beta[support], bias, normal)


def trace_smo(problem: Problem, tolerance: float, task: Task, *, hard: bool = False) -> SmoTrace:
    """From the engine's cold start, which is α = 0 for all but the logistic loss."""
    rows, gram = problem.rows, problem.rows.gram
    start = problem.cold_start(task)
    smo = Pairs(problem, start, kernel_rows(rows))
    affordable = _SECONDS / (len(rows) * (_ROW_SECONDS + 2 * gram.seconds_per_value))
    limit = min(max(round(affordable, -2), _FEWEST_STEPS), MOST_STEPS)

    pairs: list[list[int]] = []
    values, figures = [], [_figures(problem, smo, hard)]
    with np.errstate(all="ignore"):
        while (pair := smo.step(tolerance)) and len(pairs) < limit:
            task.check()
            pairs.append(list(pair))
            values.append(smo.beta[pairs[-1]])
            figures.append(_figures(problem, smo, hard))
    bias, primal, dual = np.transpose(figures)
    rows.space.require_finite(bias)
    chosen, set_to = np.array(pairs, np.intp).reshape(-1, 2), np.reshape(values, (-1, 2))
    return SmoTrace(problem, start.beta, chosen, set_to, bias, primal, dual, pair is None)


def _figures(problem: Problem, smo: Pairs, hard: bool) -> tuple[float, float, float]:
    """b, the primal and the dual."""
    beta, outputs = smo.beta, smo.outputs
    bias = _bias(problem, beta, problem.targets(beta) - outputs)
    penalty, margins = float(beta @ outputs) / 2, problem.rows.signs * (outputs + bias)
    if hard:
        primal = penalty / float(margins.min()) ** 2 if margins.min() > 0 else np.inf
    else:
        primal = penalty + problem.total_loss(margins)
    return bias, primal, problem.total_gain(beta) - penalty


def _bias(problem: Problem, beta: Floats, gradient: Floats) -> float:
    """The free rows' mean gradient; with none, the middle of what the others allow."""
    (lower, upper), crumb = problem.bounds, CRUMB * np.abs(beta).max()
    can_rise, can_fall = upper - beta > crumb, beta - lower > crumb
    if (free := can_rise & can_fall).any():
        return float(gradient[free].mean())
    highest = gradient.max(where=can_rise, initial=-np.inf)
    return float(highest + gradient.min(where=can_fall, initial=np.inf)) / 2
