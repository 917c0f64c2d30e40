"""The kernel matrix of rows that a Stored kernel holds."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from svmstudio.core import parallel
from svmstudio.core.arrays import Floats, Indices, blocks
from svmstudio.core.lazy import lazy
from svmstudio.core.tasks import Task
from svmstudio.learners.svm.solver.gram import CHUNK_SECONDS, Gram
from svmstudio.learners.svm.solver.stored_kernels import Block, OnSparse, Stored, row_numbers

# A block of this many values stays in the processor's cache through a formula's steps.
_BLOCK_VALUES = 30_000


class StoredGram(Gram):
    on_demand = False

    def __init__(self, kernel: Stored, points: Floats) -> None:
        super().__init__(
            np.empty((0, 3)), points, isinstance(kernel, OnSparse) and kernel.is_linear
        )
        self.kernel: Any = kernel

    def take(self, rows: Indices) -> "StoredGram":
        return StoredGram(self.kernel, self.points.take(rows, axis=0))

    @lazy
    def seconds_per_value(self) -> float:
        return float(self.kernel.seconds_per_value)

    @lazy
    def features(self) -> Any:
        """The sparse rows themselves, under the linear kernel."""
        return self.kernel.matrix[row_numbers(self.points)]

    def combine(self, sources: Floats, rows: Indices, weights: Floats, task: Task) -> Floats:
        if not self.linear:
            return super().combine(sources, rows, weights, task)
        normal = weights @ self.kernel.matrix[row_numbers(sources)[rows]]
        return np.asarray(self.features @ normal)

    def times(self, vector: Floats, task: Task) -> Floats:
        if self.linear:
            return np.asarray(self.features @ (vector @ self.features))
        return super().times(vector, task)

    @lazy
    def _block(self) -> Block:
        return self.kernel.with_rows(row_numbers(self.points))  # type: ignore[no-any-return]

    def _interpret(self, sources: Floats) -> Floats:
        return self._block(row_numbers(sources))

    def _evaluate(
        self,
        sources: Floats,
        rows: Indices,
        weights: Floats,
        slots: Indices,
        out: Floats,
        task: Task,
    ) -> None:
        if not (count := len(self)) or not len(rows):
            return
        numbers, block = row_numbers(sources)[rows], self._block
        parts = list(blocks(len(rows), max(_BLOCK_VALUES // count, 1)))
        worth_sharing = len(rows) * count * self.seconds_per_value > CHUNK_SECONDS
        shares = parallel.CORES if worth_sharing else 1

        def values(share: int) -> Iterator[tuple[slice, Floats]]:
            for part in parts[share::shares]:
                task.check()
                yield part, block(numbers[part])

        def store(share: int) -> None:
            for part, found in values(share):
                out[slots[part], :count] = found

        def total(share: int) -> Floats:
            return sum((weights[part] @ found for part, found in values(share)), np.zeros(count))

        if len(slots):
            out[slots, count : self.padded_size] = 0.0
            parallel.share(store, range(shares))
        else:
            out[0, :count] += sum(parallel.share(total, range(shares)))
