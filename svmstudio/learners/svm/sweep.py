"""Fit one fold at several costs, sharing all that does not depend on C."""

import threading
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np

from svmstudio.core import parallel
from svmstudio.core.arrays import Floats, Indices
from svmstudio.learners import multiclass
from svmstudio.learners.learner import Status
from svmstudio.learners.svm.compiled import compiler
from svmstudio.learners.svm.machine import Machine
from svmstudio.learners.svm.model import SVMModel
from svmstudio.learners.svm.settings import SVMSettings
from svmstudio.learners.svm.solver.dense import (
    WORTH_KEEPING_COLUMNS,
    DenseMatrix,
    Stop,
    Workbench,
    matrix_bytes,
)
from svmstudio.learners.svm.solver.effort import Effort
from svmstudio.learners.svm.solver.formulations import Series
from svmstudio.learners.svm.solver.gram import Gram
from svmstudio.learners.svm.solver.problem import Problem, Rows
from svmstudio.learners.svm.solver.solve import Solution
from svmstudio.learners.svm.solver.space import Space
from svmstudio.learners.svm.solver.stored_kernels import Stored
from svmstudio.learners.svm.stored_model import numbered, on_rows
from svmstudio.learners.svm.train import resolve_kernel, training_predictions
from svmstudio.learners.training import Training
from svmstudio.learners.trial import Trial

# In NumPy, two sweeps would hand the GIL back and forth in every step, and take twice as long.
_uncompiled = threading.Lock()


def sweep(
    training: Training,
    held_points: Floats,
    path: Sequence[SVMSettings],
    effort: Effort,
    bench: Workbench,
    fold: Hashable,
) -> Iterator[Trial]:
    """A Trial for each of the settings. They differ only in C, which is finite and best ascending.

    Sweeps on the same `bench` with the same `fold` measure its distances once between them.
    """
    run = _Sweep(training, held_points, path, replace(effort, sharpen=False, needs_gap=False))
    if compiler.does_without(len(training.labels)):
        with _uncompiled:
            return iter(list(run.row_by_row()))
    return run.on_dense_matrix(bench, fold) if run.suits_dense_matrix else run.row_by_row()


