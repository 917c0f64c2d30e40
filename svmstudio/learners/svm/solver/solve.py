"""Solve one Problem: SMO first, and Newton's method on a low-rank factor when SMO crawls."""

import math
from dataclasses import dataclass

import numpy as np

from svmstudio.core import parallel
from svmstudio.core.arrays import EPSILON, Floats
from svmstudio.core.tasks import Task
from svmstudio.learners.learner import Status
from svmstudio.learners.svm.compiled import compiler
from svmstudio.learners.svm.solver.certificate import Certificate, certify
from svmstudio.learners.svm.solver.cholesky import Cholesky
from svmstudio.learners.svm.solver.coordinates import Coordinates
from svmstudio.learners.svm.solver.effort import Effort
from svmstudio.learners.svm.solver.factor import Factor, principal_axes
from svmstudio.learners.svm.solver.interior import solve_hinge
from svmstudio.learners.svm.solver.logistic import solve_logistic
from svmstudio.learners.svm.solver.plain_smo import PlainSmo, kernel_rows
from svmstudio.learners.svm.solver.problem import Iterate, Problem, Rows
from svmstudio.learners.svm.solver.row_cache import RowCache
from svmstudio.learners.svm.solver.smo import Smo
from svmstudio.learners.svm.solver.squared_hinge import solve_squared_hinge
from svmstudio.learners.svm.solver.stored_gram import StoredGram

# One Cholesky factorisation of this size cannot be interrupted, and takes some 40 ms.
MAX_RANK = 1500
_MAX_ROTATED_WIDTH = 300
_TINY_ROWS, _TINY_TOLERANCE, _TINY_SECONDS = 300, 1e-10, 0.002
_LOOSE_COST, _CLOSER = 5.0, 30
_LIVE_NEWTON_SECONDS = 0.15


@dataclass(frozen=True, eq=False)
class Solution:
    problem: Problem
    certificate: Certificate
    status: Status
    convex: bool
    steps: int = 0


