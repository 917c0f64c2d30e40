"""Testing a recipe: on a hold-out, on a second table, or by cross-validation.

Everything learnt from data is learnt from the training rows of each split alone.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from svmstudio.data.dataset import Dataset
from svmstudio.data.edits import Ids, rows_of
from svmstudio.data.phrases import count_of, listing
from svmstudio.errors import Notice, SVMStudioError
from svmstudio.learn import baselines
from svmstudio.learn.evaluation import Evaluation, Method, Trial
from svmstudio.learn.fit import fit
from svmstudio.learn.folds import Split, usable_folds
from svmstudio.learn.predictions import Predictions
from svmstudio.learn.recipe import Recipe
from svmstudio.learn.scoring import (
    align_classes,
    predict_rows,
    require_model,
    usable_rows,
)
from svmstudio.tasks import Part, Task

_THRESHOLD_FOLDS = 5


def choose_hold_out(dataset: Dataset, share: float, seed: int = 0) -> Ids:
    """The ids of `share` of each class: the rows that scikit-learn's `train_test_split` picks."""
    rows = _evaluable(dataset)
    return rows.row_ids[hold_out_split(rows.labels, share, seed)[1]]


def hold_out(
    dataset: Dataset, held_out: Ids, recipe: Recipe, *, seed: int = 0, task: Task | None = None
) -> Evaluation:
    """Test on the rows with these ids, and train on the others."""
    tested = rows_of(dataset, held_out)
    train, test = dataset.take(~tested), dataset.take(tested)
    return replace(on_test_table(train, test, recipe, seed=seed, task=task), method="hold_out")


def on_test_table(
    dataset: Dataset, test: Dataset, recipe: Recipe, *, seed: int = 0, task: Task | None = None
) -> Evaluation:
    """Train on all of `dataset`. Columns and classes of `test` are matched by name."""
    train = _evaluable(dataset)
    test, notices = align_classes(test, train.classes)
    if len(untested := np.setdiff1d(train.labels, test.labels)):
        names = listing([train.classes[c] for c in untested])
        notices.append(Notice("untested_classes", f"There are no test rows of {names}."))
    return _on_one_split(replace(train, classes=test.classes), test, recipe, seed, notices, task)


def cross_validate(
    dataset: Dataset, recipe: Recipe, *, folds: int = 10, seed: int = 0, task: Task | None = None
) -> Evaluation:
    """Each row is predicted once, by the model of the folds that it is not in."""
    rows = _evaluable(dataset)
    splits, notices = usable_folds(rows, folds, seed)
    run = _Run(recipe, len(splits), task, notices)
    for train, test in splits:
        run.compare(rows.take(train), rows.take(test))
    evaluation = run.result("cross_validation", None)
    return replace(evaluation, out_of_fold=evaluation.model)


def hold_out_split(labels: NDArray[np.intp], share: float, seed: int) -> Split:
    """Ascending training and test positions. Every class keeps a row to train on."""
    from sklearn.model_selection import train_test_split

    if not 0 < share < 1:
        raise SVMStudioError(f"The share to hold out must be between 0 and 1, not {share!r}.")
    shared = np.flatnonzero(np.bincount(labels)[labels] > 1)
    try:
        train, test = train_test_split(
            shared, test_size=share, stratify=labels[shared], random_state=seed
        )
    except ValueError:
        raise SVMStudioError(
            f"{count_of(len(labels), 'row')} cannot be split so that {share:.0%} of each class is "
            "held out. Change the share, or use cross-validation."
        ) from None
    test = np.sort(test[np.isin(labels[test], labels[train])])
    return np.setdiff1d(np.arange(len(labels)), test), test


def _evaluable(dataset: Dataset) -> Dataset:
    rows = usable_rows(dataset)
    if len(rows.classes) < 2:
        raise SVMStudioError("Evaluating needs rows of at least two classes.")
    return rows


def _on_one_split(
    train: Dataset,
    test: Dataset,
    recipe: Recipe,
    seed: int,
    notices: list[Notice],
    task: Task | None,
) -> Evaluation:
    sizes = np.bincount(train.labels)
    has_threshold = len(sizes) == 2 and sizes.min() >= 2
    inner = usable_folds(train, _THRESHOLD_FOLDS, seed)[0] if has_threshold else []
    run = _Run(recipe, 1 + len(inner), task, notices)
    run.compare(train, test)
    try:
        parts = [run.score_only(train.take(inside), train.take(out)) for inside, out in inner]
    except SVMStudioError as error:
        run.notices.append(Notice("no_threshold", f"No threshold can be chosen. {error}", "info"))
        parts = []
    return run.result("test_table", Predictions.joined(parts) if parts else None)


class _Run:
    """Fits one split after another, reporting progress and collecting what each gave."""

    def __init__(self, recipe: Recipe, fits: int, task: Task | None, notices: list[Notice]) -> None:
        self._recipe, self._fits, self._done = recipe, fits, 0
        self._task = task or Task()
        self._trials: list[Trial] = []
        self._predictions: list[tuple[Predictions, Predictions, Predictions]] = []
        self._unfinished = 0
        self.notices = notices

    def compare(self, train: Dataset, test: Dataset) -> None:
        trial, predictions = self._fit(train, test, self._recipe)
        self._trials.append(trial)
        logistic = baselines.logistic(train, test, self._recipe, self._task)
        self._predictions.append((predictions, baselines.majority(train, test), logistic))

    def score_only(self, train: Dataset, test: Dataset) -> Predictions:
        return self._fit(train, test, replace(self._recipe, probability=False))[1]

    def _fit(self, train: Dataset, test: Dataset, recipe: Recipe) -> tuple[Trial, Predictions]:
        self._task.report(self._done / self._fits)
        result = fit(train, recipe.among(train.classes), task=Part(self._task))
        model = require_model(result)
        self._done += 1
        self._unfinished += result.status == "stopped_early"
        return Trial(model, test), predict_rows(model, test, self._task)

    def result(self, method: Method, out_of_fold: Predictions | None) -> Evaluation:
        model, majority, logistic = (
            Predictions.joined(list(parts)) for parts in zip(*self._predictions, strict=True)
        )
        notices = list(self.notices)
        if self._unfinished:
            message = (
                f"{self._unfinished} of {self._done} fits stopped early, short of the optimum."
            )
            notices.append(Notice("stopped_early", message))
        if self._recipe.probability and model.probabilities is None:
            notices.append(Notice("not_calibrated", "There are too few rows for probabilities."))
        self._task.report(1.0)
        trials, remarks = tuple(self._trials), tuple(notices)
        return Evaluation(
            method, model, majority, logistic, out_of_fold, trials, self._recipe, remarks
        )
