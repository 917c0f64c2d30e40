"""The result of testing a recipe on rows that it was not trained on. Light to import."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal, Self

from svmstudio.data.dataset import Dataset
from svmstudio.errors import Notice
from svmstudio.learn.predictions import Predictions
from svmstudio.learn.recipe import Recipe
from svmstudio.learn.verdict import judge

if TYPE_CHECKING:
    from svmstudio.learn.model import Model

Method = Literal["hold_out", "test_table", "cross_validation"]


@dataclass(frozen=True, eq=False)
class Trial:
    """A model, and the rows that were kept from it."""

    model: "Model"
    test: Dataset


@dataclass(frozen=True, eq=False)
class Evaluation:
    """The model and both baselines on the same rows. Row ids are those of the tested table.

    Choose a threshold on `out_of_fold`. Beside a hold-out or a test table, it comes from
    cross-validating the training rows, so the test stays honest; it is None there with more than
    two classes, or too few rows. In a cross-validation it is `model` itself.
    """

    method: Method
    model: Predictions
    majority: Predictions
    logistic: Predictions
    out_of_fold: Predictions | None
    trials: tuple[Trial, ...]
    recipe: Recipe
    remarks: tuple[Notice, ...]

    @property
    def classes(self) -> tuple[str, ...]:
        return self.model.classes

    @property
    def notices(self) -> tuple[Notice, ...]:
        """What the figures show, then the remarks on how they came about."""
        return *judge(self.model, self.logistic, self.recipe), *self.remarks

    @property
    def has_threshold(self) -> bool:
        """Whether the models have two classes: the first two of `classes`."""
        return all(trial.model.classes == self.classes[:2] for trial in self.trials)

    def at_threshold(self, threshold: float) -> Self:
        """What evaluating with this `Recipe.threshold` would give. No fit depends on it."""
        if threshold == self.recipe.threshold or not self.has_threshold:
            return self
        return replace(
            self,
            model=self.model.at_threshold(1, threshold),
            out_of_fold=self.out_of_fold and self.out_of_fold.at_threshold(1, threshold),
            trials=tuple(Trial(replace(t.model, threshold=threshold), t.test) for t in self.trials),
            recipe=replace(self.recipe, threshold=threshold),
        )
