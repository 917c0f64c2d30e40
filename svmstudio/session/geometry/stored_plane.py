"""Planes through sparse rows, or through a precomputed kernel's feature space."""

from dataclasses import dataclass, field
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from svmstudio.core.errors import SVMStudioError
from svmstudio.data.prepare import Preparation
from svmstudio.data.prepare_stored import SparsePreparation
from svmstudio.data.table.dataset import Dataset
from svmstudio.data.table.stored_rows import SparseRows, StoredRows
from svmstudio.learners.predictor import OnPlane, Predictor
from svmstudio.session.geometry.projection import Basis, Projection
from svmstudio.session.geometry.slices import Slice
from svmstudio.session.geometry.view import Points

_NO_COLUMNS = "This needs a table of columns, not sparse rows or a precomputed kernel."


def cells_of(rows: StoredRows) -> Any:
    """The matrix whose product with a direction gives each row's place along it."""
    return rows.matrix if isinstance(rows, SparseRows) else rows.values


@dataclass(frozen=True, eq=False)
class StoredBasis(Basis):
    """`origin` is the centre's own place. `as_rows` has the centre and the directions as rows.

    The plane is moved `height` away from the centre, along a column that no row has.
    """

    as_rows: Points
    height: float

    def project(self, dataset: Dataset) -> Points:
        rows: Any = self.preparation.apply(dataset.columns)
        return np.asarray(cells_of(rows) @ self.directions.T - self.origin)


@dataclass(frozen=True, eq=False)
class StoredProjection(Projection):
    basis: StoredBasis
    _seen: WeakKeyDictionary[Predictor, Predictor] = field(
        default_factory=WeakKeyDictionary, init=False
    )

    def seen(self, model: Predictor) -> Predictor:
        if isinstance(now := model.preparation, OnPlane):
            return model
        if model not in self._seen:
            rows, before = self.basis.as_rows, self.basis.preparation
            if isinstance(now, SparsePreparation) and now is not before:
                assert isinstance(before, SparsePreparation)
                rows = now.restated(rows, before)
            self._seen[model] = model.on_plane(rows, self.basis.height)
        return self._seen[model]

    def embed(self, preparation: Preparation, places: Points) -> Points:
        if not isinstance(preparation, OnPlane):
            raise SVMStudioError(_NO_COLUMNS)
        return np.asarray(preparation.spanning[0] + places @ preparation.spanning[1:])


class NoSlice(Slice):
    """Stands where a table's slice would, until the projection is ready."""

    @property
    def is_whole(self) -> bool:
        return False

    def locate(self, dataset: Dataset) -> Points:
        return np.full((len(dataset), 2), np.nan)

    def embed(self, preparation: Preparation, places: Points) -> Points:
        raise SVMStudioError(_NO_COLUMNS)
