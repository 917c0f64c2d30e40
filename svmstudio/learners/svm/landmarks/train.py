"""Fit every machine in the span of the same landmarks, learning from all the rows."""

from dataclasses import replace

import numpy as np

from svmstudio.core import parallel
from svmstudio.core.arrays import Floats, Indices
from svmstudio.core.errors import Notice, SVMStudioError
from svmstudio.core.tasks import Task
from svmstudio.data.folds import Splitting
from svmstudio.learners import multiclass
from svmstudio.learners.learner import EXACT, Figure, Fit, Status
from svmstudio.learners.made_of import Landmarks
from svmstudio.learners.options import Options
from svmstudio.learners.svm.calibrate import folds_of, sigmoids_of
from svmstudio.learners.svm.kernels.kernels import Kernel
from svmstudio.learners.svm.landmarks.features import Features, Span, choose_landmarks, part_of
from svmstudio.learners.svm.landmarks.newton import Found, solve
from svmstudio.learners.svm.landmarks.result import LandmarkFit
from svmstudio.learners.svm.model import SVMModel
from svmstudio.learners.svm.settings import SVMSettings
from svmstudio.learners.svm.solver.convexity import is_convex
from svmstudio.learners.svm.solver.effort import Effort
from svmstudio.learners.svm.solver.problem import Problem, Rows
from svmstudio.learners.svm.stored_model import numbered, on_rows
from svmstudio.learners.svm.train import resolve_kernel, training_predictions
from svmstudio.learners.training import Training

_NOT_PSD = Notice(
    Status.unsuitable,
    "Landmarks need a positive semi-definite kernel, and this one is not, or cannot be checked.",
    "error",
    EXACT,
)
_STOPPED_EARLY = Notice(
    Status.stopped_early,
    "The fit stopped early, so this is not the best that these landmarks can give. "
    "Scale the columns, or lower the cost.",
)


def train_on_landmarks(
    training: Training,
    settings: SVMSettings,
    options: Options,
    effort: Effort,
    splitting: Splitting,
) -> Fit:
    assert settings.landmarks is not None
    kernel, gamma = resolve_kernel(training, settings, effort.task)
    training, kernel = numbered(training, kernel)
    drawn = choose_landmarks(training, settings.landmarks)
    with parallel.single_threaded_blas():
        if (features := _features(training, kernel, drawn, settings, effort.task)) is None:
            return Fit.without_model(Status.unsuitable, _NOT_PSD, training)
        machines = _Machines(training, features.held_within(effort.cache_bytes), settings, effort)
        found = parallel.share(machines.solve, machines.pairs)
        model = SVMModel(
            training.classes,
            training.preparation,
            machines.pairs,
            tuple(features.span.machine(each.normal, each.bias) for each in found),
            threshold=options.fixed_threshold if len(found) == 1 else 0.0,
        )
        rows = list(map(training.positions, machines.pairs))
        own = [(positions, each.decisions) for positions, each in zip(rows, found, strict=True)]
        wrong = training_predictions(training, model, own, effort.task) != training.labels
        sigmoids, remarks = sigmoids_of(
            lambda position: machines.held_out(position, found[position], splitting),
            machines.pairs, training, settings, options, effort, splitting,
        )  # fmt: skip
    misclassified = np.zeros(len(training.row_ids), bool)
    misclassified[training.used] = wrong
    landmarks, converged = drawn[features.span.kept], all(each.converged for each in found)
    return LandmarkFit(
        Status.approximate if converged else Status.stopped_early,
        on_rows(replace(model, sigmoids=sigmoids)),
        (*[_STOPPED_EARLY] * (not converged), *training.notices, *remarks),
        training.row_ids,
        misclassified,
        landmarks,
        tuple(each.steps for each in found),
        gamma,
        training_error=float(wrong.mean()),
        figures=(
            Figure("landmarks", "Landmarks used", len(landmarks)),
            Figure("objective", "Objective", sum(each.objective for each in found)),
        ),
        made_of=Landmarks(training.ids_at(landmarks)),
    )


def _features(
    training: Training, kernel: Kernel, drawn: Indices, settings: SVMSettings, task: Task
) -> Features | None:
    """None if the kernel is not PSD on these rows."""
    weights = training.full_weights
    rows = Rows.of(kernel, training.points, np.ones(len(weights)), weights, settings.C)
    Problem(rows, settings.loss, settings.C)  # It refuses a cost that cannot be computed with.
    landmarks = part_of(rows, drawn)
    if not is_convex(landmarks, True, task):
        return None
    return Features(Span.of(landmarks, task), rows.gram, task)


class _Machines:
    def __init__(
        self, training: Training, features: Features, settings: SVMSettings, effort: Effort
    ) -> None:
        self._training, self._features, self._effort = training, features, effort
        self._loss, self._costs = settings.loss, settings.C * training.full_weights
        self.pairs = multiclass.pairs_for(len(training.classes), settings.multiclass)

    def solve(
        self, pair: multiclass.Pair, rows: Indices | None = None, start: Found | None = None
    ) -> Found:
        """On the pair's rows, or on those given."""
        rows = self._training.positions(pair) if rows is None else rows
        features = self._features if len(rows) == len(self._costs) else self._features.take(rows)
        features = features.held_within(self._effort.cache_bytes // parallel.sharers())
        signs = np.where(self._training.labels[rows] == pair[1], 1.0, -1.0)
        found = solve(features, signs, self._costs[rows], self._loss, self._effort, start)
        if not np.isfinite(found.objective):
            raise SVMStudioError("The fit overflows. Scale the columns, or lower the cost.")
        return found

    def held_out(self, position: int, whole: Found, splitting: Splitting) -> Floats:
        """A machine's f on each of its rows, from the folds that the row is not in."""
        pair, training = self.pairs[position], self._training
        rows = training.positions(pair)
        decisions = np.full(len(rows), np.nan)
        sides = training.labels[rows] == pair[1]
        for kept, held in folds_of(sides, training.ids_at(rows), splitting):
            found = self.solve(pair, rows[kept], whole)
            decisions[held] = self._features.take(rows[held]).times(found.normal) + found.bias
        return decisions
