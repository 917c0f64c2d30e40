"""How hard a fit may try."""

import math
import time
from dataclasses import dataclass, field

from svmstudio.core.arrays import Scratch
from svmstudio.core.tasks import Task

DEFAULT_CACHE_BYTES = 200 * 2**20


@dataclass(frozen=True)
class Effort:
    """`tol` bounds the KKT violation. `deadline` is a reading of time.perf_counter()."""

    tol: float = 1e-3
    task: Task = field(default_factory=Task)
    deadline: float | None = None
    cache_bytes: int = DEFAULT_CACHE_BYTES
    # Whether a tiny problem is solved far past `tol`, which costs a millisecond or two.
    sharpen: bool = True
    # A search needs only predictions, for which the KKT conditions are enough.
    needs_gap: bool = True
    scratch: Scratch | None = None
    # How many pairs SMO may update in one problem.
    most_steps: float = math.inf

    @property
    def gap_target(self) -> float:
        """The relative duality gap that a fit must also reach to be called optimal."""
        return min(max(self.tol / 10, 1e-6), 0.01) if self.needs_gap else math.inf

    @property
    def overdue(self) -> bool:
        return self.deadline is not None and time.perf_counter() > self.deadline
