"""An SVM's part of the model file: its kernel, machines and vectors. No size in it is trusted."""

import math
from typing import Any

import msgspec
import numpy as np

from svmstudio.core.arrays import Floats, Indices
from svmstudio.core.errors import require
from svmstudio.data.prepare import MAX_OUTPUT_CELLS, Preparation
from svmstudio.data.prepare_stored import StoredPreparation
from svmstudio.learners import multiclass
from svmstudio.learners.learner import Recipe
from svmstudio.learners.predictor import LARGEST, Predictor
from svmstudio.learners.svm.kernels.composed import Features, Powers
from svmstudio.learners.svm.kernels.kernels import MAX_EXPLICIT_FEATURES, Kernel, Linear
from svmstudio.learners.svm.kernels.saved_form import kernel_from_json, kernel_to_json
from svmstudio.learners.svm.learner import svm_of
from svmstudio.learners.svm.machine import Machine
from svmstudio.learners.svm.model import SVMModel
from svmstudio.learners.svm.solver.space import Space
from svmstudio.learners.svm.stored_model import StoredModel
from svmstudio.storage.model import svm_stored_file
from svmstudio.storage.model.schema import Index, ModelFile, lines

_MOST_LISTED_FEATURES = 10 * MAX_EXPLICIT_FEATURES


class _Machine(msgspec.Struct):
    negative: Index | None
    positive: Index
    bias: float
    sigmoid: tuple[float, float] | None
    origin: list[float] | None
    normal: list[float] | None
    support: list[Index]
    coefficients: list[float]


class _Machines(msgspec.Struct):
    kernel: dict[str, Any]
    machines: list[_Machine]


class _Part(_Machines):
    vectors: list[list[float]]


def encode(model: Predictor) -> dict[str, Any]:
    assert isinstance(model, SVMModel)
    if isinstance(model, StoredModel):
        return svm_stored_file.encode(model) | {
            "machines": _encoded(model, svm_stored_file.supports(model))
        }
    vectors, supports = model.shared_vectors()
    return {
        "kernel": kernel_to_json(model.kernel),
        "machines": _encoded(model, supports),
        "vectors": lines(map(msgspec.json.encode, vectors.tolist())),
    }


def _encoded(model: SVMModel, supports: list[Indices]) -> msgspec.Raw:
    machines = [
        _Machine(
            *model.pairs[index],
            bias=float(machine.bias),
            sigmoid=None if model.sigmoids is None else tuple(model.sigmoids[index].tolist()),
            origin=None if machine.space.origin is None else machine.space.origin.tolist(),
            normal=None if machine.normal is None else machine.normal.tolist(),
            support=supports[index].tolist(),
            coefficients=machine.coefficients.tolist(),
        )
        for index, machine in enumerate(model.machines)
    ]
    return lines(map(msgspec.json.encode, machines))


def decode(content: bytes, file: ModelFile, recipe: Recipe, preparation: Preparation) -> Predictor:
    if isinstance(preparation, StoredPreparation):
        own = msgspec.json.decode(content, type=_Machines)
        stored, count = svm_stored_file.stored_kernel(content, own.kernel, preparation)
        numbers = np.arange(count, dtype=np.float64)[:, None]
        numbered = _model(own, Linear(), numbers, file, recipe, preparation)
        return svm_stored_file.with_kernel(numbered, stored, content)
    part, width = msgspec.json.decode(content, type=_Part), preparation.width
    kernel = kernel_from_json(part.kernel)
    require(all(len(row) == width for row in part.vectors), f"a vector's length is not {width}")
    listed = _listed_features(kernel, width)
    require(listed <= _MOST_LISTED_FEATURES, "the kernel has too many features")
    cells = sum(len(m.support) * (width + (0 if m.normal else listed)) for m in part.machines)
    require(cells <= MAX_OUTPUT_CELLS, "its support vectors would not fit in memory")
    vectors = np.array(part.vectors, np.float64).reshape(len(part.vectors), width)
    return _model(part, kernel, vectors, file, recipe, preparation)


def _model(
    part: _Machines,
    kernel: Kernel,
    vectors: Floats,
    file: ModelFile,
    recipe: Recipe,
    preparation: Preparation,
) -> SVMModel:
    pairs = _pairs(part.machines, len(file.classes), svm_of(recipe).multiclass)
    machines = tuple(_machine(machine, kernel, vectors) for machine in part.machines)
    sigmoids = [machine.sigmoid for machine in part.machines if machine.sigmoid]
    require(len(sigmoids) in (0, len(machines)), "only some machines are calibrated")
    calibration = np.array(sigmoids, np.float64) if sigmoids else None
    return SVMModel(
        tuple(file.classes), preparation, pairs, machines, calibration, threshold=file.threshold
    )


def _pairs(
    machines: list[_Machine], count: int, rule: multiclass.Multiclass
) -> tuple[multiclass.Pair, ...]:
    fault = "its machines do not match its classes"
    # Counted first, as listing the pairs of very many classes would never end.
    wanted = count if rule == "ova" and count > 2 else math.comb(count, 2)
    require(len(machines) == wanted, fault)
    pairs = multiclass.pairs_for(count, rule)
    require(pairs == tuple((each.negative, each.positive) for each in machines), fault)
    return pairs


def _listed_features(kernel: Kernel, width: int) -> float:
    if isinstance(kernel, Features):
        kernel.lift(np.zeros((1, width)))  # Refuses a term that names a column beyond the last.
    if isinstance(kernel, Features | Powers):
        return kernel.lift_width(width)
    return sum(_listed_features(part, width) for part in kernel.parts)


def _machine(stored: _Machine, kernel: Kernel, vectors: Floats) -> Machine:
    support, width = stored.support, vectors.shape[1]
    require(len(support) == len(stored.coefficients), "a machine lacks a coefficient or a vector")
    require(max(support, default=-1) < len(vectors), "a machine names a vector that is absent")
    origin, normal = (None if v is None else np.array(v) for v in (stored.origin, stored.normal))
    learnt = [stored.bias, *stored.coefficients, *(stored.normal or ()), *(stored.sigmoid or ())]
    require(max(map(abs, learnt)) < LARGEST, "a machine holds a number that is too large")
    length: float = width
    if normal is not None:
        length = kernel.lift_width(width)
        require(length <= width + MAX_EXPLICIT_FEATURES, "this kernel cannot have a normal")
        require(len(normal) == length, f"a normal's length is not {length:.0f}")
    require(origin is None or len(origin) == length, f"an origin's length is not {length:.0f}")
    centrable = normal is not None or kernel.may_be_centred
    require(origin is None or centrable, "this kernel cannot have an origin")
    return Machine(
        Space(kernel, normal is not None, origin),
        vectors[np.array(support, np.intp)],
        np.array(stored.coefficients, np.float64),
        stored.bias,
        normal,
    )
