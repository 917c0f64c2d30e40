"""Choose (C, γ) by stratified cross-validation on a logarithmic grid."""

import threading
from dataclasses import dataclass, replace

import numpy as np

from svmstudio.data.dataset import Dataset
from svmstudio.data.phrases import listing
from svmstudio.engine import parallel
from svmstudio.engine.arrays import Floats, Indices
from svmstudio.engine.effort import Effort
from svmstudio.engine.kernels import Polynomial, ThinPlate
from svmstudio.engine.status import Status
from svmstudio.errors import Notice, SVMStudioError
from svmstudio.learn.folds import stratified_folds
from svmstudio.learn.recipe import Recipe
from svmstudio.learn.training import Training
from svmstudio.tasks import Task

COSTS = (0.01, 0.1, 1.0, 10.0, 100.0, 1000.0)
# Multiples of the kernel's default γ. Thin plate is convex only below its default.
_GAMMA_STEPS = (0.01, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0)
_POLYNOMIAL_STEPS = (0.1, 0.3, 1.0, 3.0)
_THIN_PLATE_STEPS = (0.1, 0.3, 1.0)


@dataclass(frozen=True)
class Cell:
    """`score` is the mean over the folds. `gamma` is None if the kernel leaves none open."""

    C: float
    gamma: float | None
    score: float
    converged: bool = True


@dataclass(frozen=True)
class SearchResult:
    cells: tuple[Cell, ...]
    folds: int
    notices: tuple[Notice, ...] = ()
    metric: str = "balanced_accuracy"

    @property
    def best(self) -> Cell | None:
        """Ties go to the smoother model: the smaller γ, then the smaller C."""
        return min(
            self.cells,
            key=lambda cell: (not cell.converged, -round(cell.score, 12), cell.gamma or 0, cell.C),
            default=None,
        )


def search(
    dataset: Dataset, recipe: Recipe, task: Task | None = None, folds: int = 10, seed: int = 0
) -> SearchResult:
    """Score every cell, learning the preparation inside each fold. Reports partial results."""
    with parallel.single_threaded_blas():
        return _Search(dataset, recipe, task or Task()).run(folds, seed)


class _Search:
    def __init__(self, dataset: Dataset, recipe: Recipe, task: Task) -> None:
        self._recipe = replace(recipe, C=1.0, budget=None, probability=False, threshold=0.0)
        self._task = task
        self._whole = Training.of_dataset(dataset, self._recipe)
        self._dataset = dataset.take(self._whole.used)
        self._lock = threading.Lock()
        self._scores: dict[tuple[float | None, float], dict[int, tuple[float, bool]]] = {}

    def run(self, wanted_folds: int, seed: int) -> SearchResult:
        classes, counts = self._whole.classes, np.bincount(self._whole.labels)
        if len(classes) < 2:
            return _refusal("needs_two_classes", "A search needs points of two classes.")
        if lonely := [name for name, count in zip(classes, counts, strict=True) if count < 2]:
            message = f"Cannot cross-validate with only one row of {listing(lonely)}."
            return _refusal("class_too_small", message)
        folds = min(wanted_folds, int(counts.min()))
        notices = []
        if folds < wanted_folds:
            message = f"Using {folds} folds, as {classes[counts.argmin()]!r} has {folds} rows."
            notices.append(Notice("fewer_folds", message, "info"))
        splits = list(enumerate(stratified_folds(self._whole.labels, folds, seed)))
        paths = [(gamma, fold, *split) for gamma in self._gammas() for fold, split in splits]

        def walk(path: tuple[float | None, int, Indices, Indices]) -> None:
            self._walk(*path, folds=folds, total=len(paths) * len(COSTS))

        parallel.share(walk, paths)
        result = self._result(folds)
        if result.best is not None and result.best.score <= 1 / len(classes) + 1e-9:
            message = "No pair in the grid does better than always guessing one class."
            notices.append(Notice("no_better_than_guessing", message))
        if unfinished := sum(not cell.converged for cell in result.cells):
            message = f"{unfinished} of {len(result.cells)} cells stopped early, and rank last."
            notices.append(Notice("cells_stopped_early", message, "info"))
        return replace(result, notices=tuple(notices))

    def _gammas(self) -> list[float | None]:
        from svmstudio.learn.train import resolve_kernel

        defaults = replace(self._recipe, gamma="scale")
        kernel, default = resolve_kernel(self._whole, defaults, self._task)
        if default is None:
            return [None]
        steps: tuple[float, ...] = _GAMMA_STEPS
        if kernel.contains(ThinPlate):
            steps = _THIN_PLATE_STEPS
        elif kernel.contains(Polynomial):
            steps = _POLYNOMIAL_STEPS
        return [float(f"{default * step:.2g}") for step in steps]

    def _walk(
        self, gamma: float | None, fold: int, kept: Indices, held: Indices, folds: int, total: int
    ) -> None:
        """One fold at one γ, along rising C so that each fit starts from the last."""
        from svmstudio.learn.train import train

        recipe = replace(self._recipe, gamma=gamma or "scale")
        training = Training.of_dataset(self._dataset.take(kept), recipe)
        points = training.preparation.apply(self._dataset.take(held).columns)
        fit = None
        for cost in COSTS:
            fit = train(training, replace(recipe, C=cost), Effort(recipe.tol, self._task), fit)
            if fit.model is None:
                raise SVMStudioError(fit.notices[0].message)
            right = fit.model.predict(points, self._task) == self._whole.labels[held]
            score = _balanced_accuracy(right, self._whole.labels[held], self._whole.weights[held])
            with self._lock:
                converged = fit.status is not Status.stopped_early
                self._scores.setdefault((gamma, cost), {})[fold] = score, converged
                done = sum(map(len, self._scores.values()))
                self._task.report(done / total, self._result(folds))

    def _result(self, folds: int) -> SearchResult:
        cells = []
        for (gamma, cost), by_fold in self._scores.items():
            if len(by_fold) == folds:
                scores, converged = zip(*(by_fold[fold] for fold in range(folds)), strict=True)
                cells.append(Cell(cost, gamma, sum(scores) / folds, all(converged)))
        return SearchResult(tuple(sorted(cells, key=lambda c: (c.gamma or 0, c.C))), folds)


def _refusal(code: str, message: str) -> SearchResult:
    return SearchResult((), 0, (Notice(code, message),))


def _balanced_accuracy(right: Floats, labels: Indices, weights: Floats) -> float:
    return float(np.mean(np.bincount(labels, weights * right) / np.bincount(labels, weights)))
