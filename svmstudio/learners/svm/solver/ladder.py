"""Solve the same rows at rising costs."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from svmstudio.core.arrays import Floats, Indices
from svmstudio.core.tasks import Task
from svmstudio.learners.learner import Status
from svmstudio.learners.svm.compiled import compiler
from svmstudio.learners.svm.compiled.loops import active_set, smo_steps
from svmstudio.learners.svm.compiled.smo_state import BETA, GRADIENT, LOWER, UPPER
from svmstudio.learners.svm.settings import Loss
from svmstudio.learners.svm.solver.formulations import Series
from svmstudio.learners.svm.solver.problem import Iterate, Problem
from svmstudio.learners.svm.solver.smo import padded_state
from svmstudio.learners.svm.solver.solve import Solution
from svmstudio.learners.svm.solver.warm import warm_start

_FEW_STEPS = 1000
_MOST_FREE_ROWS, _BOUND_ROWS, _ROUNDS = 800, 100, 30
# Of the kernel's magnitude. Without it, close rows make the matrix singular.
_DAMPING = 1e-11


def at_rising_costs(
    series: Series, loss: Loss, costs: Sequence[float], earlier: Mapping[float, Solution]
) -> Iterator[Solution]:
    """Each starts from what `earlier` has for its cost on like rows, or else from the cost below.

    From the cost at which SMO crawls, the active-set method goes ahead of it.
    """
    rows, effort = series.rows, series.effort
    may_pivot = series.convex and loss != "logistic" and not rows.gram.linear
    crawls = False
    for cost in costs:
        effort.task.check()
        problem = Problem(rows, loss, cost)
        known = (earlier.get(cost), series.earlier) if series.convex else ()
        start = next(filter(None, (warm_start(each, problem, effort.task) for each in known)), None)
        if start and may_pivot and compiler.is_ready():
            if not crawls:
                # As long as the other method would take, whose steps cost the square of this.
                free = np.count_nonzero(problem.free(start.beta))
                brief = replace(effort, most_steps=_FEW_STEPS + free**2 / 16)
                found = series.soft_margin(problem, brief, start)
                if not (crawls := found.status is Status.stopped_early):
                    yield found
                    continue
            start = by_active_set(problem, start, effort.gap_target, effort.task)
        yield series.soft_margin(problem, start=start)


def by_active_set(problem: Problem, start: Iterate, tolerance: float, task: Task) -> Iterate:
    """A feasible iterate, and usually the optimum. The caller must certify it.

    Each round solves for the free rows and for those bound ones that most want to move.
    """
    iterate, (lower, upper), rows = start, problem.bounds, problem.rows
    for _ in range(_ROUNDS):
        task.check()
        beta, gradient = iterate.beta, problem.gradient(iterate)
        free = np.flatnonzero(problem.free(beta))
        violation = gradient[beta < upper].max() - gradient[beta > lower].min()
        if violation <= tolerance or not 0 < len(free) <= _MOST_FREE_ROWS:
            break
        urgency = np.where(beta < upper, 1.0, -1.0) * (gradient - gradient[free].mean())
        urgency[free] = np.inf
        count = min(len(free) + _BOUND_ROWS, len(rows))
        chosen, moved = np.argpartition(urgency, -count)[-count:], beta.copy()
        moved[chosen] = _solve_on(problem, chosen, beta, gradient, tolerance, task)
        if np.array_equal(moved, beta):
            break
        moved = problem.feasible(moved)
        outputs = iterate.outputs + rows.gram.times(moved - beta, task)
        iterate = Iterate(moved, outputs, iterate.drift + 4 * rows.noise(moved))
    return iterate


def _solve_on(
    problem: Problem, chosen: Indices, beta: Floats, gradient: Floats, tolerance: float, task: Task
) -> Floats:
    """The best β for the chosen rows, with all others held."""
    rows, size = problem.rows, len(chosen)
    kernel = rows.gram.take(chosen).rows(np.arange(size), task)
    state = padded_state(size)
    width = state.shape[1]
    # The rows after the matrix are room for the factor.
    cache = np.zeros((size + (2 * size + 100) ** 2 // width, width))
    # The same on steps that keep Σβ, but definite also for a kernel like the thin plate.
    cache[:size, :size] = kernel - kernel[0] - kernel[:, :1] + (kernel[0, 0] + rows.magnitude)
    cache[np.diag_indices(size)] += problem.ridge[chosen]
    state[[BETA, GRADIENT, LOWER, UPPER], :size] = [
        each[chosen] for each in (beta, gradient, *problem.bounds)
    ]
    smo_steps.set_gates(state)
    damping = _DAMPING * rows.magnitude
    active_set.settle(state, cache, np.arange(width), size, size, tolerance / 2, damping)
    return state[BETA, :size]