class Solver:
    """Solves problems on the same rows, which share kernel rows and a factor of the matrix."""

    def __init__(self, rows: Rows, effort: Effort, convex: bool) -> None:
        self.convex = convex
        self.cache = RowCache(rows.gram, effort.cache_bytes // parallel.sharers(), effort.scratch)
        self.factor = Factor(rows)
        self.plain_rows = kernel_rows(rows) if compiler.does_without(len(rows)) else None

    def solve(self, problem: Problem, start: Iterate | None, effort: Effort) -> Solution:
        """The optimum if `convex`, else a stationary point, unless it stops early."""
        return _Run(problem, effort, self).solve(start or problem.cold_start(effort.task))


def largest_rank(count: int, effort: Effort) -> int:
    """The widest factor of this many rows that the memory budget allows."""
    return min(MAX_RANK, effort.cache_bytes // parallel.sharers() // (8 * count))


class _Run:
    """Switches by ski rental: Newton gets a budget in proportion to what SMO has used up."""

    def __init__(self, problem: Problem, effort: Effort, shared: Solver) -> None:
        self._problem, self._effort, self._convex = problem, effort, shared.convex
        self._smo = (
            PlainSmo(problem, shared.plain_rows, effort)
            if shared.plain_rows
            else Smo(problem, shared.cache, effort)
        )
        self._is_uncompiled = shared.plain_rows is not None
        self._factor = shared.factor
        self._tolerance = effort.tol
        self._tried_newton = not shared.convex
        self._passes = 0
        count = len(problem.rows)
        # The end of all patience. SMO needs a few passes over the matrix when all is well.
        self._most_seconds = 20 + 200 * count * count * problem.rows.gram.seconds_per_value

    def solve(self, start: Iterate) -> Solution:
        best = None
        if self._suits_coordinates:
            best = self._by_coordinates(start)
        elif self._suits_primal:
            best = self._on_primal()
        elif self._is_uncompiled and self._effort.sharpen and self._effort.most_steps == math.inf:
            best = self._newton(last_resort=True)
        elif len(self._problem.rows) <= _TINY_ROWS and self._effort.sharpen:
            seconds = min(_TINY_SECONDS, self._first_seconds)
            best = self._certified(self._smo.run(start, _TINY_TOLERANCE, seconds)[0])
        elif self._wants_closer_look:
            close = self._tolerance / _CLOSER
            best = self._certified(self._smo.run(start, close, self._first_seconds / 4)[0])
        if best is None or not self._is_finished(best):
            best = self._converge(best.iterate if best and best.iterate.normal is None else start)
        status = Status.optimal if self._convex else Status.stationary
        status = status if self._is_finished(best) else Status.stopped_early
        return Solution(self._problem, best, status, self._convex, self._smo.steps + self._passes)

    @property
    def _suits_primal(self) -> bool:
        count, width = self._problem.rows.gram.points.shape
        is_tall = self._problem.rows.space.lifted and width <= min(count, MAX_RANK)
        return self._problem.loss == "squared_hinge" and is_tall

    def _on_primal(self) -> Certificate | None:
        problem, task = self._problem, self._effort.task
        features = problem.rows.gram.points
        with parallel.single_threaded_blas(), np.errstate(all="ignore"):
            found = solve_squared_hinge(features, problem.rows.signs, problem.costs, task)
        if not np.isfinite(found.beta).all():
            return None
        beta = problem.feasible(found.beta)
        return certify(problem, Iterate(beta, features @ found.normal, normal=found.normal))

    @property
    def _suits_coordinates(self) -> bool:
        problem, gram = self._problem, self._problem.rows.gram
        by_pairs = problem.loss == "logistic" or math.isfinite(self._effort.most_steps)
        return (
            isinstance(gram, StoredGram) and gram.linear and not (by_pairs or self._is_uncompiled)
        )

    def _by_coordinates(self, start: Iterate) -> Certificate:
        gram = self._problem.rows.gram
        assert isinstance(gram, StoredGram)
        compiler.require(self._effort.task)
        descent = Coordinates(self._problem, gram.features, start, self._effort)
        tolerance = self._tolerance
        while True:
            iterate, converged = descent.run(tolerance)
            found, self._passes = self._certified(iterate), descent.steps // len(gram)
            if not converged or self._is_finished(found) or tolerance < _TINY_TOLERANCE:
                return found
            tolerance /= 3

    @property
    def _wants_closer_look(self) -> bool:
        """With a large α or kernel, `tol` leaves the boundary pixels of play away from the data.

        In a drag that would show as a tremble, so a frame spends a little on going further.
        """
        problem = self._problem
        loose = problem.cost * problem.rows.magnitude > _LOOSE_COST
        return self._effort.deadline is not None and self._convex and loose

    @property
    def _first_seconds(self) -> float:
        """How long SMO has before Newton's method is first considered."""
        rows = self._problem.rows
        if rows.space.lifted:
            return 0.6 * _newton_seconds(len(rows), rows.gram.points.shape[1])
        # No sooner than SMO could have taken enough steps to count as crawling.
        return 0.003 + 5e-9 * len(rows) * min(len(rows), 1000)

    def _converge(self, iterate: Iterate) -> Certificate:
        rows, smo = self._problem.rows, self._smo
        seconds = max(self._first_seconds - smo.spent, 0.0)
        from_newton: Certificate | None = None
        while True:
            self._tolerance = max(self._tolerance, rows.noise(iterate.beta))
            iterate, converged = smo.run(iterate, self._tolerance, seconds)
            crawling = rows.space.lifted or smo.steps > 5 * len(rows)
            if smo.steps_left <= 0:
                return self._certified(iterate)
            out_of_time = self._effort.overdue or smo.spent > self._most_seconds
            if not (converged or crawling or out_of_time):
                seconds = smo.spent
                continue
            latest = self._certified(iterate)
            if self._is_finished(latest):
                return latest
            iterate = latest.iterate
            at_noise = converged and self._tolerance <= rows.noise(iterate.beta)
            if converged and not at_noise:
                self._tighten(latest)
            elif (crawling or at_noise) and (found := self._newton(at_noise)) is not None:
                if self._is_finished(found):
                    return found
                from_newton = found
                iterate = self._problem.at(found.iterate.beta, self._effort.task)
                # If neither method gets there soon, rounding is the obstacle and time won't help.
                self._most_seconds = min(self._most_seconds, 3 * smo.spent + 0.2)
                at_noise = False
            if at_noise or out_of_time:
                if from_newton is not None and from_newton.primal < latest.primal:
                    return from_newton
                return latest
            if not converged:
                seconds = smo.spent

    def _tighten(self, latest: Certificate) -> None:
        """The gap falls roughly in step with the violation."""
        shortfall = self._effort.gap_target / max(latest.gap, 1e-300)
        reached = min(self._tolerance, latest.violation)
        self._tolerance = reached * min(max(0.6 * shortfall, 0.01), 0.5)

    def _certified(self, iterate: Iterate) -> Certificate:
        """Outputs are recomputed unless their rounding error is too small to matter."""
        certificate = certify(self._problem, iterate)
        at_stake = self._problem.cost * iterate.drift * self._problem.rows.weights.sum()
        harmless = at_stake < 1e-3 * min(self._effort.gap_target, 1.0) * abs(certificate.primal)
        if iterate.drift == 0 or (harmless and iterate.drift < 1e-9):
            return certificate
        return certify(self._problem, self._problem.at(iterate.beta, self._effort.task))

    def _is_finished(self, certificate: Certificate) -> bool:
        iterate = certificate.iterate
        noise = self._problem.rows.noise(iterate.beta) if iterate.normal is None else 0.0
        # A `tol` finer than float64 can resolve is met as nearly as it can be.
        if certificate.violation > max(self._effort.tol, min(4 * noise, 1e-6), 1e-11):
            return False
        return not self._convex or certificate.gap <= self._effort.gap_target

    def _newton(self, last_resort: bool) -> Certificate | None:
        """The second-order solution, if the kernel matrix has a factor that is affordable yet."""
        if self._tried_newton:
            return None
        problem, task = self._problem, self._effort.task
        rows = problem.rows
        seconds = _LIVE_NEWTON_SECONDS if self._effort.overdue else 2 * self._smo.spent
        rank = largest_rank(len(rows), self._effort)
        if rows.space.lifted and rows.gram.points.shape[1] <= MAX_RANK:
            rank = max(rank, rows.gram.points.shape[1])
        if self._effort.overdue or not last_resort:
            rank = min(rank, _affordable_rank(len(rows), seconds))
        features = self._factor.within(rank, task)
        if features is None:
            return None
        self._tried_newton = True
        found = self._newton_on(features, None)
        explicit = features is rows.gram.points and features.shape[1] <= _MAX_ROTATED_WIDTH
        if explicit and (found is None or not self._is_finished(found)):
            # Powers of a column with a large offset are nearly collinear, which Cholesky resents.
            again = self._newton_on(features, principal_axes(features, task))
            if found is None or (again is not None and again.gap < found.gap):
                return again
        return found

    def _newton_on(self, features: Floats, axes: Floats | None) -> Certificate | None:
        problem, task = self._problem, self._effort.task
        signs = problem.rows.signs
        rotated = features if axes is None else features @ axes
        with parallel.single_threaded_blas(), np.errstate(all="ignore"):
            if problem.loss == "logistic":
                primal = solve_logistic(rotated, signs, problem.costs, task)
            else:
                primal = solve_hinge(rotated, signs, problem.largest_alpha, problem.ridge, task)
            if not np.isfinite(primal.beta).all():
                return None
            beta = problem.feasible(primal.beta)
            if features is not problem.rows.gram.points:
                found = certify(problem, problem.at(beta, task))
                if self._is_finished(found):
                    return found
                better = certify(problem, polished(problem, found.iterate, task))
                return better if better.gap < found.gap else found
            normal = primal.normal if axes is None else axes @ primal.normal
            return certify(problem, Iterate(beta, features @ normal, normal=normal))


_NEWTON_STEPS, _STEP_SECONDS, _ROW_SECONDS, _PRODUCT_SECONDS = 20, 1e-4, 4e-8, 3e-11


def _newton_seconds(count: int, rank: int) -> float:
    return _NEWTON_STEPS * (_STEP_SECONDS + count * (_ROW_SECONDS + rank * rank * _PRODUCT_SECONDS))


def _affordable_rank(count: int, seconds: float) -> int:
    spare = max(seconds - _newton_seconds(count, 0), 0.0)
    return int(math.sqrt(spare / (_NEWTON_STEPS * count * _PRODUCT_SECONDS)))


_MOST_FREE_ROWS = 1000


def polished(problem: Problem, iterate: Iterate, task: Task) -> Iterate:
    """One Newton step on the free rows of a hinge problem, or `iterate` if it cannot be taken.

    With α in the millions, the error of a low-rank factor or of snapping α to 0 shows in f.
    """
    rows = problem.rows
    free = np.flatnonzero(problem.free(iterate.beta))
    if problem.loss == "logistic" or not 2 <= len(free) <= _MOST_FREE_ROWS:
        return iterate
    matrix = rows.gram.take(free).rows(np.arange(len(free)), task)
    matrix[np.diag_indices(len(free))] += problem.ridge[free] + 32 * EPSILON * rows.magnitude
    # The first free row moves against all the others, which keeps Σβ.
    reduced = matrix[1:, 1:] - matrix[1:, :1] - matrix[:1, 1:] + matrix[0, 0]
    gradient = problem.gradient(iterate)[free]
    if (cholesky := Cholesky(reduced)).failed:
        return iterate
    step = cholesky.solve(gradient[1:] - gradient[0])
    beta = iterate.beta.copy()
    beta[free] += np.concatenate([[-step.sum()], step])
    return problem.at(problem.feasible(beta), task)
