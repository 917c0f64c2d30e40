"""SMO on nested working sets.

A set too large to iterate on picks the rows that matter most and solves for those, then brings
the other rows' gradients up to date with one batched kernel product. Shrinking is the same move
with a larger subset.
"""

from dataclasses import dataclass

import numpy as np

from svmstudio.engine import parallel, smo_steps
from svmstudio.engine.arrays import Floats, Indices
from svmstudio.engine.effort import Effort
from svmstudio.engine.gram import CHUNK_SECONDS, Gram, aligned_empty
from svmstudio.engine.problem import Iterate, Problem
from svmstudio.engine.row_cache import RowCache
from svmstudio.engine.smo_steps import BETA, FALL_GATE, GRADIENT, RISE_GATE, STATE_ROWS

_SMALL_SET = 600
_NEWCOMERS = 400
_ROUND_SECONDS = 1e-4
SHRINK = 1.0
INNER = 0.1
PRE = 20


@dataclass(frozen=True, eq=False)
class _Set:
    """Some rows: their kernel matrix, and their columns of the state that `smo_steps` defines."""

    gram: Gram
    state: Floats

    def __len__(self) -> int:
        return len(self.gram)

    def take(self, rows: Indices) -> "_Set":
        return _Set(self.gram.take(rows), self.state.take(rows, axis=1))


