"""One fitted function f(x) = b + Σ βᵢK(xᵢ, x), and its evaluation."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from svmstudio.engine import parallel
from svmstudio.engine.arrays import Floats
from svmstudio.engine.gram import Gram
from svmstudio.engine.kernels import RBF
from svmstudio.engine.solver import Solution
from svmstudio.engine.space import Space
from svmstudio.tasks import Task

_CHUNK_CELLS = 2_000_000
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
        return cls(
            rows.space,
            rows.points.take(support, axis=0),
            coefficients,
            solution.certificate.bias,
            normal,
        )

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
            return np.asarray(np.einsum("ij,j->i", targets.points, self.normal) + self.bias)
        sources = self.space.gram(self.vectors).points
        return (
            targets.combine(sources, np.arange(len(sources)), self.coefficients, task) + self.bias
        )

    def rbf_on_plane(
        self, origin: Floats, axes: Floats, us: Floats, vs: Floats, task: Task
    ) -> Floats:
        """With perpendicular axes each bump is a function of u times a function of v."""
        assert isinstance(self.space.kernel, RBF)
        gamma = self.space.kernel.gamma
        offsets = self.vectors - origin
        lengths = np.square(axes).sum(axis=1)
        centres = offsets @ axes.T / lengths
        weights = self.coefficients
        if len(origin) > 2:
            weights = weights * _bump(gamma, np.linalg.norm(offsets - centres @ axes, axis=1))
        field = np.full((len(vs), len(us)), self.bias)
        for start in range(0, len(weights), _PLANE_VECTORS):
            task.check()
            part = slice(start, start + _PLANE_VECTORS)
            across = _bump(gamma * lengths[0], centres[part, 0, None] - us)
            up = _bump(gamma * lengths[1], vs[:, None] - centres[part, 1].copy())
            up *= weights[part]
            field += up @ across
        return field


def _bump(gamma: float, distances: Floats) -> Floats:
    """It overwrites `distances`."""
    distances *= distances
    distances *= -gamma
    # The floor keeps products of three bumps out of the slow subnormal range.
    return np.exp(np.maximum(distances, -150.0, out=distances), out=distances)


def decide(machines: Sequence[Machine], points: Floats, task: Task) -> Floats:
    """f of each machine (rows of the result) at each point."""
    decisions = np.empty((len(machines), len(points)))
    space = machines[0].space
    width = max((len(m.normal) for m in machines if m.normal is not None), default=points.shape[1])
    stride = max(_CHUNK_CELLS // max(width, 1), 1)
    for start in range(0, len(points), stride):
        part = slice(start, start + stride)
        common = space.gram(points[part]) if space.origin is None else None

        def run(index: int, part: slice = part, common: Gram | None = common) -> None:
            task.check()
            machine = machines[index]
            shares_space = common is not None and machine.space.origin is None
            targets = common if common and shares_space else machine.space.gram(points[part])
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
    field = np.empty((len(machines), len(vs), len(us)))
    line = origin + us[:, None] * axes[0]
    stride = max(_CHUNK_CELLS // max(line.size, 1), 1)
    for start in range(0, len(vs), stride):
        grid = line + vs[start : start + stride, None, None] * axes[1]
        values = decide(machines, grid.reshape(-1, len(origin)), task)
        field[:, start : start + stride] = values.reshape(len(machines), -1, len(us))
    return field
