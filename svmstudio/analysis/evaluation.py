"""The result of testing a recipe on rows that it was not trained on. Light to import."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple, Self

import numpy as np

from svmstudio.analysis.predictions import Predictions
from svmstudio.analysis.scorers import Metric
from svmstudio.analysis.validation import Validation
from svmstudio.analysis.verdict import judge
from svmstudio.core.arrays import Indices
from svmstudio.core.errors import Notice
from svmstudio.data.table.dataset import Dataset
from svmstudio.learners.learner import Recipe
from svmstudio.learners.predictor import Predictor
from svmstudio.learners.target import Choice, Target

Method = Literal["hold_out", "test_table", "cross_validation"]


@dataclass(frozen=True, eq=False)
class Trial:
    """A model, and the rows that were kept from it."""

    model: Predictor
    test: Dataset


class Inner(NamedTuple):
    """The model's and logistic regression's scores from cross-validating some training rows."""

    model: Predictions
    logistic: Predictions


@dataclass(frozen=True, eq=False)
class Evaluation:
    """The model and both baselines on the same rows. Row ids are those of the tested table.

    The threshold of the model on all training rows is chosen on `out_of_fold`. Beside a hold-out
    or a test table, that comes from cross-validating the training rows; it is None there with more
    than two classes, or too few rows. In a cross-validation it is `model` itself.
    Each Trial's threshold is chosen on its entry of `inner`, which never saw its test rows. A
    cross-validation has those only once `within_folds` has added them.
    """

    method: Method
    model: Predictions
    majority: Predictions
    logistic: Predictions
    trials: tuple[Trial, ...]
    recipe: Recipe
    validation: Validation
    remarks: tuple[Notice, ...]
    out_of_fold: Predictions | None = None
    inner: tuple[Inner, ...] = ()

    @property
    def classes(self) -> tuple[str, ...]:
        return self.model.classes

    @property
    def positive(self) -> int:
        return self.validation.positive_in(self.classes)

    @property
    def metric(self) -> Metric:
        return self.validation.scorer(self.classes)

    @property
    def notices(self) -> tuple[Notice, ...]:
        """What the figures show, then the remarks on how they came about."""
        sizes = self.model.confusion().sum(axis=1)
        offer = self.validation.rarer_positive(self.trials[0].model.classes, sizes)
        judged = judge(self.model, self.logistic, self.recipe)
        return *self.choice.notices, *judged, *offer, *self.remarks

    @property
    def has_threshold(self) -> bool:
        """Whether the models have two classes: the first two of `classes`."""
        return all(trial.model.classes == self.classes[:2] for trial in self.trials)

    @cached_property
    def choice(self) -> Choice:
        """The threshold on f of the model that learns from all the training rows."""
        target = self.recipe.target
        if target is None or self.out_of_fold is None or not self.has_threshold:
            return Choice(self.recipe.fixed_threshold)
        return self.choose(target, self.out_of_fold)

    def choose(self, target: Target, said: Predictions) -> Choice:
        positive = min(self.positive, 1)  # A class that only the test rows have is never predicted.
        name = self.classes[positive]
        return target.choose(said.scores[:, 1], said.truth, said.weights, positive, name)

    def can_take(self, threshold: float | str) -> bool:
        return not (isinstance(threshold, str) and self.has_threshold) or bool(self.inner)

    def _trial_of_each_row(self) -> Indices:
        sizes = [len(trial.test) for trial in self.trials]
        ids = np.concatenate([trial.test.row_ids for trial in self.trials])
        return np.repeat(np.arange(len(sizes)), sizes)[np.argsort(ids, kind="stable")]

    def at_threshold(self, threshold: float | str) -> Self:
        """What evaluating with this `Recipe.threshold` would give. No fit depends on it.

        The baselines follow the same rule: each takes its own threshold for the same target,
        or else gives the second class to as many rows as the model does.
        """
        if threshold == self.recipe.threshold or not self.has_threshold:
            return self
        recipe, majority = replace(self.recipe, threshold=threshold), self.majority
        majority, level = majority.at_threshold(1, 0.0), recipe.fixed_threshold
        by_trial = [level] * len(self.trials)
        if (target := recipe.target) is not None:
            assert self.out_of_fold is not None
            level, trial_of = (
                self.choose(target, self.out_of_fold).threshold,
                self._trial_of_each_row(),
            )
            cuts = np.array([[self.choose(target, s).threshold for s in i] for i in self.inner])
            by_trial = cuts[:, 0].tolist()
            model = self.model.at_threshold(1, cuts[trial_of, 0])
            logistic = self.logistic.at_threshold(1, cuts[trial_of, 1])
            if target.kind != "balanced_accuracy":  # For that, any guess is as good.
                blind = replace(self.out_of_fold, scores=np.zeros(self.out_of_fold.scores.shape))
                majority = _always(int(self.choose(target, blind).threshold < 0), majority)
        elif level:
            model = self.model.at_threshold(1, level)
            logistic = self.logistic.calling_as_many_as(model)
            majority = _always(int(np.mean(model.predicted) > 0.5), majority)
        else:
            model, logistic = self.model.at_threshold(1, 0.0), self.logistic.at_threshold(1, 0.0)
        trials = zip(self.trials, by_trial, strict=True)
        return replace(
            self,
            model=model,
            logistic=logistic,
            majority=majority,
            out_of_fold=self.out_of_fold and self.out_of_fold.at_threshold(1, level),
            trials=tuple(Trial(replace(t.model, threshold=own), t.test) for t, own in trials),
            recipe=recipe,
        )


def _always(label: int, guess: Predictions) -> Predictions:
    return replace(guess, predicted=np.full(len(guess.truth), label))
