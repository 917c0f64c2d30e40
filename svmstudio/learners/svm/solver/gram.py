"""The kernel matrix of some points, never stored whole: rows and products on demand."""

import ctypes
import math
from collections.abc import Iterator
from typing import Self

import numpy as np

from svmstudio.core import parallel
from svmstudio.core.arrays import Floats, Indices, blocks
from svmstudio.core.lazy import lazy
from svmstudio.core.tasks import Task
from svmstudio.learners.svm.compiled import compiler
from svmstudio.learners.svm.compiled.loops import tiles
from svmstudio.learners.svm.kernels.kernels import Kernel, Linear
from svmstudio.learners.svm.kernels.program import DOT, SQUARED_DISTANCE, Program, interpret

# Work is cut into pieces of about this many seconds, between which it can be cancelled.
CHUNK_SECONDS = 0.004
_WORTH_SHARING_SECONDS = 0.0002
_MOST_INTERPRETED_CELLS, _INTERPRETED_BLOCK = 500_000_000, 100_000
_COLUMN_COST = {DOT: 0.025, SQUARED_DISTANCE: 0.045}
_NO_SLOTS = np.empty(0, np.intp)
_NO_WEIGHTS = np.empty(0)


def aligned_empty(*shape: int) -> Floats:
    """An array that starts on a cache line: a vector that straddles two loads at half speed."""
    size = math.prod(shape)
    buffer = np.empty(size + 8)
    start = -ctypes.addressof(ctypes.c_char.from_buffer(buffer.data)) // 8 % 8
    return buffer[start : start + size].reshape(shape)


def padded(count: int) -> int:
    """Rounded up to whole panels."""
    return -(-count // tiles.PANEL) * tiles.PANEL


def packed(points: Floats) -> Floats:
    """As the panels that `tiles` reads."""
    count, width = points.shape
    whole, rest = divmod(count, tiles.PANEL)
    panels = aligned_empty(whole + (rest > 0), width, tiles.PANEL)
    by_point = panels.transpose(0, 2, 1)
    by_point[:whole] = points[: count - rest].reshape(whole, tiles.PANEL, width)
    if rest:
        # Padding repeats a real point, so that it cannot overflow where the data does not.
        by_point[whole, rest:] = points[-1]
        by_point[whole, :rest] = points[count - rest :]
    return panels


class Gram:
    """K(·, points). `points` are in the widened form that the kernel's `steps` read."""

    # Whether SMO's compiled loop can compute a row that it lacks.
    on_demand = True

    def __init__(self, steps: Floats, points: Floats, linear: bool) -> None:
        self.steps = steps
        # The compiled loops refuse a read-only or strided array.
        self.points: Floats = np.require(points, np.float64, ["C", "W"])
        self.linear = linear

    @classmethod
    def of(cls, kernel: Kernel, points: Floats) -> Self:
        program = Program(kernel.formula(), points.shape[1])
        return cls(np.array(program.steps, float), program.widen(points), kernel == Linear())

    def __len__(self) -> int:
        return len(self.points)

    def take(self, rows: Indices) -> "Gram":
        return Gram(self.steps, self.points.take(rows, axis=0), self.linear)

    @property
    def padded_size(self) -> int:
        return padded(len(self))

    @lazy
    def seconds_per_value(self) -> float:
        """A rough cost. Counting work instead of reading the clock keeps fits repeatable."""
        return 1e-9 * sum(
            _COLUMN_COST[operation] * (stop - start) + 0.15 if operation in _COLUMN_COST else 0.4
            for operation, start, stop in self.steps.tolist()
        )

    @lazy
    def panels(self) -> Floats:
        return packed(self.points)

    def new_stack(self) -> Floats:
        return aligned_empty(len(self.steps) * tiles.LEVEL)

    def combine(self, sources: Floats, rows: Indices, weights: Floats, task: Task) -> Floats:
        """Σ weights[r]·K(sources[rows[r]], point), for each point."""
        if self.linear:
            return np.asarray(self.points @ (weights @ sources.take(rows, axis=0)))
        if self._is_interpreted(rows):
            parts = self._interpreted(sources[rows], task)
            return sum((weights[part] @ values for part, values in parts), np.zeros(len(self)))
        compiler.require(task)
        out = aligned_empty(1, self.padded_size)
        out.fill(0.0)
        self._evaluate(sources, rows, np.array(weights), _NO_SLOTS, out, task)
        return out[0, : len(self)]

    def times(self, vector: Floats, task: Task) -> Floats:
        """K·vector, at a cost in proportion to the vector's non-zero entries."""
        if self.linear:
            return np.asarray(self.points @ (vector @ self.points))
        rows = np.flatnonzero(vector != 0)
        return self.combine(self.points, rows, vector[rows], task)

    def rows(self, rows: Indices, task: Task) -> Floats:
        return self._between(self.points, rows, task)

    def against(self, sources: Floats, task: Task) -> Floats:
        """K(sources, points)."""
        return self._between(sources, np.arange(len(sources)), task)

    def padded_matrix(self, task: Task) -> Floats:
        """All of K, in the corner of a square that may be larger."""
        everyone = np.arange(len(self))
        if self._is_interpreted(everyone):
            return self.rows(everyone, task)
        out = aligned_empty(self.padded_size, self.padded_size)
        self.store_rows(everyone, everyone, out, task)
        return out

    def store_rows(self, rows: Indices, slots: Indices, out: Floats, task: Task) -> None:
        """Write K[rows] to out[slots], whose rows are at least `padded_size` long."""
        self._evaluate(self.points, rows, _NO_WEIGHTS, slots, out, task)

    def _between(self, sources: Floats, rows: Indices, task: Task) -> Floats:
        if self._is_interpreted(rows):
            out = np.empty((len(rows), len(self)))
            for part, values in self._interpreted(sources[rows], task):
                out[part] = values
            return out
        compiler.require(task)
        out = aligned_empty(len(rows), self.padded_size)
        self._evaluate(sources, rows, _NO_WEIGHTS, np.arange(len(rows)), out, task)
        return out[:, : len(self)]

    def _is_interpreted(self, rows: Indices) -> bool:
        return not compiler.is_ready() and len(rows) * self.points.size <= _MOST_INTERPRETED_CELLS

    def _interpreted(self, sources: Floats, task: Task) -> Iterator[tuple[slice, Floats]]:
        """K(sources, points) with NumPy, a block of rows at a time."""
        for part in blocks(len(sources), _INTERPRETED_BLOCK // max(self.points.size, 1) + 1):
            task.check()
            yield part, self._interpret(sources[part])

    def _interpret(self, sources: Floats) -> Floats:
        return interpret(self.steps, sources, self.points)

    def _evaluate(
        self,
        sources: Floats,
        rows: Indices,
        weights: Floats,
        slots: Indices,
        out: Floats,
        task: Task,
    ) -> None:
        compiler.require(task)
        panels = self.panels
        count = len(panels)
        seconds = len(rows) * count * tiles.PANEL * self.seconds_per_value
        if seconds == 0:
            return
        pieces = 1
        if seconds > _WORTH_SHARING_SECONDS:
            pieces = parallel.CORES * (1 + int(seconds / CHUNK_SECONDS / parallel.CORES))
        stride = -(-count // pieces)

        def run(first: int) -> None:
            task.check()
            stop, stack = min(first + stride, count), self.new_stack()
            tiles.evaluate(
                self.steps, sources, rows, panels, first, stop, weights, slots, out, stack
            )

        parallel.share(run, range(0, count, stride))
