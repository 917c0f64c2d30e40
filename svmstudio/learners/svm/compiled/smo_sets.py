"""Compiled passes over SMO's state, with which a working set is chosen, taken out and put back."""

import numpy as np

from svmstudio.core.arrays import Floats, Indices
from svmstudio.learners.svm.compiled.compiler import compiled
from svmstudio.learners.svm.compiled.smo_state import (
    BETA,
    FALL_GATE,
    GRADIENT,
    RISE_GATE,
    SIGNED_COST,
    STATE_ROWS,
)


@compiled("(f8[:, ::1], f8[::1])")
def survey(state: Floats, urgency: Floats) -> tuple[float, int, int]:
    """Write how far each row is from resting at its bound, which is above 0 if it is not.

    Returns the KKT violation, how many rows are free, and how many do not rest.
    """
    highest = lowest = -np.inf
    top = bottom = free = restless = 0
    total = 0.0
    for k in range(len(urgency)):
        gradient, rise, fall = state[GRADIENT, k], state[RISE_GATE, k], state[FALL_GATE, k]
        if gradient + rise > highest:
            top, highest = k, gradient + rise
        if fall - gradient > lowest:
            bottom, lowest = k, fall - gradient
        if rise == fall:
            total, free = total + gradient, free + 1
    violation = highest + lowest
    bias = total / free if free else (highest - lowest) / 2
    for k in range(len(urgency)):
        offset, rise, fall = state[GRADIENT, k] - bias, state[RISE_GATE, k], state[FALL_GATE, k]
        urgency[k] = max(rise + offset, fall - offset) + (violation if rise == fall else 0.0)
        restless += urgency[k] > 0
    urgency[top] = urgency[bottom] = np.inf
    return violation, free, restless


@compiled("(f8[:, ::1],)")
def alpha_and_free_cost(state: Floats) -> tuple[float, float]:
    """Σα, and the sum of C over the free rows."""
    alpha = cost = 0.0
    for k in range(state.shape[1]):
        alpha += abs(state[BETA, k])
        if state[RISE_GATE, k] + state[FALL_GATE, k] == 0:
            cost += abs(state[SIGNED_COST, k])
    return alpha, cost


@compiled("(f8[:, ::1], intp[::1], f8[:, ::1])")
def take(state: Floats, chosen: Indices, part: Floats) -> None:
    """Copy out these rows' state. The rest of `part` is padding: rows that cannot move."""
    for row in range(STATE_ROWS):
        for k in range(len(chosen)):
            part[row, k] = state[row, np.uintp(chosen[k])]
        for k in range(len(chosen), part.shape[1]):
            part[row, k] = -np.inf if row >= RISE_GATE else 0.0


@compiled("(f8[:, ::1], intp[::1], f8[:, ::1])")
def put(state: Floats, chosen: Indices, part: Floats) -> None:
    for row in range(STATE_ROWS):
        for k in range(len(chosen)):
            state[row, np.uintp(chosen[k])] = part[row, k]
