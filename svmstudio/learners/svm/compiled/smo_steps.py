"""The compiled inner loop of SMO, with second-order choice of the pair.

It maximises over β = α·y, within lower ≤ β ≤ upper and keeping Σβ, so that labels play no part.
"""

import math

import numpy as np

from svmstudio.core.arrays import Floats, Indices
from svmstudio.learners.svm.compiled import simd
from svmstudio.learners.svm.compiled.compiler import compiled, helper
from svmstudio.learners.svm.compiled.simd import LANES, if_above, load, maximum, spread, store
from svmstudio.learners.svm.compiled.simd_maths import Vector
from svmstudio.learners.svm.compiled.smo_state import (
    BETA,
    CRUMB,
    CURVATURE,
    DIAGONAL,
    FALL_GATE,
    GRADIENT,
    LOWER,
    RISE_GATE,
    SIGNED_COST,
    UPPER,
)
from svmstudio.learners.svm.compiled.tiles import evaluate

# A kernel row comes from main memory, and the processor is slow to guess that all will be read.
AHEAD = 256


@helper
def _winner(values: Vector, positions: Vector) -> tuple[float, int]:
    best = simd.largest_lane(values)
    return best, int(simd.largest_lane(if_above(best, values, 0.0, positions)))


@helper
def _shift_gradient(
    state: Floats, cache: Floats, row_i: int, row_j: int, step: float
) -> tuple[int, float, float]:
    """Apply a step; give the point that most wants to rise, its gradient, and the violation."""
    size = state.shape[1]
    high = low = spread(-np.inf)
    positions = chosen = simd.lane_numbers()
    for k in range(0, size, LANES):
        gradient = load(state, GRADIENT * size + k)
        if step != 0:
            simd.prefetch(cache, row_j + k + AHEAD)
            gradient = gradient - (load(cache, row_i + k) - load(cache, row_j + k)) * step
            store(state, GRADIENT * size + k, gradient)
        rising = gradient + load(state, RISE_GATE * size + k)
        chosen = if_above(rising, high, positions, chosen)
        high = maximum(rising, high)
        low = maximum(load(state, FALL_GATE * size + k) - gradient, low)
        positions = positions + LANES
    highest, i = _winner(high, chosen)
    return i, highest, highest + simd.largest_lane(low)


@helper
def _best_partner(
    state: Floats, cache: Floats, row: int, pivot: int, rises: bool, own: float, flat: float
) -> int:
    """The point that gains most by moving against the pivot, whose curvature is `own`."""
    size = state.shape[1]
    gates, sign = (FALL_GATE * size, 1.0) if rises else (RISE_GATE * size, -1.0)
    best = spread(0.0)
    positions = chosen = simd.lane_numbers()
    gradient = state[GRADIENT, pivot]
    for k in range(0, size, LANES):
        simd.prefetch(cache, row + k + AHEAD)
        slope = (gradient - load(state, GRADIENT * size + k)) * sign + load(state, gates + k)
        slope = maximum(slope, 0.0)
        curvature = own + load(state, CURVATURE * size + k) - load(cache, row + k) * 2.0
        gain = slope * slope / maximum(curvature, flat)
        chosen = if_above(gain, best, positions, chosen)
        best = maximum(gain, best)
        positions = positions + LANES
    return _winner(best, chosen)[1]


@helper
def _most_wants_to_fall(state: Floats) -> int:
    chosen, most = 0, -np.inf
    for k in range(state.shape[1]):
        if state[FALL_GATE, k] - state[GRADIENT, k] > most:
            chosen, most = k, state[FALL_GATE, k] - state[GRADIENT, k]
    return chosen


@helper
def _entropy_terms(beta: float, signed_cost: float) -> tuple[float, float]:
    """What the logistic loss takes from the gradient and adds to the curvature."""
    rest = signed_cost - beta
    log_odds = math.log(beta / rest)
    return log_odds if signed_cost > 0 else -log_odds, abs(signed_cost) / (beta * rest)


@helper
def _logistic_step(state: Floats, i: int, j: int, curvature: float, room: float) -> float:
    """Where the slope along the pair vanishes, by Newton's method inside a bracket."""
    beta_i, beta_j = state[BETA, i], state[BETA, j]
    cost_i, cost_j = state[SIGNED_COST, i], state[SIGNED_COST, j]
    wanted = state[GRADIENT, i] - state[GRADIENT, j]
    offset = wanted + _entropy_terms(beta_i, cost_i)[0] - _entropy_terms(beta_j, cost_j)[0]
    below, above, step = 0.0, np.inf, 0.0
    for _ in range(60):
        term_i, bend_i = _entropy_terms(min(beta_i + step, state[UPPER, i]), cost_i)
        term_j, bend_j = _entropy_terms(max(beta_j - step, state[LOWER, j]), cost_j)
        slope = offset - step * curvature - term_i + term_j
        if abs(slope) < 0.01 * wanted or (slope > 0 and step == room):
            break
        if slope > 0:
            below = step
        else:
            above = step
        step += slope / (curvature + bend_i + bend_j)
        if not below < step < min(above, room) or above == room:
            step = room if above > room else 0.5 * (below + above)
    return step


@helper
def _set_gates(state: Floats, k: int) -> None:
    state[RISE_GATE, k] = 0.0 if state[BETA, k] < state[UPPER, k] else -np.inf
    state[FALL_GATE, k] = 0.0 if state[BETA, k] > state[LOWER, k] else -np.inf


