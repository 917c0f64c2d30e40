"""The coordinates in which a kernel is solved most accurately."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from svmstudio.core.arrays import Floats
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.lazy import lazy
from svmstudio.learners.svm.kernels.composed import Features
from svmstudio.learners.svm.kernels.free_forms import FreeForm
from svmstudio.learners.svm.kernels.kernels import Kernel, Linear
from svmstudio.learners.svm.kernels.program import Program
from svmstudio.learners.svm.solver.gram import Gram
from svmstudio.learners.svm.solver.stored_gram import StoredGram
from svmstudio.learners.svm.solver.stored_kernels import Stored

MAX_LIFTED_WIDTH = 512
_CHEAP_EXTRA_WIDTH = 30
_DEMANDING = 1e7
_MAX_LIFTED_CELLS = 10_000_000
# Beyond this the squares and sums that the solver forms would overflow.
_LARGEST_VALUE = 1e120


@dataclass(frozen=True, eq=False)
class Space:
    """Rows, replaced by their features Φ if `lifted`, less `origin`.

    As Σαy = 0, centring changes only the intercept, and it keeps large offsets from cancelling.
    """

    kernel: Kernel
    lifted: bool
    origin: Floats | None

    @staticmethod
    def is_plain(kernel: Kernel, points: Floats) -> bool:
        """Whether the kernel's values on the rows as given are as good as any other form."""
        with np.errstate(all="ignore"):
            moderate = kernel.between(points, points).max() < _DEMANDING / 1e3
        cheap_to_lift = kernel.lift_width(points.shape[1]) <= points.shape[1] + _CHEAP_EXTRA_WIDTH
        return bool(moderate) and not cheap_to_lift

    @classmethod
    def holding(cls, kernel: Kernel, points: Floats, cost: float) -> tuple[Self, Gram]:
        """The space in which to solve for these rows at this C, and their kernel matrix in it."""
        count, columns = points.shape
        width = kernel.lift_width(columns)
        lifted = width <= columns + _CHEAP_EXTRA_WIDTH
        with np.errstate(all="ignore"):
            if not lifted and width <= min(MAX_LIFTED_WIDTH, _MAX_LIFTED_CELLS / count):
                # Many features cost more than the kernel, so they wait until precision needs them.
                largest = float(kernel.between(points, points).max())
                lifted = max(cost, 1.0) * largest > _DEMANDING or math.isinf(cost)
            placed = kernel.lift(points) if lifted else points
            centred = lifted or (kernel.may_be_centred and kernel.depends_on_origin)
            space = cls(kernel, lifted, placed.mean(axis=0) if centred else None)
            return space, space._gram(placed)

    def gram(self, points: Floats) -> Gram:
        with np.errstate(all="ignore"):
            return self._gram(self.kernel.lift(points) if self.lifted else points)

    def width(self, columns: int) -> int:
        """How many numbers a row of this many columns becomes in a `gram`."""
        if self.lifted:
            return int(self.kernel.lift_width(columns))
        if isinstance(self.kernel, Stored):
            return columns
        return Program(self.kernel.formula(), columns).width

    def diagonal(self, gram: Gram, columns: int) -> Floats:
        """K(x, x) for each row of `gram`, which had this many columns."""
        points = gram.points if self.lifted else gram.points[:, :columns]
        with np.errstate(all="ignore"):
            if not self.kernel.depends_on_origin:
                return np.full(len(points), self.kernel.between(points[0], points[0]))
            return self._working_kernel.between(points, points)

    def require_finite(self, values: Floats) -> None:
        if values.max(initial=0.0) < _LARGEST_VALUE and values.min(initial=0.0) > -_LARGEST_VALUE:
            return
        if self.kernel.contains(Features) or self.kernel.contains(FreeForm):
            raise SVMStudioError(
                f"The kernel {self.kernel} overflows or is undefined on some rows. "
                "Look for a division by 0 or the log or root of a negative number, "
                "or scale the columns."
            )
        raise SVMStudioError(
            f"The kernel {self.kernel} overflows on this data. "
            "Scale the columns, or lower γ or the degree."
        )

    @lazy
    def _working_kernel(self) -> Kernel:
        return Linear() if self.lifted else self.kernel

    def _gram(self, placed: Floats) -> Gram:
        if isinstance(self.kernel, Stored):
            return StoredGram(self.kernel, placed)
        return Gram.of(
            self._working_kernel, placed if self.origin is None else placed - self.origin
        )
