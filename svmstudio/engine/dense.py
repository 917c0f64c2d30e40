"""The hinge problem along rising C, on a kernel matrix that is small enough to store whole.

A search solves thousands of small problems. Here they share one matrix, SMO's state carries over
from each C to the next, and the interpreter does next to nothing in between.
"""

import threading
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from svmstudio.engine import compiler, smo_loop, smo_steps, tiles
from svmstudio.engine.arrays import Floats, Indices
from svmstudio.engine.effort import DEFAULT_CACHE_BYTES, Effort
from svmstudio.engine.gram import CHUNK_SECONDS, Gram, aligned_empty
from svmstudio.engine.program import DOT, SQUARED_DISTANCE
from svmstudio.engine.smo import WORK_SECONDS, padded_state
from svmstudio.engine.smo_steps import BETA, GRADIENT
from svmstudio.tasks import Task

# The rows after the matrix, in which SMO keeps its compact copy, as a share of the matrix.
_SPARE = 0.25
_CHUNK_CELLS = 2_000_000
# With fewer columns, measuring a distance again is quicker than fetching it from memory.
_WORTH_KEEPING_COLUMNS = 16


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

    def __init__(self, budget_bytes: int = DEFAULT_CACHE_BYTES) -> None:
        self._room = budget_bytes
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
        if key is None or not one_comparison or gram.points.shape[1] < _WORTH_KEEPING_COLUMNS:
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
    """K between the first `count` points of `gram`, which are trained on, and all its points."""

    def __init__(self, gram: Gram, count: int, bench: Workbench, key: Hashable, task: Task) -> None:
        self._gram, self._count = gram, count
        self._rows = bench.memory(int(count * (1 + _SPARE)), gram.padded_size)
        bench.fill(gram, key, self._rows[:count], task)
        self.values = self._rows[:count, : len(gram)]

    def outputs(self, betas: Floats, blocks: Sequence[slice], first_point: int) -> Floats:
        """Kβ from `first_point` on, for each row of `betas`. Most are 0 on most `blocks`."""
        outputs = np.zeros((len(betas), len(self._gram) - first_point))
        for block in blocks:
            involved = np.flatnonzero(betas[:, block].any(axis=1))
            outputs[involved] += betas[involved, block] @ self.values[block, first_point:]
        return outputs

    def hinge_path(
        self, rows: Indices, signs: Floats, weights: Floats, costs: Sequence[float], effort: Effort
    ) -> Iterator[Stop]:
        """The solution at each cost. If SMO crawls, the path ends there, unconverged."""
        compiler.require(effort.task)
        count = len(rows)
        state = padded_state(count)
        cache = self._rows
        if count < self._count:
            cache = aligned_empty(int(count * (1 + _SPARE)), state.shape[1])
            tiles.gather(self._rows, rows, cache)
        own = state[:, :count]
        diagonal = self.values[rows, rows]
        own[BETA], own[GRADIENT] = 0.0, signs
        own[smo_steps.SIGNED_COST] = signs * weights
        own[smo_steps.DIAGONAL] = own[smo_steps.CURVATURE] = diagonal
        slots, gram, flat = np.arange(state.shape[1]), self._gram, 1e-15 * float(diagonal.max())
        # Every row is in the cache, so SMO never uses these.
        kernel = gram.steps, gram.points, np.empty((0, 0, 0)), np.empty(0)
        work = int(CHUNK_SECONDS / WORK_SECONDS)
        for cost in costs:
            smo_steps.change_cost(state, weights, cost)
            for _ in range(3 + count // 100):
                effort.task.check()
                converged = smo_loop.run(
                    state, cache, slots, count, False, effort.tol, flat, work, 1, *kernel
                )[3]
                if converged:
                    break
            bias = smo_steps.bias(state)
            yield Stop(own[BETA].copy(), bias, signs - own[GRADIENT] + bias, converged)
            if not converged:
                return
