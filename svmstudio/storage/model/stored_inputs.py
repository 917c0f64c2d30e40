"""A model's one column of sparse rows or kernel values: in its file, and given from Python."""

from typing import Any

import numpy as np

from svmstudio.core.errors import SVMStudioError, require
from svmstudio.data.prepare_stored import KernelPreparation, SparsePreparation, StoredPreparation
from svmstudio.data.table.stored_rows import NO_REFERENCE, KernelRows, SparseRows, StoredRows
from svmstudio.storage.model import schema


def column_of(used: StoredPreparation) -> schema.Sparse | schema.Kernel:
    if isinstance(used, KernelPreparation):
        return schema.Kernel(used.name, used.references)
    assert isinstance(used, SparsePreparation)
    scales = None if used.scales is None else used.scales.tolist()
    return schema.Sparse(used.name, used.first, used.indices.tolist(), scales)


def preparation_of(column: schema.Sparse | schema.Kernel) -> StoredPreparation:
    if isinstance(column, schema.Kernel):
        return KernelPreparation((), name=column.name, references=column.references)
    indices = np.array(column.indices, np.intp)
    scales = None if column.scales is None else np.array(column.scales, np.float64)
    require((np.diff(indices) > 0).all(), "its indices do not ascend")
    require(scales is None or len(scales) == len(indices), "an index lacks its scale")
    return SparsePreparation(
        (), name=column.name, indices=indices, scales=scales, first=column.first
    )


def prepared_matrix(given: Any, used: StoredPreparation) -> StoredRows:
    """A matrix's first column is the training file's first index, or its first serial number."""
    from scipy.sparse import csr_array, issparse

    try:
        given = given if issparse(given) else np.asarray(given, np.float64)
    except (TypeError, ValueError):
        given = np.empty(0)
    if given.ndim != 2 or given.dtype.kind not in "biuf":
        raise SVMStudioError("Give the rows as a matrix of numbers: SciPy's, or a 2-D array.")
    rows: StoredRows
    if isinstance(used, SparsePreparation):
        matrix = SparseRows.of(given).matrix
        parts = matrix.data, matrix.indices.astype(np.intp) + used.first, matrix.indptr
        rows = SparseRows(csr_array(parts, (matrix.shape[0], matrix.shape[1] + used.first)))
        cells = matrix.data
    else:
        cells = np.asarray(given.toarray() if issparse(given) else given, np.float64)
        rows = KernelRows(cells, np.full(len(cells), NO_REFERENCE))
    if not np.isfinite(cells).all():
        raise SVMStudioError("The rows hold NaN or infinity, and this model fills no gaps.")
    return used.prepare(rows)
