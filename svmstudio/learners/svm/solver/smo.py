"""SMO on nested working sets.

A set too large to iterate on picks the rows that matter most and solves for those, then brings
the other rows' gradients up to date with one batched kernel product. Shrinking is the same move
with a larger subset.
"""

from dataclasses import dataclass

import numpy as np

from svmstudio.core.arrays import Floats, Indices
from svmstudio.core.lazy import lazy
from svmstudio.learners.svm.compiled import compiler
from svmstudio.learners.svm.compiled.loops import smo_loop, smo_sets, smo_steps
from svmstudio.learners.svm.compiled.smo_state import (
    BETA,
    CURVATURE,
    DIAGONAL,
    FALL_GATE,
    GRADIENT,
    LOWER,
    RISE_GATE,
    SIGNED_COST,
    STATE_ROWS,
    UPPER,
)
from svmstudio.learners.svm.solver.effort import Effort
from svmstudio.learners.svm.solver.gram import CHUNK_SECONDS, Gram, aligned_empty, padded
from svmstudio.learners.svm.solver.problem import Iterate, Problem
from svmstudio.learners.svm.solver.row_cache import RowCache

_FEWEST_NEWCOMERS, _NEWCOMERS = 200, 800
_SMALL_SET = 2000
# What one row costs in one step.
WORK_SECONDS = 0.8e-9
_ROUND_SECONDS = 1e-4
_PROCESSOR_CACHE_BYTES = 2**20


@dataclass(frozen=True, eq=False)
class _Set:
    """Some rows: their positions in the problem, kernel matrix, and padded `smo_steps` state."""

    ids: Indices
    gram: Gram
    state: Floats

    def __len__(self) -> int:
        return len(self.ids)

    def state_of(self, rows: Indices) -> Floats:
        part = aligned_empty(STATE_ROWS, padded(len(rows)))
        smo_sets.take(self.state, rows, part)
        return part

    def take(self, rows: Indices) -> "_Set":
        return _Set(self.ids[rows], self.gram.take(rows), self.state_of(rows))

    def places(self, ids: Indices) -> Indices:
        """Where those of these rows that are in the set stand in it. Its `ids` must ascend."""
        places = self._place_of.take(ids, mode="clip")
        return np.asarray(places[places >= 0])

    @lazy
    def _place_of(self) -> Indices:
        places = np.full(self.ids[-1] + 2, -1, np.intp)
        places[self.ids] = np.arange(len(self))
        return places


