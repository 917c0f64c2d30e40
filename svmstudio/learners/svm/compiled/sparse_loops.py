"""Compiled loops over sparse rows."""

import numpy as np
from numpy.typing import NDArray

from svmstudio.core.arrays import Floats, Indices
from svmstudio.learners.svm.compiled.compiler import compiled

Positions = NDArray[np.uint32]
# SciPy's compressed form: where each row starts, and its cells' columns and values.
Compressed = tuple[Positions, Positions, Floats]
_COMPRESSED = "Tuple((u4[::1], u4[::1], f8[::1]))"


@compiled(f"({_COMPRESSED}, intp[::1], {_COMPRESSED}, f8[:, ::1])")
def add_dots(sources: Compressed, rows: Indices, by_column: Compressed, out: Floats) -> None:
    """Add to out[r, j] the dot product of sources[rows[r]] with row j of a transposed matrix."""
    starts, columns, values = sources
    column_starts, holders, held = by_column
    for r in range(len(rows)):
        target = out[r]
        for cell in range(starts[rows[r]], starts[rows[r] + 1]):
            column, value = columns[cell], values[cell]
            for other in range(column_starts[column], column_starts[column + 1]):
                target[holders[other]] += value * held[other]


@compiled(f"({_COMPRESSED}, intp[::1], f8[:, ::1], f8[::1], f8[::1], f8[::1], f8, f8)")
def descend(
    matrix: Compressed,
    order: Indices,
    terms: Floats,
    beta: Floats,
    gradients: Floats,
    normal: Floats,
    bias: float,
    stiffness: float,
) -> float:
    """Optimise each β of `order` in turn, keeping w. Returns the intercept, which follows Σβ.

    `terms` has each row's sign, bounds, ridge and squared length. `gradients` gets what each row
    saw before its step.
    """
    starts, columns, values = matrix
    for row in order:
        sign, lower, upper, ridge, length = terms[row]
        output = 0.0
        for cell in range(starts[row], starts[row + 1]):
            output += values[cell] * normal[columns[cell]]
        gradients[row] = gradient = sign - ridge * beta[row] - output - bias
        new = min(max(beta[row] + gradient / (length + ridge + stiffness), lower), upper)
        change = new - beta[row]
        if change != 0:
            beta[row] = new
            bias += stiffness * change
            for cell in range(starts[row], starts[row + 1]):
                normal[columns[cell]] += change * values[cell]
    return bias
