"""Compiled kernel values, a tile of up to four rows by TILE columns at a time.

The columns' points come packed in `panels` of shape (count / PANEL, width, PANEL), so that one
coordinate of many points is one load. Distances are taken from differences, never from norms,
which would cancel on large offsets.
"""

import numpy as np

from svmstudio.core.arrays import Floats, Indices
from svmstudio.learners.svm.compiled import simd, simd_maths
from svmstudio.learners.svm.compiled.compiler import compiled, helper
from svmstudio.learners.svm.compiled.simd import LANES, load, spread, store
from svmstudio.learners.svm.compiled.simd_maths import Vector
from svmstudio.learners.svm.kernels import program as op

PANEL = 2 * LANES
TILE = 128
ROWS = 4
LEVEL = ROWS * TILE
TILE_PANELS = TILE // PANEL


@helper
def _tally(total: Vector, x: Vector, z: float, distance: bool) -> Vector:
    if distance:
        difference = x - z
        return total + difference * difference
    return total + x * z


@helper
def _compare(
    points: Floats,
    rows: Indices,
    panels: Floats,
    first: int,
    count: int,
    start: int,
    stop: int,
    distance: bool,
    stack: Floats,
    top: int,
) -> None:
    """Dot products or squared distances of one row or four with `count` panels."""
    stride = count * PANEL
    for panel in range(count):
        source = (first + panel) * panels.shape[1] * PANEL
        target = top + panel * PANEL
        a0 = a1 = b0 = b1 = c0 = c1 = d0 = d1 = spread(0.0)
        if len(rows) == 1:
            a = points[rows[0]]
            for k in range(np.uintp(start), np.uintp(stop)):
                a0 = _tally(a0, load(panels, source + np.intp(k) * PANEL), a[k], distance)
                a1 = _tally(a1, load(panels, source + np.intp(k) * PANEL + LANES), a[k], distance)
        else:
            last = len(rows) - 1
            a, b = points[rows[0]], points[rows[1]]
            c, d = points[rows[min(2, last)]], points[rows[last]]
            for k in range(np.uintp(start), np.uintp(stop)):
                x0 = load(panels, source + np.intp(k) * PANEL)
                x1 = load(panels, source + np.intp(k) * PANEL + LANES)
                a0, a1 = _tally(a0, x0, a[k], distance), _tally(a1, x1, a[k], distance)
                b0, b1 = _tally(b0, x0, b[k], distance), _tally(b1, x1, b[k], distance)
                c0, c1 = _tally(c0, x0, c[k], distance), _tally(c1, x1, c[k], distance)
                d0, d1 = _tally(d0, x0, d[k], distance), _tally(d1, x1, d[k], distance)
            store(stack, target + stride, b0)
            store(stack, target + stride + LANES, b1)
            store(stack, target + 2 * stride, c0)
            store(stack, target + 2 * stride + LANES, c1)
            store(stack, target + 3 * stride, d0)
            store(stack, target + 3 * stride + LANES, d1)
        store(stack, target, a0)
        store(stack, target + LANES, a1)


@helper
def _transform(operation: int, a: float, b: float, stack: Floats, top: int, size: int) -> None:
    """Apply a step to the values at `top`. A second operand lies one level above."""
    if operation == op.EXP:
        for i in range(top, top + size, PANEL):
            x0, x1 = load(stack, i) * a, load(stack, i + LANES) * a
            store(stack, i, simd_maths.exp(x0))
            store(stack, i + LANES, simd_maths.exp(x1))
        return
    for i in range(top, top + size, LANES):
        x = load(stack, i)
        if operation == op.AFFINE:
            x = x * a + b
        elif operation == op.ADD:
            x = x + load(stack, i + LEVEL)
        elif operation == op.MULTIPLY:
            x = x * load(stack, i + LEVEL)
        elif operation == op.SQRT:
            x = simd.sqrt(x)
        elif operation == op.TANH:
            x = simd_maths.tanh(x)
        elif operation == op.SPLINE:
            x = x * (a * a)
            x = 0.5 * x * simd_maths.log(x)
        elif operation == op.LOG:
            x = simd_maths.checked_log(x)
        elif a == 0 or a != int(a):
            x = simd_maths.exp(simd_maths.checked_log(x) * a)
        else:
            base = x
            for _ in range(int(abs(a)) - 1):
                x = x * base
            if a < 0:
                x = 1.0 / x
        store(stack, i, x)


