"""An active-set method for the hinge problem, on SMO's state and its cached kernel rows.

At a large C, SMO takes hundreds of steps for each free row. Here all the free rows move at once
towards their optimum, and any that meets a bound leaves. Once there, the worst violators join.
The Cholesky factor of the members' matrix follows each change (Scheinberg, 2006).

The steps keep to the bounds and the gradient follows them, so SMO can judge the result and
finish it.
"""

import math

import numpy as np

from svmstudio.core.arrays import Floats, Indices
from svmstudio.learners.svm.compiled.compiler import compiled, helper
from svmstudio.learners.svm.compiled.simd import LANES, load, prefetch, spread, store
from svmstudio.learners.svm.compiled.smo_state import (
    BETA,
    CRUMB,
    FALL_GATE,
    GRADIENT,
    LOWER,
    RISE_GATE,
    UPPER,
)
from svmstudio.learners.svm.compiled.smo_steps import AHEAD

# The factor U is upper triangular, with zeros all around. `lines` has a column for each member:
# U⁻ᵀ times the gradient, U⁻ᵀ times ones, and two for working.
_PULL, _LEVEL, _GIVEN, _FOUND = range(4)
_LINES = 4
_JOINING, _MOST_ROUNDS = 12, 60


@helper
def _solve_transposed(factor: Floats, count: int, lines: Floats, target: int) -> None:
    """Write U⁻ᵀ times the line GIVEN, which is used up, to `target`."""
    width = factor.shape[1]
    for row in range(count):
        lines[target, row] = value = lines[_GIVEN, row] / factor[row, row]
        for k in range(row // LANES * LANES, count, LANES):
            at = _GIVEN * width + k
            store(lines, at, load(lines, at) - load(factor, row * width + k) * value)


@helper
def _solve(factor: Floats, count: int, lines: Floats) -> None:
    """Write U⁻¹ times the line PULL to FOUND."""
    width = factor.shape[1]
    for k in range(0, count, LANES):
        store(lines, _FOUND * width + k, spread(0.0))
    for row in range(count - 1, -1, -1):
        # Whole vectors that were written a while ago, and then the newest values one by one.
        edge, sums = min((row + LANES) // LANES * LANES, count), spread(0.0)
        for k in range(edge, count, LANES):
            sums = sums + load(factor, row * width + k) * load(lines, _FOUND * width + k)
        store(lines, _GIVEN * width, sums)
        rest = lines[_PULL, row]
        for k in range(LANES):
            rest -= lines[_GIVEN, k]
        for k in range(edge - 1, row, -1):
            rest -= factor[row, k] * lines[_FOUND, k]
        lines[_FOUND, row] = rest / factor[row, row]


@helper
def _join(
    factor: Floats, lines: Floats, members: Indices, count: int, values: Floats, ridge: float
) -> None:
    """Extend the factor to members[count], whose kernel row is `values`."""
    for k in range(count):
        lines[_GIVEN, k] = values[members[k]]
    _solve_transposed(factor, count, lines, _FOUND)
    rest = values[members[count]] + ridge
    for k in range(count):
        factor[k, count] = lines[_FOUND, k]
        rest -= lines[_FOUND, k] * lines[_FOUND, k]
    factor[count, count] = math.sqrt(max(rest, ridge))


@helper
def _leave(factor: Floats, lines: Floats, members: Indices, count: int, place: int) -> None:
    """Close up a member's column, and rotate the later rows back into a triangle."""
    width = factor.shape[1]
    for row in range(count):
        for at in range(row * width + max(place, row - 1), row * width + count, LANES):
            store(factor, at, load(factor, at + 1))
    for row in range(place, count - 1):
        members[row] = members[row + 1]
        length = math.sqrt(factor[row, row] ** 2 + factor[row + 1, row] ** 2)
        cos, sin = factor[row, row] / length, factor[row + 1, row] / length
        for at in range(row * width + row // LANES * LANES, row * width + count, LANES):
            upper, lower = load(factor, at), load(factor, at + width)
            store(factor, at, upper * cos + lower * sin)
            store(factor, at + width, lower * cos - upper * sin)
        factor[row + 1, row] = 0.0
        for line in (_PULL, _LEVEL):
            a, b = lines[line, row], lines[line, row + 1]
            lines[line, row], lines[line, row + 1] = a * cos + b * sin, b * cos - a * sin


@helper
def _descend(
    state: Floats, beta: Floats, factor: Floats, lines: Floats, members: Indices, count: int
) -> int:
    """Move `beta` to the optimum of the members that stay free. Returns how many do."""
    for line in (_PULL, _LEVEL):
        for k in range(count):
            lines[_GIVEN, k] = state[GRADIENT, members[k]] if line == _PULL else 1.0
        _solve_transposed(factor, count, lines, line)
    while count > 1:
        # Taking the intercept out of the gradient gives a step that keeps Σβ.
        along = length = 0.0
        for k in range(count):
            along += lines[_PULL, k] * lines[_LEVEL, k]
            length += lines[_LEVEL, k] * lines[_LEVEL, k]
        for k in range(count):
            lines[_PULL, k] -= along / length * lines[_LEVEL, k]
        _solve(factor, count, lines)
        step, place, reached = 1.0, -1, 0.0
        for k in range(count):
            bound = state[UPPER if lines[_FOUND, k] > 0 else LOWER, members[k]]
            room, wanted = abs(bound - beta[members[k]]), abs(lines[_FOUND, k])
            if room < step * wanted:
                step, place, reached = room / wanted, k, bound
        for k in range(count):
            beta[members[k]] += step * lines[_FOUND, k]
            lines[_PULL, k] *= 1 - step
        if place < 0:
            break
        beta[members[place]] = reached
        _leave(factor, lines, members, count, place)
        count -= 1
    return count


@helper
def _follow(state: Floats, beta: Floats, cache: Floats, slots: Indices, moved: Indices) -> None:
    """Put `beta` into the state."""
    size, gradients = state.shape[1], GRADIENT * state.shape[1]
    for row in moved:
        beta[row] = min(max(beta[row], state[LOWER, row]), state[UPPER, row])
        change, start = beta[row] - state[BETA, row], slots[row] * cache.shape[1]
        for k in range(0, size if change else 0, LANES):
            prefetch(cache, start + k + AHEAD)
            shifted = load(state, gradients + k) - load(cache, start + k) * change
            store(state, gradients + k, shifted)
        state[BETA, row] = beta[row]
        state[RISE_GATE, row] = 0.0 if beta[row] < state[UPPER, row] else -np.inf
        state[FALL_GATE, row] = 0.0 if beta[row] > state[LOWER, row] else -np.inf


@helper
def _enlist(
    state: Floats, slots: Indices, members: Indices, count: int, least: float, urgency: Floats
) -> int:
    """List the worst violators among the cached rows after the members, and count them."""
    bias = 0.0
    for row in members[:count]:
        bias += state[GRADIENT, row] / count
    found = 0
    for row in range(state.shape[1]):
        ahead = state[GRADIENT, row] - bias
        own = max(ahead + state[RISE_GATE, row], state[FALL_GATE, row] - ahead)
        if own > least and slots[row] >= 0 and state[RISE_GATE, row] != state[FALL_GATE, row]:
            place = found
            while place and urgency[place - 1] < own:
                urgency[place] = urgency[place - 1]
                members[count + place] = members[count + place - 1]
                place -= 1
            urgency[place], members[count + place] = own, row
            found = min(found + 1, _JOINING)
    return found


@compiled("(f8[:, ::1], f8[:, ::1], intp[::1], intp, intp, f8, f8)")
def settle(
    state: Floats,
    cache: Floats,
    slots: Indices,
    filled: int,
    most_free: int,
    tolerance: float,
    ridge: float,
) -> None:
    """Approach the optimum, unless more than `most_free` rows are free.

    The factor lives in the cache's unused end. Equal rows would leave none, but for the `ridge`.
    """
    size = state.shape[1]
    members, moved = np.empty(size + _JOINING + 1, np.intp), np.empty(size + _JOINING, np.intp)
    beta, urgency = np.empty(size), np.empty(_JOINING + 1)
    count = joining = 0
    for row in range(size):
        beta[row], members[joining] = state[BETA, row], row
        joining += state[RISE_GATE, row] + state[FALL_GATE, row] == 0 and slots[row] >= 0
    spare = cache[filled:].reshape(-1)
    # An odd number of vectors keeps a column's cells out of each other's place in the CPU's cache.
    vectors = min(joining * 3 // 2 + 80, int(math.sqrt(len(spare))) - _LINES) // LANES
    width = ((vectors - 1) | 1) * LANES
    if not 0 < joining <= min(most_free, width - LANES - 1):
        return
    room = spare[: (width + _LINES) * width].reshape(-1, width)
    room.fill(0.0)
    lines, factor = room[:_LINES], room[_LINES:]
    for _ in range(_MOST_ROUNDS):
        if not joining or count + joining >= width - LANES:
            return
        before = count + joining
        for k in range(count, before):
            _join(factor, lines, members, k, cache[slots[members[k]]], ridge)
        for k in range(before):
            moved[k] = members[k]
        count = _descend(state, beta, factor, lines, members, before)
        surplus = cost = 0.0
        for row in moved[:before]:
            surplus += beta[row] - state[BETA, row]
            cost += state[UPPER, row] - state[LOWER, row]
        # SMO would mend any other harm that rounding did, but it keeps Σβ as it finds it.
        if not abs(surplus) <= CRUMB * cost:
            return
        _follow(state, beta, cache, slots, moved[:before])
        joining = _enlist(state, slots, members, count, tolerance / 2, urgency)
