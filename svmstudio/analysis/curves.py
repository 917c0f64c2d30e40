"""What happens at every threshold: ROC, precision-recall, gains and calibration."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from svmstudio.analysis.metrics import Estimate, share_of_rows
from svmstudio.analysis.predictions import Predictions
from svmstudio.core.arrays import Floats
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.tasks import Task
from svmstudio.learners.ranking import ranked

RESAMPLES = 200
_BAND_POINTS = 101


@dataclass(frozen=True, eq=False)
class Curve:
    """Point i is reached by calling the scores above `thresholds[i]` positive.

    `low` and `high` bound y at each of `band_x`: a pointwise 95% bootstrap band.
    """

    x: Floats
    y: Floats
    thresholds: Floats
    area: Estimate
    band_x: Floats
    low: Floats
    high: Floats


@dataclass(frozen=True)
class CalibrationBin:
    """Rows with about the same predicted probability, and the share that were positive."""

    predicted: float
    observed: Estimate
    rows: int


class _Ranking:
    """Rows from the highest score down. Sorted once, so that a resample is two running sums."""

    def __init__(self, predictions: Predictions, positive: int) -> None:
        order, self._ends, self.thresholds = ranked(predictions.scores[:, positive])
        self.weights = predictions.weights[order]
        self.is_positive = predictions.truth[order] == positive
        if self.is_positive.all() or not self.is_positive.any():
            name = predictions.classes[positive]
            raise SVMStudioError(f"This needs rows both of class {name!r} and of another class.")
        # What the bootstrap draws: rows, or whole groups.
        groups = np.arange(len(order)) if predictions.groups is None else predictions.groups[order]
        self._units = np.unique(groups, return_inverse=True)[1]
        has_positive, has_other = (
            np.bincount(self._units, members) > 0
            for members in (self.is_positive, ~self.is_positive)
        )
        self._strata = (~has_other, ~has_positive, has_positive & has_other)

    def counts(self, weights: Floats) -> tuple[Floats, Floats]:
        """True and false positives at each threshold."""
        true = np.cumsum(weights * self.is_positive)[self._ends]
        false = np.cumsum(weights * ~self.is_positive)[self._ends]
        return np.append(0.0, true), np.append(0.0, false)

    def resampled_weights(self, rng: np.random.Generator) -> Floats:
        """Each class is drawn by itself, so that a rare one is never lost."""
        times = np.empty(len(self._strata[0]))
        for members in self._strata:
            if size := int(members.sum()):
                times[members] = np.bincount(rng.integers(size, size=size), minlength=size)
        return self.weights * times[self._units]


def roc(predictions: Predictions, positive: int, task: Task | None = None) -> Curve:
    """Recall (y) against the false-positive rate (x), with the area under it."""

    def trace(true: Floats, false: Floats, at: Floats) -> tuple[Floats, Floats, float, Floats]:
        x, y = false / false[-1], true / true[-1]
        return x, y, float(np.trapezoid(y, x)), np.interp(at, x, y)

    return _curve(_Ranking(predictions, positive), trace, task or Task())


def precision_recall(predictions: Predictions, positive: int, task: Task | None = None) -> Curve:
    """Precision (y) against recall (x). The area is the average precision."""

    def trace(true: Floats, false: Floats, at: Floats) -> tuple[Floats, Floats, float, Floats]:
        x = true / true[-1]
        y = np.divide(true, true + false, out=np.ones_like(true), where=true + false > 0)
        return x, y, float(np.diff(x) @ y[1:]), y[np.searchsorted(x, at)]

    return _curve(_Ranking(predictions, positive), trace, task or Task())


def rates(predictions: Predictions, positive: int) -> tuple[Floats, Floats, Floats]:
    """The false-positive rate, recall and precision at each threshold, without the bands."""
    ranking = _Ranking(predictions, positive)
    true, false = ranking.counts(ranking.weights)
    return false / false[-1], true / true[-1], np.append(1.0, true[1:] / (true + false)[1:])


def _curve(
    ranking: _Ranking,
    trace: Callable[[Floats, Floats, Floats], tuple[Floats, Floats, float, Floats]],
    task: Task,
) -> Curve:
    band_x = np.linspace(0.0, 1.0, _BAND_POINTS)
    x, y, area, _ = trace(*ranking.counts(ranking.weights), band_x)
    rng = np.random.default_rng(0)
    areas, heights = np.empty(RESAMPLES), np.empty((RESAMPLES, _BAND_POINTS))
    for draw in range(RESAMPLES):
        task.check()
        counts = ranking.counts(ranking.resampled_weights(rng))
        _, _, areas[draw], heights[draw] = trace(*counts, band_x)
    least, most = np.quantile(areas, [0.025, 0.975]).tolist()
    low, high = np.quantile(heights, [0.025, 0.975], axis=0)
    estimate = Estimate(area, min(least, area), max(most, area))
    return Curve(x, y, ranking.thresholds, estimate, band_x, low, high)


def gains(predictions: Predictions, positive: int) -> tuple[Floats, Floats]:
    """The share of all rows that is called positive at each threshold, and the recall there."""
    ranking = _Ranking(predictions, positive)
    true, false = ranking.counts(ranking.weights)
    return (true + false) / (true[-1] + false[-1]), true / true[-1]


def calibration(predictions: Predictions, positive: int, bins: int = 10) -> list[CalibrationBin]:
    """Equally wide bins, without the empty ones. There are none without probabilities."""
    if predictions.probabilities is None:
        return []
    chance = predictions.probabilities[:, positive]
    slots = np.searchsorted(np.linspace(0, 1, bins + 1)[1:-1], chance)
    found = []
    for slot in np.unique(slots):
        rows = slots == slot
        weights = predictions.weights[rows]
        observed = share_of_rows(predictions, predictions.truth == positive, rows)
        mean = float(np.average(chance[rows], weights=weights))
        found.append(CalibrationBin(mean, observed, len(weights)))
    return found
