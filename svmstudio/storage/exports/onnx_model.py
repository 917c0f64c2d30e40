"""An ONNX graph of plain float64 operators, from raw columns to classes and their probabilities."""

import json
from typing import Any

import numpy as np
from onnx import TensorProto, helper

from svmstudio.core.arrays import Floats
from svmstudio.data.prepare import CategoryInput, NumberInput
from svmstudio.storage.exports.cell_spellings import slots_by_spelling
from svmstudio.storage.exports.forms import in_onnx as in_forms
from svmstudio.storage.exports.onnx_graph import DOUBLE, Graph
from svmstudio.storage.exports.svm import in_onnx as in_svm
from svmstudio.storage.model.saved import SavedModel

_OPSET, _ML_OPSET, _IR_VERSION = 17, 2, 8


def input_names(saved: SavedModel) -> list[str]:
    if not saved.has_categories:
        return ["X"]
    names = list(saved.model.preparation.feature_names)
    outputs = ["label", "scores", *["probabilities"] * saved.model.has_probabilities]
    for position, name in enumerate(names):
        if name in (*outputs, ""):
            while name in (*names, *outputs):
                name += "_"
            names[position] = name
    return names


def model_of(saved: SavedModel, names: list[str]) -> Any:
    model, graph, value = saved.model, Graph(names), helper.make_tensor_value_info
    if saved.has_categories:
        inputs, parts = [], []
        for used, name in zip(saved.inputs, names, strict=True):
            if isinstance(used, CategoryInput):
                inputs.append(value(name, TensorProto.STRING, ["rows", 1]))
                parts.append(_one_hot(graph, used, name, slots_by_spelling(used, saved)))
            else:
                inputs.append(value(name, DOUBLE, ["rows", 1]))
                parts.append(_scaled(graph, saved, [used], name))
        points = graph.join(*parts)
    else:
        inputs = [value("X", DOUBLE, ["rows", len(saved.inputs)])]
        numbers = [used for used in saved.inputs if isinstance(used, NumberInput)]
        points = _scaled(graph, saved, numbers, "X")
    own = in_svm if saved.is_svm else in_forms
    decisions = own.decisions(graph, model, points)
    _classify(graph, saved, graph.add("Sub", decisions, np.float64(model.threshold)))
    shape = ["rows"] if len(model.classes) == 2 else ["rows", len(model.classes)]
    outputs = [value("label", TensorProto.STRING, ["rows"]), value("scores", DOUBLE, shape)]
    if model.has_probabilities:
        graph.add("Identity", own.probabilities(graph, model, decisions), output="probabilities")
        outputs.append(value("probabilities", DOUBLE, ["rows", len(model.classes)]))
    proto = helper.make_model(
        helper.make_graph(graph.nodes, saved.recipe.learner.name, inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", _OPSET)]
        + [helper.make_opsetid("ai.onnx.ml", _ML_OPSET)] * saved.has_categories,
        ir_version=_IR_VERSION,
        producer_name="SVM Studio",
        doc_string=" ".join(notice.message for notice in saved.notices),
    )
    facts = {"classes": model.classes, "feature_names": model.preparation.feature_names}
    described = {key: json.dumps(fact) for key, fact in facts.items()}
    helper.set_model_props(proto, {**described, "status": str(saved.status)})
    return proto


def _scaled(graph: Graph, saved: SavedModel, numbers: list[NumberInput], raw: str) -> str:
    fill, offset, scale = np.array(
        [[u.fill, u.offset, u.scale] for u in map(saved.as_written, numbers)]
    ).T
    filled = graph.add("Where", graph.add("IsNaN", raw), fill, raw)
    for placeholder in saved.missing_numbers:
        filled = graph.add("Where", graph.add("Equal", raw, np.float64(placeholder)), fill, filled)
    return graph.add("Div", graph.add("Sub", filled, offset), scale)


def _one_hot(graph: Graph, used: CategoryInput, raw: str, slots: dict[str, int]) -> str:
    other = len(used.levels)
    codes = graph.add(
        "LabelEncoder",
        raw,
        domain="ai.onnx.ml",
        keys_strings=list(slots),
        values_int64s=list(slots.values()),
        default_int64=other,
    )
    outputs = np.arange(other + used.pooled, dtype=np.int64)
    return graph.add("Cast", graph.add("Equal", codes, outputs), to=DOUBLE)


def _classify(graph: Graph, saved: SavedModel, decisions: str) -> None:
    model, zero = saved.model, np.float64(0)
    if len(model.classes) == 2:
        scores = graph.add("Reshape", decisions, np.array([-1], np.int64), output="scores")
        winners = graph.add("Cast", graph.add("Greater", scores, zero), to=TensorProto.INT64)
    else:
        scores = decisions if saved.is_one_vs_all else _votes(graph, saved, decisions)
        winners = graph.add("ArgMax", scores, axis=1, keepdims=0)
        graph.add("Identity", scores, output="scores")
    graph.add("Gather", np.array(model.classes, object), winners, output="label")


def _votes(graph: Graph, saved: SavedModel, decisions: str) -> str:
    """As `multiclass.combine`: the votes, and less than a third of one for the summed values."""
    sides: Floats = np.zeros((len(saved.model.pairs), len(saved.model.classes)))
    for side, (negative, positive) in zip(sides, saved.model.pairs, strict=True):
        side[negative], side[positive] = -1, 1
    won = graph.add("Cast", graph.add("Greater", decisions, np.float64(0)), to=DOUBLE)
    votes = graph.add("Add", graph.times(won, sides), (sides < 0).sum(axis=0).astype(float))
    sums = graph.times(decisions, sides)
    bound = graph.affine(graph.add("Abs", sums), 3.0, 3.0)
    return graph.add("Add", votes, graph.add("Div", sums, bound))
