"""The hinge problem along rising C, on a kernel matrix that is small enough to store whole.

A search solves thousands of small problems. Here they share one matrix, SMO's state carries over
from each C to the next, and the interpreter does next to nothing in between. Where SMO is slow to
settle a few hundred free rows, an active-set method takes turns with it.
"""

import threading
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from svmstudio.core.arrays import Floats, Indices, Mask
from svmstudio.core.tasks import Task
from svmstudio.learners.svm.compiled import compiler
from svmstudio.learners.svm.compiled.loops import active_set, smo_loop, smo_steps, tiles
from svmstudio.learners.svm.compiled.smo_state import (
    BETA,
    CURVATURE,
    DIAGONAL,
    FALL_GATE,
    GRADIENT,
    RISE_GATE,
    SIGNED_COST,
)
from svmstudio.learners.svm.kernels.program import DOT, SQUARED_DISTANCE
from svmstudio.learners.svm.solver.certificate import meant_bias
from svmstudio.learners.svm.solver.effort import DEFAULT_CACHE_BYTES, Effort
from svmstudio.learners.svm.solver.gram import CHUNK_SECONDS, Gram, aligned_empty
from svmstudio.learners.svm.solver.smo import WORK_SECONDS, padded_state

# The rows after the matrix, in which SMO keeps its compact copy, as a share of the matrix.
_SPARE = 0.25
_CHUNK_CELLS = 2_000_000
# With fewer columns, measuring a distance again is quicker than fetching it from memory.
WORTH_KEEPING_COLUMNS = 32
# SMO's first turn at a cost is about this many steps, and each later turn twice the last.
_FIRST_STEPS = 250
# The active-set method's work grows with the cube of the free rows, so more must wait for longer.
_MOST_FREE = (220, 260, 300, 340, 380, 420, 460, 500)


class Stop(NamedTuple):
    """One cost of a path. `decisions` is f on the rows that were trained on."""

    beta: Floats
    bias: float
    decisions: Floats
    converged: bool


def matrix_bytes(count: int, others: int) -> float:
    return 8.0 * count * (count + others) * (1 + _SPARE)


