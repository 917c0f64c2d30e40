"""An evaluation's figures of merit as a table, for the page, the report and the command."""

import math

from svmstudio.analysis.evaluation import Evaluation
from svmstudio.analysis.metrics import Estimate, measure
from svmstudio.analysis.predictions import Predictions
from svmstudio.session.pages.report import Report, Traces

Headings = tuple[tuple[str, str], ...]
CLASSIFIERS = (
    ("This model", "The present settings, fitted without the rows that they are tested on."),
    ("Logistic", "Baseline: plain logistic regression on the same columns and rows."),
    ("Guessing", "Baseline: always guessing the commonest class."),
)
_MINORITY = (
    "Guessing",
    "Baseline: always guessing the rarer class, as this threshold's rule does.",
)
METRICS = (
    ("Accuracy", "The share of rows that get their own class."),
    ("Balanced accuracy", "The mean recall of the classes. A rare class counts as much as any."),
    ("Precision of {}", "Of the rows called {}, the share that are."),
    ("Recall of {}", "Of the rows that are {}, the share that are found."),
    ("F1 of {}", "The harmonic mean of precision and recall for {}."),
    ("ROC AUC", "How often a row of {} scores above another row, whatever the threshold."),
    ("Avg. precision of {}", "The area under the precision–recall curve of {}."),
)
_MEANS = (
    ("Mean precision", "The mean of all the classes' precisions (macro average)."),
    ("Mean F1", "The mean of all the classes' F1 (macro average)."),
)
_UNDEFINED = Estimate(math.nan, 0.0, 1.0)
CORNER = "% (95% interval)"


def _estimates(said: Predictions, positive: int, traces: Traces) -> list[Estimate]:
    found, mean = measure(said, positive), measure(said)
    areas = [c.area if c else _UNDEFINED for c in (traces.roc, traces.precision_recall)]
    by_count = found.accuracy, found.balanced_accuracy, found.precision, found.recall, found.f1
    return [*by_count, *areas, mean.precision, mean.f1]


def percent(share: float) -> str:
    """Only what is exactly 100% reads so."""
    return "100" if share > 1 - 1e-12 else f"{min(100 * share, 99.9):.1f}"


def with_interval(estimate: Estimate) -> str:
    if math.isnan(estimate.value):
        return "–"
    value, low, high = map(percent, (estimate.value, estimate.low, estimate.high))
    return f"{value} ({low}–{high})"


def tabulate(shown: Evaluation, report: Report) -> tuple[Headings, list[list[Estimate]]]:
    """The metrics that apply, and a column of estimates for each classifier."""
    compared = zip((shown.model, shown.logistic, shown.majority), report.traces, strict=True)
    columns = [_estimates(said, report.positive, traces) for said, traces in compared]
    rows: Headings = METRICS
    positive = report.positive_name
    if len(shown.classes) > 2:
        rows = tuple((f"{n} of {{}}" if n == "ROC AUC" else n, meaning) for n, meaning in rows)
        rows += _MEANS
    return tuple((name.format(positive), tip.format(positive)) for name, tip in rows), columns


def classifiers(shown: Evaluation) -> Headings:
    """The rule of a moved threshold can make the last baseline guess another class."""
    own = shown.majority.scores.argmax(axis=1)
    return CLASSIFIERS if (shown.majority.predicted == own).all() else (*CLASSIFIERS[:2], _MINORITY)


def metric_table(shown: Evaluation, report: Report) -> list[tuple[str, ...]]:
    """The sheet as text, headings first."""
    rows, columns = tabulate(shown, report)
    return [
        (CORNER, *(name for name, _ in classifiers(shown))),
        *((name, *(with_interval(c[row]) for c in columns)) for row, (name, _) in enumerate(rows)),
    ]
