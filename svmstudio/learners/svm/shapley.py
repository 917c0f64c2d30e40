"""Exact Shapley values of a sum of linear or RBF machines, as docs/mathematics.md derives them."""

import math
from collections.abc import Sequence
from functools import cache, partial

import numpy as np

from svmstudio.core import parallel
from svmstudio.core.arrays import Floats, Indices, blocks
from svmstudio.core.tasks import Task
from svmstudio.learners.shapley import Formula, of_slopes
from svmstudio.learners.svm.compiled import compiler
from svmstudio.learners.svm.compiled.loops import shapley_loop, simd
from svmstudio.learners.svm.kernels.kernels import RBF, Linear
from svmstudio.learners.svm.machine import Machine
from svmstudio.learners.svm.machine_set import shared_vectors

# A call of the compiled loop goes over about so many, which takes a millisecond or so.
_FACTORS = 300_000
_MOST_UNCOMPILED_FACTORS = 1e8


def formula_for(machines: Sequence[Machine], mix: Floats) -> Formula | None:
    """For the sum of each machine times its entry of `mix`. Other kernels have none."""
    kernel = machines[0].space.kernel
    used, shares = [machines[at] for at in np.flatnonzero(mix).tolist()], mix[mix != 0]
    if isinstance(kernel, Linear):
        normals = [m.coefficients @ m.vectors if m.normal is None else m.normal for m in used]
        return partial(of_slopes, shares @ np.array(normals))
    if not isinstance(kernel, RBF):
        return None
    vectors, supports = shared_vectors(used)
    coefficients = np.zeros(len(vectors))
    for machine, support, share in zip(used, supports, shares, strict=True):
        np.add.at(coefficients, support, share * machine.net_coefficients)
    return partial(_of_bumps, float(kernel.gamma), vectors.copy(), coefficients)


def _of_bumps(
    gamma: float,
    vectors: Floats,
    coefficients: Floats,
    points: Floats,
    background: Floats,
    starts: Indices,
    task: Task,
) -> Floats:
    def add_up(parts: Sequence[slice]) -> Floats:
        values = np.empty((len(points), len(starts)))
        for point, out in zip(points, values, strict=True):
            lanes, sums = np.repeat(point[:, None], width, axis=1), np.zeros(width * len(starts))
            for part in parts:
                task.check()
                shapley_loop.add_integrals(
                    lanes, groups, shares, vectors[part], coefficients[part], bounds, gamma,
                    sizes, rules, sums,
                )  # fmt: skip
            out[:] = sums.reshape(-1, width).sum(axis=1)
        return values

    sizes, rules = _rules(len(starts))
    factors = len(points) * len(vectors) * background.size * sizes[-1]
    if factors <= _MOST_UNCOMPILED_FACTORS and not compiler.is_ready():
        return _in_numpy(gamma, vectors, coefficients, points, background, starts, rules[-1], task)
    compiler.require(task)
    width = simd.LANES
    groups, shares = _in_lanes(background, width)
    bounds = np.append(starts, background.shape[1])
    parts = list(blocks(len(vectors), max(_FACTORS // background.size, 1)))
    threads = max(min(parallel.CORES, len(parts)), 1)
    shared = parallel.share(add_up, [parts[first::threads] for first in range(threads)])
    return np.asarray(sum(shared))


def _in_numpy(
    gamma: float,
    vectors: Floats,
    coefficients: Floats,
    points: Floats,
    background: Floats,
    starts: Indices,
    rule: Floats,
    task: Task,
) -> Floats:
    """The integrals of `add_integrals`, for while that is compiled."""

    def factors(rows: Floats, vector: Floats) -> Floats:
        distances = np.add.reduceat(np.square(rows - vector), starts, axis=1)
        return np.maximum(np.exp(-gamma * distances), 1e-300)

    values = np.zeros((len(points), len(starts)))
    for vector, coefficient in zip(vectors, coefficients, strict=True):
        task.check()
        others = factors(background, vector)
        rises = factors(points, vector)[:, None] - others
        for node, weight in rule.T:
            mixed = others + node * rises
            integrand = rises / mixed * mixed.prod(axis=2, keepdims=True)
            values += coefficient * weight * integrand.mean(axis=1)
    return values


def _in_lanes(rows: Floats, width: int) -> tuple[Floats, Floats]:
    """As (groups, inputs, width), with each lane's share of a mean. Spare lanes have none."""
    places = np.arange(-(-len(rows) // width) * width).reshape(-1, width)
    groups = rows.take(places, axis=0, mode="clip").transpose(0, 2, 1).copy()
    return groups, (places < len(rows)) / len(rows)


@cache
def _rules(columns: int) -> tuple[Indices, Floats]:
    """Gauss-Legendre rules on [0, 1], up to one that suffices for any factors at all.

    That is ⌈d/2⌉ nodes by the degree. On a thin ellipse the error with n nodes is of the order of
    exp(−2n²/d), so √(20d) are as good.
    """
    most = min(math.ceil(columns / 2), math.ceil(math.sqrt(20 * columns)))
    sizes = 2 * np.unique(np.geomspace(1, math.ceil(most / 2), 20).round().astype(np.intp))
    rules = np.zeros((len(sizes), 2, sizes[-1]))
    for rule, size in zip(rules, sizes, strict=True):
        nodes, weights = np.polynomial.legendre.leggauss(size)
        rule[:, :size] = (nodes + 1) / 2, weights / 2
    return sizes, rules
