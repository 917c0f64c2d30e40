"""Platt scaling, on decision values that cross-validation gives."""

from collections.abc import Callable, Sequence

import numpy as np

from svmstudio.core import parallel
from svmstudio.core.arrays import Floats, Indices, Mask
from svmstudio.core.errors import Notice, SVMStudioError
from svmstudio.core.phrases import listing
from svmstudio.core.tasks import Task
from svmstudio.data.folds import ClassTooSmall, Splitting, independent_rows
from svmstudio.data.table.dataset import Dataset
from svmstudio.learners.fit import fold_models
from svmstudio.learners.learner import Recipe
from svmstudio.learners.multiclass import Pair
from svmstudio.learners.options import Options
from svmstudio.learners.svm.machine import Machine, decide
from svmstudio.learners.svm.settings import SVMSettings
from svmstudio.learners.svm.solver.effort import Effort
from svmstudio.learners.svm.solver.formulations import Formulation
from svmstudio.learners.svm.solver.logistic import solve_logistic
from svmstudio.learners.svm.solver.problem import Rows
from svmstudio.learners.svm.solver.solve import Solution
from svmstudio.learners.training import Training

# As in LIBSVM and scikit-learn. The seed, the group and the time are the Splitting's.
FOLDS = 5
FEWEST_ROWS = 3
# Platt's fit has no penalty: this much weight on the loss leaves the solver's own without effect.
_UNPENALISED = 1e10

Calibration = tuple[Floats | None, tuple[Notice, ...]]


def sigmoids_of(
    held_out: Callable[[int], Floats],
    pairs: Sequence[Pair],
    training: Training,
    settings: SVMSettings,
    options: Options,
    effort: Effort,
    splitting: Splitting,
) -> Calibration:
    """Those that a fit is to have, if any. With a deadline there is no time to calibrate."""
    if options.probability and effort.deadline is None:
        return calibrate(held_out, pairs, training, options, effort.task, splitting)
    # The logistic f is already the log-odds.
    return np.tile([-1.0, 0.0], (len(pairs), 1)) if settings.loss == "logistic" else None, ()


def by_refitting(
    machines: Sequence[tuple[Solution, Indices]],
    training: Training,
    effort: Effort,
    splitting: Splitting,
) -> Callable[[int], Floats]:
    """`held_out` for exact machines, each given as its solution and its rows' positions."""

    def held_out(position: int) -> Floats:
        solution, rows = machines[position]
        return held_out_decisions(solution, training.ids_at(rows), effort, splitting)

    return held_out


def calibrate(
    held_out: Callable[[int], Floats],
    pairs: Sequence[Pair],
    training: Training,
    options: Options,
    task: Task,
    splitting: Splitting,
) -> Calibration:
    """(A, B) for each pair. `held_out` gives the cross-validated f of the one at a position.

    Class weights are left out, so that probabilities describe the data as it is.
    """
    if refusal := too_few_rows(training, splitting):
        return None, (refusal,)

    def one(position: int) -> tuple[float, float]:
        rows = training.positions(pairs[position])
        signs = np.where(training.labels[rows] == pairs[position][1], 1.0, -1.0)
        decisions = held_out(position) if anew is None else anew[position, rows]
        return platt(decisions, signs, training.weights[rows], task)

    try:
        anew = decisions_choosing_anew(training, options, splitting, task)
        sigmoids = np.array(parallel.share(one, range(len(pairs))))
    except ClassTooSmall:
        message = "Too few groups to calibrate probabilities: one fold has all those of a class."
        if splitting.time:
            message = "Probabilities cannot be calibrated in time order: a class appears too late."
        return None, (Notice("too_few_to_calibrate", message),)
    except SVMStudioError as error:
        return None, (Notice("not_calibrated", f"Probabilities cannot be calibrated. {error}"),)
    if (sigmoids[:, 0] < 0).all():
        return sigmoids, ()
    message = (
        "On held-out rows the decision values do not tell some classes apart, "
        "so their probabilities are just the classes' shares."
    )
    return sigmoids, (Notice("flat_calibration", message),)


def too_few_rows(training: Training, splitting: Splitting) -> Notice | None:
    groups = splitting.groups(training.row_ids[training.used])
    counts, unit = independent_rows(training.labels, groups), "rows" if groups is None else "groups"
    if small := [name for name, n in zip(training.classes, counts, strict=True) if n < FEWEST_ROWS]:
        message = (
            f"Too few {unit} to calibrate probabilities: each class needs {FEWEST_ROWS}, "
            f"and there are fewer of {listing(small)}."
        )
        return Notice("too_few_to_calibrate", message)
    return None


def held_out_decisions(
    solution: Solution, ids: Indices, effort: Effort, splitting: Splitting
) -> Floats:
    """Each row's f from a fit on the folds that it is not in. `ids` are those of the rows.

    In time order the first rows are never held out, and have NaN.
    """
    problem = solution.problem
    rows = problem.rows
    if problem.cost == 0:
        return np.zeros(len(rows))
    decisions = np.full(len(rows), np.nan)
    # A budget or a hard margin has by now become a cost, which suits the folds too.
    formulation = Formulation(problem.loss, problem.cost)
    for kept, held in folds_of(rows.signs > 0, ids, splitting):
        part = Rows.of(
            rows.space.kernel, rows.points[kept], rows.signs[kept], rows.weights[kept], problem.cost
        )
        found = formulation.solve(part, solution, effort)
        assert isinstance(found, Solution), "a finite cost always has a solution"
        decisions[held] = decide([Machine.of(found)], rows.points[held], effort.task)[0]
    return decisions


def folds_of(sides: Mask, ids: Indices, splitting: Splitting) -> Sequence[tuple[Indices, Indices]]:
    """The kept and the held rows of each fold, among one machine's."""
    rows = Dataset((), sides.astype(np.intp), ("−1", "+1"), np.ones(len(ids)), ids)
    return splitting.split(rows, FOLDS)[0]


def decisions_choosing_anew(
    training: Training, recipe: Options, splitting: Splitting, task: Task
) -> Floats | None:
    """If columns were chosen, each machine's f for each row, from folds that choose their own.

    Columns that were chosen with a row's help would make its f look better than it is.
    """
    if (rows := training.chosen_from) is None:
        return None
    assert isinstance(recipe, Recipe)
    splits = splitting.split(rows, FOLDS)[0]
    folds = fold_models(rows, recipe, splits, splitting, task)
    parts = [model.decide(held, task) for model, held in folds]
    decisions = np.full((len(parts[0]), len(rows)), np.nan)
    for (_, held), values in zip(splits, parts, strict=True):
        decisions[:, held] = values
    return decisions


def platt(decisions: Floats, signs: Floats, weights: Floats, task: Task) -> tuple[float, float]:
    """A and B of P(+1) = 1/(1 + exp(A·f + B)). A is never positive: P must not fall as f rises."""
    tested = ~np.isnan(decisions)
    decisions, signs, weights = decisions[tested], signs[tested], weights[tested]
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
