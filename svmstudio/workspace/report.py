"""An evaluation of one Document, with all that is too slow to derive while the user drags."""

from dataclasses import dataclass, replace
from typing import get_args

import numpy as np

from svmstudio.data.phrases import count_of
from svmstudio.learn import curves
from svmstudio.learn.curves import CalibrationBin, Curve, Goal
from svmstudio.learn.evaluate import cross_validate, hold_out, on_test_table
from svmstudio.learn.evaluation import Evaluation
from svmstudio.learn.predictions import Predictions
from svmstudio.tasks import Task
from svmstudio.workspace.document import Document

_ROWS_FOR_TEN_BINS = 500


@dataclass(frozen=True, eq=False)
class Request:
    """What to evaluate: by cross-validation, or with no `folds` on the Document's test rows."""

    document: Document
    folds: int | None

    def same_as(self, other: "Request") -> bool:
        """The threshold is left out: no fit depends on it, so the figures can follow it."""
        one, two = self.document, other.document
        return (
            self.folds == other.folds
            and one.dataset is two.dataset
            and one.test is two.test
            and replace(one.recipe, threshold=two.recipe.threshold) == two.recipe
        )

    def evaluate(self, task: Task) -> Evaluation:
        dataset, recipe, test = self.document.dataset, self.document.recipe, self.document.test
        if self.folds is None and test and test.held_out is not None:
            return hold_out(dataset, test.held_out, recipe, task=task)
        if self.folds is None and test and test.table is not None:
            return on_test_table(dataset, test.table, recipe, task=task)
        assert self.folds is not None, "without test rows there are always folds"
        return cross_validate(self.document.training, recipe, folds=self.folds, task=task)


@dataclass(frozen=True, eq=False)
class Traces:
    """One classifier's curves. There is no ROC or precision-recall curve on rows of one class."""

    roc: Curve | None
    precision_recall: Curve | None
    calibration: list[CalibrationBin]

    @classmethod
    def of(cls, said: Predictions, positive: int, task: Task) -> "Traces":
        bins = curves.calibration(
            said, positive, 10 if len(said.truth) >= _ROWS_FOR_TEN_BINS else 5
        )
        if len(np.unique(said.truth == positive)) < 2:
            return cls(None, None, bins)
        return cls(
            curves.roc(said, positive, task), curves.precision_recall(said, positive, task), bins
        )


@dataclass(frozen=True, eq=False)
class Report:
    """`traces` are the model's, logistic regression's and the majority's. Thresholds are on f."""

    request: Request
    evaluation: Evaluation
    positive: int
    traces: tuple[Traces, ...]
    best_thresholds: dict[Goal, float]

    @classmethod
    def of(cls, request: Request, found: Evaluation, positive: str | None, task: Task) -> "Report":
        chosen = found.classes.index(positive) if positive in found.classes else _rarest(found)
        compared = (found.model, found.logistic, found.majority)
        best: dict[Goal, float] = {}
        if found.has_threshold and found.out_of_fold is not None:
            side, sign = (0, -1) if chosen == 0 else (1, 1)
            for goal in get_args(Goal):
                best[goal] = sign * curves.best_threshold(found.out_of_fold, side, goal)
        return cls(
            request, found, chosen, tuple(Traces.of(p, chosen, task) for p in compared), best
        )

    @property
    def rows(self) -> str:
        """The rows on which the figures are measured, in words."""
        found, test = self.evaluation, self.request.document.test
        count = len(found.model.truth)
        if found.method == "hold_out":
            return f"the {count_of(count, 'held-out row')}, which the fit has not seen"
        if found.method == "test_table" and test:
            return (
                f"the {count_of(count, 'labelled row')} of {test.title}, which the fit has not seen"
            )
        which = count_of(count, "training row" if test else "row")
        return f"all {which} in {len(found.trials)} folds, each row by a fit that has not seen it"


def _rarest(evaluation: Evaluation) -> int:
    """The class most likely to be looked for. Of two about as common, the one with f > 0."""
    totals = evaluation.model.confusion().sum(axis=1)
    if evaluation.has_threshold:
        return 0 if 0 < totals[0] < totals[1] / 2 else 1
    return int(np.where(totals > 0, totals, np.inf).argmin())