class _Sweep:
    def __init__(
        self, training: Training, held_points: Floats, path: Sequence[SVMSettings], effort: Effort
    ) -> None:
        self._held, self._effort = held_points, effort
        self._loss, self._costs = path[0].loss, [float(settings.C) for settings in path]
        kernel, _ = resolve_kernel(training, path[0], effort.task)
        self._training, self._kernel = numbered(training, kernel)
        self._pairs = multiclass.pairs_for(len(training.classes), path[0].multiclass)

    @property
    def suits_dense_matrix(self) -> bool:
        count, held = len(self._training.labels), len(self._held)
        decisions = 16 * len(self._pairs) * len(self._costs) * (count + held)
        room = self._effort.cache_bytes / parallel.sharers()
        return (
            self._loss == "hinge"
            and not isinstance(self._kernel, Stored)
            and self._kernel.psd
            and matrix_bytes(count, held) + decisions <= room
            and 1e-8 <= min(self._costs) <= max(self._costs) <= 1e8
            and Space.is_plain(self._kernel, np.vstack([self._training.points, self._held]))
        )

    def on_dense_matrix(self, bench: Workbench, fold: Hashable) -> Iterator[Trial]:
        # With the rows in order of class, each machine's part of the matrix is a few blocks.
        order = np.argsort(self._training.labels, kind="stable")
        training = self._training.reordered(order)
        count, unsorted = len(order), np.argsort(order)
        gram = Gram.of(self._kernel, np.vstack([training.points, self._held]))
        knows_all_rows = self._pairs[0][0] is None or len(self._pairs) == 1
        on_demand = knows_all_rows and training.points.shape[1] < WORTH_KEEPING_COLUMNS
        matrix = DenseMatrix(gram, count, on_demand, bench, fold, self._effort.task)
        betas = np.zeros((len(self._costs), len(self._pairs), count))
        paths = []
        for machine, pair in enumerate(self._pairs):
            rows, path = self._dense_path(matrix, training, pair)
            betas[:, machine, rows] = [stop.beta for stop in path]
            paths.append(path)
        ends = np.cumsum([0, *np.bincount(training.labels)])
        blocks = [slice(*bounds) for bounds in pairwise(ends)]
        matrix.include(np.asarray(betas.any(axis=(0, 1))), self._effort.task)
        outputs = matrix.outputs(betas.reshape(-1, count), blocks, count if knows_all_rows else 0)
        for beta, values, stops in zip(
            betas, np.split(outputs, len(betas)), zip(*paths, strict=True), strict=True
        ):
            values += np.array([[stop.bias] for stop in stops])
            own = np.stack([stop.decisions for stop in stops]) if knows_all_rows else values
            own = own.take(unsorted, axis=1)
            yield Trial(
                int(beta.any(axis=0).sum()),
                all(stop.converged for stop in stops),
                multiclass.scores(self._pairs, values if knows_all_rows else values[:, count:]),
                partial(multiclass.scores, self._pairs, own),
                partial(multiclass.winners, self._pairs, own),
            )

    def _dense_path(
        self, matrix: DenseMatrix, training: Training, pair: multiclass.Pair
    ) -> tuple[Indices, list[Stop]]:
        """One machine's rows and solutions. Where SMO crawls, the full solver takes over."""
        rows, points, signs, weights = training.machine_rows(pair)
        diagonal = self._kernel.between(points, points)
        path = list(matrix.hinge_path(rows, signs, weights, diagonal, self._costs, self._effort))
        if not path[-1].converged:
            series = Series(Rows.as_given(self._kernel, points, signs, weights), None, self._effort)
            beta = path.pop().beta
            for cost in self._costs[len(path) :]:
                problem = Problem(series.rows, "hinge", cost)
                start = None if series.earlier else problem.at(beta, self._effort.task)
                solution = series.soft_margin(problem, start=start)
                found, converged = solution.certificate, solution.status is Status.optimal
                path.append(Stop(found.iterate.beta, found.bias, found.decisions, converged))
        return rows, path

    def row_by_row(self) -> Iterator[Trial]:
        if len(self._pairs) == 1:
            return (self._trial([solved]) for solved in self._path(self._pairs[0]))
        # Each machine goes its whole way before the next begins, so one cache is alive at a time.
        paths = parallel.share(lambda pair: list(self._path(pair)), self._pairs)
        return map(self._trial, zip(*paths, strict=True))

    def _path(self, pair: multiclass.Pair) -> Iterator[tuple[Indices, Solution]]:
        rows, points, signs, weights = self._training.machine_rows(pair)
        placed = Rows.of(self._kernel, points, signs, weights, max(self._costs))
        series = Series(placed, None, self._effort)
        for cost in self._costs:
            yield rows, series.soft_margin(Problem(placed, self._loss, cost))

    def _trial(self, solved: Sequence[tuple[Indices, Solution]]) -> Trial:
        training, task = self._training, self._effort.task
        machines = tuple(Machine.of(solution) for _, solution in solved)
        model = SVMModel(training.classes, training.preparation, self._pairs, machines)
        support = np.zeros(len(training.labels), bool)
        for rows, solution in solved:
            support[rows] |= solution.certificate.iterate.beta != 0
        own = [(rows, solution.certificate.decisions) for rows, solution in solved]

        def training_scores() -> Floats:
            if len(own[0][0]) < len(training.labels):
                return model.scores(training.points, task)
            return multiclass.scores(self._pairs, np.stack([values for _, values in own]))

        return Trial(
            int(support.sum()),
            all(solution.status is not Status.stopped_early for _, solution in solved),
            on_rows(model).scores(self._held, task),
            training_scores,
            partial(training_predictions, training, model, own, task),
        )
