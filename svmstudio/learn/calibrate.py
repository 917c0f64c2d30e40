"""Platt scaling, on decision values that cross-validation gives."""

from collections.abc import Sequence

import numpy as np

from svmstudio.data.phrases import listing
from svmstudio.engine import parallel
from svmstudio.engine.arrays import Floats
from svmstudio.engine.effort import Effort
from svmstudio.engine.formulations import Formulation
from svmstudio.engine.logistic import solve_logistic
from svmstudio.engine.machine import Machine, decide
from svmstudio.engine.problem import Rows
from svmstudio.engine.solver import Solution
from svmstudio.errors import Notice
from svmstudio.learn.folds import stratified_folds
from svmstudio.learn.training import Training
from svmstudio.tasks import Task

FOLDS = 5
FEWEST_ROWS = 3
# Platt's fit has no penalty: this much weight on the loss leaves the solver's own without effect.
_UNPENALISED = 1e10


def calibrate(
    machines: Sequence[tuple[Solution, Floats]], training: Training, effort: Effort
) -> tuple[Floats | None, tuple[Notice, ...]]:
    """(A, B) for each machine, given as its solution and its rows' own weights.

    Class weights are left out, so that probabilities describe the data as it is.
    """
    if refusal := too_few_rows(training):
        return None, (refusal,)

    def one(machine: tuple[Solution, Floats]) -> tuple[float, float]:
        solution, weights = machine
        held_out = held_out_decisions(solution, effort)
        return platt(held_out, solution.problem.rows.signs, weights, effort.task)

    sigmoids = np.array(parallel.share(one, machines))
    if (sigmoids[:, 0] < 0).all():
        return sigmoids, ()
    message = (
        "On held-out rows the decision values do not tell some classes apart, "
        "so their probabilities are just the classes' shares."
    )
    return sigmoids, (Notice("flat_calibration", message),)


def too_few_rows(training: Training) -> Notice | None:
    counts = np.bincount(training.labels)
    if small := [name for name, n in zip(training.classes, counts, strict=True) if n < FEWEST_ROWS]:
        message = (
            f"Too few rows to calibrate probabilities: each class needs {FEWEST_ROWS}, "
            f"and there are fewer of {listing(small)}."
        )
        return Notice("too_few_to_calibrate", message)
    return None


def held_out_decisions(solution: Solution, effort: Effort) -> Floats:
    """Each row's f from a fit on the folds that it is not in."""
    problem = solution.problem
    rows = problem.rows
    decisions = np.zeros(len(rows))
    if problem.cost == 0:
        return decisions
    labels = (rows.signs > 0).astype(np.intp)
    # A budget or a hard margin has by now become a cost, which suits the folds too.
    formulation = Formulation(problem.loss, problem.cost)
    for kept, held in stratified_folds(labels, min(FOLDS, int(np.bincount(labels).min())), seed=0):
        part = Rows.of(
            rows.space.kernel, rows.points[kept], rows.signs[kept], rows.weights[kept], problem.cost
        )
        found = formulation.solve(part, solution, effort)
        assert isinstance(found, Solution), "a finite cost always has a solution"
        decisions[held] = decide([Machine.of(found)], rows.points[held], effort.task)[0]
    return decisions


def platt(decisions: Floats, signs: Floats, weights: Floats, task: Task) -> tuple[float, float]:
    """A and B of P(+1) = 1/(1 + exp(A·f + B)). A is never positive: P must not fall as f rises."""
    positives, negatives = weights[signs > 0].sum(), weights[signs < 0].sum()
    targets = np.where(signs > 0, (positives + 1) / (positives + 2), 1 / (negatives + 2))
    centre, spread = decisions.mean(), decisions.std()
    if spread > 1e-12 * max(abs(centre), 1.0):
        # A smoothed target is the row counted once with each label.
        features = np.tile((decisions - centre) / spread, 2)[:, None]
        costs = np.concatenate([weights * targets, weights * (1 - targets)])
        both = np.repeat([1.0, -1.0], len(signs))
        found = solve_logistic(features, both, _UNPENALISED * costs / costs.mean(), task)
        if (slope := float(found.normal[0] / spread)) > 0:
            return -slope, float(slope * centre - found.bias)
    share = np.average(targets, weights=weights)
    return 0.0, float(np.log((1 - share) / share))
