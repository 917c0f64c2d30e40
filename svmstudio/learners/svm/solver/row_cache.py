"""SMO's working set and its kernel rows, within a budget in bytes."""

import math

import numpy as np

from svmstudio.core import parallel
from svmstudio.core.arrays import Floats, Indices, Scratch
from svmstudio.core.lazy import lazy
from svmstudio.core.tasks import Task
from svmstudio.learners.svm.compiled.loops import tiles
from svmstudio.learners.svm.solver.expanded_gram import quickest
from svmstudio.learners.svm.solver.gram import Gram, aligned_empty

_STALE_ALLOWANCE = 1.5
# Above this cost of a kernel value, rows are worth computing ahead and keeping from set to set.
_DEAR_SECONDS = 1.6e-9
_MIRROR_SECONDS = 1.5e-9
_MIRROR_CHUNK = 2_000_000


class RowCache:
    """Rows of the kernel matrix among `members`, each computed when it is first needed.

    The working set is never larger than `capacity`, at which all its rows just fit the budget,
    so no row is evicted. Newcomers replace members that have come to rest, which keeps the other
    rows. Member k's row is `rows[slots[k]]` if that slot is not negative. Slots fill in order, so
    the system commits memory only for the rows in use.

    `whole` is the kernel matrix in its quickest form, whose values may be off by `error`.
    """

    def __init__(self, whole: Gram, budget_bytes: int, scratch: Scratch | None = None) -> None:
        self.whole, self.error = quickest(whole)
        self._budget_bytes = budget_bytes
        self.members = np.empty(0, np.intp)
        self.gram = self.whole
        self.filled = 0
        self.slots = np.empty(0, np.intp)
        self.rows: Floats = np.empty((0, 0))
        self.dear = whole.seconds_per_value > _DEAR_SECONDS
        self._is_member = np.zeros(len(whole), bool)
        self._scratch = scratch or Scratch()

    @lazy
    def capacity(self) -> int:
        return max(math.isqrt(self._budget_bytes // 8) // tiles.PANEL, 1) * tiles.PANEL

    def admit(self, wanted: Indices, may_keep: bool, task: Task) -> None:
        """Make these rows members. Present members stay too if that is allowed and saves work."""
        newcomers = wanted[~self._is_member[wanted]]
        alike_in_size = len(self.members) / _STALE_ALLOWANCE <= len(wanted) <= len(self.rows)
        if not (may_keep and alike_in_size):
            self._start_afresh(wanted)
        elif len(newcomers):
            is_wanted = np.zeros(len(self.whole), bool)
            is_wanted[wanted] = True
            staying = is_wanted[self.members]
            saved = np.count_nonzero(self.slots[: len(staying)][staying] >= 0)
            price = self.whole.seconds_per_value
            if saved * price > len(newcomers) * _MIRROR_SECONDS:
                self._replace(np.flatnonzero(~staying), newcomers, task)
            else:
                self._start_afresh(wanted)

    def admit_all(self) -> None:
        """Make every row a member, in order."""
        if self.gram is not self.whole or not len(self.members):
            self._start_afresh(np.arange(len(self.whole)))

    def prefetch(self, wanted: Indices, task: Task) -> None:
        """Rows cost less together, and on every core, than one by one as SMO asks for them."""
        self._compute(wanted[self.slots[wanted] < 0], task)

    def _compute(self, places: Indices, task: Task) -> None:
        homeless = places[self.slots[places] < 0]
        self.slots[homeless] = np.arange(self.filled, self.filled + len(homeless))
        self.filled += len(homeless)
        self.gram.store_rows(places, self.slots[places], self.rows, task)

    def _start_afresh(self, members: Indices) -> None:
        self._is_member[self.members] = False
        self._is_member[members] = True
        if len(members) == len(self.whole):
            self.members, self.gram = np.arange(len(members)), self.whole
        else:
            self.members, self.gram = members, self.whole.take(members)
        # Growing past this size means computing every row again.
        roomy = self.gram.padded_size * (16 if self.dear else 2)
        size = min(roomy, self.whole.padded_size, self.capacity)
        scratch = self._scratch
        if scratch.buffer.size < size * size:
            # Let go first, or both would count against the budget for a moment.
            self.rows = scratch.buffer = np.empty(0)
            scratch.buffer = aligned_empty(min(size + size // 4, self.capacity) ** 2)
        self.rows = scratch.buffer[: size * size].reshape(size, size)
        self.slots = np.full(size, -1, np.intp)
        self.filled = 0

    def _replace(self, vacated: Indices, newcomers: Indices, task: Task) -> None:
        vacated = vacated[: len(newcomers)]
        size = len(self.members) + len(newcomers) - len(vacated)
        places = np.concatenate([vacated, np.arange(len(self.members), size)])
        self._is_member[self.members[vacated]] = False
        self._is_member[newcomers] = True
        self.members = np.resize(self.members, size)
        self.members[places] = newcomers
        self.gram = self.whole.take(self.members)
        held = self.slots >= 0
        held[places] = False
        kept = np.flatnonzero(held)
        # SMO reads the padding too, and stale memory there could be a NaN.
        self.rows[self.slots[kept], size : self.gram.padded_size] = 0.0
        self._compute(places, task)

        def mirror(targets: Indices) -> None:
            task.check()
            tiles.mirror(self.rows, self.slots, places, targets)

        pieces = 1 + len(kept) * len(places) * parallel.CORES // _MIRROR_CHUNK
        parallel.share(mirror, np.array_split(kept, pieces))
