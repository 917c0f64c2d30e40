"""The result of testing a recipe on rows that it was not trained on. Light to import."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from svmstudio.data.dataset import Dataset
from svmstudio.errors import Notice
from svmstudio.learn.predictions import Predictions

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
    notices: tuple[Notice, ...]

    @property
    def classes(self) -> tuple[str, ...]:
        return self.model.classes
