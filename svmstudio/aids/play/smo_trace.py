"""A record of the engine's own SMO loop, run on all the rows and stopped after every step."""

from dataclasses import dataclass

import numpy as np

from svmstudio.core.arrays import Floats, Indices
from svmstudio.core.tasks import Task
from svmstudio.learners.svm.compiled import compiler
from svmstudio.learners.svm.compiled.loops import smo_loop, smo_steps
from svmstudio.learners.svm.compiled.smo_state import (
    BETA,
    GRADIENT,
)
from svmstudio.learners.svm.machine import Machine
from svmstudio.learners.svm.solver.gram import aligned_empty
from svmstudio.learners.svm.solver.problem import Problem
from svmstudio.learners.svm.solver.smo import state_at

MOST_STEPS = 5000
_FEWEST_STEPS = 200
# Counted, not timed, so that a step's number means the same on every machine.
_SECONDS, _ROW_SECONDS = 1.5, 2e-8
_CACHED_ROWS = 4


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
    compiler.require(task)
    rows, gram = problem.rows, problem.rows.gram
    start = problem.cold_start(task)
    full = state_at(problem, start)
    state = full[:, : len(rows)]
    cache, stack = aligned_empty(_CACHED_ROWS, gram.padded_size), gram.new_stack()
    slots = np.empty(gram.padded_size, np.intp)
    affordable = _SECONDS / (len(rows) * (_ROW_SECONDS + 2 * gram.seconds_per_value))
    limit = min(max(round(affordable, -2), _FEWEST_STEPS), MOST_STEPS)

    pairs: list[list[int]] = []
    values, figures, converged = [], [_figures(problem, full, hard)], False
    while not converged and len(pairs) < limit:
        task.check()
        # With no work to spend the loop takes one step, and the rows that it caches are its pair.
        slots.fill(-1)
        taken, _, _, converged = smo_loop.run(
            full, cache, slots, 0, problem.loss == "logistic", float(tolerance),
            1e-15 * rows.magnitude, 0, _CACHED_ROWS, gram.steps, gram.points, gram.panels, stack,
        )  # fmt: skip
        if taken:
            pairs.append([int((slots == slot).argmax()) for slot in (0, 1)])
            values.append(state[BETA, pairs[-1]])
            figures.append(_figures(problem, full, hard))
    bias, primal, dual = np.transpose(figures)
    rows.space.require_finite(bias)
    chosen, set_to = np.array(pairs, np.intp).reshape(-1, 2), np.reshape(values, (-1, 2))
    return SmoTrace(problem, start.beta, chosen, set_to, bias, primal, dual, converged)


def _figures(problem: Problem, state: Floats, hard: bool) -> tuple[float, float, float]:
    """b, the primal and the dual."""
    count = len(problem.rows)
    beta, bias = state[BETA, :count], smo_steps.bias(state)
    outputs = problem.targets(beta) - state[GRADIENT, :count]
    penalty, margins = float(beta @ outputs) / 2, problem.rows.signs * (outputs + bias)
    if hard:
        primal = penalty / float(margins.min()) ** 2 if margins.min() > 0 else np.inf
    else:
        primal = penalty + problem.total_loss(margins)
    return bias, primal, problem.total_gain(beta) - penalty
