"""The compiled SMO loop, which alternates between all its rows and a compact copy of a few.

Most steps are among the free rows. On a copy of just their matrix a step costs a fraction as
much, and the other rows catch up afterwards from the cached kernel rows.
"""

import numpy as np

from svmstudio.core.arrays import Floats, Indices
from svmstudio.learners.svm.compiled.compiler import compiled, helper
from svmstudio.learners.svm.compiled.simd import LANES, load, prefetch, store
from svmstudio.learners.svm.compiled.smo_sets import put, take
from svmstudio.learners.svm.compiled.smo_state import (
    BETA,
    FALL_GATE,
    GRADIENT,
    RISE_GATE,
    STATE_ROWS,
)
from svmstudio.learners.svm.compiled.smo_steps import AHEAD, step_until

# What a step costs besides its passes over the rows, as a number of rows.
STEP_OVERHEAD = 60
_FIRST_BURST = 30


@helper
def _find_free(state: Floats, slots: Indices, found: Indices) -> int:
    """List the free rows that are cached, and count them."""
    count = 0
    for k in range(state.shape[1]):
        found[count] = k
        count += state[RISE_GATE, k] + state[FALL_GATE, k] == 0 and slots[k] >= 0
    return count


@helper
def _copy_out(
    state: Floats, cache: Floats, slots: Indices, chosen: Indices, part: Floats, matrix: Floats
) -> None:
    take(state, chosen, part)
    for row in range(len(chosen)):
        source, target = cache[slots[chosen[row]]], matrix[row]
        for k in range(len(chosen)):
            target[k] = source[np.uintp(chosen[k])]
        for k in range(len(chosen), part.shape[1]):
            target[k] = 0.0


@helper
def _copy_back(state: Floats, cache: Floats, slots: Indices, chosen: Indices, part: Floats) -> None:
    gradients = GRADIENT * state.shape[1]
    for first in range(0, len(chosen), 2):
        second = min(first + 1, len(chosen) - 1)
        a = part[BETA, first] - state[BETA, chosen[first]]
        b = part[BETA, second] - state[BETA, chosen[second]] if second > first else 0.0
        row_a, row_b = slots[chosen[first]] * cache.shape[1], slots[chosen[second]] * cache.shape[1]
        if a != 0 or b != 0:
            for k in range(0, state.shape[1], LANES):
                prefetch(cache, row_a + k + AHEAD)
                prefetch(cache, row_b + k + AHEAD)
                shift = load(cache, row_a + k) * a + load(cache, row_b + k) * b
                store(state, gradients + k, load(state, gradients + k) - shift)
    put(state, chosen, part)


@compiled(
    "(f8[:, ::1], f8[:, ::1], intp[::1], intp, boolean, f8, f8, intp, intp,"
    " f8[:, ::1], f8[:, ::1], f8[:, :, ::1], f8[::1])"
)
def run(
    state: Floats,
    cache: Floats,
    slots: Indices,
    filled: int,
    logistic: bool,
    tolerance: float,
    flat: float,
    most_work: int,
    most_rows: int,
    steps: Floats,
    points: Floats,
    panels: Floats,
    stack: Floats,
) -> tuple[int, int, int, bool]:
    """Returns the steps taken, their work in rows visited, `filled`, and whether it converged."""
    size = state.shape[1]
    row_limit = filled + most_rows
    chosen, wanted, in_order = (
        np.empty(size, np.intp),
        np.empty(1, np.intp),
        np.empty(size, np.intp),
    )
    for k in range(size):
        in_order[k] = k
    part, matrix = state, cache
    count = total = work = 0
    goal, burst = tolerance, _FIRST_BURST
    while True:
        price = part.shape[1] + STEP_OVERHEAD
        affordable = max(most_work - work, 0) // price + 1
        before = filled
        taken, filled, violation = step_until(
            part, matrix, in_order if count else slots, filled, logistic, goal, flat,
            affordable if count else min(affordable, burst), row_limit,
            steps, points, panels, stack, wanted,
        )  # fmt: skip
        total, work = total + taken, work + taken * price
        if count:
            _copy_back(state, cache, slots, chosen[:count], part)
            work += count * (count + size // 4)
            part, matrix, goal, count = state, cache, tolerance, 0
            continue
        if not violation > tolerance or work >= most_work or filled >= row_limit:
            return total, work, filled, not violation > tolerance
        free = _find_free(state, slots, chosen)
        width = (free + LANES) // LANES * LANES
        # A large copy is dear, and pays only if the steps go on for long.
        burst = max(_FIRST_BURST, free * free // 400)
        # The copy lives in the cache's unused end, and so within its budget.
        fits = width * (width + STATE_ROWS) <= (len(cache) - filled) * cache.shape[1]
        settled = 2 * taken >= burst and 3 * (filled - before) <= taken
        if fits and settled and free >= 2 and 3 * width < 2 * size:
            spare = cache[filled:].reshape(-1)[: width * (width + STATE_ROWS)].reshape(-1, width)
            part, matrix = spare[:STATE_ROWS], spare[STATE_ROWS:]
            _copy_out(state, cache, slots, chosen[:free], part, matrix)
            goal, count = max(tolerance, 0.1 * violation), free
