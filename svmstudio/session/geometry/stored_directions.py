"""Directions to project sparse rows on, or the points of a kernel's feature space."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from svmstudio.core.tasks import Task
from svmstudio.data.prepare import Preparation
from svmstudio.data.table.dataset import Column
from svmstudio.data.table.stored_rows import KernelRows, SparseRows
from svmstudio.learners.predictor import Predictor
from svmstudio.session.geometry.stored_plane import StoredBasis, cells_of
from svmstudio.session.geometry.view import Points

# So few rows are decomposed directly.
_FEW_ROWS = 50
_TOLERANCE = 1e-4


class StoredSpread:
    """A direction has a weight for each sparse column, or for each of a kernel's references."""

    def __init__(self, preparation: Preparation, column: Column) -> None:
        self._preparation, self._whole = preparation, column.stored
        rows: Any = preparation.apply([column])
        self.rows = rows
        self._cells, count = cells_of(self.rows), len(self.rows)
        self._centre = self._sum_of_rows(np.full(count, 1 / count))
        if isinstance(self.rows, SparseRows):
            squares = self.rows.squared_lengths
        else:
            squares = self._cells[np.arange(count), self.rows.own]
        self.variance = max(float(squares.mean() - self._dot(self._centre, self._centre)), 0.0)

    def separating(self, model: Predictor) -> list[Points]:
        """The one or two mixtures of the classes' w along which the rows differ most."""
        normals = model.class_normals()
        places = self._cells @ normals.T
        places = places if isinstance(places, np.ndarray) else places.toarray()
        _, sizes, mixes = np.linalg.svd(places - places.mean(axis=0), full_matrices=False)
        mixes = mixes[sizes > 1e-9 * sizes[0]][:2]
        mixes *= np.where(mixes[:, -1:] < 0, -1, 1)  # of two classes, the positive is to the right
        return self._perpendicular(mixes @ normals)

    def completed(self, directions: list[Points], task: Task) -> StoredBasis:
        """These perpendicular unit vectors, and then the widest spread beside them.

        Its height is the rows' usual distance from the plane through their centre.
        """
        pair = self._perpendicular([*directions, *self._widest(directions, task)])
        pair += [np.zeros_like(self._centre)] * (2 - len(pair))
        shown = sum(float(self._along(direction).var()) for direction in pair)
        as_rows = np.array([self._as_row(each) for each in (self._centre, *pair)])
        height = max(self.variance - shown, 0.0) ** 0.5
        return StoredBasis(self._preparation, pair @ as_rows[0], np.array(pair), as_rows, height)

    def _widest(self, beside: list[Points], task: Task) -> list[Points]:
        from scipy.sparse.linalg import LinearOperator, eigsh

        count, wanted = len(self.rows), 2 - len(beside)
        taken = np.array([self._along(direction) for direction in beside]).reshape(-1, count)

        def times_gram(shares: Points) -> Points:
            task.check()
            products = self._along(self._sum_of_rows(shares - shares.mean()))
            return np.asarray(products - (taken @ shares) @ taken)

        start = np.random.default_rng(0).normal(size=count)
        if not wanted or np.abs(times_gram(start)).max() <= 1e-12 * self.variance:
            return []
        if count <= _FEW_ROWS:
            found = np.linalg.eigh([times_gram(each) for each in np.eye(count)])[1][:, -wanted:]
        else:
            gram = LinearOperator((count, count), times_gram, dtype=float)
            found = eigsh(gram, wanted, which="LA", v0=start, tol=_TOLERANCE)[1]
        # Each points to the rows' longer tail, so that it does not flip from one fit to the next.
        upright = (each * np.copysign(1, np.sum(each**3)) for each in found.T[::-1])
        return [self._sum_of_rows(shares - shares.mean()) for shares in upright]

    def _perpendicular(self, directions: Iterable[Points]) -> list[Points]:
        found: list[Points] = []
        for direction in directions:
            rest = direction - sum(self._dot(direction, each) * each for each in found)
            if (square := self._dot(rest, rest)) > 1e-10 * abs(self._dot(direction, direction)):
                found.append(rest / square**0.5)
        return found

    def _along(self, direction: Points) -> Points:
        places = self._cells @ direction
        return np.asarray(places - places.mean())

    def _sum_of_rows(self, shares: Points) -> Points:
        if isinstance(self.rows, SparseRows):
            return np.asarray(shares @ self._cells)
        return np.bincount(self.rows.own, shares, self.rows.shape[1]).astype(float)

    def _as_row(self, direction: Points) -> Points:
        if isinstance(whole := self._whole, KernelRows):
            return direction[whole.own] @ whole.values
        return direction

    def _dot(self, one: Points, other: Points) -> float:
        return float(one @ self._as_row(other))
