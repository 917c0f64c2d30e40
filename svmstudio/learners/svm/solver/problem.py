"""The dual problem of two classes, for every loss.

In β = α·y it is to maximise Σ gain(βᵢ) − ½βᵀKβ within lower ≤ β ≤ upper, with Σβ = 0.
"""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from svmstudio.core.arrays import EPSILON, Floats, Mask
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.lazy import lazy
from svmstudio.core.tasks import Task
from svmstudio.learners.svm.kernels.kernels import Kernel
from svmstudio.learners.svm.settings import Loss
from svmstudio.learners.svm.solver.gram import Gram
from svmstudio.learners.svm.solver.space import Space

# The logistic α stays this share of C away from 0 and from C, where its gradient is infinite.
_LOGISTIC_FLOOR, _LOGISTIC_HEADROOM = 1e-18, 1e-10
EXTREME = 1e100


@dataclass(frozen=True, eq=False)
class Rows:
    """Training rows with labels ±1 and weights above 0, placed in the kernel's space."""

    points: Floats
    signs: Floats
    weights: Floats
    space: Space
    gram: Gram
    diagonal: Floats

    @classmethod
    def of(
        cls, kernel: Kernel, points: Floats, signs: Floats, weights: Floats, cost: float = math.inf
    ) -> Self:
        """`cost` is the largest C that they will be solved at."""
        space, gram = Space.holding(kernel, points, cost * float(weights.max()))
        diagonal = space.diagonal(gram, points.shape[1])
        space.require_finite(diagonal)
        return cls(points, signs, weights, space, gram, diagonal)

    @classmethod
    def as_given(cls, kernel: Kernel, points: Floats, signs: Floats, weights: Floats) -> Self:
        """Neither lifted nor centred, so that b is the kernel's own intercept."""
        space = Space(kernel, lifted=False, origin=None)
        return cls(
            points, signs, weights, space, space.gram(points), kernel.between(points, points)
        )

    def __len__(self) -> int:
        return len(self.signs)

    @lazy
    def first_row(self) -> Floats:
        row: Floats = self.gram.rows(np.zeros(1, np.intp), Task())[0]
        self.space.require_finite(row)
        return row

    @lazy
    def spread(self) -> float:
        """The largest squared distance from the first row in feature space; 1 if all coincide."""
        distances = self.diagonal - 2 * self.first_row + self.diagonal[0]
        return float(np.abs(distances).max()) or 1.0

    @lazy
    def magnitude(self) -> float:
        """The size of the largest kernel values."""
        largest = float(np.abs(self.diagonal).max())
        if not self.space.kernel.psd:
            largest = max(largest, float(np.abs(self.first_row).max()))
        return largest or 1.0

    def are(self, kernel: Kernel, points: Floats, signs: Floats, weights: Floats) -> bool:
        pairs = (self.points, points), (self.signs, signs), (self.weights, weights)
        return self.space.kernel == kernel and all(np.array_equal(*pair) for pair in pairs)

    def noise(self, beta: Floats) -> float:
        """The rounding error to expect in Kβ."""
        return 2 * EPSILON * self.magnitude * math.sqrt(beta @ beta)


@dataclass(frozen=True, eq=False)
class Iterate:
    """β with its `outputs` Kβ, which have gathered at most `drift` of rounding error.

    Where the primal was solved for directly, `normal` is w and the outputs come from it:
    on badly scaled features, forming w from β would lose all its digits.
    """

    beta: Floats
    outputs: Floats
    drift: float = 0.0
    normal: Floats | None = None

    def drift_after(self, steps: int, beta: Floats, rows: Rows) -> float:
        """Once so many steps of SMO have led from here to `beta`."""
        updates = 1 + steps / len(rows)
        return self.drift + 4 * updates * max(rows.noise(beta), rows.noise(self.beta))


