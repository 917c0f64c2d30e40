"""An evaluation of one Document, with all that is too slow to derive while the user drags."""

from dataclasses import dataclass, replace

import numpy as np

from svmstudio.analysis import curves
from svmstudio.analysis.column_curve import ColumnCurve, column_curve
from svmstudio.analysis.curves import CalibrationBin, Curve
from svmstudio.analysis.evaluate import cross_validate, on_test_rows, within_folds
from svmstudio.analysis.evaluation import Evaluation
from svmstudio.analysis.predictions import Predictions
from svmstudio.core.arrays import Floats
from svmstudio.core.phrases import count_of, quote
from svmstudio.core.tasks import Task
from svmstudio.data.read.copies import Copies
from svmstudio.data.timeline import Timeline
from svmstudio.session.document import Document
from svmstudio.session.geometry.profile import cell_text
from svmstudio.session.geometry.view import Axis

_ROWS_FOR_TEN_BINS = 500


@dataclass(frozen=True, eq=False)
class Request:
    """What to evaluate: on the Document's test rows, or else by cross-validation."""

    document: Document
    on_test_rows: bool

    def same_as(self, other: "Request") -> bool:
        """Whether it needs the same fits. None depends on threshold, metric or positive class."""
        one, two = self.document, other.document
        return (
            self.on_test_rows == other.on_test_rows
            and one.dataset is two.dataset
            and one.validation.splits_like(two.validation)
            and replace(one.recipe, threshold=two.recipe.threshold) == two.recipe
        )

    def evaluate(self, task: Task, known: Evaluation | None = None) -> Evaluation:
        """At threshold 0, from which `Evaluation.at_threshold` leads to the Document's.

        `known` is an earlier answer to the same Request, which may lack what a target needs.
        """
        document, method = self.document, on_test_rows if self.on_test_rows else cross_validate
        if known is not None and known.can_take(document.recipe.threshold):
            return known
        if known is not None and not self.on_test_rows:
            return within_folds(known, document.dataset, task)
        found = method(document.dataset, document.recipe, document.validation, task)
        return found.at_threshold(0.0)


@dataclass(frozen=True, eq=False)
class Traces:
    """One classifier's curves. On rows of one class there is only calibration."""

    roc: Curve | None
    precision_recall: Curve | None
    calibration: list[CalibrationBin]
    gains: tuple[Floats, Floats] | None = None

    @classmethod
    def of(cls, said: Predictions, positive: int, task: Task) -> "Traces":
        bins = curves.calibration(
            said, positive, 10 if len(said.truth) >= _ROWS_FOR_TEN_BINS else 5
        )
        if len(np.unique(said.truth == positive)) < 2:
            return cls(None, None, bins)
        roc, precision = (
            curves.roc(said, positive, task),
            curves.precision_recall(said, positive, task),
        )
        return cls(roc, precision, bins, curves.gains(said, positive))


@dataclass(frozen=True, eq=False)
class Report:
    """`traces` are the model's, logistic regression's and the majority's."""

    request: Request
    evaluation: Evaluation
    traces: tuple[Traces, ...]
    column_curve: ColumnCurve | None = None

    @classmethod
    def of(cls, request: Request, found: Evaluation, task: Task) -> "Report":
        """`found` may have been made for another metric or positive class."""
        found = replace(found, validation=request.document.validation)
        compared = (found.model, found.logistic, found.majority)
        traces = tuple(Traces.of(said, found.positive, task) for said in compared)
        return cls(request, found, traces)

    def with_column_curve(self, task: Task) -> "Report":
        """It takes many more fits, so it is added only when it is wanted."""
        curve = column_curve(self.evaluation, self.request.document.dataset, task)
        return replace(self, column_curve=curve)

    def at_its_threshold(self) -> "Report":
        threshold = self.request.document.recipe.threshold
        return replace(self, evaluation=self.evaluation.at_threshold(threshold))

    @property
    def offers_threshold(self) -> bool:
        return self.evaluation.has_threshold and self.evaluation.out_of_fold is not None

    @property
    def positive(self) -> int:
        return self.evaluation.positive

    @property
    def positive_name(self) -> str:
        return quote(self.evaluation.classes[self.positive])

    @property
    def rows(self) -> str:
        """The rows on which the figures are measured, in words."""
        found, test = self.evaluation, self.request.document.test
        count, group = len(found.model.truth), found.validation.group
        seen, whose = "it", "which"
        if isinstance(group, Copies):
            seen, whose = "it or a copy of it", "which, with their copies,"
        elif group:
            seen, whose = f"its {quote(group.name)}", f"whose {quote(group.name)}"
        if (time := found.validation.time) and found.method != "test_table":
            which = f"the latest {count_of(count, 'row')} by {quote(time.name)}"
            if found.method == "hold_out":
                return f"{which}, by a fit on the earlier ones"
            which = which.replace(" row", " training row", 1) if test else which
            return f"{which}, in {len(found.trials)} periods, each by a fit on the rows before it"
        if found.method == "hold_out":
            return f"the {count_of(count, 'held-out row')}, {whose} the fit has not seen"
        if found.method == "test_table" and test:
            return f"the {count_of(count, 'labelled row')} of {test.title}"
        which = count_of(count, "training row" if test else "row")
        return (
            f"all {which} in {len(found.trials)} folds, each row by a fit that has not seen {seen}"
        )


def time_text(time: Timeline, value: float) -> str:
    return cell_text(Axis(time.name, is_date=time.is_date), value)


def threshold_rule(shown: Evaluation) -> str:
    """What a moved threshold is, how it is tested, and how the baselines follow it."""
    crossed, target = shown.method == "cross_validation", shown.recipe.target
    if not (shown.recipe.threshold and shown.has_threshold):
        return ""
    text = f"Threshold {shown.choice.threshold:.3g}"
    if target is None:
        text += f". Logistic calls as many rows {quote(shown.classes[1])}."
        return f"{text} Picked by these figures, it flatters them." if crossed else text
    where = "within each fold's" if crossed else "on the"
    return f"{text} for {target.words}, chosen {where} training rows."
