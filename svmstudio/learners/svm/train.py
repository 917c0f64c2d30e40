"""Solve every machine that the classes need, and gather the results row by row."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from svmstudio.core import parallel
from svmstudio.core.arrays import Floats, Indices, Scratch
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.tasks import Task
from svmstudio.data.folds import Splitting
from svmstudio.data.prepare_stored import holding_of
from svmstudio.data.table.stored_rows import KernelRows
from svmstudio.learners import multiclass
from svmstudio.learners.learner import Fit, Status
from svmstudio.learners.options import Options
from svmstudio.learners.svm import explain
from svmstudio.learners.svm.calibrate import by_refitting, sigmoids_of
from svmstudio.learners.svm.kernels.expression import PRECOMPUTED, parse_kernel
from svmstudio.learners.svm.kernels.kernels import KERNELS, Kernel
from svmstudio.learners.svm.machine import Machine
from svmstudio.learners.svm.model import SVMModel
from svmstudio.learners.svm.result import MachineName, SVMFit
from svmstudio.learners.svm.settings import SVMSettings
from svmstudio.learners.svm.solver.effort import Effort
from svmstudio.learners.svm.solver.formulations import Formulation, Obstacle, nu_of, total_slack
from svmstudio.learners.svm.solver.problem import Rows
from svmstudio.learners.svm.solver.solve import Solution
from svmstudio.learners.svm.solver.stored_kernels import Precomputed
from svmstudio.learners.svm.stored_model import numbered, on_rows
from svmstudio.learners.training import Training


@dataclass(frozen=True, eq=False)
class _Solved:
    """A machine's solution on the training rows at `rows`."""

    name: MachineName
    rows: Indices
    solution: Solution


def train(
    training: Training,
    settings: SVMSettings,
    options: Options,
    effort: Effort,
    warm: SVMFit | None,
    splitting: Splitting,
) -> SVMFit:
    kernel, gamma = resolve_kernel(training, settings, effort.task)
    training, kernel = numbered(training, kernel)
    pairs = multiclass.pairs_for(len(training.classes), settings.multiclass)
    formulation = Formulation.of(settings)
    unchanged = warm and warm.settings and replace(warm.settings, gamma=settings.gamma) == settings
    is_frame = effort.deadline is not None and unchanged
    effort = replace(effort, scratch=effort.scratch or Scratch())
    earlier = (warm.solutions if warm else None) or {}

    def solve(pair: multiclass.Pair) -> tuple[MachineName, Indices, Solution | Obstacle]:
        effort.task.check()
        negative, positive = pair
        name = None if negative is None else training.classes[negative], training.classes[positive]
        rows, points, signs, weights = training.machine_rows(pair)
        last = earlier.get(name)
        # A drag changes only the machines of the dragged point's class.
        finished = last is not None and last.status is not Status.stopped_early
        if is_frame and last and finished and last.problem.rows.are(kernel, points, signs, weights):
            return name, rows, last
        placed = Rows.of(kernel, points, signs, weights, formulation.largest_cost)
        return name, rows, formulation.solve(placed, last, effort)

    with parallel.single_threaded_blas():
        solved = []
        for name, rows, outcome in parallel.share(solve, pairs):
            if isinstance(outcome, Obstacle):
                notice = explain.obstacle(outcome, name, rows, training, settings)
                return SVMFit.unsolved(Fit.without_model(outcome.status, notice, training), gamma)
            solved.append(_Solved(name, rows, outcome))
        machines = tuple(Machine.of(each.solution) for each in solved)
        threshold = options.fixed_threshold if len(pairs) == 1 else 0.0
        model = SVMModel(
            training.classes, training.preparation, pairs, machines, threshold=threshold
        )
        fit = _gather(training, settings, options, model, solved, effort.task)
        placed = [(each.solution, each.rows) for each in solved]
        held_out = by_refitting(placed, training, effort, splitting)
        sigmoids, remarks = sigmoids_of(
            held_out, pairs, training, settings, options, effort, splitting
        )
    model = on_rows(replace(model, sigmoids=sigmoids))
    return replace(fit, model=model, notices=fit.notices + remarks, gamma=gamma, settings=settings)


