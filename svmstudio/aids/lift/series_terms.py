"""The RBF kernel as a power series, cut off.

exp(−γ‖x − z‖²) = exp(−γ‖x‖²)·exp(−γ‖z‖²)·Σ (2γ⟨x, z⟩)ʲ/j!, of which k terms are j = 0 … k − 1.
"""

import math
from bisect import bisect_left
from dataclasses import dataclass

import numpy as np

from svmstudio.core.arrays import Floats
from svmstudio.learners.svm.kernels.kernels import Kernel, Linear
from svmstudio.learners.svm.kernels.monomials import monomial_count
from svmstudio.learners.svm.kernels.program import Formula, dot, dot_of_features


@dataclass(frozen=True)
class CutSeries(Kernel):
    """It is closest to the RBF near the origin, so centre the points first."""

    gamma: float
    terms: int

    def between(self, x: Floats, z: Floats) -> Floats:
        damping = (self._damping(x) * self._damping(z))[..., 0]
        step, total = 2 * self.gamma * Linear().between(x, z), np.ones_like(damping)
        for order in range(self.terms - 1, 0, -1):
            total = 1 + total * step / order
        return np.asarray(damping * total)

    def formula(self) -> Formula:
        total: Formula | None = None
        for order in range(self.terms - 1, 0, -1):  # Horner's rule
            total = 2 * self.gamma / order * (dot if total is None else total * dot) + 1.0
        damping = dot_of_features(CutSeries(self.gamma, 1))
        return damping if total is None else total * damping

    def lift_width(self, columns: int) -> float:
        return monomial_count(columns + 1, self.terms - 1)

    def lift(self, points: Floats) -> Floats:
        """Products of one feature of each column, whose orders add up to less than k."""
        features, orders = self._damping(points), np.zeros(1, np.intp)
        for column in np.moveaxis(points, -1, 0):
            groups = [(features, orders)]
            for power in range(1, self.terms):
                last, last_orders = groups[-1]
                room = last_orders < self.terms - 1
                factor = math.sqrt(2 * self.gamma / power) * column[..., None]
                groups.append((last[..., room] * factor, last_orders[room] + 1))
            features, orders = (np.concatenate(each, axis=-1) for each in zip(*groups, strict=True))
        return features

    def _damping(self, points: Floats) -> Floats:
        return np.asarray(np.exp(-self.gamma * np.square(points).sum(axis=-1, keepdims=True)))

    def __str__(self) -> str:
        return f"rbf(gamma={self.gamma!r}) cut off at {self.terms} terms"


def worst_errors(gamma: float, reach: float, most_terms: int) -> Floats:
    """For k = 1, 2, …, the largest error in K among points within `reach` of the origin.

    The terms left out are a kernel too, so they are largest on the diagonal, where they are the
    tail of a Poisson distribution.
    """
    from scipy.special import gammainc

    return np.asarray(gammainc(np.arange(1, most_terms + 1), 2 * gamma * reach**2))


def terms_needed(gamma: float, reach: float, error: float) -> int:
    """The least k whose worst error is at most `error`."""
    from scipy.special import gammainc

    mean, tried = 2 * gamma * reach**2, range(1, 2**50)
    return tried[bisect_left(tried, True, key=lambda k: gammainc(float(k), mean) <= error)]
