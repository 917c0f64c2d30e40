"""One fitted function f(x) = b + Σ βᵢK(xᵢ, x), and its evaluation."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from svmstudio.core import parallel
from svmstudio.core.arrays import Floats, blocks, rows_in_a_block
from svmstudio.core.lazy import lazy
from svmstudio.core.tasks import Task
from svmstudio.learners.predictor import decide_on_grid
from svmstudio.learners.svm.kernels.kernels import RBF
from svmstudio.learners.svm.solver.certificate import meant_bias
from svmstudio.learners.svm.solver.gram import Gram
from svmstudio.learners.svm.solver.solve import Solution
from svmstudio.learners.svm.solver.space import Space

# Subnormal numbers are slow, so bumps are 0 from e^-600 on, here as in the compiled loops.
# Other programs go on to e^-745. An f this small lies well above both, so all agree on the rest.
_LEAST_EXPONENT, _LEAST_F = -600.0, 1e-240
# The rounding of a sum as a share of its terms, and the most of it that is taken for a tie.
_ROUNDING, _WIDEST_TIE = 2.0**-46, 1e-13
# With this factor on one of them, the product of two bumps is never subnormal.
_HEADROOM = 2.0**900
_PLANE_VECTORS = 512
_WORTH_SHARING_PRODUCTS = 5e7


@dataclass(frozen=True, eq=False)
class Machine:
    """`bias` is the intercept in `space`. If that is lifted, w = `normal` replaces the sum."""

    space: Space
    vectors: Floats
    coefficients: Floats
    bias: float
    normal: Floats | None

    @classmethod
    def of(cls, solution: Solution) -> Self:
        rows, iterate = solution.problem.rows, solution.certificate.iterate
        support = np.flatnonzero(iterate.beta != 0)
        coefficients, normal = iterate.beta[support], iterate.normal
        if rows.space.lifted and normal is None:
            normal = coefficients @ rows.gram.points[support]
        bias = solution.certificate.bias
        if normal is None:
            bias = meant_bias(bias, iterate.outputs)
        return cls(rows.space, rows.points.take(support, axis=0), coefficients, bias, normal)

    @lazy
    def resolution(self) -> float:
        """An f no larger than this has no sign. It counts as 0, which is the negative class."""
        size, kernel = abs(self.bias), self.space.kernel
        with np.errstate(all="ignore"):
            if self.normal is not None:
                reach = np.abs(kernel.lift(self.vectors[:1])).sum(axis=0)
                reach += 0.0 if self.space.origin is None else np.abs(self.space.origin)
                size += float(np.abs(self.normal) @ reach)
            elif not kernel.vanishes:
                own = np.abs(kernel.between(self.vectors, self.vectors))
                size += float(np.abs(self.coefficients) @ own)
        return max(float(np.fmin(_ROUNDING * size, _WIDEST_TIE)), _LEAST_F)

    @lazy
    def net_coefficients(self) -> Floats:
        """The coefficients to sum with, so that the order of the sum has no say in the class.

        With no bias, what is left where bumps cancel would decide. So equal vectors are merged,
        and an exact balance leans to the negative class by more than its rounding.
        """
        if self.bias != 0 or not self.space.kernel.vanishes:
            return self.coefficients
        first: dict[bytes, int] = {}
        places = [first.setdefault(row.tobytes(), at) for at, row in enumerate(self.vectors + 0.0)]
        net, gross = np.zeros((2, len(places)))
        np.add.at(net, places, self.coefficients)
        np.add.at(gross, places, np.abs(self.coefficients))
        return np.where(np.abs(net) > _ROUNDING * gross, net - _ROUNDING * np.abs(net), 0.0)

    @property
    def intercept(self) -> float:
        """b for the kernel on the rows as given, not centred."""
        if self.space.origin is None:
            return self.bias
        if self.normal is not None:
            return self.bias - float(self.normal @ self.space.origin)
        zero = np.zeros((1, self.vectors.shape[1]))
        expansion = self.coefficients @ self.space.kernel.between(self.vectors, zero)
        return float(self.decide(self.space.gram(zero), Task())[0] - expansion)

    def decide(self, targets: Gram, task: Task) -> Floats:
        """f on rows that have been placed in this machine's space."""
        if self.normal is not None:
            sums = np.einsum("ij,j->i", targets.points, self.normal)
        else:
            sources = self.space.gram(self.vectors).points
            sums = targets.combine(sources, np.arange(len(sources)), self.net_coefficients, task)
        return resolved(sums + self.bias, self.resolution)

    def rbf_on_plane(
        self, origin: Floats, axes: Floats, us: Floats, vs: Floats, task: Task
    ) -> Floats:
        """With perpendicular axes each bump is a function of u times a function of v."""
        assert isinstance(self.space.kernel, RBF)
        gamma = self.space.kernel.gamma
        offsets = self.vectors - origin
        lengths = np.square(axes).sum(axis=1)
        centres = offsets @ axes.T / lengths
        heights = np.square(offsets - centres @ axes).sum(axis=1) if len(origin) > 2 else None
        scale = _HEADROOM / float(np.abs(self.coefficients).max(initial=1.0))
        field = np.zeros((len(vs), len(us)))
        for part in blocks(len(centres), _PLANE_VECTORS):
            task.check()
            across = _bumps(gamma * lengths[0], centres[part, 0, None] - us)
            off_plane = None if heights is None else gamma * heights[part, None]
            up = _bumps(gamma * lengths[1], centres[part, 1, None] - vs, off_plane)
            up *= scale * self.net_coefficients[part, None]
            field += up.T @ across
        field *= 1 / scale
        if self.bias == 0:
            return resolved(field, self.resolution)
        field += self.bias  # Then f is within rounding of 0 only on the boundary itself.
        return field


