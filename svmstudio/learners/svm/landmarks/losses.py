"""Each loss as Newton's method needs it. A row's margin is y·f, and its pull α is −cost·slope."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Self

import numpy as np

from svmstudio.core.arrays import Floats, sigmoid
from svmstudio.learners.svm.settings import Loss

_SHARPENING = 3.0


@dataclass(frozen=True, eq=False)
class SmoothLoss(ABC):
    costs: Floats

    @abstractmethod
    def total(self, margins: Floats) -> float: ...

    @abstractmethod
    def derivatives(self, margins: Floats) -> tuple[Floats, Floats]:
        """Each row's pull, and the rate at which that falls as its margin grows."""

    def smoothing_gap(self, margins: Floats, pulls: Floats) -> float:
        """The part of the duality gap that comes of standing in for a loss with a corner."""
        return 0.0

    def sharpened(self, pulls: Floats) -> Self:
        """A closer stand-in, given the pulls at this one's optimum."""
        return self


class _SquaredHinge(SmoothLoss):
    def total(self, margins: Floats) -> float:
        return float(self.costs @ np.square(np.maximum(1 - margins, 0.0)))

    def derivatives(self, margins: Floats) -> tuple[Floats, Floats]:
        rates = 2 * self.costs * (margins < 1)
        return rates * (1 - margins), rates


class _Logistic(SmoothLoss):
    def total(self, margins: Floats) -> float:
        return float(self.costs @ np.logaddexp(0.0, -margins))

    def derivatives(self, margins: Floats) -> tuple[Floats, Floats]:
        doubt = sigmoid(-margins)
        return self.costs * doubt, self.costs * doubt * (1 - doubt)


@dataclass(frozen=True, eq=False)
class _Hinge(SmoothLoss):
    """By the augmented Lagrangian method (Niu and others 2019), which rounds the corner.

    A row with a margin of 1 pulls with `shares` of its cost. These converge to the true α/cost.
    """

    sharpness: float
    shares: Floats | float = 0.5

    def total(self, margins: Floats) -> float:
        return float(self.costs @ np.maximum(1 - margins, 0.0))

    def derivatives(self, margins: Floats) -> tuple[Floats, Floats]:
        wanted = self.shares + self.sharpness * (1 - margins)
        shares = wanted.clip(0.0, 1.0)
        return self.costs * shares, self.costs * (self.sharpness * (shares == wanted))

    def smoothing_gap(self, margins: Floats, pulls: Floats) -> float:
        return self.total(margins) - float(pulls @ (1 - margins))

    def sharpened(self, pulls: Floats) -> Self:
        return type(self)(self.costs, self.sharpness * _SHARPENING, pulls / self.costs)


def smooth_loss(name: Loss, costs: Floats, sharpness: float) -> SmoothLoss:
    """The hinge's corner is at first rounded over margins within 1/(2·sharpness) of 1."""
    if name == "hinge":
        return _Hinge(costs, sharpness)
    return _Logistic(costs) if name == "logistic" else _SquaredHinge(costs)