@dataclass(frozen=True, eq=False)
class Problem:
    rows: Rows
    loss: Loss
    cost: float

    def __post_init__(self) -> None:
        largest = self.cost * float(self.rows.weights.max())
        if largest * max(self.rows.magnitude, 1.0) > EXTREME:
            raise SVMStudioError(
                "The cost, with the weights and the kernel's values, is so large that the fit "
                "overflows. Lower it, scale the columns, or choose the hard margin."
            )
        if self.cost > 0 and self.cost * float(self.rows.weights.min()) < 1 / EXTREME:
            raise SVMStudioError("The cost, with the weights, is too close to 0 to compute with.")

    @lazy
    def costs(self) -> Floats:
        return self.cost * self.rows.weights

    @lazy
    def ridge(self) -> Floats:
        """What the squared hinge adds to the kernel's diagonal."""
        return 0.5 / self.costs if self.loss == "squared_hinge" else np.zeros(len(self.rows))

    @lazy
    def largest_alpha(self) -> Floats:
        if self.loss == "squared_hinge":
            # Never reached on a convex problem: α = 2Cξ, and no point's loss exceeds that of f = 0.
            return np.asarray(4 * self.cost * np.sqrt(self.rows.weights * self.rows.weights.sum()))
        return self.costs * (1 - _LOGISTIC_HEADROOM) if self.loss == "logistic" else self.costs

    @lazy
    def bounds(self) -> tuple[Floats, Floats]:
        near = self.rows.signs * self.costs * _LOGISTIC_FLOOR if self.loss == "logistic" else 0.0
        far = self.rows.signs * self.largest_alpha
        return np.minimum(near, far), np.maximum(near, far)

    def free(self, beta: Floats) -> Mask:
        return (beta > self.bounds[0]) & (beta < self.bounds[1])

    def gradient(self, iterate: Iterate) -> Floats:
        """At the optimum it equals the intercept on every free row."""
        return self.targets(iterate.beta) - iterate.outputs

    def targets(self, beta: Floats) -> Floats:
        """The value of f at which each β would be optimal."""
        signs = self.rows.signs
        if self.loss == "logistic":
            return np.asarray(signs * np.log((signs * self.costs - beta) / beta))
        return signs - self.ridge * beta if self.loss == "squared_hinge" else signs

    def curvature(self, beta: Floats) -> Floats:
        """What the loss adds to the kernel's diagonal at β."""
        if self.loss == "logistic":
            return self.costs / (beta * (self.rows.signs * self.costs - beta))
        return self.ridge

    def total_loss(self, margins: Floats) -> float:
        if self.loss == "logistic":
            losses = np.logaddexp(0.0, -margins)
        else:
            losses = np.maximum(1 - margins, 0.0)
            losses = losses * losses if self.loss == "squared_hinge" else losses
        return float(self.costs @ losses)

    def total_gain(self, beta: Floats) -> float:
        alpha = np.abs(beta)
        if self.loss == "logistic":
            share = alpha / self.costs
            return -float((alpha * np.log(share) + (self.costs - alpha) * np.log1p(-share)).sum())
        gain = float(alpha.sum())
        return gain if self.loss == "hinge" else gain - float(self.ridge @ np.square(alpha)) / 2

    def feasible(self, beta: Floats) -> Floats:
        """β brought inside its bounds and to Σβ = 0, by changing few rows."""
        lower, upper = self.bounds
        beta = np.clip(beta, lower, upper)
        surplus = float(beta.sum())
        if abs(surplus) <= 8 * EPSILON * np.abs(beta).max():
            return beta
        floor = lower if surplus > 0 else upper
        room = np.abs(beta - floor)
        on_heavy_side = self.rows.signs * surplus > 0
        # Free rows give way first: the bound ones are likely to stay bound.
        givers = np.flatnonzero(on_heavy_side & self.free(beta))
        if room[givers].sum() < 2 * abs(surplus):
            givers = np.flatnonzero(on_heavy_side & (room > 0))
        givers = givers[np.argsort(-room[givers], kind="stable")]
        if self.loss != "logistic":
            givers = givers[: np.searchsorted(np.cumsum(room[givers]), 2 * abs(surplus)) + 1]
        beta[givers] -= surplus * room[givers] / room[givers].sum()
        return np.clip(beta, lower, upper)

    def at(self, beta: Floats, task: Task) -> Iterate:
        """β with freshly computed outputs."""
        return Iterate(beta, self.rows.gram.times(beta, task))

    def cold_start(self, task: Task) -> Iterate:
        if self.loss != "logistic":
            return Iterate(np.zeros(len(self.rows)), np.zeros(len(self.rows)))
        start = self.at(self.feasible(0.1 * self.rows.signs * self.costs), task)
        shrink = np.clip(np.abs(start.outputs).max(), 1.0, 1e10)
        beta = np.clip(start.beta / shrink, *self.bounds)
        return Iterate(beta, start.outputs / shrink)
