"""Fit one fold at several costs, sharing all that does not depend on C."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from svmstudio.engine import multiclass, parallel
from svmstudio.engine.arrays import Floats, Indices
from svmstudio.engine.effort import Effort
from svmstudio.engine.formulations import Series
from svmstudio.engine.lazy import lazy
from svmstudio.engine.machine import Machine
from svmstudio.engine.problem import Problem, Rows
from svmstudio.engine.solver import Solution
from svmstudio.engine.status import Status
from svmstudio.learn.model import Model
from svmstudio.learn.recipe import Recipe
from svmstudio.learn.train import resolve_kernel, training_predictions
from svmstudio.learn.training import Training
from svmstudio.tasks import Task


@dataclass(frozen=True, eq=False)
class Trial:
    """One model of a sweep. Predictions are positions in the training rows' classes."""

    model: Model
    support_count: int
    converged: bool
    _held_decisions: Floats
    _training: Training
    _own_decisions: list[tuple[Indices, Floats]]
    _task: Task

    @lazy
    def held_scores(self) -> Floats:
        return self.model.scores_of(self._held_decisions)

    @lazy
    def held_predictions(self) -> Indices:
        return np.asarray(self.model.combine(self._held_decisions).argmax(axis=0))

    @lazy
    def training_scores(self) -> Floats:
        """Dear for one-vs-one, whose machines have not seen the other classes' rows."""
        if len(self._own_decisions[0][0]) < len(self._training.labels):
            return self.model.scores(self._training.points, self._task)
        return self.model.scores_of(np.stack([values for _, values in self._own_decisions]))

    @lazy
    def training_predictions(self) -> Indices:
        return training_predictions(self._training, self.model, self._own_decisions, self._task)


def sweep(
    training: Training, held_points: Floats, recipes: Sequence[Recipe], effort: Effort
) -> Iterator[Trial]:
    """A Trial for each recipe. They differ only in C, which is finite and best ascending."""
    first, effort = recipes[0], replace(effort, sharpen=False)
    kernel, _ = resolve_kernel(training, first, effort.task)
    pairs = multiclass.pairs_for(len(training.classes), first.multiclass)

    def path(pair: multiclass.Pair) -> Iterator[tuple[Indices, Solution]]:
        rows, points, signs, weights = training.machine_rows(pair)
        series = Series(
            Rows.of(kernel, points, signs, weights, max(r.C for r in recipes)), None, effort
        )
        for recipe in recipes:
            yield rows, series.soft_margin(Problem(series.rows, first.loss, float(recipe.C)))

    def trial(solved: Sequence[tuple[Indices, Solution]]) -> Trial:
        machines = tuple(Machine.of(solution) for _, solution in solved)
        model = Model(training.classes, training.preparation, pairs, machines)
        support = np.zeros(len(training.labels), bool)
        for rows, solution in solved:
            support[rows] |= solution.certificate.iterate.beta != 0
        return Trial(
            model,
            int(support.sum()),
            all(solution.status is not Status.stopped_early for _, solution in solved),
            model.decide(held_points, effort.task),
            training,
            [(rows, solution.certificate.decisions) for rows, solution in solved],
            effort.task,
        )

    if len(pairs) == 1:
        return (trial([solved]) for solved in path(pairs[0]))
    # Each machine goes its whole way before the next begins, so one cache is alive at a time.
    return map(trial, zip(*parallel.share(lambda pair: list(path(pair)), pairs), strict=True))
