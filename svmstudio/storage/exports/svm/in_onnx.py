"""An SVM's machines, kernels and feature maps as float64 ONNX operators."""

import math
from collections.abc import Callable
from functools import partial
from itertools import combinations_with_replacement

import numpy as np

from svmstudio.core.arrays import Floats, Indices
from svmstudio.learners.multiclass import LEAST_CHANCE
from svmstudio.learners.svm.kernels import composed, kernels, program, terms
from svmstudio.learners.svm.kernels.kernels import Kernel
from svmstudio.learners.svm.kernels.monomials import lift_power
from svmstudio.learners.svm.machine import Machine
from svmstudio.learners.svm.model import SVMModel
from svmstudio.storage.exports.onnx_graph import Graph

_OPERATORS = {"+": "Add", "-": "Sub", "*": "Mul", "/": "Div", "^": "Pow", "negative": "Neg"}


def decisions(graph: Graph, model: SVMModel, points: str) -> str:
    """f, as (rows, machines)."""
    machines, (vectors, supports) = model.machines, model.shared_vectors()
    if len(vectors) and all(m.normal is None and m.space.origin is None for m in machines):
        weights = np.zeros((len(vectors), len(machines)))
        for column, machine, support in zip(weights.T, machines, supports, strict=True):
            np.add.at(column, support, machine.net_coefficients)
        sums = graph.times(_kernel_matrix(graph, model.kernel, points, vectors), weights)
    else:
        lifted = any(machine.normal is not None for machine in machines)
        mapped = _features(graph, model.kernel, points, vectors.shape[1]) if lifted else points
        sums = graph.join(*(_sum(graph, machine, points, mapped) for machine in machines))
    f = graph.add("Add", sums, np.array([machine.bias for machine in machines]))
    resolutions = np.array([machine.resolution for machine in machines])
    signless = graph.add("LessOrEqual", graph.add("Abs", f), resolutions)
    return graph.add("Where", signless, np.float64(0), f)


def probabilities(graph: Graph, model: SVMModel, decisions: str) -> str:
    assert model.sigmoids is not None
    slopes, shifts = model.sigmoids.T
    chances = graph.sigmoid(graph.add("Sub", graph.add("Mul", decisions, -slopes), shifts))
    if len(model.classes) == 2:
        return graph.join(graph.affine(chances, -1, 1), chances)
    chances = graph.clip(chances, LEAST_CHANCE, 1 - LEAST_CHANCE)
    is_one_vs_all = model.is_one_vs_all
    return graph.shares(chances if is_one_vs_all else _coupled(graph, chances, len(model.classes)))


def _coupled(graph: Graph, chances: str, count: int) -> str:
    """As `multiclass.couple`. Its system is positive definite, so elimination needs no pivoting."""
    negatives, positives = np.triu_indices(count, 1)
    places = np.zeros((count, count), np.int64)
    places[positives, negatives] = 1 + np.arange(len(positives))
    places[negatives, positives] = places[positives, negatives] + len(positives)
    every = graph.join(graph.filled(chances, 0.0), chances, graph.affine(chances, -1, 1))
    beats, beaten = (graph.add("Gather", every, each, axis=1) for each in (places, places.T))
    squares = graph.add("ReduceSumSquare", beats, axes=[1])
    system = graph.add(
        "Sub", graph.add("Mul", squares, np.eye(count)), graph.add("Mul", beats, beaten)
    )
    # A last column for the right-hand side, which is 1 throughout.
    padded = graph.add("Pad", system, np.array([0, 0, 0, 0, 0, 1], np.int64))
    system = graph.add("Add", padded, np.float64(1))
    for place, own in enumerate(np.eye(count)):
        row, at = graph.take(system, [place]), np.array([place], np.int64)
        row = graph.add("Div", row, graph.add("Gather", row, at, axis=2))
        column = graph.add("Sub", graph.add("Gather", system, at, axis=2), own[:, None])
        system = graph.add("Sub", system, graph.add("Mul", column, row))
    return graph.add("Max", graph.add("Gather", system, np.int64(count), axis=2), np.float64(0))


