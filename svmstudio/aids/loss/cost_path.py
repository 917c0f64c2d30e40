"""One machine solved at a ladder of costs, each fit starting from a like one."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from svmstudio.aids.shared.machines import or_first
from svmstudio.core.arrays import Floats, Indices
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.lazy import lazy
from svmstudio.core.tasks import Task
from svmstudio.data.table.dataset import Dataset
from svmstudio.data.table.edits import look_up
from svmstudio.learners import multiclass
from svmstudio.learners.fit import too_few_classes
from svmstudio.learners.learner import Recipe, Status
from svmstudio.learners.svm.learner import svm_of
from svmstudio.learners.svm.solver.effort import Effort
from svmstudio.learners.training import Training

if TYPE_CHECKING:
    from svmstudio.learners.svm.solver.solve import Solution

# The range of the window's slider, at six steps to a power of ten.
COSTS = 10.0 ** (np.arange(-18, 25) / 6)


@dataclass(frozen=True, eq=False)
class Stop:
    """The solution at one cost, for the rows with these ids."""

    ids: Indices
    recipe: Recipe
    solution: "Solution"

    @property
    def cost(self) -> float:
        return self.solution.problem.cost

    @lazy
    def loss(self) -> float:
        """Σ weight·loss, not yet multiplied by C."""
        problem, found = self.solution.problem, self.solution.certificate
        return problem.total_loss(problem.rows.signs * found.decisions) / problem.cost

    def alpha(self, ids: Indices) -> Floats:
        """0 for a row that has come since."""
        order, beta = np.argsort(self.ids, kind="stable"), self.solution.certificate.iterate.beta
        return np.abs(look_up(self.ids[order], beta[order], ids, 0.0))


@dataclass(frozen=True, eq=False)
class CostPath:
    """The first `fresh` of its `stops` are for these rows, and any others are an earlier path's.

    `wanted` is the number of costs asked for. `stalled_at` is the C at which the solver stopped
    early, and the path with it.
    """

    ids: Indices
    labels: Indices
    weights: Floats
    convex: bool
    wanted: int
    stops: tuple[Stop, ...]
    fresh: int = 0
    stalled_at: float | None = None

    @property
    def complete(self) -> bool:
        return self.stalled_at is not None or self.fresh == self.wanted

    @property
    def costs(self) -> Floats:
        return np.array([stop.cost for stop in self.stops])

    @lazy
    def alphas(self) -> Floats:
        """(costs, rows)."""
        return np.reshape([stop.alpha(self.ids) for stop in self.stops], (-1, len(self.ids)))

    @property
    def penalties(self) -> Floats:
        return np.array([stop.solution.certificate.norm_squared / 2 for stop in self.stops])

    @property
    def losses(self) -> Floats:
        return np.array([stop.loss for stop in self.stops])

    @property
    def widths(self) -> Floats:
        """2/‖w‖: infinite where w = 0, and NaN unless the problem is convex."""
        if not self.convex:
            return np.full(len(self.costs), np.nan)
        with np.errstate(divide="ignore"):
            return np.asarray(2 / np.sqrt(2 * np.maximum(self.penalties, 0.0)))


def cost_path(
    dataset: Dataset,
    recipe: Recipe,
    position: int,
    task: Task,
    earlier: CostPath | None = None,
    costs: Floats = COSTS,
) -> Iterator[CostPath]:
    """The path so far: at first, then after each of `costs`. The recipe's own C plays no part."""
    from svmstudio.learners.svm.solver.formulations import Series
    from svmstudio.learners.svm.solver.ladder import at_rising_costs
    from svmstudio.learners.svm.solver.problem import Rows
    from svmstudio.learners.svm.train import resolve_kernel

    svm, training = svm_of(recipe), Training.of_dataset(dataset, recipe)
    if len(training.classes) < 2:
        raise SVMStudioError(too_few_classes(training).message)
    training.require_columns()
    pairs = multiclass.pairs_for(len(training.classes), svm.multiclass)
    own, points, signs, weights = training.machine_rows(pairs[or_first(position, len(pairs))])
    kernel, _ = resolve_kernel(training, svm, task)
    rows = Rows.of(kernel, points, signs, weights, float(COSTS[-1]))
    series = Series(rows, None, Effort(svm.tol, task, sharpen=False))
    ids, labels = dataset.row_ids[training.used[own]], dataset.labels[training.used[own]]
    old = earlier.stops if earlier else ()
    yield (path := CostPath(ids, labels, weights, series.convex, len(costs), old))
    like = {stop.cost: stop.solution for stop in old if stop.recipe == recipe}
    for solution in at_rising_costs(series, svm.loss, costs.tolist(), like):
        done, new = path.stops[: path.fresh], Stop(ids, recipe, solution)
        if solution.status is Status.stopped_early:
            yield replace(path, stops=done, stalled_at=new.cost)
            return
        stops = (*done, new, *(stop for stop in old if stop.cost > new.cost))
        yield (path := replace(path, stops=stops, fresh=path.fresh + 1))
