"""From scikit-learn's X, y and sample_weight to what the solver takes."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import issparse
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array

from svmstudio.core.arrays import Floats, Indices
from svmstudio.core.errors import SVMStudioError
from svmstudio.data.table.dataset import sort_classes
from svmstudio.data.table.stored_rows import KernelRows, SparseRows

# The dense solver is quicker on sparse rows that are this small or this full, and no larger.
_FEW_CELLS, _CELLS_FOR_EACH_STORED = 100_000, 3
_SYMMETRY_ROWS = 200


def feature_rows(matrix: Any) -> Floats | SparseRows:
    if not issparse(matrix):
        return np.asarray(matrix)
    if np.prod(matrix.shape, dtype=float) <= max(_FEW_CELLS, _CELLS_FOR_EACH_STORED * matrix.nnz):
        return np.asarray(matrix.toarray())
    return SparseRows.of(matrix)


def are_clean(X: Any, y: Any) -> bool:
    """Whether scikit-learn's checks, which take longer than a small fit, would change nothing."""
    if type(X) is not np.ndarray or type(y) is not np.ndarray or X.ndim != 2 or not X.size:
        return False
    are_labels = y.shape == X.shape[:1] and y.dtype.kind in "biuU"
    return are_labels and X.dtype == np.float64 and bool(np.isfinite(X).all())


def kernel_values(matrix: Any, rows: int, references: int) -> Floats:
    """What a callable kernel returned."""
    values: Floats = check_array(
        matrix.toarray() if issparse(matrix) else matrix, dtype=np.float64, input_name="the kernel"
    )
    if values.shape != (rows, references):
        raise SVMStudioError(
            f"The kernel must give a matrix of shape {rows, references}, not {values.shape}."
        )
    return values


def training_kernel_rows(values: Floats) -> KernelRows:
    if values.shape[0] != values.shape[1]:
        raise SVMStudioError(f"A precomputed kernel must be a square matrix, not {values.shape}.")
    sample = values[:: 1 + len(values) // _SYMMETRY_ROWS]
    if not np.allclose(sample, values.T[:: 1 + len(values) // _SYMMETRY_ROWS], 1e-9, 1e-12):
        # The dual sees only the symmetric part, and SMO would circle on the rest.
        values = (values + values.T) / 2
    return KernelRows(values, np.arange(len(values)))


def encode(targets: NDArray[Any]) -> tuple[NDArray[Any], Indices]:
    """The classes in their canonical order, and each row's position among them."""
    if targets.dtype.kind not in "biuU":
        check_classification_targets(targets)
    classes, labels = np.unique(targets, return_inverse=True)
    if not isinstance(classes[0], str):
        return classes, labels
    order = np.searchsorted(classes, np.array(sort_classes(classes.tolist()), classes.dtype))
    if (order != np.arange(len(order))).any():
        warnings.warn(
            "These labels read as numbers, and are sorted as numbers. scikit-learn's "
            "ranking metrics and calibration sort them as text: convert them to numbers for those.",
            stacklevel=3,
        )
    return classes[order], np.argsort(order)[labels]


def row_weights(sample_weight: ArrayLike | None, count: int) -> Floats:
    if sample_weight is None:
        return np.ones(count)
    weights: Floats = check_array(
        np.full(count, sample_weight) if np.isscalar(sample_weight) else sample_weight,
        dtype=np.float64,
        ensure_2d=False,
        input_name="sample_weight",
    )
    if weights.shape != (count,):
        raise SVMStudioError(f"sample_weight has shape {weights.shape}, but X has {count} rows.")
    if not (weights > 0).any():
        raise SVMStudioError("No sample weight is above zero, so there is nothing to learn from.")
    if (weights < 0).any():
        warnings.warn("Rows with a negative sample weight are left out.", stacklevel=3)
    return np.maximum(weights, 0.0)
