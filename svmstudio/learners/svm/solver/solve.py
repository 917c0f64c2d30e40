"""Solve one Problem by the method that suits it: as a rule SMO, and Newton's if that crawls."""

import math
from dataclasses import dataclass

from svmstudio.core import parallel
from svmstudio.learners.learner import Status
from svmstudio.learners.svm.compiled import compiler
from svmstudio.learners.svm.solver import newton
from svmstudio.learners.svm.solver.certificate import Certificate, certify
from svmstudio.learners.svm.solver.coordinates import Coordinates
from svmstudio.learners.svm.solver.effort import Effort
from svmstudio.learners.svm.solver.factor import Factor
from svmstudio.learners.svm.solver.plain_smo import PlainSmo, kernel_rows
from svmstudio.learners.svm.solver.problem import Iterate, Problem, Rows
from svmstudio.learners.svm.solver.row_cache import RowCache
from svmstudio.learners.svm.solver.smo import Smo
from svmstudio.learners.svm.solver.stored_gram import StoredGram

_TINY_ROWS, _TINY_TOLERANCE, _TINY_SECONDS = 300, 1e-10, 0.002
_LOOSE_COST, _CLOSER = 5.0, 30
_LIVE_NEWTON_SECONDS = 0.15
# LIBSVM's limit, for a problem that is not convex: no other method can take over from SMO there.
_UNAIDED_STEPS, _UNAIDED_STEPS_PER_ROW = 10**7, 100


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
        unaided_steps = max(_UNAIDED_STEPS, _UNAIDED_STEPS_PER_ROW * count)
        self._most_steps = math.inf if shared.convex else unaided_steps

    def solve(self, start: Iterate) -> Solution:
        best = self._first_attempt(start)
        if best is None or not self._is_finished(best):
            best = self._converge(best.iterate if best and best.iterate.normal is None else start)
        status = Status.optimal if self._convex else Status.stationary
        status = status if self._is_finished(best) else Status.stopped_early
        return Solution(self._problem, best, status, self._convex, self._smo.steps + self._passes)

    def _first_attempt(self, start: Iterate) -> Certificate | None:
        """By the method that suits the problem, if that is not `_converge`, which suits all."""
        problem, effort, gram = self._problem, self._effort, self._problem.rows.gram
        count, width = gram.points.shape
        counts_steps = math.isfinite(effort.most_steps)
        needs_pairs = problem.loss == "logistic" or counts_steps or self._is_uncompiled
        if isinstance(gram, StoredGram) and gram.linear and not needs_pairs:
            return self._by_coordinates(gram, start)
        is_tall = problem.rows.space.lifted and width <= min(count, newton.MAX_RANK)
        if problem.loss == "squared_hinge" and is_tall:
            return newton.on_primal(problem, effort.task)
        if self._is_uncompiled and effort.sharpen and not counts_steps:
            return self._newton(last_resort=True)
        if count <= _TINY_ROWS and effort.sharpen:
            seconds = min(_TINY_SECONDS, self._first_seconds)
            return self._certified(self._smo.run(start, _TINY_TOLERANCE, seconds)[0])
        # With a large α or kernel, `tol` leaves the boundary pixels of play away from the data.
        # In a drag that would show as a tremble, so a frame spends a little on going further.
        is_loose = problem.cost * problem.rows.magnitude > _LOOSE_COST
        if effort.deadline is not None and self._convex and is_loose:
            close = self._tolerance / _CLOSER
            return self._certified(self._smo.run(start, close, self._first_seconds / 4)[0])
        return None

    def _by_coordinates(self, gram: StoredGram, start: Iterate) -> Certificate:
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
    def _first_seconds(self) -> float:
        """How long SMO has before Newton's method is first considered."""
        rows = self._problem.rows
        if rows.space.lifted:
            return 0.6 * newton.expected_seconds(len(rows), rows.gram.points.shape[1])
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
            if smo.steps_left <= 0 or smo.steps > self._most_steps:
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
        room = self._effort.cache_bytes // parallel.sharers()
        rank = min(newton.MAX_RANK, room // (8 * len(rows)))
        if rows.space.lifted and rows.gram.points.shape[1] <= newton.MAX_RANK:
            rank = max(rank, rows.gram.points.shape[1])
        if self._effort.overdue or not last_resort:
            rank = min(rank, newton.affordable_rank(len(rows), seconds))
        features = self._factor.within(rank, task)
        if features is None:
            return None
        self._tried_newton = True
        return newton.on_features(problem, features, self._is_finished, task)
