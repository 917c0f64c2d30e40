"""Sparse rows and precomputed kernels in a project's data."""

from functools import partial

import numpy as np

from svmstudio.core.errors import require
from svmstudio.data.read import limits
from svmstudio.data.table.stored_rows import NO_REFERENCE, KernelRows, SparseRows, StoredRows
from svmstudio.session.project import schema
from svmstudio.session.project.arrays import ArrayReader, ArrayWriter


def pack_stored(rows: StoredRows, arrays: ArrayWriter) -> schema.Sparse | schema.Kernel:
    if isinstance(rows, KernelRows):
        return schema.Kernel(rows.shape[1], arrays.integers(rows.own), arrays.floats(rows.values))
    starts, indices = map(arrays.integers, (rows.matrix.indptr, rows.matrix.indices))
    return schema.Sparse(starts, indices, arrays.floats(rows.matrix.data))


def unpack_stored(stored: schema.Sparse | schema.Kernel, arrays: ArrayReader) -> StoredRows:
    if isinstance(stored, schema.Kernel):
        return arrays.once(stored, partial(_kernel, stored, arrays))
    return arrays.once(stored, partial(_sparse, stored, arrays))


def _kernel(stored: schema.Kernel, arrays: ArrayReader) -> KernelRows:
    own, width = arrays.integers(stored.own), stored.references
    values = arrays.floats(stored.values, len(own) * width).reshape(len(own), width)
    require(((own >= NO_REFERENCE) & (own < width)).all(), "a serial number is out of range")
    require(np.isfinite(values).all(), "a kernel value is not finite")
    return KernelRows(values, own)


def _sparse(stored: schema.Sparse, arrays: ArrayReader) -> SparseRows:
    from scipy.sparse import csr_array

    starts, indices = arrays.integers(stored.starts), arrays.integers(stored.indices)
    values = arrays.floats(stored.values, len(indices))
    whole = len(starts) > 1 and starts[0] == 0 and starts[-1] == len(indices)
    require(whole and (starts[1:] >= starts[:-1]).all(), "sparse rows do not match their cells")
    require(((indices >= 0) & (indices <= limits.MAX_INDEX)).all(), "an index is out of range")
    require(np.isfinite(values).all(), "a sparse value is not finite")
    parts = values, indices.astype(np.int32), starts.astype(np.int32)
    matrix = csr_array(parts, (len(starts) - 1, int(indices.max(initial=0)) + 1))
    require(matrix.has_canonical_format, "a sparse row's indices do not ascend")
    return SparseRows(matrix)
