"""LIBSVM's model text, a range file for svm-scale, and a label map."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import combinations
from pathlib import Path

import numpy as np

from svmstudio.core.arrays import Floats, Indices, sigmoid
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.phrases import SHOWN, count_of, listing, quote
from svmstudio.core.tasks import Task
from svmstudio.data.prepare import CategoryInput, NumberInput
from svmstudio.learners import multiclass
from svmstudio.learners.svm.kernels import kernels
from svmstudio.learners.svm.stored_model import StoredModel
from svmstudio.storage.csv_text import csv_text
from svmstudio.storage.exports.exported import Exported, remarks_on_dates
from svmstudio.storage.exports.roundtrip_check import RoundtripCheck
from svmstudio.storage.exports.svm.expansion import Expansion, centre_of, svm_model, why_not_svc
from svmstudio.storage.exports.svm.stored_libsvm import StoredVectors
from svmstudio.storage.model.saved import SavedModel

_KERNELS: dict[str, type[kernels.Kernel]] = {
    "linear": kernels.Linear,
    "polynomial": kernels.Polynomial,
    "rbf": kernels.RBF,
    "sigmoid": kernels.Sigmoid,
}
_PRECOMPUTED = "precomputed"
# The index of an added constant lies this far past the last, clear of those that later rows add.
_CONSTANT_GAP = 1000


def why_not(saved: SavedModel) -> str | None:
    if not saved.is_svm:
        return "LIBSVM's format holds only SVMs."
    if names := [used.name for used in saved.inputs if isinstance(used, CategoryInput)]:
        return f"LIBSVM takes only numbers, and the model uses the categories in {listing(names)}."
    if saved.is_one_vs_all:
        return "LIBSVM has no one-vs-all rule. Fit the model one-vs-one."
    if isinstance(saved.model, StoredModel):
        return StoredVectors(saved.model).obstacle
    return why_not_svc(saved.model, "LIBSVM")


def build_stored(saved: SavedModel, path: Path, task: Task) -> Exported:
    """Of sparse rows or a precomputed kernel. svm-predict takes their files as they are."""
    model = saved.model
    assert isinstance(model, StoredModel)
    _require_own_ending(path)
    vectors, labels = StoredVectors(model), _labels(saved)
    text = _model_text(saved, vectors.expansion(), labels, vectors.kernel, vectors.pairs)
    rows = vectors.rows_to_check()
    decisions, none = model.decide(rows, task), np.zeros(len(rows), bool)
    check = RoundtripCheck(saved, (), decisions, none * 0.0, none, "{} made from the model", task)
    files, remarks = _beside_the_model(saved, path)
    remarks += _left_over(path.with_suffix(".range"))
    answers = _predict(text, partial(vectors.similarities, rows))
    return Exported({path: text.encode()} | files, _verdict(check, text, *answers), tuple(remarks))


def _require_own_ending(path: Path) -> None:
    if (suffix := path.suffix.lower()) in (".range", ".labels"):
        raise SVMStudioError(
            f"The {suffix} file is written beside the model. Give the model another ending."
        )


def build(roundtrip: RoundtripCheck, path: Path) -> Exported:
    _require_own_ending(path)
    saved = roundtrip.saved
    indices, labels = _indices(saved), _labels(saved)
    found, bounds = _scaled_expansion(saved, indices)

    def pairs(vector: list[float]) -> list[str]:
        return [f"{i}:{value!r}" for i, value in sorted(zip(bounds, vector, strict=True)) if value]

    model = _model_text(saved, found, labels, svm_model(saved.model).kernel, pairs)
    ranges, (label_file, on_classes) = _ranges(saved, bounds), _beside_the_model(saved, path)
    files = {path: model.encode(), path.with_suffix(".range"): ranges.encode()} | label_file
    remarks = [f"Scale rows with: svm-scale -r {path.with_suffix('.range').name} DATA."]
    if saved.reading.format != "libsvm" or indices != _own_indices(saved):
        named = [
            f"{i} is {quote(used.name)}" for i, used in zip(indices, saved.inputs, strict=True)
        ]
        more = ", and so on in the model's order" if len(named) > SHOWN else ""
        remarks.append(f"Index {', '.join(named[:SHOWN])}{more}.")
        remarks.append("LIBSVM takes an absent value for 0, so fill any gaps first.")
    remarks += [*on_classes, *remarks_on_dates(saved)]
    if placeholders := [f"{value:g}" for value in saved.missing_numbers]:
        remarks.append(f"It takes {listing(placeholders)} for a number, not a gap.")
    verdict, rounding = _compare(roundtrip, model, ranges, list(bounds))
    return Exported(files, verdict, (rounding, *remarks))


def _beside_the_model(saved: SavedModel, path: Path) -> tuple[dict[Path, bytes], list[str]]:
    """The label map, if one is needed, and what to know of LIBSVM's classes."""
    files, remarks, labels = {}, [], _labels(saved)
    if not _integer_labels(saved.model.classes):
        lines = [("label", "class"), *zip(labels, saved.model.classes, strict=True)]
        files[path.with_suffix(".labels")] = csv_text(lines).encode()
        remarks.append(f"{path.with_suffix('.labels').name} gives each label's class.")
    else:
        remarks += _left_over(path.with_suffix(".labels"))
    if len(labels) > 2:
        remarks.append("LIBSVM gives tied votes to the first class; here the scores break the tie.")
    if saved.model.has_probabilities:
        rule = "the threshold" if len(labels) == 2 else "the votes"
        remarks.append(
            f"svm-predict -b 1 gives the probabilities, but then names the likeliest class. "
            f"For the model's class, which follows {rule}, run it without -b 1."
        )
    return files, remarks