@compiled(
    "(f8[:, ::1], f8[:, ::1], intp[::1], f8[:, :, ::1], intp, intp,"
    " f8[::1], intp[::1], f8[:, ::1], f8[::1])"
)
def evaluate(
    steps: Floats,
    points: Floats,
    rows: Indices,
    panels: Floats,
    first: int,
    stop: int,
    weights: Floats,
    slots: Indices,
    out: Floats,
    stack: Floats,
) -> None:
    """K(points[rows], the points of panels first to stop), stored or summed.

    With `slots`, row r goes to out[slots[r]]. Without, Σ weights[r]·row r is added to out[0].
    """
    for panel in range(first, stop, TILE_PANELS):
        count = min(TILE_PANELS, stop - panel)
        stride = count * PANEL
        for row in range(0, len(rows), ROWS):
            group = rows[row : row + ROWS]
            top = -LEVEL
            for step in range(len(steps)):
                operation, a, b = int(steps[step, 0]), steps[step, 1], steps[step, 2]
                if operation == op.DOT or operation == op.SQUARED_DISTANCE:
                    top += LEVEL
                    distance = operation == op.SQUARED_DISTANCE
                    _compare(
                        points, group, panels, panel, count, int(a), int(b), distance, stack, top
                    )
                else:
                    if operation == op.ADD or operation == op.MULTIPLY:
                        top -= LEVEL
                    _transform(operation, a, b, stack, top, len(group) * stride)
            for r in range(len(group)):
                if len(slots):
                    target = slots[row + r] * out.shape[1] + panel * PANEL
                    for i in range(0, stride, LANES):
                        store(out, target + i, load(stack, r * stride + i))
                else:
                    target, weight = panel * PANEL, weights[row + r]
                    for i in range(0, stride, LANES):
                        total = load(out, target + i) + load(stack, r * stride + i) * weight
                        store(out, target + i, total)


@compiled("(f8[:, ::1], intp[::1], intp[::1], intp[::1])")
def mirror(matrix: Floats, slots: Indices, sources: Indices, targets: Indices) -> None:
    """By symmetry, fill in the `sources` columns of the `targets` rows. Row k is at slots[k]."""
    for start in range(0, len(sources), 64):
        for target in targets:
            row = matrix[slots[target]]
            for source in sources[start : start + 64]:
                row[source] = matrix[slots[source], target]


@compiled("(f8[:, ::1], f8[::1], f8[::1], f8[::1])")
def transform(steps: Floats, source: Floats, out: Floats, stack: Floats) -> None:
    """Apply steps that take one operand each. The length is a multiple of PANEL."""
    for start in range(0, len(source), LEVEL):
        size = min(LEVEL, len(source) - start)
        for i in range(0, size, LANES):
            store(stack, i, load(source, start + i))
        for step in range(len(steps)):
            _transform(int(steps[step, 0]), steps[step, 1], steps[step, 2], stack, 0, size)
        for i in range(0, size, LANES):
            store(out, start + i, load(stack, i))


@compiled("(f8[:, ::1], intp[::1], f8[:, ::1])")
def gather(matrix: Floats, rows: Indices, out: Floats) -> None:
    """Copy these rows and columns to the start of `out`, and clear the padding beside them."""
    for row in range(len(rows)):
        source, target = matrix[rows[row]], out[row]
        for k in range(len(rows)):
            target[k] = source[np.uintp(rows[k])]
        for k in range(len(rows), len(target)):
            target[k] = 0.0
