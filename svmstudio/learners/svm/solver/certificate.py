"""How good an iterate is: its KKT violation, and the primal and dual values that enclose it."""

import sys
from dataclasses import dataclass, replace

import numpy as np

from svmstudio.core.arrays import Floats
from svmstudio.learners.svm.compiled.smo_state import CRUMB
from svmstudio.learners.svm.solver.problem import Iterate, Problem

# A bias below this share of the margin is beyond what any fit resolves.
_IDLE_BIAS = 1e-10


@dataclass(frozen=True, eq=False)
class Certificate:
    """For f = iterate.outputs + bias. `norm_squared` is ‖w‖²."""

    iterate: Iterate
    bias: float
    violation: float
    norm_squared: float
    primal: float
    dual: float

    @property
    def gap(self) -> float:
        """Relative. Only rounding or an indefinite kernel makes the difference negative."""
        return abs(self.primal - self.dual) / max(abs(self.primal), sys.float_info.min)

    @property
    def decisions(self) -> Floats:
        return self.iterate.outputs + self.bias


def certify(problem: Problem, iterate: Iterate) -> Certificate:
    problem.rows.space.require_finite(iterate.outputs)
    lower, upper = problem.bounds
    iterate = iterate if problem.loss == "logistic" else _swept(problem, iterate)
    beta = iterate.beta
    gradient = problem.gradient(iterate)
    can_rise, can_fall = beta < upper, beta > lower
    highest = float(gradient.compress(can_rise).max(initial=-np.inf))
    lowest = float(gradient.compress(can_fall).min(initial=np.inf))
    free = can_rise & can_fall
    if problem.loss == "logistic" and free.any():
        bias = float(np.average(gradient[free], weights=1 / problem.curvature(beta)[free]))
    elif free.any():
        bias = float(gradient @ free) / np.count_nonzero(free)
    else:
        bias = (highest + lowest) / 2
    violation = max(highest - lowest, 0.0)
    plain = _values(problem, iterate, bias, violation)
    stretched = _stretched(problem, plain) if problem.loss == "hinge" else None
    return stretched if stretched is not None and stretched.gap < plain.gap else plain


def meant_bias(bias: float, outputs: Floats) -> float:
    """0 for a bias that is mere rounding: far from the data it would decide the class."""
    is_idle = abs(bias) < _IDLE_BIAS and abs(bias) < _IDLE_BIAS * float(np.abs(outputs).max())
    return 0.0 if is_idle else bias


def _swept(problem: Problem, iterate: Iterate) -> Iterate:
    """With no free row, b has a range. A row that only seems free would pin it to one end."""
    beta, (lower, upper) = iterate.beta, problem.bounds
    rows = np.flatnonzero(problem.free(beta))
    below, above = beta[rows] - lower[rows], upper[rows] - beta[rows]
    distance = np.minimum(below, above)
    crumbs = distance < CRUMB * np.abs(beta).max()
    # On ill-scaled data even so small an α may shape f.
    if not crumbs.any() or distance[crumbs].sum() * problem.rows.magnitude > 1e-9:
        return iterate
    beta = beta.copy()
    beta[rows[crumbs]] = np.where(below < above, lower[rows], upper[rows])[crumbs]
    return replace(iterate, beta=beta)


def _values(problem: Problem, iterate: Iterate, bias: float, violation: float) -> Certificate:
    if iterate.normal is None:
        norm_squared = dual_norm_squared = float(iterate.beta @ iterate.outputs)
    else:
        norm_squared = float(np.square(iterate.normal).sum())
        dual_norm_squared = float(np.square(iterate.beta @ problem.rows.gram.points).sum())
    loss = problem.total_loss(problem.rows.signs * (iterate.outputs + bias))
    dual = problem.total_gain(iterate.beta) - dual_norm_squared / 2
    return Certificate(iterate, bias, violation, norm_squared, norm_squared / 2 + loss, dual)


def _stretched(problem: Problem, plain: Certificate) -> Certificate | None:
    """A separator scaled up until no margin is below 1.

    A large C multiplies the least shortfall into a large gap, which this removes for free.
    """
    iterate = plain.iterate
    least_margin = float((problem.rows.signs * plain.decisions).min())
    if not 0.5 < least_margin < 1 + 1e-13:
        return None
    rounding = problem.rows.noise(iterate.beta) if iterate.normal is None else 0.0
    factor = (1 + 1e-13 + rounding + iterate.drift) / least_margin
    if (np.abs(iterate.beta) * factor >= problem.costs).any():
        return None
    normal = None if iterate.normal is None else iterate.normal * factor
    larger = Iterate(iterate.beta * factor, iterate.outputs * factor, iterate.drift, normal)
    return _values(problem, larger, plain.bias * factor, plain.violation * factor)
