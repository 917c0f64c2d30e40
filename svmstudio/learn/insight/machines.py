"""A fit's two-class machines one at a time: their rows, their terms and their ties."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from svmstudio.data.dataset import Dataset
from svmstudio.engine.arrays import Floats, Indices
from svmstudio.engine.kernels import Linear
from svmstudio.learn.model import Model
from svmstudio.learn.result import Fit
from svmstudio.learn.training import Training


@lru_cache(maxsize=2)
def training_of(dataset: Dataset, fit: Fit) -> Training:
    """The rows of `dataset` as the fit saw them."""
    assert fit.model is not None and fit.recipe is not None
    return Training.of_dataset(dataset, fit.recipe, fit.model.preparation)


def support_of(training: Training, fit: Fit, machine: int) -> tuple[Indices, Floats]:
    """The positions in `training` of one machine's support vectors, and their α·y."""
    assert fit.model is not None and fit.solutions is not None
    beta = list(fit.solutions.values())[machine].certificate.iterate.beta
    rows = training.machine_rows(fit.model.pairs[machine])[0]
    return rows[beta != 0], beta[beta != 0]


def norm_of(fit: Fit, machine: int) -> float | None:
    """‖w‖, or None for a kernel that is not positive semi-definite on these rows."""
    assert fit.solutions is not None
    solution = list(fit.solutions.values())[machine]
    return float(np.sqrt(max(solution.certificate.norm_squared, 0))) if solution.convex else None


def normal_of(model: Model, machine: int) -> Floats | None:
    """w in the prepared columns, if the kernel is the linear one."""
    return model.machines[machine].normal if isinstance(model.kernel, Linear) else None


def alone(model: Model, machine: int) -> Model:
    """A model of two classes that has only this machine's f."""
    machines = (model.machines[machine],)
    return Model(("−", "+"), model.preparation, ((0, 1),), machines)


def signs_in(model: Model, labels: Indices) -> Floats:
    """y of each row in each machine, as (machines, rows); 0 where the machine has not seen it."""
    signs = np.zeros((len(model.pairs), len(labels)))
    for row, (negative, positive) in zip(signs, model.pairs, strict=True):
        row[labels != positive if negative is None else labels == negative] = -1
        row[labels == positive] = 1
    return signs


def tie_depths(model: Model, decisions: Floats) -> tuple[Floats, ...]:
    """Values that are positive just where the machines' signs leave the class open.

    One-vs-one has one, for tied votes. One-vs-all has two: claimed by none, and by several.
    """
    if model.pairs[0][0] is None:
        second, first = np.partition(decisions, -2, axis=0)[-2:]
        return -first, second
    # What is added to the votes to break their ties is less than a third of one.
    second, first = np.partition(np.rint(model.combine(decisions)), -2, axis=0)[-2:]
    return (np.where(first == second, 1, -1) * np.abs(decisions).min(axis=0),)


def deciding_machine(model: Model, point: Floats) -> int:
    """The predicted class's own machine: under one-vs-one, that of its closest duel."""
    decisions = model.decide(point[None])
    winner = model.combine(decisions).argmax()
    if model.pairs[0][0] is None:
        return int(winner)
    signs = signs_in(model, np.array([winner]))
    return int(np.where(signs != 0, signs * decisions, np.inf).argmin())


@dataclass(frozen=True, eq=False)
class Terms:
    """f = `bias` + Σ `values` + `rest`. `values` has the largest αyK, of the rows `row_ids`."""

    machine: int
    f: float
    distance: float | None
    bias: float
    row_ids: Indices
    values: Floats
    rest: float
    others: int


def largest_terms(training: Training, fit: Fit, machine: int, point: Floats, most: int) -> Terms:
    assert fit.model is not None
    rows, beta = support_of(training, fit, machine)
    f = float(alone(fit.model, machine).decide(point[None])[0, 0])
    values = beta * fit.model.kernel.between(training.points[rows], point[None])
    largest, others = np.split(np.argsort(-np.abs(values), kind="stable"), [most])
    norm = norm_of(fit, machine)
    return Terms(
        machine,
        f,
        f / norm if norm else None,
        fit.model.machines[machine].intercept,
        training.row_ids[training.used[rows[largest]]],
        values[largest],
        float(values[others].sum()),
        len(others),
    )
