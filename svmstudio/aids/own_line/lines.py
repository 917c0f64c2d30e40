"""How well a straight line serves two classes, and the line that serves them best."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from svmstudio.aids.shared.flat import Flat
from svmstudio.aids.shared.terms import slack_allowed
from svmstudio.core.arrays import Floats, sigmoid
from svmstudio.core.tasks import Task
from svmstudio.learners.fit import train
from svmstudio.learners.learner import FitContext, Recipe
from svmstudio.learners.svm.learner import SVM, svm_fit
from svmstudio.learners.svm.result import SVMFit
from svmstudio.learners.training import Training
from svmstudio.session.geometry.view import Points

# No line that a user finds may beat the best one in the digits that are shown.
_TOLERANCE = 1e-9


@dataclass(frozen=True, eq=False)
class Line:
    """Through `place`, with a unit `normal` that points to the positive side."""

    place: Floats
    normal: Floats

    @classmethod
    def through(cls, first: Floats, second: Floats) -> Self:
        across, up = second - first
        return cls((first + second) / 2, np.array([up, -across]) / np.hypot(across, up))

    def distances(self, points: Floats) -> Floats:
        return np.asarray((points - self.place) @ self.normal)

    def shifted(self, distance: float) -> Self:
        return replace(self, place=self.place + distance * self.normal)


@dataclass(frozen=True, eq=False)
class Score:
    """`margins` are y times each point's signed distance, and `length` the best ‖w‖ for the line.

    Under a hard margin or a budget there is no `loss`, and no `length` unless the line can meet it.
    """

    line: Line
    margins: Floats
    length: float | None
    loss: float | None

    @property
    def wrong(self) -> int:
        return int(np.count_nonzero(self.margins <= 0))

    @property
    def clearance(self) -> float:
        """The distance to the nearest point."""
        return float(np.abs(self.margins).min())

    @property
    def width(self) -> float | None:
        """2/‖w‖."""
        if self.length is None:
            return None
        return 2 / self.length if self.length else math.inf


@dataclass(frozen=True, eq=False)
class Best:
    """The optimum's `loss` or `width`. It has no `score` where w = 0, which draws no line."""

    score: Score | None
    loss: float | None
    width: float


@dataclass(frozen=True, eq=False)
class Attempt:
    """Only an SVM gives a line a margin and a loss. With any other model, `svm` is None."""

    flat: Flat
    handles: Points
    score: Score
    scored: bool
    svm: SVM | None


@dataclass(frozen=True, eq=False)
class Answer:
    """`best` is None if no line meets the hard margin or the budget, or with no SVM."""

    best: Best | None


def score_line(
    line: Line, points: Floats, signs: Floats, weights: Floats, svm: SVM | None
) -> Score:
    margins = signs * line.distances(points)
    if svm is None:
        return Score(line, margins, None, None)
    if (budget := slack_allowed(svm)) is not None:
        return Score(line, margins, _shortest_within(budget, margins, weights), None)
    costs = svm.C * weights

    def objective(length: float) -> float:
        return length**2 / 2 + float(costs @ _losses(svm.loss, length * margins)[0])

    def slope(length: float) -> float:
        return length + float((costs * margins) @ _losses(svm.loss, length * margins)[1])

    # Beyond this length the penalty alone is more than the loss of w = 0.
    length = _zero_of(slope, 2 * math.sqrt(objective(0.0)))
    # At a kink of the hinge, a large C would magnify the last digit of the length.
    length = min(length, length * (1 + 1e-14), key=objective)
    return Score(line, margins, length, objective(length))


def linear_fit(points: Floats, signs: Floats, weights: Floats, svm: SVM, task: Task) -> SVMFit:
    linear = Recipe(replace(svm, kernel="linear", tol=_TOLERANCE))
    training = Training.of_matrix(points, (signs > 0).astype(np.intp), ("-", "+"), weights, linear)
    return svm_fit(train(training, linear, FitContext(task)))


def best_line(points: Floats, signs: Floats, weights: Floats, svm: SVM, task: Task) -> Best | None:
    """None if no line meets the hard margin or the budget."""
    fit = linear_fit(points, signs, weights, svm, task)
    if fit.model is None:
        return None
    loss = fit.objective if slack_allowed(svm) is None else None
    normal, centre = fit.model.machines[0].normal, points.mean(axis=0)
    if normal is None or np.ptp((points - centre) @ normal) < 1e-9:
        return Best(None, loss, math.inf)
    length = float(np.hypot(*normal))
    line = Line(centre, normal / length).shifted(-fit.model.scores(centre[None])[0] / length)
    return Best(Score(line, signs * line.distances(points), length, loss), loss, 2 / length)


def _losses(loss: str, margins: Floats) -> tuple[Floats, Floats]:
    """Each point's loss, and its slope against y·f."""
    if loss == "logistic":
        return np.logaddexp(0.0, -margins), -sigmoid(-margins)
    slack = np.maximum(1 - margins, 0.0)
    return (slack, -np.sign(slack)) if loss == "hinge" else (slack * slack, -2 * slack)


def _shortest_within(budget: float, margins: Floats, weights: Floats) -> float | None:
    if budget == 0:
        return 1 / float(margins.min()) if margins.min() > 0 else None

    def spare(length: float) -> float:
        return budget - float(weights @ _losses("hinge", length * margins)[0])

    def slope(length: float) -> float:
        return float((weights * margins) @ _losses("hinge", length * margins)[1])

    # Σξ can fall only until the last point on its right side has left the margin.
    least_slack_at = _zero_of(slope, 2 / float(margins[margins > 0].min(initial=np.inf)))
    return _zero_of(spare, least_slack_at) if spare(least_slack_at) >= 0 else None


def _zero_of(rising: Callable[[float], float], end: float) -> float:
    """Where between 0 and `end` the function stops being negative. It may jump there."""
    from scipy.optimize import brentq

    if end == 0 or rising(0.0) >= 0:
        return 0.0
    return float(brentq(rising, 0.0, end, xtol=1e-300, maxiter=2000))
