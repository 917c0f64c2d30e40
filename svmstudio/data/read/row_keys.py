"""Hashes that are equal for rows with equal features, in one table or across two."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from svmstudio.core.arrays import Floats
from svmstudio.data.read.table import Table
from svmstudio.data.table.dataset import Column
from svmstudio.data.table.spelling import plain
from svmstudio.data.table.stored_rows import SparseRows

Keys = NDArray[np.uint64]

_MIXER = np.uint64(0x9E3779B97F4A7C15)
_SPARSE_PARTS, _SPARSE_ROWS_AT_ONCE = 3, 2000


def compared_columns(table: Table) -> list[Column]:
    """The features. Sparse rows and a kernel's are given columns that tell them apart."""
    if table.holding == "columns":
        pairs = zip(table.columns, table.roles, strict=True)
        return [column for column, role in pairs if role == "feature" and column.kind != "text"]
    rows = table.columns[-1].stored_rows()
    if isinstance(rows, SparseRows):
        starts = range(0, len(rows), _SPARSE_ROWS_AT_ONCE)
        values = np.vstack([_parts(rows[at : at + _SPARSE_ROWS_AT_ONCE]) for at in starts])
    else:
        values = rows.values
    return [Column(f"{table.holding} {at}", cells) for at, cells in enumerate(values.T)]


def row_keys(count: int, columns: list[Column]) -> Keys:
    """With no columns, no two rows are alike."""
    keys = np.arange(count, dtype=np.uint64)
    for latest in keys_so_far(count, columns):
        keys = latest
    return keys


def keys_so_far(count: int, columns: list[Column]) -> Iterator[Keys]:
    """Of the first column, of the first two, and so on."""
    keys = np.zeros(count, np.uint64)
    for column in columns:
        if column.kind == "number":  # Adding 0 makes -0 equal to 0.
            cells = np.where(np.isnan(column.values), np.inf, column.values + 0.0)
        else:  # By spelling, since a second file numbers its categories otherwise.
            cells = np.array([*(hash(plain(level)) for level in column.levels), 0])[column.codes()]
        keys = _mixed(keys ^ cells.view(np.uint64))
        yield keys


def _parts(rows: SparseRows) -> Floats:
    """A row's non-zero cells are dealt in turn to a few parts, and each part sums their hashes."""
    matrix = SparseRows.of(rows.matrix).matrix
    row_of = np.repeat(np.arange(len(rows)), np.diff(matrix.indptr))
    part_of = (np.arange(matrix.nnz) - matrix.indptr[row_of]) % _SPARSE_PARTS
    hashes = _mixed(_mixed(matrix.indices.astype(np.uint64)) ^ matrix.data.view(np.uint64))
    sums = np.bincount(row_of * _SPARSE_PARTS + part_of, hashes, len(rows) * _SPARSE_PARTS)
    return np.asarray(sums, np.float64).reshape(-1, _SPARSE_PARTS)


def _mixed(keys: Keys) -> Keys:
    keys = (keys ^ keys >> np.uint64(32)) * _MIXER
    return (keys ^ keys >> np.uint64(29)) * _MIXER
