"""Mehrotra's interior-point method for both hinges, on explicit features G.

Each step costs rows × rank², and their number hardly depends on C or on the columns' scales.
"""

from dataclasses import dataclass

import numpy as np

from svmstudio.core.arrays import Floats
from svmstudio.core.tasks import Task
from svmstudio.learners.svm.solver.factor import weighted_square
from svmstudio.learners.svm.solver.normal_equations import NormalEquations

_MOST_STEPS = 150
_PATIENCE = 4
_WANTED_GAP = 1e-12


@dataclass(frozen=True, eq=False)
class Primal:
    """f = G·normal + bias, and the β that goes with it."""

    normal: Floats
    bias: float
    beta: Floats


@dataclass(frozen=True, eq=False)
class _Point:
    """`positives` has the rows α, C − α, and their multipliers: surplus margin and slack."""

    normal: Floats
    bias: float
    positives: Floats

    @property
    def products(self) -> Floats:
        return self.positives[:2] * self.positives[2:]

    def room(self, step: "_Point") -> float:
        """How much of `step` keeps everything positive, up to all of it."""
        return 1 / max(-float((step.positives / self.positives).min()), 1.0)

    def after(self, step: "_Point", length: float) -> "_Point":
        return _Point(
            self.normal + length * step.normal,
            self.bias + length * step.bias,
            self.positives + length * step.positives,
        )


def solve_hinge(features: Floats, signs: Floats, caps: Floats, ridge: Floats, task: Task) -> Primal:
    """Maximise Σα − ½‖Gᵀβ‖² − ½Σ ridge·α² within 0 ≤ α ≤ caps. α comes back snapped to them."""
    start = np.minimum(caps / 2, 0.5 / np.maximum(ridge, 1e-300))
    positives = np.stack([start, caps - start, np.ones(len(signs)), start / (caps - start)])
    best = point = _Point(np.zeros(features.shape[1]), 0.0, positives)
    least_error, stalled = np.inf, 0
    for _ in range(_MOST_STEPS):
        newton = _Newton(features, signs, ridge, point)
        if not np.isfinite(newton.error):
            break
        stalled = stalled + 1 if newton.gap < 1e-6 and newton.error > least_error / 2 else 0
        if newton.error < least_error or newton.gap > 1e-3:
            best, least_error = point, newton.error
        if newton.error < _WANTED_GAP or newton.gap < 1e-17 or stalled == _PATIENCE:
            break
        point = newton.advance(task)
    return _snapped(features, signs, caps, best, task)


class _Newton:
    """The optimality conditions, linearised at one point."""

    def __init__(self, features: Floats, signs: Floats, ridge: Floats, point: _Point) -> None:
        self._features, self._signs, self._ridge, self._point = features, signs, ridge, point
        alpha, _, surplus, slack = point.positives
        beta = signs * alpha
        margins = signs * (features @ point.normal + point.bias)
        self._margin_error = margins + ridge * alpha + slack - surplus - 1
        self._normal_error = beta @ features - point.normal
        self._imbalance = float(beta.sum())
        self._products = point.products
        size = float(alpha.sum())
        self.gap = float(self._products.sum()) / size
        infeasibility = self._normal_error @ self._normal_error + abs(self._imbalance)
        self.error = self.gap + float(infeasibility / size + np.abs(self._margin_error).max())

    def advance(self, task: Task) -> _Point:
        point = self._point
        ratios = point.positives[2:] / point.positives[:2]
        weights = 1 / (self._ridge + ratios[0] + ratios[1])
        equations = NormalEquations(weighted_square(self._features, weights, task), task)
        guess = self._direction(equations, weights, ratios, -self._products)
        now = self._products.mean()
        centring = (point.after(guess, point.room(guess)).products.mean() / now) ** 3
        wanted = centring * now - self._products - guess.products
        step = self._direction(equations, weights, ratios, wanted)
        return point.after(step, 0.995 * point.room(step))

    def _direction(
        self, equations: NormalEquations, weights: Floats, ratios: Floats, product_change: Floats
    ) -> _Point:
        features, signs = self._features, self._signs
        pushes = product_change / self._point.positives[:2]
        beta_change = signs * weights * (pushes[0] - pushes[1] - self._margin_error)
        normal, bias = np.zeros(features.shape[1]), 0.0
        # The second pass is iterative refinement: near the end the system is close to singular.
        for _ in range(2 if self.gap < 1e-3 else 1):
            more_normal, more_bias = equations.solve(
                beta_change @ features + self._normal_error - normal,
                float(beta_change.sum()) + self._imbalance,
            )
            normal, bias = normal + more_normal, bias + more_bias
            beta_change -= weights * (features @ more_normal + more_bias)
        changes = np.empty((4, len(signs)))
        np.multiply(signs, beta_change, out=changes[0])
        np.negative(changes[0], out=changes[1])
        np.subtract(pushes, ratios * changes[:2], out=changes[2:])
        return _Point(normal, bias, changes)


def _snapped(features: Floats, signs: Floats, caps: Floats, point: _Point, task: Task) -> Primal:
    """Put α on its bounds where the margins say so, and let the free rows make up for it."""
    alpha, headroom, surplus, slack = point.positives
    threshold = np.clip(np.sqrt(point.products.mean() / alpha.mean()), 1e-8, 1e-4)
    at_zero = (surplus > threshold) | (alpha < 1e-11 * alpha.max() * surplus / threshold)
    at_cap = ~at_zero & ((slack > threshold) | (headroom < 1e-9 * caps))
    beta = signs * np.where(at_zero, 0.0, np.where(at_cap, caps, alpha))
    free = np.flatnonzero(~at_zero & ~at_cap)
    if len(free):
        movable, leeway = features[free], np.minimum(alpha, headroom)[free]
        equations = NormalEquations(weighted_square(movable, leeway, task), task, penalty=1e-6)
        for _ in range(2):
            normal, bias = equations.solve(point.normal - beta @ features, -float(beta.sum()))
            beta[free] += leeway * (movable @ normal + bias)
    return Primal(point.normal, point.bias, beta)
