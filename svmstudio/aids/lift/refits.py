"""One machine's problem, solved again by other routes so that the results can be compared."""

import time
from dataclasses import dataclass

import numpy as np

from svmstudio.core.arrays import Floats
from svmstudio.core.tasks import Task
from svmstudio.learners.learner import Status
from svmstudio.learners.svm.kernels.kernels import Kernel, Linear, Polynomial
from svmstudio.learners.svm.learner import SVM
from svmstudio.learners.svm.machine import Machine, decide
from svmstudio.learners.svm.solver.effort import Effort
from svmstudio.learners.svm.solver.formulations import Formulation, Obstacle
from svmstudio.learners.svm.solver.problem import Rows
from svmstudio.learners.svm.solver.solve import Solution

# Far below the usual tolerance, so that a difference in f is the routes' and not the solver's.
_TOLERANCE = 1e-7
_PATIENCE_SECONDS = 5.0


@dataclass(frozen=True, eq=False)
class Refit:
    """`mapping` is the kernel whose features are the machine's columns, if they are features."""

    machine: Machine
    finished: bool
    mapping: Kernel | None = None

    def __call__(self, points: Floats, task: Task) -> Floats:
        with np.errstate(all="ignore"):
            columns = self.mapping.lift(points) if self.mapping else points
        return np.asarray(decide([self.machine], columns, task)[0])


@dataclass(frozen=True, eq=False)
class Refitter:
    """Each fit is None where the problem has no solution.

    `earlier` keeps each route's last solution, from which that route alone starts next time.
    """

    points: Floats
    signs: Floats
    weights: Floats
    svm: SVM
    earlier: dict[str, Solution]

    def through_matrix(self, kernel: Kernel, task: Task) -> Refit | None:
        """From values of K alone. Left to itself, the engine would list a small kernel's Φ."""
        kernel = Polynomial(1.0, 1, 0.0) if kernel == Linear() else kernel
        rows = Rows.as_given(kernel, self.points, self.signs, self.weights)
        return self._solve("matrix", rows, task)

    def on_features(self, kernel: Kernel, task: Task) -> Refit | None:
        """A linear fit on the columns Φ, which never calls the kernel."""
        return self._solve("features", self._rows(Linear(), kernel.lift(self.points)), task, kernel)

    def with_kernel(self, kernel: Kernel, task: Task) -> Refit | None:
        """By whichever route the engine prefers."""
        return self._solve(type(kernel).__name__, self._rows(kernel, self.points), task)

    @property
    def _formulation(self) -> Formulation:
        return Formulation.of(self.svm)

    def _rows(self, kernel: Kernel, points: Floats) -> Rows:
        return Rows.of(kernel, points, self.signs, self.weights, self._formulation.largest_cost)

    def _solve(
        self, route: str, rows: Rows, task: Task, mapping: Kernel | None = None
    ) -> Refit | None:
        effort = Effort(_TOLERANCE, task, time.perf_counter() + _PATIENCE_SECONDS)
        solution = self._formulation.solve(rows, self.earlier.pop(route, None), effort)
        if isinstance(solution, Obstacle):
            return None
        self.earlier[route] = solution
        return Refit(Machine.of(solution), solution.status is not Status.stopped_early, mapping)
