"""Solve a Problem by Newton's method on features: its own, or a factor of its kernel matrix."""

import math
from collections.abc import Callable

import numpy as np

from svmstudio.core import parallel
from svmstudio.core.arrays import EPSILON, Floats
from svmstudio.core.tasks import Task
from svmstudio.learners.svm.solver.certificate import Certificate, certify
from svmstudio.learners.svm.solver.cholesky import Cholesky
from svmstudio.learners.svm.solver.factor import principal_axes
from svmstudio.learners.svm.solver.interior import Primal, solve_hinge
from svmstudio.learners.svm.solver.logistic import solve_logistic
from svmstudio.learners.svm.solver.problem import Iterate, Problem
from svmstudio.learners.svm.solver.squared_hinge import solve_squared_hinge

# One Cholesky factorisation of this size cannot be interrupted, and takes some 40 ms.
MAX_RANK = 1500
_MAX_ROTATED_WIDTH = 300
_MOST_FREE_ROWS = 1000
_STEPS, _STEP_SECONDS, _ROW_SECONDS, _PRODUCT_SECONDS = 20, 1e-4, 4e-8, 3e-11


def expected_seconds(count: int, rank: int) -> float:
    return _STEPS * (_STEP_SECONDS + count * (_ROW_SECONDS + rank * rank * _PRODUCT_SECONDS))


def affordable_rank(count: int, seconds: float) -> int:
    spare = max(seconds - expected_seconds(count, 0), 0.0)
    return int(math.sqrt(spare / (_STEPS * count * _PRODUCT_SECONDS)))


def on_primal(problem: Problem, task: Task) -> Certificate | None:
    """For the squared hinge on the rows' own features. None if it overflows."""
    rows = problem.rows
    with parallel.single_threaded_blas(), np.errstate(all="ignore"):
        primal = solve_squared_hinge(rows.gram.points, rows.signs, problem.costs, task)
        return _certified(problem, primal, primal.normal, task)


def on_features(
    problem: Problem, features: Floats, is_finished: Callable[[Certificate], bool], task: Task
) -> Certificate | None:
    """For any loss. If the result is not finished, one remedy is tried. None if it overflows."""
    are_own = features is problem.rows.gram.points
    with parallel.single_threaded_blas(), np.errstate(all="ignore"):
        primal = _solve(problem, features, task)
        found = _certified(problem, primal, primal.normal if are_own else None, task)
        if found and is_finished(found):
            return found
        again = None
        if are_own and features.shape[1] <= _MAX_ROTATED_WIDTH:
            # Powers of a column with a large offset are nearly collinear, which Cholesky resents.
            axes = principal_axes(features, task)
            primal = _solve(problem, features @ axes, task)
            again = _certified(problem, primal, axes @ primal.normal, task)
        elif found and not are_own:
            again = certify(problem, _polished(problem, found.iterate, task))
    return min(filter(None, (found, again)), key=lambda each: each.gap, default=None)


def _solve(problem: Problem, features: Floats, task: Task) -> Primal:
    signs = problem.rows.signs
    if problem.loss == "logistic":
        return solve_logistic(features, signs, problem.costs, task)
    return solve_hinge(features, signs, problem.largest_alpha, problem.ridge, task)


def _certified(
    problem: Problem, primal: Primal, normal: Floats | None, task: Task
) -> Certificate | None:
    """`normal` is w in the rows' own features, if it was solved in those."""
    if not np.isfinite(primal.beta).all():
        return None
    beta = problem.feasible(primal.beta)
    if normal is None:
        return certify(problem, problem.at(beta, task))
    return certify(problem, Iterate(beta, problem.rows.gram.points @ normal, normal=normal))


def _polished(problem: Problem, iterate: Iterate, task: Task) -> Iterate:
    """One Newton step on the free rows of a hinge problem, or `iterate` if it cannot be taken.

    With α in the millions, the error of a low-rank factor or of snapping α to 0 shows in f.
    """
    rows = problem.rows
    free = np.flatnonzero(problem.free(iterate.beta))
    if problem.loss == "logistic" or not 2 <= len(free) <= _MOST_FREE_ROWS:
        return iterate
    matrix = rows.gram.take(free).rows(np.arange(len(free)), task)
    matrix[np.diag_indices(len(free))] += problem.ridge[free] + 32 * EPSILON * rows.magnitude
    # The first free row moves against all the others, which keeps Σβ.
    reduced = matrix[1:, 1:] - matrix[1:, :1] - matrix[:1, 1:] + matrix[0, 0]
    gradient = problem.gradient(iterate)[free]
    if (cholesky := Cholesky(reduced)).failed:
        return iterate
    step = cholesky.solve(gradient[1:] - gradient[0])
    beta = iterate.beta.copy()
    beta[free] += np.concatenate([[-step.sum()], step])
    return problem.at(problem.feasible(beta), task)
