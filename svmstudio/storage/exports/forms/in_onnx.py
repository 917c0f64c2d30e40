"""A Form as float64 ONNX operators. The stock ones for trees and linear models give float32."""

from collections.abc import Callable
from typing import Any

import numpy as np

from svmstudio.learners.forms.form import ByShares, Form
from svmstudio.learners.forms.gaussians import Gaussians, IndependentGaussians
from svmstudio.learners.forms.linear import Linear
from svmstudio.learners.forms.neighbours import CHEBYSHEV, Neighbours
from svmstudio.learners.forms.network import Network
from svmstudio.learners.forms.trees import LEAF, BoostedTrees, Trees, VotingTrees
from svmstudio.storage.exports.forms.limits import not_written
from svmstudio.storage.exports.forms.tree_tables import depths_of, distinct_leaves
from svmstudio.storage.exports.onnx_graph import DOUBLE, Graph

_ZERO, _ONE = np.float64(0), np.float64(1)
_SECOND_AXIS, _THIRD_AXIS = np.array([1], np.int64), np.array([2], np.int64)


def decisions(graph: Graph, model: Form, points: str) -> str:
    """As (rows, pairs)."""
    if type(model) not in _RULES:
        raise not_written(model, "ONNX")
    values = _RULES[type(model)](graph, model, points)
    if len(model.classes) > 2:
        return values if isinstance(model, ByShares) else graph.add("LogSoftmax", values, axis=1)
    if isinstance(model, ByShares | IndependentGaussians):
        return graph.add("Sub", graph.take(values, [1]), graph.take(values, [0]))
    return values


def probabilities(graph: Graph, model: Form, decisions: str) -> str:
    by_shares = isinstance(model, ByShares)
    if len(model.classes) > 2:
        return decisions if by_shares else graph.add("Exp", decisions)
    sides = graph.join(graph.add("Neg", decisions), decisions)
    return graph.clip(graph.affine(sides, 0.5, 0.5), 0, 1) if by_shares else graph.sigmoid(sides)


def _linear(graph: Graph, model: Linear, points: str) -> str:
    return graph.add("Add", graph.times(points, model.weights.T), model.offsets)


def _gaussians(graph: Graph, model: IndependentGaussians, points: str) -> str:
    parts = []
    for label, variances in enumerate(model.variances):
        along = graph.add("Sub", points, model.means[label])
        if isinstance(model, Gaussians):
            along = graph.times(along, model.rotations[label])
        parts.append(graph.times(graph.add("Mul", along, along), 1 / variances[:, None]))
    sums = graph.add("Add", graph.join(*parts), np.log(model.variances).sum(axis=1))
    return graph.add("Sub", np.log(model.priors), graph.affine(sums, 0.5))


def _network(graph: Graph, model: Network, values: str) -> str:
    for depth, (weights, biases) in enumerate(model.layers):
        if depth and model.activation == "logistic":
            values = graph.affine(graph.add("Tanh", graph.affine(values, 0.5)), 0.5, 0.5)
        elif depth:
            values = graph.add(model.activation.capitalize(), values)
        values = graph.add("Add", graph.times(values, weights), biases)
    return values


def _neighbours(graph: Graph, model: Neighbours, points: str) -> str:
    far = _distances(graph, model, points)
    distances, rows = graph.smallest(far, model.k)
    votes = graph.add("Gather", model.votes, rows)
    if model.weighting == "distance":
        touching = graph.add("Cast", graph.add("Equal", distances, _ZERO), to=DOUBLE)
        any_touch = graph.add("Equal", graph.take(distances, [0]), _ZERO)
        nearness = graph.add("Where", any_touch, touching, graph.add("Div", _ONE, distances))
        votes = graph.add("Mul", votes, nearness)
    labels = graph.add("Gather", model.labels[:, None], rows)
    chosen = graph.add("Cast", graph.add("Equal", labels, np.arange(len(model.classes))), to=DOUBLE)
    cast = graph.add("Mul", chosen, graph.add("Unsqueeze", votes, _THIRD_AXIS))
    totals = graph.add("ReduceSum", cast, _SECOND_AXIS, keepdims=0)
    return graph.shares(totals)


def _distances(graph: Graph, model: Neighbours, points: str) -> str:
    """Summed a column at a time, as the model does, so that the same rows are equally far."""

    def add_column(total: str, asked: str, known: str) -> str:
        gap = graph.add("Abs", graph.add("Sub", asked, known))
        if model.p == CHEBYSHEV:
            return graph.add("Max", total, gap)
        return graph.add("Add", total, graph.add("Pow", gap, np.float64(model.p)))

    zeros = graph.add("Add", graph.filled(points, 0.0), np.zeros(len(model.points)))
    columns = graph.add("Unsqueeze", graph.add("Transpose", points), _THIRD_AXIS)
    total = graph.scan(add_column, [columns, model.points.T], start=zeros)
    if model.p == 2:
        return graph.add("Sqrt", total)
    return total if model.p == CHEBYSHEV else graph.add("Pow", total, np.float64(1 / model.p))


def _leaf_values(graph: Graph, model: Trees, points: str) -> str:
    """As (rows, trees, …). All trees descend together, and a leaf leads to itself."""
    is_leaf = model.left == LEAF
    columns, cuts = graph.constant(np.maximum(model.columns, 0)), graph.constant(model.cuts)
    own = np.arange(len(is_leaf))
    children = [graph.constant(np.where(is_leaf, own, side)) for side in (model.left, model.right)]
    nodes = graph.add("Add", graph.filled(points, 0, np.int64), model.roots)
    for _ in range(depths_of(model).max()):
        cells = graph.add("GatherElements", points, graph.add("Gather", columns, nodes), axis=1)
        goes_left = graph.add("LessOrEqual", cells, graph.add("Gather", cuts, nodes))
        nodes = graph.add("Where", goes_left, *(graph.add("Gather", c, nodes) for c in children))
    distinct, places = distinct_leaves(model)
    return graph.add("Gather", distinct, graph.add("Gather", places, nodes))


def _voting(graph: Graph, model: VotingTrees, points: str) -> str:
    sums = graph.add("ReduceSum", _leaf_values(graph, model, points), _SECOND_AXIS, keepdims=0)
    return graph.add("Div", sums, np.float64(len(model.roots)))


def _boosted(graph: Graph, model: BoostedTrees, points: str) -> str:
    shape = np.array([-1, len(model.roots) // len(model.start), len(model.start)], np.int64)
    rounds = graph.add("Reshape", _leaf_values(graph, model, points), shape)
    return graph.add("Add", graph.add("ReduceSum", rounds, _SECOND_AXIS, keepdims=0), model.start)


# Each gives logits or shares.
_RULES: dict[type[Form], Callable[[Graph, Any, str], str]] = {
    Linear: _linear,
    IndependentGaussians: _gaussians,
    Gaussians: _gaussians,
    Neighbours: _neighbours,
    VotingTrees: _voting,
    BoostedTrees: _boosted,
    Network: _network,
}
