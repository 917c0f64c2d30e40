"""A model's machines, evaluated together. Two hundred classes make 19,900 of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from svmstudio.core import parallel
from svmstudio.core.arrays import Floats, Indices, blocks, rows_in_a_block
from svmstudio.core.lazy import lazy
from svmstudio.core.tasks import Task
from svmstudio.learners.svm import machine
from svmstudio.learners.svm.machine import Machine

# Up to this many machines, a call for each costs less than setting up one product for all.
_FEW = 50
# On fewer places than this, the calls cost more than a plane's short cut saves.
_WORTH_A_PLANE = 1000

_Sums = Callable[[Floats, Task], Floats]


@dataclass(frozen=True, eq=False)
class MachineSet:
    machines: Sequence[Machine]

    def decide(self, points: Floats, task: Task) -> Floats:
        """f of each machine (rows of the result) at each point."""
        if self._joint is None:
            return machine.decide(self.machines, points, task)
        sums, values_a_row = self._joint
        decisions = np.empty((len(self.machines), len(points)))
        for part in blocks(len(points), rows_in_a_block(max(values_a_row, len(self.machines)))):
            task.check()
            with np.errstate(all="ignore"), parallel.single_threaded_blas():
                decisions[:, part] = machine.resolved(sums(points[part], task), self._resolutions)
        return decisions

    def decide_plane(
        self, origin: Floats, axes: Floats, us: Floats, vs: Floats, task: Task
    ) -> Floats:
        """f of each machine at origin + u·axes[0] + v·axes[1], as (machines, vs, us)."""
        if len(us) * len(vs) >= _WORTH_A_PLANE or self._joint is None:
            return machine.decide_plane(self.machines, origin, axes, us, vs, task)
        return np.stack(
            [self.decide(origin + us[:, None] * axes[0] + v * axes[1], task) for v in vs], axis=1
        )

    @lazy
    def _resolutions(self) -> Floats:
        return np.array([[each.resolution] for each in self.machines])

    @lazy
    def _joint(self) -> tuple[_Sums, int] | None:
        """What gives every f as one product, and how many values it holds for a row."""
        if len(self.machines) <= _FEW and not _have_the_same_vectors(self.machines):
            return None
        if all(each.normal is not None for each in self.machines):
            return _by_normals(self.machines)
        if all(each.normal is None and each.space.origin is None for each in self.machines):
            return _by_shared_vectors(self.machines)
        return None


def shared_vectors(machines: Sequence[Machine]) -> tuple[Floats, list[Indices]]:
    """Each distinct support vector once, and every machine's positions among them."""
    places: dict[bytes, int] = {}
    supports = [
        np.array([places.setdefault(row.tobytes(), len(places)) for row in m.vectors], np.intp)
        for m in machines
    ]
    vectors = np.frombuffer(b"".join(places), np.float64)
    return vectors.reshape(len(places), machines[0].vectors.shape[1]), supports


def coefficient_matrix(machines: Sequence[Machine], supports: list[Indices], vectors: int) -> Any:
    """A sparse row for each machine, with its coefficients in the columns of its `supports`."""
    from scipy.sparse import csr_array

    starts = np.cumsum([0, *map(len, supports)])
    entries = np.concatenate([each.net_coefficients for each in machines])
    return csr_array((entries, np.concatenate(supports), starts), (len(machines), vectors))


def _have_the_same_vectors(machines: Sequence[Machine]) -> bool:
    """As those of an approximate model do."""
    first, *others = machines
    return bool(others) and all(np.array_equal(first.vectors, each.vectors) for each in others)


def _by_normals(machines: Sequence[Machine]) -> tuple[_Sums, int]:
    """Rows are centred on the first machine's origin, and the biases make up the difference."""
    space = machines[0].space
    normals = np.array([each.normal for each in machines])
    zero = np.zeros(normals.shape[1])
    origins = np.array([zero if m.space.origin is None else m.space.origin for m in machines])
    shifts = np.einsum("ij,ij->i", normals, origins[0] - origins)
    biases = (np.array([each.bias for each in machines]) + shifts)[:, None]
    return lambda points, _: normals @ space.gram(points).points.T + biases, len(zero)


def _by_shared_vectors(machines: Sequence[Machine]) -> tuple[_Sums, int]:
    """A support vector serves many machines, and its kernel values are computed once."""
    space, (vectors, supports) = machines[0].space, shared_vectors(machines)
    sources = space.gram(vectors).points
    weights = coefficient_matrix(machines, supports, len(vectors))
    matrix = weights.toarray() if _have_the_same_vectors(machines) else weights
    biases = np.array([[each.bias] for each in machines])

    def sums(points: Floats, task: Task) -> Floats:
        values: Floats = matrix @ space.gram(points).against(sources, task)
        values += biases
        return values

    return sums, max(sources.shape)
