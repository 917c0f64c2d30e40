"""The problems that a user can pose for two classes, each reduced to a Solver's."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Literal, Self

import numpy as np

from svmstudio.core.arrays import EPSILON, Floats, Indices
from svmstudio.learners.learner import Status
from svmstudio.learners.svm.kernels.kernels import Linear
from svmstudio.learners.svm.settings import Loss, SVMSettings
from svmstudio.learners.svm.solver.certificate import Certificate
from svmstudio.learners.svm.solver.convexity import is_convex
from svmstudio.learners.svm.solver.effort import Effort
from svmstudio.learners.svm.solver.problem import EXTREME, Iterate, Problem, Rows
from svmstudio.learners.svm.solver.separability import (
    conflicting_rows,
    fewest_witnesses,
    least_slack,
)
from svmstudio.learners.svm.solver.solve import Solution, Solver
from svmstudio.learners.svm.solver.warm import warm_start

# With α beyond this many times 1/K, rounding in Kβ is no longer small beside the margin of 1.
_LARGEST_RELATIVE_COST = 1e10
_BUDGET_TOLERANCE = 1e-7


@dataclass(frozen=True, eq=False)
class Obstacle:
    """Why there is no solution.

    conflict: `rows` are equal but for their labels.
    hulls: `rows` span a point of both classes' hulls, which is `point` if features are columns.
    precision: any margin is at most `amount` times the data's extent in feature space.
    indefinite: the kernel is not PSD, and the margin has no meaning.
    budget: the least total slack is `amount`; with budget_reach, the least that any C gave.
    nu_large, nu_small: `amount` is the largest ν, or the least that any C gave.
    unfinished: time ran out before a separator was found.
    """

    kind: Literal[
        "conflict", "hulls", "precision", "indefinite", "budget", "budget_reach",
        "nu_large", "nu_small", "unfinished",
    ]  # fmt: skip
    rows: Indices = field(default_factory=lambda: np.empty(0, np.intp))
    amount: float = 0.0
    point: Floats | None = None

    @property
    def status(self) -> Status:
        if self.kind == "unfinished":
            return Status.stopped_early
        return Status.infeasible if self.kind.startswith(("budget", "nu")) else Status.not_separable


@dataclass(frozen=True)
class Formulation:
    """An infinite `cost` is the hard margin. A `budget` for Σ weight·ξ, or `nu`, replaces it."""

    loss: Loss = "hinge"
    cost: float = 1.0
    budget: float | None = None
    nu: float | None = None

    @classmethod
    def of(cls, settings: SVMSettings) -> Self:
        budget, nu = (None if v is None else float(v) for v in (settings.budget, settings.nu))
        return cls(settings.loss, float(settings.C), budget, nu)

    @property
    def largest_cost(self) -> float:
        return self.cost if self.budget is None and self.nu is None else math.inf

    def solve(self, rows: Rows, earlier: Solution | None, effort: Effort) -> Solution | Obstacle:
        return Series(rows, earlier, effort).solve(self)


def total_slack(solution: Solution) -> float:
    rows = solution.problem.rows
    slack = np.maximum(1 - rows.signs * solution.certificate.decisions, 0.0)
    return float((rows.weights * slack).sum())


def nu_of(solution: Solution) -> float:
    """Σα over the most that it could be."""
    return float(np.abs(solution.certificate.iterate.beta).sum() / solution.problem.costs.sum())


def largest_nu(rows: Rows) -> float:
    lighter = min(rows.weights[rows.signs > 0].sum(), rows.weights[rows.signs < 0].sum())
    return float(2 * lighter / rows.weights.sum())


class Series:
    """Solves on the same rows, each starting from the one before and reusing its kernel rows."""

    def __init__(self, rows: Rows, earlier: Solution | None, effort: Effort) -> None:
        self.rows, self.earlier, self.effort = rows, earlier, effort
        self.convex = is_convex(rows, effort.deadline is None, effort.task)
        self._solver = Solver(rows, effort, self.convex)

    def solve(self, formulation: Formulation) -> Solution | Obstacle:
        if formulation.budget is not None:
            return self.budget(formulation.budget)
        if formulation.nu is not None:
            return self.nu(formulation.nu)
        if math.isinf(formulation.cost):
            return self.hard_margin()
        return self.soft_margin(Problem(self.rows, formulation.loss, formulation.cost))

    def soft_margin(
        self, problem: Problem, effort: Effort | None = None, start: Iterate | None = None
    ) -> Solution:
        if start is None and self.convex:
            start = warm_start(self.earlier, problem, self.effort.task)
        self.earlier = self._solver.solve(problem, start, effort or self.effort)
        return self.earlier

    def hard_margin(self) -> Solution | Obstacle:
        """The hinge problem is the hard margin exactly once C exceeds every α, as is checked."""
        rows = self.rows
        if len(conflicts := conflicting_rows(rows.points, rows.signs)):
            return Obstacle("conflict", conflicts)
        least = least_slack(rows, self.effort.task)
        if least is not None and least.slack > 0:
            return self._meeting_hulls(least.beta)
        # Σα is the optimum's ‖w‖², which no other separator's is below.
        cap = self._largest_cost if least is None else 4 * least.norm_squared
        cap = min(cap, 0.5 * EXTREME / max(rows.magnitude, 1.0))
        unweighted = replace(rows, weights=np.ones(len(rows)))
        solution = self.soft_margin(Problem(unweighted, "hinge", cap))
        found = solution.certificate
        alpha = np.abs(found.iterate.beta)
        if alpha.max() < cap and (rows.signs * found.decisions).min() > 0:
            return solution
        if not self.convex:
            return Obstacle("indefinite")
        # Any feasible α bounds the distance between the hulls by 2‖w‖/Σα.
        bound = math.sqrt(abs(found.norm_squared) / rows.spread) / max(float(alpha.sum()), 1e-300)
        if alpha.max() >= cap / 2:
            return Obstacle("precision", np.flatnonzero(alpha >= cap / 2), bound)
        return Obstacle("unfinished")

    def budget(self, budget: float) -> Solution | Obstacle:
        rows = self.rows
        if budget >= largest_nu(rows) * rows.weights.sum() * (1 - 2 * EPSILON):
            return self._constant()
        if budget == 0 and isinstance(separator := self.hard_margin(), Solution):
            return separator
        least = least_slack(rows, self.effort.task)
        if least is not None and least.slack > budget + _BUDGET_TOLERANCE * max(budget, 1.0):
            return Obstacle("budget", amount=least.slack)
        found = self._search_cost(total_slack, budget, _BUDGET_TOLERANCE * max(budget, 1.0))
        return found if isinstance(found, Solution) else Obstacle("budget_reach", amount=found)

    def nu(self, nu: float) -> Solution | Obstacle:
        """The hinge problem at the C that has this ν (Chang and Lin 2001)."""
        rows, tolerance = self.rows, nu * min(self.effort.tol / 1e3, 1e-6)
        if nu > largest_nu(rows) + tolerance:
            return Obstacle("nu_large", amount=largest_nu(rows))
        # By duality, the least slack is also the largest Σα/C at which w = 0.
        least = least_slack(rows, self.effort.task)
        if least is not None and (floor := least.slack / float(rows.weights.sum())) >= nu:
            return Obstacle("nu_small", amount=floor)
        found = self._search_cost(nu_of, nu, max(tolerance, 1e-12))
        if not isinstance(found, Solution):
            return Obstacle("nu_small", amount=found)
        return found if found.status is Status.stopped_early else self._as_libsvm(found, nu)

    def _as_libsvm(self, found: Solution, nu: float) -> Solution:
        """Where a class has no free row, a range of C has the same ν, and each f is an optimum.

        LIBSVM takes the middle, or the end to which the rounding of its sum Σν·weight leans.
        """
        problem, iterate, weights = found.problem, found.certificate.iterate, self.rows.weights
        signs, shares = self.rows.signs, np.abs(iterate.beta) / problem.costs
        margins, half = signs * iterate.outputs, float(np.cumsum(nu * weights)[-1]) / 2
        # The search may have ended just beyond that range, with a crumb of α freed.
        crumb = min(4e-6 * half / float(weights.max()), 0.01)
        levels = []
        for side in signs > 0, signs < 0:
            low = margins[side & (shares > crumb)].max(initial=-np.inf)
            high = margins[side & (shares < 1 - crumb)].min(initial=np.inf)
            lean = half - weights[side & (shares > 0.5)].sum()
            ends = [end for end in (low, high) if math.isfinite(end)] or [1.0]
            levels.append(ends[-1] if lean > 0 else ends[0] if lean < 0 else np.mean(ends))
        reach = float(np.mean(levels))
        if abs(reach - 1) < 1e-5 or not reach > 0:
            return found
        moved = Problem(self.rows, "hinge", problem.cost / reach)
        beta = np.where(shares == 1, signs * moved.costs, iterate.beta / reach)
        start = moved.at(moved.feasible(beta), self.effort.task)
        return self.soft_margin(moved, self._search_effort, start)

    @property
    def _search_effort(self) -> Effort:
        """Half a search is no picture of the answer, so a frame's deadline does not apply."""
        return replace(self.effort, tol=min(self.effort.tol, 1e-5), deadline=None)

    def _search_cost(
        self, measure: Callable[[Solution], float], target: float, tolerance: float
    ) -> Solution | float:
        """Bracket the C at which a falling `measure` meets its target, then use false position.

        If no C gets there, this is the least that the measure came to.
        """
        cost, stride = 1 / self.rows.spread, 10.0
        # Unless the problem is convex, many a C may do, and the start would choose among them.
        if self.convex and self.earlier is not None and self.earlier.problem.cost > 0:
            cost, stride = min(self.earlier.problem.cost, self._largest_cost), 1.2
        ends: dict[bool, tuple[float, float]] = {}
        within: Solution | None = None
        least, last_side = math.inf, None
        for _ in range(100):
            solution = self.soft_margin(Problem(self.rows, "hinge", cost), self._search_effort)
            excess = measure(solution) - target
            if abs(excess) <= tolerance:
                return solution
            too_slack = excess > 0
            within = within if too_slack else solution
            if too_slack == last_side and len(ends) == 2:
                # The Illinois rule keeps one end from sticking.
                ends[not too_slack] = ends[not too_slack][0], ends[not too_slack][1] / 2
            ends[too_slack], last_side = (cost, excess), too_slack
            if len(ends) == 2:
                (low, over), (high, under) = ends[True], ends[False]
                if abs(high - low) < 1e-7 * high:
                    break
                cost = low + (high - low) * over / (over - under)
                continue
            at_limit = cost > self._largest_cost and not self.rows.space.lifted
            if too_slack and (at_limit or solution.status is Status.stopped_early):
                break
            least = min(least, excess + target)
            cost, stride = cost * stride if too_slack else cost / stride, min(stride**2, 10.0)
        if within is None:
            return least if least < math.inf else excess + target
        return within if len(ends) == 2 else replace(within, status=Status.stopped_early)

    @property
    def _largest_cost(self) -> float:
        return _LARGEST_RELATIVE_COST / self.rows.magnitude

    def _meeting_hulls(self, beta: Floats) -> Obstacle:
        rows = self.rows
        shares = fewest_witnesses(rows, beta)
        point = shares @ rows.points / 2 if rows.space.kernel == Linear() else None
        return Obstacle("hulls", np.flatnonzero(shares), point=point)

    def _constant(self) -> Solution:
        """w = 0, with the intercept that needs least slack."""
        rows = self.rows
        zeros = np.zeros(len(rows))
        bias = float(np.sign((rows.signs * rows.weights).sum()))
        certificate = Certificate(Iterate(zeros, zeros), bias, 0.0, 0.0, 0.0, 0.0)
        status = Status.optimal if self.convex else Status.stationary
        return Solution(Problem(rows, "hinge", 0.0), certificate, status, self.convex)