def resolve_kernel(
    training: Training, settings: SVMSettings, task: Task
) -> tuple[Kernel, float | None]:
    """The kernel on this data, and the γ that it took where the text left that open."""
    if holding_of(training.preparation) == "kernel" and settings.kernel != PRECOMPUTED:
        raise SVMStudioError(
            f"The file holds a kernel's values, so the kernel must be {PRECOMPUTED!r}."
        )
    if isinstance(training.rows, KernelRows):
        return Precomputed(training.rows), None
    if settings.kernel == PRECOMPUTED:
        raise SVMStudioError("A precomputed kernel needs a LIBSVM file whose rows start 0:serial.")
    points, gammas = training.rows, {}

    def gamma_for(name: str) -> float:
        if name not in gammas:
            gammas[name] = (
                KERNELS[name].default_gamma(points, training.weights, task)
                if settings.gamma == "scale"
                else float(settings.gamma)
            )
        return gammas[name]

    kernel = parse_kernel(settings.kernel, gamma_for, settings.degree, settings.coef0)
    return kernel, next(iter(gammas.values()), None)


def _gather(
    training: Training,
    settings: SVMSettings,
    options: Options,
    model: SVMModel,
    solved: list[_Solved],
    task: Task,
) -> SVMFit:
    count = len(training.row_ids)
    alpha, slack, bound = np.zeros(count), np.zeros(count), np.zeros(count, bool)
    for each in solved:
        problem, found = each.solution.problem, each.solution.certificate
        rows, own_alpha = training.used[each.rows], np.abs(found.iterate.beta)
        alpha[rows] = np.maximum(alpha[rows], own_alpha)
        slack[rows] = np.maximum(slack[rows], 1 - problem.rows.signs * found.decisions)
        if problem.loss == "hinge" and problem.cost > 0:
            bound[rows] |= own_alpha >= problem.costs
    own = [(each.rows, each.solution.certificate.decisions) for each in solved]
    wrong = training_predictions(training, model, own, task) != training.labels
    misclassified = np.zeros(count, bool)
    misclassified[training.used] = wrong
    solutions = [each.solution for each in solved]
    status = max((solution.status for solution in solutions), key=list(Status).index)
    convex = all(solution.convex for solution in solutions)
    first, *others = solutions
    slacks = [total_slack(solution) for solution in solutions]
    norm = math.sqrt(max(first.certificate.norm_squared, 0.0))
    return SVMFit(
        status=status,
        model=model,
        notices=(*explain.solutions(solutions, training, settings, options), *training.notices),
        row_ids=training.row_ids,
        alpha=alpha,
        slack=slack,
        free=(alpha > 0) & ~bound & (settings.loss != "logistic"),
        bound=bound,
        misclassified=misclassified,
        training_error=np.count_nonzero(wrong) / len(wrong),
        objective=sum(_objective(solution, settings) for solution in solutions),
        duality_gap=max(solution.certificate.gap for solution in solutions) if convex else None,
        margin_width=(2 / norm if norm else math.inf) if convex and not others else None,
        total_slack=sum(slacks),
        budget_needed=max(slacks),
        cost=None if settings.margin in ("cost", "hard") or others else _cost_of(first, settings),
        nu=max(map(nu_of, solutions)) if all(map(_has_nu, solutions)) else None,
        solutions={each.name: each.solution for each in solved},
    )


def _objective(solution: Solution, settings: SVMSettings) -> float:
    found = solution.certificate
    return found.primal if settings.budget is None else found.norm_squared / 2


def _cost_of(solution: Solution, settings: SVMSettings) -> float:
    return math.inf if settings.budget == 0 else solution.problem.cost


def _has_nu(solution: Solution) -> bool:
    return solution.problem.loss == "hinge" and solution.problem.cost > 0


def training_predictions(
    training: Training, model: SVMModel, own: Sequence[tuple[Indices, Floats]], task: Task
) -> Indices:
    """`own` has each machine's rows and its f on them, which settles most rows for free."""
    if len(own) == 1:
        return (own[0][1] > model.threshold).astype(np.intp)
    if len(own[0][0]) == len(training.labels):
        return np.asarray(model.combine(np.stack([values for _, values in own])).argmax(axis=0))
    # A row whose class wins all its duels has more votes than any other can get.
    doubtful = np.zeros(len(training.labels), bool)
    for (_, positive), (rows, values) in zip(model.pairs, own, strict=True):
        doubtful[rows] |= (values > 0) != (training.labels[rows] == positive)
    predictions = training.labels.copy()
    predictions[doubtful] = model.predict(training.points[doubtful], task)
    return predictions
