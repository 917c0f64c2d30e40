"""The cost C at which a machine's margin has a given width."""

import math
from functools import cache

import numpy as np

from svmstudio.aids.shared.machines import or_first
from svmstudio.core import parallel
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.tasks import Task
from svmstudio.data.table.dataset import Dataset
from svmstudio.learners import multiclass
from svmstudio.learners.learner import Recipe, Status
from svmstudio.learners.svm.learner import svm_of
from svmstudio.learners.svm.result import SVMFit
from svmstudio.learners.svm.solver.effort import Effort
from svmstudio.learners.svm.solver.problem import Problem, Rows
from svmstudio.learners.training import Training

# In units of 1/K. Beyond these, rounding and not C decides ‖w‖.
_LEAST_COST, _LARGEST_COST = 1e-10, 1e8
_STRIDE = math.log(10)
# A width that was read off the screen counts as the one that it was rounded from.
_NEAR = 1e-4


class Unreachable(SVMStudioError):
    """No C that could be solved gives this ‖w‖. The nearest is `norm`.

    `why` is "hard" at the hard margin, "stalled" where the solver gave up, and otherwise "end".
    """

    def __init__(self, norm: float, cost: float, why: str) -> None:
        super().__init__(f"The nearest norm is {norm:.5g}, at a cost of {cost:.3g}.")
        self.norm, self.cost, self.why = norm, cost, why


def cost_for_norm(
    dataset: Dataset, recipe: Recipe, position: int, norm: float, warm: SVMFit | None, task: Task
) -> float:
    """‖w‖ never falls as C grows: bracket it in steps of ten, then find the root in log C."""
    from scipy.optimize import brentq

    from svmstudio.learners.svm.solver.formulations import Series
    from svmstudio.learners.svm.train import resolve_kernel

    svm, training = svm_of(recipe), Training.of_dataset(dataset, recipe)
    if len(training.classes) < 2 or not training.points.shape[1]:
        raise SVMStudioError("A margin needs two classes and a column to learn from.")
    pairs = multiclass.pairs_for(len(training.classes), svm.multiclass)
    position = or_first(position, len(pairs))
    kernel, _ = resolve_kernel(training, svm, task)
    rows = Rows.of(kernel, *training.machine_rows(pairs[position])[1:])
    solved = list(warm.solutions.values()) if warm and warm.solutions else []
    earlier = solved[position] if position < len(solved) else None
    series = Series(rows, earlier, Effort(min(svm.tol, 1e-5), task))
    if not series.convex:
        raise SVMStudioError("The kernel is not positive semi-definite, so there is no margin.")
    unit = 1 / (rows.magnitude * float(rows.weights.mean()))
    lowest, highest = math.log(_LEAST_COST * unit), math.log(_LARGEST_COST * unit)

    @cache
    def solve(log_cost: float) -> tuple[float, str]:
        problem = Problem(rows, svm.loss, math.exp(log_cost))
        solution = series.soft_margin(problem)
        found = solution.certificate
        why = "stalled" if solution.status is Status.stopped_early else "end"
        if svm.loss == "hinge" and (np.abs(found.iterate.beta) < problem.costs).all():
            why = "hard" if why == "end" else why
        return math.sqrt(max(found.norm_squared, 0.0)), why

    start = earlier.problem.cost if earlier and earlier.problem.cost > 0 else unit
    here = before = min(max(math.log(start), lowest), highest)
    with parallel.single_threaded_blas():
        rising = solve(here)[0] < norm
        end = highest if rising else lowest
        first = here
        while (solve(here)[0] < norm) == rising:
            reached, why = solve(here)
            if abs(reached - norm) <= _NEAR * norm:
                return math.exp(here)
            if here == end or (rising and why != "end"):
                at = before if why == "stalled" else here
                raise Unreachable(solve(at)[0], math.exp(at), why)
            task.report((here - first) / (end - first))
            before, here = here, min(here + _STRIDE, end) if rising else max(here - _STRIDE, end)
        return math.exp(brentq(lambda at: solve(at)[0] - norm, before, here, xtol=1e-6))
