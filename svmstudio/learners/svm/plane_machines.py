"""Machines of a few columns that have a StoredModel's values on the canvas's plane.

Each function also gives the plane's origin and two axes in those columns.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from svmstudio.core.arrays import Floats
from svmstudio.learners.svm.kernels.kernels import Linear
from svmstudio.learners.svm.machine import Machine
from svmstudio.learners.svm.solver.space import Space
from svmstudio.learners.svm.solver.stored_kernels import OnSparse, row_numbers


def flat_machines(
    machines: Sequence[Machine], kernel: Any, spanning: Floats, coefficients: Any
) -> tuple[Floats, tuple[Machine, ...]]:
    """For the linear kernel, or a precomputed one in its own space."""
    is_sparse = isinstance(kernel, OnSparse)
    dots = kernel.rows.matrix @ spanning.T if is_sparse else spanning.T[kernel.rows.own]
    flat, none = Space(Linear(), True, None), np.empty((0, 2))
    return np.eye(3, 2, -1), tuple(
        Machine(flat, none, np.empty(0), machine.bias + sums[0], sums[1:])
        for machine, sums in zip(machines, coefficients @ dots, strict=True)
    )


def curved_machines(
    machines: Sequence[Machine], kernel: OnSparse, spanning: Floats, height: float
) -> tuple[Floats, tuple[Machine, ...]]:
    """A vector's part in the plane's span and the length of the rest keep every distance."""
    axes = np.linalg.qr(spanning.T)[0]
    inside = kernel.rows.matrix @ axes
    rest = np.maximum(kernel.rows.squared_lengths - np.square(inside).sum(axis=1), 0) ** 0.5
    vectors = np.column_stack([inside, rest, np.zeros(len(rest))])
    space = Space(kernel.base, False, None)
    return np.column_stack([spanning @ axes, np.zeros(3), [height, 0, 0]]), tuple(
        Machine(space, vectors[row_numbers(m.vectors)], m.net_coefficients, m.bias, None)
        for m in machines
    )
