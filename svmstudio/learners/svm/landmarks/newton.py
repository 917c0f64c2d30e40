"""Minimise ½‖w‖² + Σ cost·loss(y·(Φw + b)) by Newton's method, starting from a part of the rows.

Few rows change their pull or their curvature in a step, and only those are visited.
"""

from dataclasses import dataclass

import numpy as np

from svmstudio.core import parallel
from svmstudio.core.arrays import Floats, Indices
from svmstudio.learners.svm.landmarks.features import Features
from svmstudio.learners.svm.landmarks.losses import SmoothLoss, smooth_loss
from svmstudio.learners.svm.settings import Loss
from svmstudio.learners.svm.solver.effort import Effort
from svmstudio.learners.svm.solver.normal_equations import NormalEquations

# The start comes from one row in this many, if that leaves so many for each feature, and in all.
_THINNING, _ROWS_A_FEATURE, _FEWEST_ROWS = 6, 4, 500
_ROUGH_GAP = 3e-3
# With so few values of features it costs little to go this much further than `tol` asks.
_FEW_VALUES, _CLOSER = 50_000, 1e-4
_COLD_SHARPNESS, _WARM_SHARPNESS = 0.5, 4.0
_MOST_STEPS = 400
# A row's curvature is brought up to date once it is off by this share.
_STALE = 0.2


@dataclass(frozen=True, eq=False)
class Found:
    """f = Φ·normal + bias, which is `decisions` on the rows."""

    normal: Floats
    bias: float
    decisions: Floats
    objective: float
    steps: int
    converged: bool


def solve(
    features: Features,
    signs: Floats,
    costs: Floats,
    loss: Loss,
    effort: Effort,
    start: Found | None = None,
    gap: float | None = None,
) -> Found:
    """To within a share `gap` of the least objective. A deadline spares the smallest part."""
    if gap is None:
        gap = effort.gap_target * (
            _CLOSER if len(signs) * (features.width + 10) <= _FEW_VALUES else 1.0
        )
    enough = max(_ROWS_A_FEATURE * features.width, _FEWEST_ROWS)
    if start is None and len(signs) >= _THINNING * enough:
        rows, thinned_costs = _thinned(signs, costs)
        part = features.take(rows).held_within(effort.cache_bytes // parallel.sharers())
        start = solve(part, signs[rows], thinned_costs, loss, effort, gap=_ROUGH_GAP)
        del part  # Its memory is wanted.
    smooth = smooth_loss(loss, costs, _WARM_SHARPNESS if start else _COLD_SHARPNESS)
    with np.errstate(all="ignore"):
        return _descend(features, signs, smooth, effort, start, gap)


def _thinned(signs: Floats, costs: Floats) -> tuple[Indices, Floats]:
    """Some rows of each side, with costs that stand for all of that side's."""
    generator = np.random.default_rng(0)
    sides = [np.flatnonzero(signs == sign) for sign in (-1, 1)]
    parts = [np.sort(generator.choice(own, -(-len(own) // _THINNING), False)) for own in sides]
    raised = (
        costs[part] * (costs[own].sum() / costs[part].sum())
        for own, part in zip(sides, parts, strict=True)
    )
    return np.concatenate(parts), np.concatenate(list(raised))


def _descend(
    features: Features,
    signs: Floats,
    loss: SmoothLoss,
    effort: Effort,
    start: Found | None,
    gap: float,
) -> Found:
    normal, bias = (start.normal, start.bias) if start else (np.zeros(features.width), 0.0)
    margins = signs * (features.times(normal) + bias)
    model = _Quadratic(features, signs, float(loss.costs.mean()))
    steps, converged = 0, False
    while not converged and steps < _MOST_STEPS and not (start and effort.overdue):
        steps += 1
        pulls, rates = loss.derivatives(margins)
        step, bias_step, promised = model.step(normal, pulls, rates)
        if not np.isfinite(promised):
            break
        allowed = gap * float(normal @ normal / 2 + loss.total(margins))
        rounding = loss.smoothing_gap(margins, pulls)
        converged = rounding + 4 * promised <= allowed
        if not converged:
            gains = signs * (features.times(step) + bias_step)
            length = _best_length(loss, normal, step, margins, gains, promised)
            normal, bias = normal + length * step, bias + length * bias_step
            margins += length * gains
            if promised < rounding > allowed / 2:
                loss = loss.sharpened(loss.derivatives(margins)[0])
    objective = float(normal @ normal / 2 + loss.total(margins))
    return Found(normal, bias, signs * margins, objective, steps, converged)


class _Quadratic:
    """The loss's gradient and Hessian in (w, b), kept from step to step."""

    def __init__(self, features: Features, signs: Floats, usual_cost: float) -> None:
        self._features, self._signs = features, signs
        # Where no row has any curvature, b would otherwise take an infinite step.
        self._bias_damping = 1e-3 * min(usual_cost, 1.0)
        self._pulls, self._rates = np.zeros((2, len(signs)))
        self._pulled = np.zeros(features.width)
        self._square = np.zeros((features.width + 1, features.width + 1))

    def step(self, normal: Floats, pulls: Floats, rates: Floats) -> tuple[Floats, float, float]:
        """Newton's step in w and in b, and the objective's rate of descent along it."""
        self._pulled += self._features.total(self._signs * (pulls - self._pulls))
        self._pulls = pulls
        self._follow_rates(rates)
        matrix = self._square.copy()
        matrix[-1, -1] += self._bias_damping
        descent, imbalance = self._pulled - normal, float(self._signs @ pulls)
        step, bias_step = NormalEquations(matrix, self._features.task).solve(descent, imbalance)
        return step, bias_step, float(descent @ step) + imbalance * bias_step

    def _follow_rates(self, rates: Floats) -> None:
        changes = rates - self._rates
        changes *= np.abs(changes) > _STALE * rates
        if np.count_nonzero(changes) >= np.count_nonzero(rates):
            self._square, self._rates = self._features.square(rates), rates
        else:
            self._square += self._features.square(np.maximum(changes, 0.0))
            self._square -= self._features.square(np.maximum(-changes, 0.0))
            self._rates = self._rates + changes


def _best_length(
    loss: SmoothLoss, normal: Floats, step: Floats, margins: Floats, gains: Floats, promised: float
) -> float:
    """Where the objective's slope along the step is near 0: by Newton again, within a bracket."""
    low, length, high = 0.0, 1.0, np.inf
    squared_gains = gains * gains
    for _ in range(40):
        pulls, rates = loss.derivatives(margins + length * gains)
        slope = float((normal + length * step) @ step - pulls @ gains)
        if abs(slope) <= 0.1 * promised:
            break
        low, high = (length, high) if slope < 0 else (low, length)
        length -= slope / max(float(step @ step + rates @ squared_gains), 1e-300)
        if not low < length < min(high, 4 * low or high):
            length = min(float(np.sqrt(low * high)), 4 * low) if low else high / 4
    return length
