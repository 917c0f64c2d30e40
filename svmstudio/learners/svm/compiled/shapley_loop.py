"""The compiled integral behind the Shapley values of RBF bumps. See `learners/svm/shapley`."""

import math

import numpy as np

from svmstudio.core.arrays import Floats, Indices
from svmstudio.learners.svm.compiled.compiler import compiled, helper
from svmstudio.learners.svm.compiled.simd import (
    LANES,
    largest_lane,
    load,
    maximum,
    spread,
    store,
)
from svmstudio.learners.svm.compiled.simd_maths import exp

# No factor exceeds 1, so a product this small can never matter again. Held at this floor, it
# never becomes subnormal, which is slow.
_FLOOR = 1e-75
# With n nodes, Gauss-Legendre errs by less than ρ^−2n times the integrand's largest size on the
# Bernstein ellipse ρ (Trefethen, Approximation Theory and Approximation Practice, theorem 19.3).
_RHO, _ROUNDING = 16.0, 1e-14
_REACH = (_RHO + 1 / _RHO) / 2


@helper
def _factors(rows: Floats, vector: Floats, bounds: Indices, gamma: float, out: Floats) -> None:
    """Each column's factor of the bump at `vector`, for one group of rows."""
    for column in range(len(bounds) - 1):
        distance = spread(0.0)
        for at in range(bounds[column], bounds[column + 1]):
            difference = load(rows, at * LANES) - vector[at]
            distance = distance + difference * difference
        store(out, column * LANES, maximum(exp(distance * -gamma), _FLOOR))


@helper
def _nodes_needed(own: Floats, others: Floats) -> float:
    bound = spread(1.0)
    for at in range(0, len(own), LANES):
        a, b = load(own, at), load(others, at)
        bound = maximum(bound * ((a + b + maximum(a - b, b - a) * _REACH) * 0.5), _FLOOR)
    return math.log(largest_lane(bound) / _ROUNDING) / (2 * math.log(_RHO))


@compiled(
    "(f8[:, ::1], f8[:, :, ::1], f8[:, ::1], f8[:, ::1], f8[::1], intp[::1], f8, intp[::1], "
    "f8[:, :, ::1], f8[::1])"
)
def add_integrals(
    point: Floats,
    background: Floats,
    shares: Floats,
    vectors: Floats,
    coefficients: Floats,
    bounds: Indices,
    gamma: float,
    sizes: Indices,
    rules: Floats,
    sums: Floats,
) -> None:
    """Add coefficient·share·(aᵢ − bᵢ)·∫ Πⱼ≠ᵢ (t·aⱼ + (1 − t)·bⱼ) dt to column i's lanes of `sums`.

    The factors a are those of `point`, which is in every lane, and b those of the `background`.
    rules[r] has an even number sizes[r] of nodes, and their weights. Each group of rows takes the
    first rule that is exact up to rounding, or else the last.
    """
    size = len(sums)
    own, others, before = np.empty(size), np.empty(size), np.empty(2 * size)
    for s in range(len(vectors)):
        _factors(point, vectors[s], bounds, gamma, own)
        for group in range(len(background)):
            _factors(background[group], vectors[s], bounds, gamma, others)
            needed, rule = _nodes_needed(own, others), 0
            while rule + 1 < len(sizes) and sizes[rule] < needed:
                rule += 1
            share = load(shares, group * LANES) * coefficients[s]
            # Two nodes at a time, so that one product need not wait for the other.
            for node in range(0, sizes[rule], 2):
                t, u = rules[rule, 0, node], rules[rule, 0, node + 1]
                by_t, by_u = share * rules[rule, 1, node], share * rules[rule, 1, node + 1]
                # The product without one factor is that before it times that after: no division.
                at_t = at_u = spread(1.0)
                for at in range(0, size, LANES):
                    b = load(others, at)
                    rise = load(own, at) - b
                    store(before, 2 * at, at_t * by_t)
                    store(before, 2 * at + LANES, at_u * by_u)
                    at_t = maximum(at_t * (b + rise * t), _FLOOR)
                    at_u = maximum(at_u * (b + rise * u), _FLOOR)
                at_t = at_u = spread(1.0)
                for at in range(size - LANES, -1, -LANES):
                    b = load(others, at)
                    rise = load(own, at) - b
                    both = load(before, 2 * at) * at_t + load(before, 2 * at + LANES) * at_u
                    store(sums, at, load(sums, at) + rise * both)
                    at_t = maximum(at_t * (b + rise * t), _FLOOR)
                    at_u = maximum(at_u * (b + rise * u), _FLOOR)
