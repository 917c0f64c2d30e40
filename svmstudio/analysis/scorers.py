"""scikit-learn's metrics in plain NumPy: its own spend a millisecond a call on checks."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from svmstudio.analysis.predictions import Predictions
from svmstudio.core.arrays import Floats, Indices
from svmstudio.core.phrases import quote
from svmstudio.learners.ranking import roc_auc, weights_by_rank


@dataclass(frozen=True)
class Metric:
    """Higher is better. It reads either a confusion matrix, or the rows as ranked by a score.

    `of_each_class` gives a figure for every class, of which the `positive` one's counts.
    `of_ranking` gets the weights of the positives and the negatives at each score, from the top.
    """

    title: str
    of_confusion: Callable[[Floats], float] | None = None
    of_each_class: Callable[[Floats], Floats] | None = None
    of_ranking: Callable[[Floats, Floats], float] | None = None
    needs_positive: bool = False
    positive: int = 1

    @property
    def ranks(self) -> bool:
        return self.of_ranking is not None

    @property
    def two_classes_only(self) -> bool:
        """For a search, where one class against the rest would be a poor goal."""
        return self.of_confusion is None

    @property
    def heading(self) -> str:
        return self.title[0].upper() + self.title[1:]

    def about(self, positive: int, name: str) -> Self:
        """For this positive class, which the title names if the figure depends on it."""
        title = f"{self.title} of {quote(name)}" if self.needs_positive else self.title
        return replace(self, title=title, positive=positive)

    def score_rows(self, rows: Predictions) -> float:
        if self.ranks:
            return self._score_ranking(rows.truth, rows.weights, rows.scores[:, self.positive])
        return self.score(rows.truth, rows.weights, rows.predicted, len(rows.classes))

    def score(self, truth: Indices, weights: Floats, said: Floats | Indices, classes: int) -> float:
        """`said` is f if the metric ranks, else the predictions. A ranking of one class is NaN."""
        if self.ranks:
            return self._score_ranking(
                truth, weights, np.asarray(said if self.positive else -said, float)
            )
        cells = np.bincount(truth * classes + said, weights, classes * classes)
        counts = cells.reshape(classes, classes).astype(np.float64)
        if self.of_each_class is not None:
            return float(self.of_each_class(counts)[self.positive])
        assert self.of_confusion is not None
        return float(self.of_confusion(counts))

    def _score_ranking(self, truth: Indices, weights: Floats, scores: Floats) -> float:
        assert self.of_ranking is not None
        positives, negatives = weights_by_rank(scores, truth == self.positive, weights)
        if not (positives.any() and negatives.any()):
            return math.nan
        return float(self.of_ranking(positives, negatives))


def _ratio(parts: Floats, wholes: Floats) -> Floats:
    return np.asarray(parts / np.where(wholes > 0, wholes, 1.0))


def _recalls(counts: Floats) -> Floats:
    return _ratio(counts.diagonal(), counts.sum(axis=1))


def _precisions(counts: Floats) -> Floats:
    return _ratio(counts.diagonal(), counts.sum(axis=0))


def _f1s(counts: Floats) -> Floats:
    return _ratio(2 * counts.diagonal(), counts.sum(axis=0) + counts.sum(axis=1))


def _matthews(counts: Floats) -> float:
    shares = counts / counts.sum()
    actual, called = shares.sum(axis=1), shares.sum(axis=0)
    spread = (1 - actual @ actual) * (1 - called @ called)
    return float((shares.trace() - actual @ called) / math.sqrt(spread)) if spread > 1e-14 else 0.0


def _average_precision(positives: Floats, negatives: Floats) -> float:
    precision = positives.cumsum() / (positives + negatives).cumsum()
    return float((precision * positives).sum() / positives.sum())


def _averaged(name: str, title: str, by_class: Callable[[Floats], Floats]) -> dict[str, Metric]:
    def macro(counts: Floats) -> float:
        return float(by_class(counts)[counts.sum(axis=0) + counts.sum(axis=1) > 0].mean())

    def weighted(counts: Floats) -> float:
        return float(by_class(counts) @ counts.sum(axis=1) / counts.sum())

    return {
        name: Metric(title, of_each_class=by_class, needs_positive=True),
        f"{name}_macro": Metric(f"macro {title}", macro),
        f"{name}_weighted": Metric(f"weighted {title}", weighted),
    }


METRICS = {
    "balanced_accuracy": Metric(
        "balanced accuracy", lambda counts: _recalls(counts)[counts.any(axis=1)].mean()
    ),
    "accuracy": Metric("accuracy", lambda counts: counts.trace() / counts.sum()),
    "roc_auc": Metric("ROC AUC", of_ranking=roc_auc),
    "average_precision": Metric(
        "average precision", of_ranking=_average_precision, needs_positive=True
    ),
    "matthews_corrcoef": Metric("Matthews correlation", _matthews),
    **_averaged("f1", "F1", _f1s),
    **_averaged("precision", "precision", _precisions),
    **_averaged("recall", "recall", _recalls),
}


def metric_choices(classes: int, chosen: str) -> list[tuple[str, str]]:
    """The name and heading of each that suits so many classes, and of the one that is chosen."""
    return [
        (name, metric.heading)
        for name, metric in METRICS.items()
        if classes <= 2 or not metric.two_classes_only or name == chosen
    ]
