"""The Preparation of a column that stands for sparse rows or for a precomputed kernel."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from svmstudio.core.arrays import Floats, Indices
from svmstudio.core.errors import Notice, SVMStudioError
from svmstudio.data.prepare import Preparation, Scale
from svmstudio.data.table.dataset import Column, Dataset
from svmstudio.data.table.stored_rows import (
    NO_REFERENCE,
    Holding,
    KernelRows,
    SparseRows,
    StoredRows,
)

_SCALINGS = {
    "none": "Sparse rows are used as they are, neither centred nor scaled.",
    "standard": "Each column is divided by its standard deviation, but not centred, as that would "
    "fill the sparse rows. Rare columns then weigh much.",
    "range": "Each column is divided by half its range, but not centred, as that would fill the "
    "sparse rows.",
}


@dataclass(frozen=True, eq=False, kw_only=True)
class StoredPreparation(Preparation, ABC):
    """It has no `inputs`, and so no `width`. It makes StoredRows of the one column `name`."""

    __eq__, __hash__ = object.__eq__, object.__hash__
    holding: ClassVar[Holding]

    name: str

    @property
    def feature_names(self) -> tuple[str, ...]:
        return (self.name,)

    def apply(self, columns: Sequence[Column]) -> Any:
        for column in columns:
            if column.name == self.name and column.stored and column.holding == self.holding:
                return self.prepare(column.stored_rows())
        raise SVMStudioError("The model takes only a LIBSVM file like the one that it learnt from.")

    def rows_of(self, columns: Sequence[Column]) -> Any:
        return self.apply(columns)

    @abstractmethod
    def prepare(self, rows: Any) -> StoredRows: ...


@dataclass(frozen=True, eq=False, kw_only=True)
class SparsePreparation(StoredPreparation):
    """An output for each of the ascending `indices` that training saw, divided by its scale.

    With no `scales`, one more output has the length of a row's other cells, so that they count in
    distances, as in LIBSVM. Otherwise it is 0. The training file's indices start at `first`.
    """

    holding = "sparse"

    indices: Indices
    scales: Floats | None
    first: int

    @classmethod
    def of(cls, column: Column, weights: Floats, scale: Scale) -> Self:
        whole: Any = column.stored
        matrix = whole.matrix[column.values.astype(np.intp)]
        indices, places = np.unique(matrix.indices, return_inverse=True)
        scales = None
        if scale != "none":
            scales = _scales(matrix, places, len(indices), weights, scale)
            indices, scales = indices[scales > 0], scales[scales > 0]
        notice = Notice("sparse_scaling", _SCALINGS[scale], "info")
        first = int(whole.matrix.indices.min(initial=1))
        return cls((), (notice,), name=column.name, indices=indices, scales=scales, first=first)

    def prepare(self, rows: SparseRows) -> SparseRows:
        matrix, other = rows.matrix, len(self.indices)
        places = np.searchsorted(self.indices, matrix.indices)
        unseen = np.append(self.indices, -1)[places] != matrix.indices
        places[unseen] = other
        with np.errstate(over="ignore"):  # The model names a row that overflows.
            if self.scales is None:
                values = np.where(unseen, np.square(matrix.data), matrix.data)
            else:
                values = matrix.data / np.append(self.scales, np.inf)[places]
        parts = values, places.astype(np.int32), matrix.indptr
        prepared = SparseRows.of(type(matrix)(parts, shape=(len(rows), other + 1)))
        cells = prepared.matrix.data
        np.sqrt(cells, out=cells, where=prepared.matrix.indices == other)
        return prepared

    def restated(self, rows: Floats, old: Self) -> Floats:
        """Dense rows in the outputs of `old`, as this one would give them."""
        _, mine, theirs = np.intersect1d(self.indices, old.indices, True, return_indices=True)
        restated = np.zeros((len(rows), len(self.indices) + 1))
        restated[:, mine] = rows[:, theirs] * (1 if old.scales is None else old.scales[theirs])
        restated[:, :-1] /= 1 if self.scales is None else self.scales
        return restated


@dataclass(frozen=True, eq=False, kw_only=True)
class KernelPreparation(StoredPreparation):
    """Each row has its kernel values with this many `references`, the training file's rows."""

    holding = "kernel"

    references: int

    def prepare(self, rows: KernelRows) -> KernelRows:
        if rows.shape[1] != self.references:
            raise SVMStudioError(
                f"Each row needs its kernel values with the {self.references:,} training rows, "
                f"but these have {rows.shape[1]:,}."
            )
        return rows


def learn_stored(dataset: Dataset, scale: Scale) -> StoredPreparation | None:
    """None for a table of ordinary columns."""
    if (column := dataset.stored_column) is None:
        return None
    if not isinstance(column.stored, KernelRows):
        return SparsePreparation.of(column, dataset.weights, scale)
    if scale != "none":
        raise SVMStudioError("A precomputed kernel has no columns to scale. Choose no scaling.")
    if (column.stored.own == NO_REFERENCE).any():
        raise SVMStudioError("A precomputed kernel's rows need serial numbers to be learnt from.")
    return KernelPreparation((), name=column.name, references=column.stored.shape[1])


def holding_of(preparation: Preparation) -> Holding:
    return preparation.holding if isinstance(preparation, StoredPreparation) else "columns"


def _scales(matrix: Any, places: Indices, width: int, weights: Floats, scale: Scale) -> Floats:
    """What a table's columns would be divided by. It is 0 for one that does not vary."""
    has_zero = np.bincount(places, minlength=width) < matrix.shape[0]
    low, high = np.where(has_zero, 0.0, np.inf), np.where(has_zero, 0.0, -np.inf)
    np.minimum.at(low, places, matrix.data)
    np.maximum.at(high, places, matrix.data)
    half_range: Floats = high / 2 - low / 2
    if scale == "range":
        return half_range
    # In units of the half range nothing overflows.
    unit = matrix.data / np.where(half_range > 0, half_range, np.inf)[places]
    shares = np.repeat(weights / weights.sum(), np.diff(matrix.indptr))
    means = np.bincount(places, shares * unit, width)
    zeros = has_zero * np.maximum(1 - np.bincount(places, shares, width), 0)
    squares = np.bincount(places, shares * np.square(unit - means[places]), width)
    return np.asarray(half_range * np.sqrt(squares + zeros * np.square(means)))