def _left_over(path: Path) -> list[str]:
    """A remark on a file that this model does not need. It stays, as it may be the user's own."""
    message = f"{path.name} is no part of this export. If it is an earlier model's, delete it."
    return [message] if path.exists() else []


def _labels(saved: SavedModel) -> list[int]:
    return _integer_labels(saved.model.classes) or list(range(1, len(saved.model.classes) + 1))


def _own_indices(saved: SavedModel) -> list[int]:
    names = saved.model.preparation.feature_names
    return [int(name[1:]) for name in names if re.fullmatch("x(0|[1-9][0-9]{0,8})", name)]


def _indices(saved: SavedModel) -> list[int]:
    """A model trained on a LIBSVM file keeps its indices, also where a column was left out."""
    own = _own_indices(saved)
    if saved.reading.format == "libsvm" and len(own) == len(saved.inputs):
        return own
    return list(range(1, len(saved.inputs) + 1))


def _integer_labels(classes: tuple[str, ...]) -> list[int] | None:
    if not all(re.fullmatch(r"[+-]?[0-9]{1,9}(\.0*)?", name) for name in classes):
        return None
    labels = [int(float(name)) for name in classes]
    return labels if len(set(labels)) == len(labels) else None


def _number_inputs(saved: SavedModel) -> list[NumberInput]:
    return [saved.as_written(used) for used in saved.inputs if isinstance(used, NumberInput)]


