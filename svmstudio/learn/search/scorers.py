"""scikit-learn's metrics in plain NumPy: its own spend a millisecond a call on checks."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from svmstudio.engine.arrays import Floats, Indices
from svmstudio.learn.predictions import Predictions


@dataclass(frozen=True)
class Metric:
    """Higher is better. It reads either a confusion matrix, or the rows as ranked by f.

    `of_ranking` gets the weights of the positives and the negatives at each f, from the top.
    """

    title: str
    of_confusion: Callable[[Floats], float] | None = None
    of_ranking: Callable[[Floats, Floats], float] | None = None
    two_classes_only: bool = False

    @property
    def ranks(self) -> bool:
        return self.of_ranking is not None

    def score_rows(self, rows: Predictions) -> float:
        said = rows.scores[:, 1] if self.ranks else rows.predicted
        return self.score(rows.truth, rows.weights, said, len(rows.classes))

    def score(self, truth: Indices, weights: Floats, said: Floats | Indices, classes: int) -> float:
        """`said` is f if the metric ranks, else the predictions. A ranking of one class is NaN."""
        if self.of_confusion is not None:
            cells = np.bincount(truth * classes + said, weights, classes * classes)
            return float(self.of_confusion(cells.reshape(classes, classes).astype(np.float64)))
        assert self.of_ranking is not None
        rank = np.unique(-said, return_inverse=True)[1]
        positives, negatives = (
            np.bincount(rank, weights * (truth == label)).astype(np.float64) for label in (1, 0)
        )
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


def _roc_auc(positives: Floats, negatives: Floats) -> float:
    above = positives.cumsum() - positives / 2
    return float((above * negatives).sum() / (positives.sum() * negatives.sum()))


def _average_precision(positives: Floats, negatives: Floats) -> float:
    precision = positives.cumsum() / (positives + negatives).cumsum()
    return float((precision * positives).sum() / positives.sum())


def _averaged(name: str, title: str, by_class: Callable[[Floats], Floats]) -> dict[str, Metric]:
    def macro(counts: Floats) -> float:
        return float(by_class(counts)[counts.sum(axis=0) + counts.sum(axis=1) > 0].mean())

    def weighted(counts: Floats) -> float:
        return float(by_class(counts) @ counts.sum(axis=1) / counts.sum())

    return {
        name: Metric(title, lambda counts: by_class(counts)[1], two_classes_only=True),
        f"{name}_macro": Metric(f"macro {title}", macro),
        f"{name}_weighted": Metric(f"weighted {title}", weighted),
    }


METRICS = {
    "balanced_accuracy": Metric(
        "balanced accuracy", lambda counts: _recalls(counts)[counts.any(axis=1)].mean()
    ),
    "accuracy": Metric("accuracy", lambda counts: counts.trace() / counts.sum()),
    "roc_auc": Metric("ROC AUC", of_ranking=_roc_auc, two_classes_only=True),
    "average_precision": Metric(
        "average precision", of_ranking=_average_precision, two_classes_only=True
    ),
    "matthews_corrcoef": Metric("Matthews correlation", _matthews),
    **_averaged("f1", "F1", _f1s),
    **_averaged("precision", "precision", _precisions),
    **_averaged("recall", "recall", _recalls),
}