class Smo:
    """`spent` estimates the seconds of work so far, and `steps` counts the pairs updated."""

    def __init__(self, problem: Problem, cache: RowCache, effort: Effort) -> None:
        self.spent = 0.0
        self.steps = 0
        self._problem = problem
        self._effort = effort
        self._cache = cache
        self._limit = 0.0

    @lazy
    def _random(self) -> np.random.Generator:
        return np.random.default_rng(0)

    def run(self, start: Iterate, tolerance: float, seconds: float) -> tuple[Iterate, bool]:
        """Improve on `start` for about this much work; say whether `tolerance` was reached."""
        if self.steps_left <= 0:
            return start, False
        compiler.require(self._effort.task)
        problem = self._problem
        rows = problem.rows
        count = len(rows)
        state = state_at(problem, start)
        self._limit = self.spent + seconds
        steps_before = self.steps
        if self._is_small(count, 0):
            self._cache.admit_all()
            converged = self._iterate(state, tolerance, whole=True)
        else:
            converged = self._descend(_Set(np.arange(count), self._cache.whole, state), tolerance)
        if self.steps == steps_before:
            return start, converged
        beta = state[BETA, :count].copy()
        if rows.space.lifted:
            return problem.at(beta, self._effort.task), converged
        drift = start.drift_after(self.steps - steps_before, beta, rows)
        if self._cache.error:
            drift += self._cache.error * float(np.linalg.norm(beta - start.beta))
        return Iterate(beta, problem.targets(beta) - state[GRADIENT, :count], drift), converged

    @property
    def steps_left(self) -> float:
        return self._effort.most_steps - self.steps

    @property
    def _must_pause(self) -> bool:
        return self.spent > self._limit or self._effort.overdue or self.steps_left <= 0

    def _is_small(self, count: int, free_count: int) -> bool:
        """Whether it is quicker to iterate on all of these rows than to choose among them."""
        worthwhile = max(0 if self._cache.dear else _SMALL_SET, 1.6 * _set_size(free_count, count))
        return count <= min(worthwhile, self._cache.capacity)

    def _descend(self, rows: _Set, tolerance: float) -> bool:
        cache = self._cache
        steps_before, urgency = self.steps, np.empty(len(rows))
        while True:
            self._effort.task.check()
            violation, free_count, restless = smo_sets.survey(rows.state, urgency)
            if not violation > tolerance:
                return True
            if self.steps > steps_before and self._must_pause:
                return False
            self.spent += _ROUND_SECONDS
            whole = len(rows) == len(self._problem.rows)
            aim = self._aim(rows.state, tolerance) if whole else tolerance
            size = min(_set_size(free_count, restless), cache.capacity)
            if self._is_small(len(rows), free_count):
                chosen, part = self._working_set(rows, np.arange(len(rows)))
                converged = self._iterate(part.state, aim, whole)
                smo_sets.put(rows.state, chosen, part.state)
                return converged
            in_play = urgency > -min(violation, 0.5)
            in_play[rows.places(cache.members)] = True
            if size < np.count_nonzero(in_play) < len(rows) // 2:
                chosen = np.flatnonzero(in_play)
                part = rows.take(chosen)
                self._descend(part, aim)
            else:
                crowded = free_count > 0.9 * size
                if crowded:
                    wanted = self._draw_by_violation(rows, urgency, violation, size)
                elif restless > size:
                    wanted = self._sample(rows, urgency, violation, size)
                else:
                    wanted = np.argpartition(urgency, -size)[-size:]
                chosen, part = self._working_set(rows, wanted)
                # While violators wait outside, solving closely only overshoots.
                share = 0.003 if restless < 0.8 * size else 0.2
                self._iterate(part.state, max(aim, share * violation), False)
            self._absorb(rows, chosen, part)

    def _sample(self, rows: _Set, urgency: Floats, violation: float, count: int) -> Indices:
        """The free rows, then violators at random.

        The worst violators are outliers that drag the boundary about. A fair sample needs a
        third of the rounds.
        """
        if not rows.state[BETA].any():
            sides = (np.flatnonzero(rows.state[gate] == 0) for gate in (RISE_GATE, FALL_GATE))
            return np.concatenate([self._random.permutation(side)[: count // 2] for side in sides])
        violators = np.flatnonzero((urgency > 0) & (urgency < violation))
        urgency[violators] = self._random.random(len(violators)) * (violation / 2)
        return np.argpartition(urgency, -count)[-count:]

    def _draw_by_violation(
        self, rows: _Set, urgency: Floats, violation: float, count: int
    ) -> Indices:
        """For when the free rows do not fit the cache. The worst alone make little headway."""
        gates = rows.state[RISE_GATE : FALL_GATE + 1, : len(rows)]
        own = urgency - violation * (gates[0] == gates[1])
        keys = own / (self._random.standard_exponential(len(rows)) + 1e-9)
        return np.argpartition(keys, -count)[-count:]

    def _aim(self, state: Floats, tolerance: float) -> float:
        """Aim at once for the violation that the duality gap will ask for, to save a round."""
        if self._problem.loss != "hinge" or not self._effort.needs_gap:
            return tolerance
        alpha_sum, exposure = smo_sets.alpha_and_free_cost(state)
        allowance = 3 * self._effort.gap_target * alpha_sum
        needed = max(allowance / exposure, self._effort.gap_target / 3) if exposure else tolerance
        return min(tolerance, needed)

    def _working_set(self, rows: _Set, wanted: Indices) -> tuple[Indices, _Set]:
        cache = self._cache
        may_keep = len(rows.places(cache.members)) == len(cache.members)
        cache.admit(rows.ids[wanted], may_keep, self._effort.task)
        chosen = rows.places(cache.members)
        return chosen, _Set(cache.members, cache.gram, rows.state_of(chosen))

    def _absorb(self, rows: _Set, chosen: Indices, part: _Set) -> None:
        change = part.state[BETA, : len(part)] - rows.state[BETA].take(chosen)
        moved = np.flatnonzero(change != 0)
        others: Indices | slice = slice(len(rows))
        gram = rows.gram
        if len(chosen) * len(moved) > 200 * len(rows):
            others = np.delete(np.arange(len(rows)), chosen)
            gram = gram.take(others)
        shift = gram.combine(part.gram.points, moved, change[moved], self._effort.task)
        self._problem.rows.space.require_finite(shift)
        rows.state[GRADIENT, others] -= shift
        smo_sets.put(rows.state, chosen, part.state)
        self.spent += len(gram) * (1 if gram.linear else len(moved)) * gram.seconds_per_value

    def _iterate(self, state: Floats, tolerance: float, whole: bool) -> bool:
        """Step on the cache's members, which are the `whole` problem or a part of it."""
        cache, task = self._cache, self._effort.task
        gram = cache.gram
        logistic = self._problem.loss == "logistic"
        work_seconds = WORK_SECONDS * (2 if logistic else 1)
        row_seconds, before = len(gram) * gram.seconds_per_value, cache.filled
        if not gram.on_demand:
            cache.prefetch(np.arange(len(gram)), task)
            self.spent += (cache.filled - before) * row_seconds
        elif cache.dear and gram.points.nbytes > _PROCESSOR_CACHE_BYTES:
            smo_sets.survey(state, urgency := np.empty(len(gram)))
            cache.prefetch(np.flatnonzero(urgency > 0), task)
        elif cache.dear and len(gram) > _NEWCOMERS:
            cache.prefetch(np.flatnonzero(state[RISE_GATE] + state[FALL_GATE] == 0), task)
        stack = gram.new_stack()
        while True:
            task.check()
            filled = cache.filled
            seconds = min(CHUNK_SECONDS, max(self._limit - self.spent, _ROUND_SECONDS))
            steps, work, cache.filled, converged = smo_loop.run(
                state,
                cache.rows,
                cache.slots,
                cache.filled,
                logistic,
                float(tolerance),
                1e-15 * self._problem.rows.magnitude,
                int(min(seconds / work_seconds, (self.steps_left - 1) * smo_loop.STEP_OVERHEAD)),
                1 + int(CHUNK_SECONDS / row_seconds),
                gram.steps,
                gram.points,
                gram.panels,
                stack,
            )
            self.steps += steps
            self.spent += work * work_seconds + (cache.filled - filled) * row_seconds
            may_go_on = converged and whole and self.steps_left > 0
            if may_go_on and (aim := self._aim(state, tolerance)) < tolerance:
                tolerance, whole = aim, False
            elif converged or self._must_pause:
                return converged


def _set_size(free_count: int, restless: int) -> int:
    """The free rows, and room for others in proportion to how many are on the move."""
    wanted = _FEWEST_NEWCOMERS + 4 * (restless - free_count) + free_count // 3
    return free_count + min(wanted, max(_NEWCOMERS, free_count // 3))


def state_at(problem: Problem, start: Iterate) -> Floats:
    """The padded state from which the loop improves on `start`."""
    rows = problem.rows
    full = padded_state(len(rows))
    state = full[:, : len(rows)]
    state[BETA] = start.beta
    state[GRADIENT] = problem.gradient(start)
    state[LOWER], state[UPPER] = problem.bounds
    state[DIAGONAL] = state[CURVATURE] = rows.diagonal
    if problem.loss != "hinge":
        state[CURVATURE] += problem.curvature(start.beta)
    state[SIGNED_COST] = rows.signs * problem.costs
    smo_steps.set_gates(full)
    return full


def padded_state(count: int) -> Floats:
    """Room for whole vectors. The padding is rows that cannot move."""
    state = aligned_empty(STATE_ROWS, padded(count))
    state[:, count:] = 0.0
    state[RISE_GATE : FALL_GATE + 1, count:] = -np.inf
    return state
