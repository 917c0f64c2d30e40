"""The compiled integral behind the Shapley values of RBF bumps. See `learners/svm/shapley`."""

import math

import numpy as np

from svmstudio.core.arrays import Floats, Indices
from svmstudio.learners.svm.compiled.compiler import compiled

# No factor exceeds 1, so a product this small can never matter again. Held at this floor, it
# never becomes subnormal, which is slow.
FLOOR = 1e-75
# With n nodes, Gauss-Legendre errs by less than ρ^−2n times the integrand's largest size on the
# Bernstein ellipse ρ (Trefethen, Approximation Theory and Approximation Practice, theorem 19.3).
_RHO, _ROUNDING = 16.0, 1e-14
_REACH = (_RHO + 1 / _RHO) / 2


@compiled("(f8[:, ::1], f8[:, :, ::1], f8[::1], intp[::1], f8[:, :, ::1], f8[::1])")
def add_integrals(
    own: Floats, others: Floats, coefficients: Floats, sizes: Indices, rules: Floats, out: Floats
) -> None:
    """Add to out[i] the sum over s and z of coefficients[s]·(aᵢ − bᵢ)·∫ Πⱼ≠ᵢ (t·aⱼ + (1 − t)·bⱼ).

    Here aⱼ is own[s, j] and bⱼ is others[s, j, z]. rules[r] has sizes[r] nodes and their weights.
    Each s takes the first rule that is exact up to rounding, or else the last.
    """
    vectors, players, count = others.shape
    before, sums, running = np.empty((players, count)), np.zeros((players, count)), np.empty(count)
    for s in range(vectors):
        for z in range(count):
            running[z] = 1.0
        for j in range(players):
            a = own[s, j]
            for z in range(count):
                b = others[s, j, z]
                running[z] = max(running[z] * (a + b + _REACH * abs(a - b)) * 0.5, FLOOR)
        bound = 0.0
        for z in range(count):
            bound += running[z] / count
        needed, rule = math.log(bound / _ROUNDING) / (2 * math.log(_RHO)), 0
        while rule + 1 < len(sizes) and sizes[rule] < needed:
            rule += 1
        for node in range(sizes[rule]):
            t, weight = rules[rule, 0, node], rules[rule, 1, node] * coefficients[s]
            # The product without one factor is that before it times that after: no division.
            for z in range(count):
                running[z] = 1.0
            for j in range(players):
                a = own[s, j]
                for z in range(count):
                    before[j, z] = product = running[z]
                    running[z] = max(product * (t * a + (1 - t) * others[s, j, z]), FLOOR)
            for z in range(count):
                running[z] = 1.0
            for j in range(players - 1, -1, -1):
                a = own[s, j]
                for z in range(count):
                    b, product = others[s, j, z], running[z]
                    sums[j, z] += weight * (a - b) * before[j, z] * product
                    running[z] = max(product * (t * a + (1 - t) * b), FLOOR)
    for j in range(players):
        total = 0.0
        for z in range(count):
            total += sums[j, z]
        out[j] += total