class Workbench:
    """What the matrices of one search share: memory, and distances that every γ can start from."""

    def __init__(self) -> None:
        self._room = DEFAULT_CACHE_BYTES
        self._kept: dict[Hashable, Floats] = {}
        self._lock = threading.Lock()
        self._threads = threading.local()

    def memory(self, rows: int, columns: int) -> Floats:
        """This thread's one buffer: fresh pages would cost as much as the values put in them."""
        if len(getattr(self._threads, "buffer", ())) < rows * columns:
            self._threads.buffer = ()
            self._threads.buffer = aligned_empty((rows + 2) * (columns + tiles.PANEL))
        return np.asarray(self._threads.buffer[: rows * columns].reshape(rows, columns))

    def fill(self, gram: Gram, key: Hashable, out: Floats, task: Task) -> None:
        """Write K's first rows to `out`. Matrices with the same `key` are of the same points."""
        everyone = np.arange(len(out))
        compared = self._compared(gram, key, out, task)
        if compared is None:
            gram.store_rows(everyone, everyone, out, task)
            return
        compiler.require(task)
        stride, stack = max(_CHUNK_CELLS // out.shape[1], 1), gram.new_stack()
        for start in range(0, len(out), stride):
            task.check()
            rows = slice(start, start + stride)
            tiles.transform(gram.steps[1:], compared[rows].ravel(), out[rows].ravel(), stack)

    def _compared(self, gram: Gram, key: Hashable, like: Floats, task: Task) -> Floats | None:
        """The distances or dot products that the kernel is a function of, if worth keeping."""
        one_comparison = not np.isin(gram.steps[1:, 0], (DOT, SQUARED_DISTANCE)).any()
        if not one_comparison or gram.points.shape[1] < WORTH_KEEPING_COLUMNS:
            return None
        key = key, *gram.steps[0]
        with self._lock:
            if key in self._kept or like.nbytes > self._room:
                return self._kept.get(key)
            self._room -= like.nbytes
        compared, everyone = aligned_empty(*like.shape), np.arange(len(like))
        Gram(gram.steps[:1], gram.points, False).store_rows(everyone, everyone, compared, task)
        self._kept[key] = compared
        return compared


class DenseMatrix:
    """K between the first `count` points of `gram`, which are trained on, and all its points.

    If `on_demand`, a row is computed when SMO first asks for it. That suits a cheap kernel and
    paths on all the rows: many are never needed, and the rest are used while still in the cache.
    """

    def __init__(
        self, gram: Gram, count: int, on_demand: bool, bench: Workbench, key: Hashable, task: Task
    ) -> None:
        self._gram, self._count = gram, count
        self._rows = bench.memory(int(count * (1 + _SPARE)), gram.padded_size)
        self._slots, self._filled = np.full(gram.padded_size, -1, np.intp), 0
        if not on_demand:
            bench.fill(gram, key, self._rows[:count], task)
            self._slots[:count], self._filled = np.arange(count), count

    def outputs(self, betas: Floats, blocks: Sequence[slice], first_point: int) -> Floats:
        """Kβ from `first_point` on, for each row of `betas`. Most are 0 on most `blocks`."""
        values = self._rows[: self._filled, first_point : len(self._gram)]
        slots = self._slots[: self._count]
        if not np.array_equal(slots, np.arange(self._count)):
            held = np.flatnonzero(slots >= 0)
            return betas[:, held[np.argsort(slots[held])]] @ values
        outputs = np.zeros((len(betas), values.shape[1]))
        for block in blocks:
            involved = np.flatnonzero(betas[:, block].any(axis=1))
            outputs[involved] += betas[involved, block] @ values[block]
        return outputs

    def include(self, needed: Mask, task: Task) -> None:
        """Make sure that these training points' rows are there."""
        missing = np.flatnonzero(needed & (self._slots[: self._count] < 0))
        self._slots[missing] = np.arange(self._filled, self._filled + len(missing))
        self._filled += len(missing)
        self._gram.store_rows(missing, self._slots[missing], self._rows, task)

    def hinge_path(
        self,
        rows: Indices,
        signs: Floats,
        weights: Floats,
        diagonal: Floats,
        costs: Sequence[float],
        effort: Effort,
    ) -> Iterator[Stop]:
        """The solution at each cost. If SMO crawls, the path ends there, unconverged."""
        compiler.require(effort.task)
        count, gram = len(rows), self._gram
        state = padded_state(count)
        cache, slots, filled = self._rows, self._slots, self._filled
        if count < self._count:
            cache = aligned_empty(int(count * (1 + _SPARE)), state.shape[1])
            slots, filled = np.arange(state.shape[1]), count
            tiles.gather(self._rows, rows, cache)
        # Not `smo.state_at`: that needs Rows and a Problem, made by the interpreter for each path.
        # This is β = 0 at C = 1, and `change_cost` adds the bounds and opens the gates.
        own = state[:, :count]
        own[BETA], own[GRADIENT], own[RISE_GATE] = 0.0, signs, -np.inf
        own[FALL_GATE], own[SIGNED_COST] = -np.inf, signs * weights
        own[DIAGONAL] = own[CURVATURE] = diagonal
        flat, chunk = 1e-15 * float(diagonal.max()), int(CHUNK_SECONDS / WORK_SECONDS)
        kernel = gram.steps, gram.points, gram.panels, gram.new_stack()
        # From β = 0, most rows need a step of their own.
        steps, heaviest = max(count, _FIRST_STEPS), float(weights.max())
        for cost in costs:
            smo_steps.change_cost(state, weights, cost)
            # It leaves an error in the gradient of this times the step, which is at most C.
            ridge = max(0.1 * effort.tol / (cost * heaviest), 1e3 * flat)
            for turn in range(len(_MOST_FREE) + count // 100):
                effort.task.check()
                limits = effort.tol, flat, min(steps * count << turn, chunk), count + 1
                *_, filled, converged = smo_loop.run(
                    state, cache, slots, filled, False, *limits, *kernel
                )
                if converged:
                    break
                most_free = _MOST_FREE[min(turn, len(_MOST_FREE) - 1)]
                active_set.settle(state, cache, slots, filled, most_free, effort.tol, ridge)
            steps = _FIRST_STEPS
            if cache is self._rows:
                self._filled = filled
            outputs = signs - own[GRADIENT]
            bias = meant_bias(smo_steps.bias(state), outputs)
            yield Stop(own[BETA].copy(), bias, outputs + bias, converged)
            if not converged:
                return
