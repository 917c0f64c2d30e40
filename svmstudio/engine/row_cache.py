"""Kernel rows of SMO's working set, each computed once, within a budget in bytes."""

import math

import numpy as np

from svmstudio.engine import tiles
from svmstudio.engine.arrays import Indices
from svmstudio.engine.gram import Gram, aligned_empty
from svmstudio.tasks import Task


class RowCache:
    """The working set is kept small enough for all its rows to fit, so none is ever evicted.

    Row k is `rows[slots[k]]` if its slot is not negative. Slots fill in order, so the system
    commits memory only for the rows in use.
    """

    def __init__(self, budget_bytes: int) -> None:
        panels = math.isqrt(budget_bytes // 8) // tiles.PANEL
        self.capacity = max(panels, 1) * tiles.PANEL
        self.filled = 0
        self.slots = np.empty(0, np.intp)
        self.rows = np.empty((0, 0))
        self._buffer = np.empty(0)
        self._gram: Gram | None = None

    def serve(self, gram: Gram) -> None:
        """Hold rows of this matrix from now on."""
        if gram is self._gram:
            return
        size = gram.padded_size
        if self._buffer.size < size * size:
            self.rows = self._buffer = np.empty(0)
            self._buffer = aligned_empty(min(size + size // 2, self.capacity) ** 2)
        self.rows = self._buffer[: size * size].reshape(size, size)
        self.slots = np.full(size, -1, np.intp)
        self.filled = 0
        self._gram = gram

    def prefetch(self, gram: Gram, wanted: Indices, task: Task) -> None:
        """Rows cost less together, and on every core, than one by one as SMO asks for them."""
        missing = wanted[self.slots[wanted] < 0]
        slots = np.arange(self.filled, self.filled + len(missing))
        gram.store_rows(missing, slots, self.rows, task)
        self.slots[missing] = slots
        self.filled += len(missing)