class Smo:
    """`spent` estimates the seconds of work so far, and `steps` counts the pairs updated."""

    def __init__(self, problem: Problem, effort: Effort) -> None:
        self.spent = 0.0
        self.steps = 0
        self._problem = problem
        self._effort = effort
        self._cache = RowCache(effort.cache_bytes // parallel.sharers())
        self._limit = 0.0
        self._rounds = 0

    def run(self, start: Iterate, tolerance: float, seconds: float) -> tuple[Iterate, bool]:
        """Improve on `start` for about this much work; say whether `tolerance` was reached."""
        problem = self._problem
        rows = problem.rows
        lower, upper = problem.bounds
        state = np.empty((STATE_ROWS, len(rows)))
        state[BETA] = start.beta
        state[GRADIENT] = problem.gradient(start)
        state[smo_steps.LOWER], state[smo_steps.UPPER] = lower, upper
        state[smo_steps.DIAGONAL] = rows.diagonal
        state[smo_steps.CURVATURE] = rows.diagonal + problem.curvature(start.beta)
        state[smo_steps.SIGNED_COST] = rows.signs * problem.costs
        state[RISE_GATE] = np.where(start.beta < upper, 0.0, -np.inf)
        state[FALL_GATE] = np.where(start.beta > lower, 0.0, -np.inf)
        self._limit = self.spent + seconds
        steps_before = self.steps
        converged = self._descend(_Set(rows.gram, state), tolerance)
        if self.steps == steps_before:
            return start, converged
        beta = state[BETA].copy()
        updates = 1 + (self.steps - steps_before) / len(rows)
        drift = start.drift + 4 * updates * max(rows.noise(beta), rows.noise(start.beta))
        return Iterate(beta, problem.targets(beta) - state[GRADIENT], drift), converged

    @property
    def _must_pause(self) -> bool:
        return self.spent > self._limit or self._effort.overdue

    def _descend(self, rows: _Set, tolerance: float) -> bool:
        if len(rows) <= min(_SMALL_SET, self._cache.capacity):
            return self._iterate(rows, tolerance)
        steps_before = self.steps
        while True:
            self._effort.task.check()
            violation, urgency, free_count = _urgency(rows.state)
            if not violation > tolerance:
                return True
            if self.steps > steps_before and self._must_pause:
                return False
            self.spent += _ROUND_SECONDS
            self._rounds += 1
            size = min(free_count + max(_NEWCOMERS, free_count // 2), self._cache.capacity)
            if size > 0.7 * len(rows) and len(rows) <= self._cache.capacity:
                return self._iterate(rows, tolerance)
            in_play = np.count_nonzero(urgency > -min(SHRINK * violation, 0.5))
            if in_play < len(rows) // 2:
                chosen = _most_urgent(urgency, max(int(in_play), min(size, len(rows) // 2)))
                part = rows.take(chosen)
                self._descend(part, tolerance)
            else:
                if not rows.state[BETA].any():
                    chosen = _spread_over_classes(rows.state, size)
                else:
                    chosen = _most_urgent(urgency, size)
                part = rows.take(chosen)
                self._iterate(part, max(tolerance, INNER * violation))
            self._absorb(rows, chosen, part)

    def _absorb(self, rows: _Set, chosen: Indices, part: _Set) -> None:
        change = part.state[BETA] - rows.state[BETA, chosen]
        moved = np.flatnonzero(change)
        others: Indices | slice = slice(None)
        gram = rows.gram
        if len(chosen) * len(moved) > 200 * len(rows):
            others = np.delete(np.arange(len(rows)), chosen)
            gram = gram.take(others)
        shift = gram.combine(part.gram.points, moved, change[moved], self._effort.task)
        self._problem.rows.space.require_finite(shift)
        rows.state[GRADIENT, others] -= shift
        rows.state[:, chosen] = part.state
        self.spent += len(gram) * (1 if gram.linear else len(moved)) * gram.seconds_per_value

    def _iterate(self, rows: _Set, tolerance: float) -> bool:
        gram, cache, task = rows.gram, self._cache, self._effort.task
        state = aligned_empty(STATE_ROWS, gram.padded_size)
        state[:, : len(rows)] = rows.state
        state[:, len(rows) :] = 0.0
        state[RISE_GATE : FALL_GATE + 1, len(rows) :] = -np.inf
        logistic = self._problem.loss == "logistic"
        step_seconds = (300e-9 if logistic else 50e-9) + 0.5e-9 * len(rows)
        row_seconds = len(rows) * gram.seconds_per_value
        cache.serve(gram)
        counted = cache.filled
        if gram.points.shape[1] > PRE:
            cache.prefetch(gram, np.flatnonzero(state[RISE_GATE] + state[FALL_GATE] == 0), task)
        stack = gram.new_stack()
        while True:
            task.check()
            seconds = min(CHUNK_SECONDS, max(self._limit - self.spent, _ROUND_SECONDS))
            steps, cache.filled, converged = smo_steps.take_steps(
                state,
                cache.rows,
                cache.slots,
                cache.filled,
                logistic,
                float(tolerance),
                1e-15 * self._problem.rows.magnitude,
                1 + int(seconds / step_seconds),
                1 + int(CHUNK_SECONDS / row_seconds),
                gram.steps,
                gram.points,
                gram.panels,
                stack,
            )
            self.steps += steps
            self.spent += steps * step_seconds + (cache.filled - counted) * row_seconds
            counted = cache.filled
            if converged or self._must_pause:
                rows.state[:] = state[:, : len(rows)]
                return converged


def _urgency(state: Floats) -> tuple[float, Floats, int]:
    """The KKT violation; how far each row is from resting at its bound; the free rows' count."""
    rising = state[GRADIENT] + state[RISE_GATE]
    falling = state[FALL_GATE] - state[GRADIENT]
    top, bottom = rising.argmax(), falling.argmax()
    violation = float(rising[top] + falling[bottom])
    free = np.flatnonzero(state[RISE_GATE] == state[FALL_GATE])
    bias = state[GRADIENT, free].mean() if len(free) else (rising[top] - falling[bottom]) / 2
    urgency = np.maximum(rising - bias, falling + bias)
    urgency[free] += violation
    urgency[top] = urgency[bottom] = np.inf
    return violation, urgency, len(free)


def _most_urgent(urgency: Floats, count: int) -> Indices:
    return np.argpartition(urgency, -count)[-count:]


def _spread_over_classes(state: Floats, count: int) -> Indices:
    """A first working set. All rows are equally urgent, and files are often sorted."""
    sides = (np.flatnonzero(state[gate] == 0) for gate in (RISE_GATE, FALL_GATE))
    return np.concatenate([side[:: -(-2 * len(side) // count)] for side in sides])