@helper
def _move(state: Floats, k: int, step: float, logistic: bool) -> None:
    old = state[BETA, k]
    # Compared as the caller measured the room, so that a full step lands on the bound exactly.
    if step >= state[UPPER, k] - old:
        new = state[UPPER, k]
    elif -step >= old - state[LOWER, k]:
        new = state[LOWER, k]
    else:
        new = old + step
    state[BETA, k] = new
    _set_gates(state, k)
    if logistic:
        term, bend = _entropy_terms(new, state[SIGNED_COST, k])
        state[GRADIENT, k] -= term - _entropy_terms(old, state[SIGNED_COST, k])[0]
        state[CURVATURE, k] = state[DIAGONAL, k] + bend
    else:
        state[GRADIENT, k] -= (state[CURVATURE, k] - state[DIAGONAL, k]) * step


@helper
def step_until(
    state: Floats,
    cache: Floats,
    slots: Indices,
    filled: int,
    logistic: bool,
    tolerance: float,
    flat: float,
    most_steps: int,
    row_limit: int,
    steps: Floats,
    points: Floats,
    panels: Floats,
    stack: Floats,
    wanted: Indices,
) -> tuple[int, int, float]:
    """Step until the KKT violation is within `tolerance`, or a limit is reached.

    Row k of the kernel matrix is cache[slots[k]]; a missing row goes after the `filled` ones.
    Returns the steps taken, the rows now filled, and the violation.
    """
    size = cache.shape[1]
    row_i = row_j = partner = taken = 0
    step = 0.0
    while True:
        pivot, highest, violation = _shift_gradient(state, cache, row_i, row_j, step)
        if not violation > tolerance or taken >= most_steps or filled >= row_limit:
            return taken, filled, violation
        taken += 1
        rises, own = True, state[CURVATURE, pivot]
        if logistic:
            # A tiny α has a huge curvature and is never chosen as a partner, so the worst
            # violator of either side must be the pivot, with a partner that has α to spare.
            if 2 * (highest - state[GRADIENT, partner]) < violation:
                pivot, rises = _most_wants_to_fall(state), False
            own = state[DIAGONAL, pivot] + 4 / abs(state[SIGNED_COST, pivot])
        partner = pivot
        for turn in range(2):
            if turn:
                partner = _best_partner(state, cache, slots[pivot] * size, pivot, rises, own, flat)
            if slots[partner] < 0:
                wanted[0], slots[partner] = partner, filled
                filled += 1
                slot = slots[partner : partner + 1]
                evaluate(steps, points, wanted, panels, 0, len(panels), stack, slot, cache, stack)
        i, j = (pivot, partner) if rises else (partner, pivot)
        row_i, row_j = slots[i] * size, slots[j] * size
        room = min(state[UPPER, i] - state[BETA, i], state[BETA, j] - state[LOWER, j])
        shared = 2 * cache[slots[i], j]
        if logistic:
            step = _logistic_step(
                state, i, j, state[DIAGONAL, i] + state[DIAGONAL, j] - shared, room
            )
        else:
            curvature = max(state[CURVATURE, i] + state[CURVATURE, j] - shared, flat)
            step = min((state[GRADIENT, i] - state[GRADIENT, j]) / curvature, room)
        _move(state, i, step, logistic)
        _move(state, j, -step, logistic)


@compiled("(f8[:, ::1],)")
def set_gates(state: Floats) -> None:
    for k in range(state.shape[1]):
        _set_gates(state, k)


@compiled("(f8[:, ::1], f8[::1], f8)")
def change_cost(state: Floats, weights: Floats, cost: float) -> None:
    """Move a hinge problem to another C. β follows C, unless few rows are held back by it."""
    ratio = cost * weights[0] / abs(state[SIGNED_COST, 0])
    capped = free = 0
    for k in range(len(weights)):
        capped += state[BETA, k] == state[SIGNED_COST, k]
        free += state[RISE_GATE, k] + state[FALL_GATE, k] == 0
    follows = ratio < 1 or 2 * capped > free
    factor = ratio if follows else 1.0
    for k in range(len(weights)):
        bound = math.copysign(cost * weights[k], state[SIGNED_COST, k])
        sign = math.copysign(1.0, bound)
        stays_capped = follows and state[BETA, k] == state[SIGNED_COST, k]
        state[LOWER, k], state[UPPER, k], state[SIGNED_COST, k] = (
            min(bound, 0),
            max(bound, 0),
            bound,
        )
        state[BETA, k] = bound if stays_capped else factor * state[BETA, k]
        state[GRADIENT, k] = sign - factor * (sign - state[GRADIENT, k])
        _set_gates(state, k)


@compiled("(f8[:, ::1],)")
def bias(state: Floats) -> float:
    """The free rows' mean gradient; with none, the middle of what the others allow.

    This is `certify`'s rule for the hinge, compiled so that a search need not certify each cost.
    """
    crumb = 0.0
    for k in range(state.shape[1]):
        crumb = max(crumb, CRUMB * abs(state[BETA, k]))
    total, count, highest, lowest = 0.0, 0, -np.inf, np.inf
    for k in range(state.shape[1]):
        can_rise = state[UPPER, k] - state[BETA, k] > crumb
        can_fall = state[BETA, k] - state[LOWER, k] > crumb
        if can_rise:
            highest = max(highest, state[GRADIENT, k])
        if can_fall:
            lowest = min(lowest, state[GRADIENT, k])
        if can_rise and can_fall:
            total, count = total + state[GRADIENT, k], count + 1
    return total / count if count else (highest + lowest) / 2
