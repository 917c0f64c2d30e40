"""Short names for the array types, and helpers that need only NumPy."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

EPSILON = float(np.finfo(np.float64).eps)


def sigmoid(values: Floats) -> Floats:
    return np.exp(-np.logaddexp(0.0, -values))


def row_keys(points: Floats) -> Floats:
    """A number for each row: the same for equal rows, and seldom for others."""
    return np.asarray(np.einsum("ij,j->i", points, np.sqrt(np.arange(2.0, points.shape[1] + 2))))
