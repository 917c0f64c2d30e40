"""Testing a recipe: on a hold-out, on a second table, or by cross-validation.

Everything learnt from data is learnt from the training rows of each split alone.
"""

from dataclasses import replace

import numpy as np

from svmstudio.analysis import baselines
from svmstudio.analysis.evaluation import Evaluation, Inner, Method, Trial
from svmstudio.analysis.predictions import Predictions
from svmstudio.analysis.scoring import align_classes, evaluable_rows, predict_rows, require_model
from svmstudio.analysis.validation import Validation
from svmstudio.core.arrays import Indices
from svmstudio.core.errors import Notice, SVMStudioError
from svmstudio.core.phrases import listing
from svmstudio.core.tasks import Part, Task
from svmstudio.data.folds import group_numbers, independent_rows
from svmstudio.data.table.dataset import Dataset
from svmstudio.learners.fit import fit
from svmstudio.learners.learner import Recipe


def cross_validate(
    dataset: Dataset, recipe: Recipe, validation: Validation, task: Task | None = None
) -> Evaluation:
    """Each training row is predicted once, by the model of the folds that it is not in."""
    rows = evaluable_rows(validation.training_rows(dataset))
    splits, notices = validation.split(rows)
    task, nested = task or Task(), recipe.target is not None and len(rows.classes) == 2
    first = 1 / (1 + validation.inner.folds * nested)
    run = _Run(recipe, validation, len(splits), _stage(task, 0.0, first), notices)
    for train, test in splits:
        run.compare(rows.take(train), rows.take(test), rows)
    tested = np.sort(np.concatenate([test for _, test in splits]))
    found = run.result("cross_validation", validation.groups(rows.row_ids[tested]))
    found = replace(found, out_of_fold=found.model)
    if not found.can_take(recipe.threshold):
        found = within_folds(found, dataset, _stage(task, first, 1.0))
    return found.at_threshold(recipe.threshold)


def within_folds(found: Evaluation, dataset: Dataset, task: Task) -> Evaluation:
    """With the scores on which each fold chooses a threshold: those of its own training rows."""
    validation = found.validation
    rows = evaluable_rows(validation.training_rows(dataset))
    splits = validation.split(rows)[0]
    run = _Run(found.recipe, validation.inner, len(splits) * validation.inner.folds, task, [])
    try:
        return replace(found, inner=tuple(run.out_of_fold(rows.take(kept)) for kept, _ in splits))
    except SVMStudioError as error:
        advice = "That is within one fold's training rows: try other folds, or hold rows out."
        raise SVMStudioError(f"{error} {advice}") from None


def _stage(task: Task, start: float, end: float) -> Task:
    return Part(task, lambda fraction, partial: task.report(start + fraction * (end - start)))


def on_test_rows(
    dataset: Dataset, recipe: Recipe, validation: Validation, task: Task | None = None
) -> Evaluation:
    """Train on all rows but the test rows. A second table's columns and classes go by name."""
    train, given = evaluable_rows(validation.training_rows(dataset)), validation.test_rows(dataset)
    assert given is not None
    assert validation.test is not None
    test, notices = align_classes(given, train.classes)
    if len(untested := np.setdiff1d(train.labels, test.labels)):
        names = listing([train.classes[c] for c in untested])
        notices.append(Notice("untested_classes", f"There are no test rows of {names}."))
    sizes = independent_rows(train.labels, validation.groups(train.row_ids))
    has_threshold = len(sizes) == 2 and sizes.min() >= 2
    train = replace(train, classes=test.classes)
    run = _Run(recipe, validation, 1 + has_threshold * validation.folds, task, notices)
    run.compare(train, test)
    inner: tuple[Inner, ...] = ()
    try:
        if has_threshold or (recipe.target and len(sizes) == 2):
            inner = (run.out_of_fold(train),)
    except SVMStudioError as error:
        if recipe.target:
            raise
        notices.append(Notice("no_threshold", str(error), "info"))
    if validation.test.table is None:
        found = run.result("hold_out", validation.groups(test.row_ids))
    else:
        found = run.result("test_table", _groups_in_second_table(test, validation))
    found = replace(found, out_of_fold=inner[0].model if inner else None, inner=inner)
    return found.at_threshold(recipe.threshold)


def _groups_in_second_table(test: Dataset, validation: Validation) -> Indices | None:
    for column in test.columns:
        if validation.group and column.name == validation.group.name:
            return group_numbers(column, np.arange(len(test)))
    return None


class _Run:
    """Fits one split after another at threshold 0, reporting progress and collecting results."""

    def __init__(
        self,
        recipe: Recipe,
        validation: Validation,
        fits: int,
        task: Task | None,
        notices: list[Notice],
    ) -> None:
        self._recipe, self._validation = replace(recipe, threshold=0.0), validation
        self._fits, self._done = fits, 0
        self._task = task or Task()
        self._trials: list[Trial] = []
        self._predictions: list[tuple[Predictions, Predictions, Predictions]] = []
        self._unfinished = 0
        self._notices = notices

    def compare(self, train: Dataset, test: Dataset, whole: Dataset | None = None) -> None:
        trial, own, logistic = self._fit(train, test, self._recipe)
        self._trials.append(trial)
        self._predictions.append((own, baselines.majority(train, test, whole), logistic))

    def out_of_fold(self, rows: Dataset) -> Inner:
        recipe = replace(self._recipe, probability=False)
        try:
            splits = self._validation.split(rows)[0]
            parts = [self._fit(rows.take(kept), rows.take(held), recipe) for kept, held in splits]
        except SVMStudioError as error:
            raise SVMStudioError(f"No threshold can be chosen. {error}") from None
        own = Predictions.joined([part[1] for part in parts])
        if len(np.unique(own.truth)) < 2:
            raise SVMStudioError("No threshold can be chosen: its folds test only one class.")
        return Inner(own, Predictions.joined([part[2] for part in parts]))

    def _fit(
        self, train: Dataset, test: Dataset, recipe: Recipe
    ) -> tuple[Trial, Predictions, Predictions]:
        task, validation = self._task, self._validation
        task.report(self._done / self._fits)
        result = fit(train, recipe.among(train.classes), validation, task=Part(task))
        model = require_model(result)
        self._done += 1
        self._unfinished += result.status == "stopped_early"
        logistic = baselines.logistic(train, test, recipe, validation, Part(task))
        return Trial(model, test), predict_rows(model, test, task), logistic

    def result(self, method: Method, groups: Indices | None) -> Evaluation:
        model, majority, logistic = (
            replace(Predictions.joined(list(parts)), groups=groups)
            for parts in zip(*self._predictions, strict=True)
        )
        notices = [*self._recipe.learner.caveats, *self._notices]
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
            method, model, majority, logistic, trials, self._recipe, self._validation, remarks
        )