def _scaled_expansion(
    saved: SavedModel, indices: list[int]
) -> tuple[Expansion, dict[int, tuple[float, float]]]:
    """The machines, and for each of their indices the two values that svm-scale sends to 0 and 1.

    svm-scale leaves out an absent index 0, so that one is not shifted and the machines make up
    for it. For poly and sigmoid they need a constant, which svm-scale makes of an absent index.
    """
    model = svm_model(saved.model)
    centre, inputs = centre_of(model), _number_inputs(saved)
    first = inputs[indices.index(0)] if 0 in indices else None
    unshifted = -first.offset / first.scale if first else 0.0
    if first and model.kernel.may_be_centred:
        centre[first.position] = unshifted
    found = Expansion.of(model.machines, len(model.classes), centre, model.threshold)
    bounds = {}
    for index, used in zip(indices, inputs, strict=True):
        low = used.offset + used.scale * float(centre[used.position]) if index else 0.0
        bounds[index] = low, low + used.scale
    if first and unshifted and not model.kernel.may_be_centred:
        constants = unshifted * found.vectors[:, first.position]
        found = replace(found, vectors=np.column_stack([found.vectors, constants]))
        bounds[max(indices) + _CONSTANT_GAP] = -1.0, 0.0
    return found, bounds


def _ranges(saved: SavedModel, bounds: dict[int, tuple[float, float]]) -> str:
    if saved.reading.format == "libsvm" and "x0" in saved.reading.columns:
        # svm-scale drops any other index that is not listed, but 0 only if its range is empty.
        bounds = {0: (0.0, 0.0)} | bounds
    return "x\n0 1\n" + "".join(
        f"{i} {low!r} {high!r}\n" for i, (low, high) in sorted(bounds.items())
    )


def _model_text(
    saved: SavedModel,
    found: Expansion,
    labels: list[int],
    kernel: kernels.Kernel | None,
    pairs: Callable[[list[float]], list[str]],
) -> str:
    """With no `kernel` it is precomputed. `pairs` writes a vector."""
    if len(labels) == 2:
        # With the positive class first, LIBSVM's value is f itself, and f = 0 falls the same way.
        vectors, coefficients = found.vectors[::-1], -found.coefficients[:, ::-1]
        found = Expansion(vectors, found.counts[::-1], coefficients, -found.rho)
        labels = labels[::-1]
    kernel_type = next((n for n, kind in _KERNELS.items() if type(kernel) is kind), _PRECOMPUTED)
    lines = [
        "svm_type c_svc",
        f"kernel_type {kernel_type}",
        *(f"{name} {value!r}" for name, value in (vars(kernel) if kernel else {}).items()),
        f"nr_class {len(labels)}",
        f"total_sv {len(found.vectors)}",
        f"rho {' '.join(map(repr, found.rho.tolist()))}",
        f"label {' '.join(map(str, labels))}",
        *_sigmoid_lines(saved),
        f"nr_sv {' '.join(map(str, found.counts.tolist()))}",
        "SV",
    ]
    for weights, vector in zip(found.coefficients.T.tolist(), found.vectors.tolist(), strict=True):
        lines.append(" ".join([*map(repr, weights), *pairs(vector)]))
    return "\n".join(lines) + "\n"


def _sigmoid_lines(saved: SavedModel) -> list[str]:
    """LIBSVM's 1/(1 + exp(A·value + B)) is the chance of a duel's first label."""
    if (sigmoids := svm_model(saved.model).sigmoids) is None:
        return []
    slopes, shifts = sigmoids.T
    # Of two classes its value is f less the threshold. Of more, the first label is the negative.
    shifts = shifts + slopes * saved.model.threshold if len(slopes) == 1 else -shifts
    lines = {"probA": slopes, "probB": shifts}
    return [" ".join([key, *map(repr, values.tolist())]) for key, values in lines.items()]


def _fields(model: str) -> dict[str, list[str]]:
    head = model.partition("\nSV\n")[0]
    return {key: values for key, *values in map(str.split, head.splitlines())}


def _chances(saved: SavedModel, model: str, values: Floats) -> Floats | None:
    """Coupled exactly, where LIBSVM's iteration stops a little short."""
    if "probA" not in (fields := _fields(model)):
        return None
    slopes, shifts = np.array([fields["probA"], fields["probB"]], float)[..., None]
    first = sigmoid(-(slopes * values + shifts))
    return multiclass.couple(saved.model.pairs, first if len(values) == 1 else 1 - first)


