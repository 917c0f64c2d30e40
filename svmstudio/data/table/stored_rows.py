"""Rows that are no dense matrix of features: sparse ones, and those of a precomputed kernel."""

from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np

from svmstudio.core.arrays import Floats, Indices
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.lazy import lazy

MAX_SPARSE_CELLS = 2**31 - 1
NO_REFERENCE = -1
# How a table holds its features.
Holding = Literal["columns", "sparse", "kernel"]


@dataclass(frozen=True, eq=False)
class SparseRows:
    """`matrix` is SciPy's csr_array of float64, with sorted indices. Only a file's has zeros."""

    matrix: Any

    @classmethod
    def of(cls, matrix: Any) -> Self:
        """A copy of any sparse or dense matrix."""
        from scipy.sparse import csr_array

        copy = csr_array(matrix, dtype=np.float64, copy=True)
        if copy.nnz > MAX_SPARSE_CELLS:
            raise SVMStudioError(f"There are more than {MAX_SPARSE_CELLS:,} non-zero cells.")
        copy.sum_duplicates()
        copy.eliminate_zeros()
        return cls(copy)

    def __len__(self) -> int:
        return int(self.matrix.shape[0])

    def __getitem__(self, rows: Indices | slice) -> Self:
        return type(self)(self.matrix[rows])

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), int(self.matrix.shape[1])

    @property
    def nbytes(self) -> int:
        return int(self.matrix.data.nbytes + self.matrix.indices.nbytes)

    @lazy
    def squared_lengths(self) -> Floats:
        with np.errstate(over="ignore"):
            return self.row_sums(np.square(self.matrix.data))

    def row_sums(self, cells: Floats) -> Floats:
        """`cells` has a number for each stored cell."""
        starts, sums = self.matrix.indptr, np.zeros(len(self))
        filled = np.flatnonzero(np.diff(starts))
        sums[filled] = np.add.reduceat(cells, starts[filled])
        return sums

    def on_columns(self, columns: Indices) -> Self:
        """Only these ascending columns. SciPy's own indexing takes memory for every column."""
        matrix = self.matrix
        places = np.searchsorted(columns, matrix.indices)
        kept = np.append(columns, -1)[places] == matrix.indices
        starts = np.append(0, np.cumsum(kept))[matrix.indptr]
        parts = matrix.data[kept], places[kept], starts
        return type(self)(type(matrix)(parts, shape=(len(self), len(columns))))

    def first_twins(self) -> Indices:
        """For each row, the first one that is equal to it."""
        with np.errstate(all="ignore"):
            keys = self.row_sums(self.matrix.data * np.sqrt(self.matrix.indices + 2.0))
        _, firsts, groups = np.unique(keys, return_index=True, return_inverse=True)
        twins: Indices = firsts[groups]
        later = np.flatnonzero(twins != np.arange(len(self)))
        differing = later[np.diff((self.matrix[later] - self.matrix[twins[later]]).indptr) > 0]
        twins[differing] = differing
        return twins


@dataclass(frozen=True, eq=False)
class KernelRows:
    """Row i has in `values[i, j]` its kernel value with reference j, and is reference `own[i]`.

    A row that is only to be predicted is no reference, and needs no `own`.
    """

    values: Floats
    own: Indices

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, rows: Indices | slice) -> Self:
        return type(self)(self.values[rows], self.own[rows])

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), self.values.shape[1]

    @property
    def nbytes(self) -> int:
        return self.values.nbytes


StoredRows = SparseRows | KernelRows