def _bumps(gamma: float, distances: Floats, off_plane: Floats | None = None) -> Floats:
    """exp(−γ·distances² − off_plane). It overwrites `distances`."""
    exponents = np.square(distances, out=distances)
    exponents *= -gamma
    if off_plane is not None:
        exponents -= off_plane
    if exponents.min() > _LEAST_EXPONENT:
        return np.exp(exponents, out=exponents)
    np.exp(exponents, out=exponents, where=exponents > _LEAST_EXPONENT)
    return np.maximum(exponents, 0.0, out=exponents)


def resolved(values: Floats, resolution: float | Floats) -> Floats:
    """The values, in place, with 0 for those that are too small to have a sign."""
    values[np.abs(values) <= resolution] = 0.0
    return values


def decide(machines: Sequence[Machine], points: Floats, task: Task) -> Floats:
    """f of each machine (rows of the result) at each point."""
    decisions = np.empty((len(machines), len(points)))
    space = machines[0].space
    # One machine may be lifted where another is not, and a kernel may list features of its own.
    spaces = {machine.space.lifted: machine.space for machine in machines}
    width = max(each.width(points.shape[1]) for each in spaces.values())
    for part in blocks(len(points), rows_in_a_block(width)):
        common = space.gram(points[part]) if space.origin is None else None

        def run(index: int, part: slice = part, common: Gram | None = common) -> None:
            task.check()
            machine, targets = machines[index], common
            if targets is None or machine.space.origin is not None:
                targets = machine.space.gram(points[part])
            with np.errstate(all="ignore"):
                decisions[index, part] = machine.decide(targets, task)

        parallel.share(run, range(len(machines)))
    return decisions


def decide_plane(
    machines: Sequence[Machine], origin: Floats, axes: Floats, us: Floats, vs: Floats, task: Task
) -> Floats:
    """f of each machine at origin + u·axes[0] + v·axes[1], as (machines, vs, us)."""
    lengths = np.sqrt(np.square(axes).sum(axis=1))
    perpendicular = lengths.all() and abs(axes[0] @ axes[1]) <= 1e-12 * lengths.prod()
    if perpendicular and isinstance(machines[0].space.kernel, RBF):
        products = sum(len(machine.vectors) for machine in machines) * len(us) * len(vs)
        threads = parallel.sharers() if products > _WORTH_SHARING_PRODUCTS else 2
        with parallel.single_threaded_blas(), parallel.one_of(threads):
            return np.stack(
                parallel.share(lambda m: m.rbf_on_plane(origin, axes, us, vs, task), machines)
            )
    return decide_on_grid(partial(decide, machines), len(machines), origin, axes, us, vs, task)