def _compare(
    roundtrip: RoundtripCheck, model: str, ranges: str, indices: list[int]
) -> tuple[str, str]:
    """Reads both texts back and predicts by LIBSVM's rules, which need not be installed."""
    saved = roundtrip.saved
    fills = [used.fill for used in _number_inputs(saved)]
    table = roundtrip.table()
    raw = np.where(np.isnan(table), fills, table)
    bounds = {int(i): (float(a), float(b)) for i, a, b in map(str.split, ranges.splitlines()[2:])}
    raw = np.pad(raw, ((0, 0), (0, len(indices) - len(fills))))
    low, high = np.array([bounds[index] for index in indices]).T
    scaled = (raw - low) / (high - low)
    said, values, tied = _predict(model, partial(_similarities, scaled, indices, roundtrip.task))
    filled = replace(roundtrip, description=roundtrip.description + " (gaps filled)")
    checked = filled if np.isnan(table).any() else roundtrip
    verdict = _verdict(checked, model, said, values, tied)
    short = np.char.mod("%g", scaled).astype(float)
    rounded, rough, _ = _predict(model, partial(_similarities, short, indices, roundtrip.task))
    rounding = (
        f"svm-scale keeps six digits, which moves a score by up to "
        f"{np.abs(rough - values).max():.1g} and changes the class of "
        f"{count_of(int((rounded != said).sum()), 'row')} here."
    )
    return verdict, rounding


def _verdict(
    check: RoundtripCheck, model: str, said: Indices, values: Floats, tied: Indices
) -> str:
    saved = check.saved
    names = dict(zip(_labels(saved), saved.model.classes, strict=True))
    scores = multiclass.scores(saved.model.pairs, values if len(names) == 2 else -values)
    classes = [names[label] for label in said.tolist()]
    return check.verdict(classes, scores, tied > 1, _chances(saved, model, values))


def _similarities(
    points: Floats, indices: list[int], task: Task, kernel: kernels.Kernel, written: list[list[str]]
) -> Floats:
    place = {str(index): position for position, index in enumerate(indices)}
    vectors = np.zeros((len(written), len(indices)))
    for vector, pairs in zip(vectors, written, strict=True):
        for index, value in (pair.split(":") for pair in pairs):
            vector[place[index]] = float(value)
    similar = np.empty((len(points), len(vectors)))
    for row, point in zip(similar, points, strict=True):
        task.check()
        row[:] = kernel.between(vectors, point)
    return similar


def _predict(model: str, similarities: Callable[..., Floats]) -> tuple[Indices, Floats, Indices]:
    """Each row's label, every duel's value, and how many classes share the most votes."""
    fields, body = _fields(model), model.partition("\nSV\n")[2]
    settings = {key: float(fields[key][0]) for key in ("gamma", "degree", "coef0") if key in fields}
    (kind,) = fields["kernel_type"]
    kernel = None if kind == _PRECOMPUTED else _KERNELS[kind](**settings)
    labels = np.array(fields["label"], np.intp)
    lines = list(map(str.split, body.splitlines()))
    weights = np.array([line[: len(labels) - 1] for line in lines], float).T
    similar = similarities(kernel, [line[len(labels) - 1 :] for line in lines])
    edges = np.cumsum([0, *map(int, fields["nr_sv"])])
    values, votes = [], np.zeros((len(labels), len(similar)))
    for (i, j), rho in zip(combinations(range(len(labels)), 2), fields["rho"], strict=True):
        own, other = slice(edges[i], edges[i + 1]), slice(edges[j], edges[j + 1])
        value = similar[:, own] @ weights[j - 1, own] + similar[:, other] @ weights[i, other]
        values.append(value - float(rho))
        votes[i] += values[-1] > 0
        votes[j] += values[-1] <= 0
    return labels[votes.argmax(axis=0)], np.array(values), (votes == votes.max(axis=0)).sum(axis=0)