def _sum(graph: Graph, machine: Machine, points: str, mapped: str) -> str:
    origin, rows = machine.space.origin, points if machine.normal is None else mapped
    if origin is not None:
        rows = graph.add("Sub", rows, origin)
    if machine.normal is not None:
        return graph.times(rows, machine.normal[:, None])
    if len(machine.vectors) == 0:
        return graph.filled(points, 0.0)
    vectors = machine.vectors if origin is None else machine.vectors - origin
    similar = _kernel_matrix(graph, machine.space.kernel, rows, vectors)
    return graph.times(similar, machine.net_coefficients[:, None])


def _kernel_matrix(graph: Graph, kernel: Kernel, rows: str, vectors: Floats) -> str:
    """K as (rows, vectors)."""

    def compare(step: program.Step) -> str:
        if step.lifted:
            mapped = _features(graph, step.lifted, rows, vectors.shape[1])
            return graph.times(mapped, step.lifted.lift(vectors).T)
        if step.operation == program.DOT:
            return graph.times(rows, vectors.T)
        return graph.squared_distances(rows, vectors)

    def spline(x: str, gamma: float, _: float) -> str:
        squared = graph.affine(x, gamma * gamma)
        logarithm = graph.add("Log", graph.add("Max", squared, np.finfo(float).tiny))
        return graph.affine(graph.add("Mul", squared, logarithm), 0.5)

    operations: dict[int, Callable[..., str]] = {
        program.ADD: partial(graph.add, "Add"),
        program.MULTIPLY: partial(graph.add, "Mul"),
        program.AFFINE: graph.affine,
        program.POWER: lambda x, a, _: graph.add("Pow", x, np.float64(a)),
        program.EXP: lambda x, a, _: graph.add("Exp", graph.affine(x, a)),
        program.SQRT: lambda x, *_: graph.add("Sqrt", x),
        program.TANH: lambda x, *_: graph.add("Tanh", x),
        program.LOG: lambda x, *_: graph.add("Log", x),
        program.SPLINE: spline,
    }
    return program.follow(kernel.formula().steps, compare, operations)


def _features(graph: Graph, kernel: Kernel, rows: str, width: int) -> str:
    """Φ of the rows, in the order of `Kernel.lift`."""
    parts = [_features(graph, part, rows, width) for part in kernel.parts]
    widths = [int(part.lift_width(width)) for part in kernel.parts]

    def scaled(base: str, factor: float, offset: float) -> str:
        base = graph.affine(base, math.sqrt(factor))
        return graph.join(base, graph.filled(rows, math.sqrt(offset))) if offset > 0 else base

    def products(base: str, factors: Indices) -> str:
        product = graph.take(base, factors[0])
        for columns in factors[1:]:
            product = graph.add("Mul", product, graph.take(base, columns))
        return product

    def power(base: str, variables: int, degree: int) -> str:
        scales = lift_power(np.ones(variables), degree)
        return graph.add("Mul", products(base, _factors(variables, degree)), scales)

    match kernel:
        case kernels.Linear():
            return rows
        case kernels.Polynomial(gamma, degree, coef0):
            return power(scaled(rows, gamma, coef0), width + (coef0 > 0), degree)
        case composed.Powers(degree):
            return products(scaled(rows, 1, 1), _factors(width + 1, degree)[:, :-1])
        case composed.Features():
            return graph.join(*(_term(graph, term, rows) for _, term in kernel.terms))
        case composed.Sum():
            return graph.join(*parts)
        case composed.Product():
            left, right = np.indices(widths).reshape(2, -1)
            return graph.add("Mul", graph.take(parts[0], left), graph.take(parts[1], right))
        case composed.Scaled():
            return scaled(parts[0], kernel.factor, kernel.offset)
        case composed.Power():
            return power(parts[0], widths[0], kernel.exponent)
    raise TypeError(f"{kernel} has no finite feature map")


def _factors(variables: int, degree: int) -> Indices:
    return np.array(list(combinations_with_replacement(range(variables), degree))).T


def _term(graph: Graph, term: terms.Term, rows: str) -> str:
    if isinstance(term, terms.Constant):
        return graph.filled(rows, term.value)
    if isinstance(term, terms.Variable):
        return graph.take(rows, [term.position - 1])
    operands = [_term(graph, operand, rows) for operand in term.operands]
    if term.name == "cos":  # Older runtimes have Sin in float64, but not Cos.
        sine = graph.add("Sin", graph.affine(operands[0], 0.5))
        return graph.affine(graph.add("Mul", sine, sine), -2.0, 1.0)
    return graph.add(_OPERATORS.get(term.name, term.name.capitalize()), *operands)
