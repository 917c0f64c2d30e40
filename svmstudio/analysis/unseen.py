"""A recipe's score on rows that its model never saw: by cross-validation, or on fresh points."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from svmstudio.analysis.metrics import Estimate, measure
from svmstudio.analysis.predictions import Predictions
from svmstudio.analysis.scorers import METRICS, Metric
from svmstudio.analysis.scoring import evaluable_rows, predict_rows, require_model
from svmstudio.analysis.search.study import mean_and_error
from svmstudio.analysis.validation import Validation
from svmstudio.core.arrays import Floats, Indices
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.lazy import lazy
from svmstudio.core.tasks import Task
from svmstudio.data.folds import places_in_class
from svmstudio.data.samples.densities import FRESH_POINTS, Truth, truth_of
from svmstudio.data.samples.shapes import Sample
from svmstudio.data.table.dataset import Dataset
from svmstudio.learners.fit import fit
from svmstudio.learners.learner import Recipe
from svmstudio.learners.predictor import Predictor
from svmstudio.learners.training import ENOUGH_ROWS

_QUICK_ROWS, _QUICK_FOLDS = 2000, 3
# The spread between so many parts of the fresh points gives the standard error.
_PARTS = 10


@dataclass(frozen=True)
class Score:
    """`value` is the mean over the `folds`, which are 0 for fresh points, and `error` its standard
    error. `best` is the most that any model can score, where that is known.

    `balanced` is the balanced accuracy, whatever the metric. With `even`, the classes are about
    equally common, so that it is close to the accuracy.
    """

    metric: Metric
    value: float
    error: float
    balanced: Estimate
    even: bool
    rows: int
    folds: int = 0
    best: float | None = None


class Tester:
    """Scores recipes on one dataset, each only once. The test rows are never used.

    `sample` is what the dataset was generated from: while it is unedited, fresh points are scored.
    `share` is the part of the real table that a model learns from, if its settings should allow
    for that.
    """

    __test__ = False

    def __init__(
        self,
        dataset: Dataset,
        validation: Validation,
        sample: Sample | None = None,
        share: float = 1.0,
    ) -> None:
        self.dataset, self.validation = dataset, validation
        self._sample, self._share = sample, share
        self._known: list[tuple[Recipe, Score | str]] = []

    @lazy
    def rows(self) -> Dataset:
        return evaluable_rows(self.validation.training_rows(self.dataset))

    @lazy
    def generator(self) -> Sample | None:
        """Edited points may follow any distribution, so the sample says nothing about them."""
        return self._sample if self._sample and self._sample.gave(self.dataset) else None

    @lazy
    def quick(self) -> "Tester":
        """A rougher one, on a few folds of a part of the rows."""
        if self.generator:
            return self
        few = self.rows.take(quick_sample(self.rows.labels))
        share = len(few) / len(self.rows) * (1 - 1 / _QUICK_FOLDS)
        return Tester(few, replace(self.validation, folds=_QUICK_FOLDS, test=None), share=share)

    @property
    def is_unused(self) -> bool:
        return not self._known

    def known(self, recipe: Recipe) -> Score | str | None:
        """Its score, or why it has none, if that has been worked out."""
        return next((found for each, found in self._known if each == recipe), None)

    def score(self, recipe: Recipe, task: Task, model: Predictor | None = None) -> Score | str:
        """The score, or why there is none. `model` is the recipe's on all the training rows."""
        if (found := self.known(recipe)) is None:
            try:
                found = self._measure(recipe, task, model)
            except SVMStudioError as error:
                found = str(error)
            self._known.append((recipe, found))
        return found

    def _measure(self, recipe: Recipe, task: Task, model: Predictor | None) -> Score:
        rows, validation = self.rows, self.validation
        # No score depends on calibration, which would take five more fits each time.
        recipe = replace(recipe.among(rows.classes), probability=False)
        if self._share < 1:
            recipe = replace(recipe, learner=recipe.learner.for_fewer_rows(self._share))

        def learn(kept: Dataset) -> Predictor:
            within = validation if kept is rows else validation.inner
            return require_model(fit(kept, recipe, within, task=task, only_model=True))

        predict = partial(predict_rows, task=task, with_probabilities=False)
        if self.generator:
            truth = truth_of(self.generator, task)
            everyone = replace(truth.rows, classes=self.dataset.classes)
            return _on_fresh(predict(model or learn(rows), everyone), truth, validation)
        if len(rows) < ENOUGH_ROWS:
            raise SVMStudioError(f"Too few points to tell: it takes {ENOUGH_ROWS} or more.")
        splits, metric = validation.split(rows)[0], validation.scorer(rows.classes)
        folds = [predict(learn(rows.take(k)), rows.take(held)) for k, held in splits]
        value, error = mean_and_error([metric.score_rows(fold) for fold in folds])
        if np.isnan(value):
            raise SVMStudioError(f"No fold has the classes that {metric.title} needs.")
        said = Predictions.joined(folds)
        said = replace(said, groups=validation.groups(said.row_ids))
        even = _is_even(said.confusion().sum(axis=1))
        balanced = measure(said).balanced_accuracy
        return Score(metric, value, error, balanced, even, len(said.truth), len(folds))


def quick_sample(labels: Indices) -> Indices:
    """Ascending positions of a stratified sample."""
    places, sizes = places_in_class(labels, seed=0)
    return np.flatnonzero(places < sizes * _QUICK_ROWS / len(labels))


def _on_fresh(said: Predictions, truth: Truth, validation: Validation) -> Score:
    """A point counts for each class by its chance there, so no model beats the best by luck."""
    metric, classes = validation.scorer(said.classes), len(said.classes)
    shares = truth.masses.sum(axis=0)

    def score(by: Metric, scores: Floats, predicted: Indices, part: slice = slice(None)) -> float:
        masses = truth.masses[part]
        labels = np.tile(np.arange(classes), len(masses))
        answers = scores[:, by.positive] * (1 if by.positive else -1) if by.ranks else predicted
        return by.score(labels, masses.ravel(), answers[part].repeat(classes), classes)

    own = said.scores, said.predicted
    error = mean_and_error([score(metric, *own, slice(i, None, _PARTS)) for i in range(_PARTS)])[1]
    balanced = score(METRICS["balanced_accuracy"], *own)
    best = None
    if truth.is_exact and (metric.ranks or validation.metric.endswith("accuracy")):
        chances = truth.masses / truth.masses.sum(axis=1, keepdims=True)
        worth = 1 / shares if validation.metric == "balanced_accuracy" else 1
        best = score(metric, chances, (chances * worth).argmax(axis=1))
    exact = Estimate(balanced, balanced, balanced)
    return Score(metric, score(metric, *own), error, exact, _is_even(shares), FRESH_POINTS, 0, best)


def _is_even(sizes: Floats) -> bool:
    return bool(sizes.max() <= 1.2 * sizes.min())
