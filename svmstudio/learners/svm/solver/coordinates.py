"""Dual coordinate descent (Hsieh et al. 2008), for the linear kernel on sparse rows.

A step costs one row's cells, as w is kept. The intercept is the multiplier of Σβ = 0 in an
augmented Lagrangian, so it is not penalised.
"""

from typing import Any

import numpy as np

from svmstudio.core.arrays import Floats
from svmstudio.learners.svm.compiled.loops import sparse_loops
from svmstudio.learners.svm.solver.effort import Effort
from svmstudio.learners.svm.solver.problem import Iterate, Problem
from svmstudio.learners.svm.solver.stored_kernels import compressed

# The weight of (Σβ)², as a share of a row's squared length.
_STIFFNESS = 0.05
_MOST_PASSES = 1000


class Coordinates:
    """`steps` counts the rows that it has optimised."""

    def __init__(self, problem: Problem, features: Any, start: Iterate, effort: Effort) -> None:
        rows = problem.rows
        self.steps = 0
        self._problem, self._effort, self._matrix = problem, effort, compressed(features)
        self._terms = np.column_stack([rows.signs, *problem.bounds, problem.ridge, rows.diagonal])
        self._stiffness = _STIFFNESS * float(rows.diagonal.mean()) or 1.0
        self._beta = start.beta.copy()
        self._normal: Floats = start.beta @ features
        free = problem.free(start.beta)
        self._multiplier = float(problem.gradient(start)[free].mean()) if free.any() else 0.0
        self._random = np.random.default_rng(0)

    def run(self, tolerance: float) -> tuple[Iterate, bool]:
        """Go on from the last run. Says whether `tolerance` was reached before patience ended."""
        problem, beta = self._problem, self._beta
        (lower, upper), count = problem.bounds, len(beta)
        gradients, active, converged = np.zeros(count), np.arange(count), False
        while not (converged or self._effort.overdue or self.steps > _MOST_PASSES * count):
            self._effort.task.check()
            self._multiplier = sparse_loops.descend(
                self._matrix,
                self._random.permutation(active),
                self._terms,
                beta,
                gradients,
                self._normal,
                self._multiplier + self._stiffness * float(beta.sum()),
                self._stiffness,
            )
            self.steps += len(active)
            seen, own = gradients[active], beta[active]
            at_rest = np.where(seen > 0, own == upper[active], own == lower[active])
            violation = 2 * float(np.abs(seen[~at_rest]).max(initial=0.0))
            if max(violation, self._stiffness * abs(float(beta.sum()))) > tolerance:
                # A row that presses hard on its bound sits out until the others have settled.
                active = active[~at_rest | (np.abs(seen) < violation / 2)]
                active = active if len(active) else np.arange(count)
            else:
                converged, active = len(active) == count, np.arange(count)
        # What is left of Σβ disturbs f least when the free rows share it.
        free = problem.free(beta)
        balanced = beta - free * (beta.sum() / max(np.count_nonzero(free), 1))
        return problem.at(problem.feasible(balanced), self._effort.task), converged
