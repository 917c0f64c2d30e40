"""A fit's two-class machines one at a time: their names, their normals and their ties."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from svmstudio.core.arrays import Floats, Indices
from svmstudio.data.prepare import Preparation
from svmstudio.learners.learner import Fit
from svmstudio.learners.predictor import Predictor
from svmstudio.learners.svm.kernels.kernels import Linear
from svmstudio.learners.svm.model import SVMModel

if TYPE_CHECKING:
    from svmstudio.learners.svm.machine import Machine


def why_no_model(fit: Fit) -> str:
    return fit.notices[0].message if fit.notices else "There is no fit."


def or_first(position: int | None, count: int) -> int:
    """A choice that is not among so many means the first."""
    return position if position is not None and 0 <= position < count else 0


def machine_name(model: Predictor, machine: int, write: Callable[[str], str] = str) -> str:
    """The positive class comes first: "B against A", "C against the rest"."""
    negative, positive = model.pairs[machine]
    other = "the rest" if negative is None else write(model.classes[negative])
    return f"{write(model.classes[positive])} against {other}"


def machine_names(model: Predictor) -> tuple[str, ...]:
    return tuple(machine_name(model, machine) for machine in range(len(model.pairs)))


def normal_of(model: SVMModel, machine: int) -> Floats | None:
    """w in the prepared columns, if the kernel is the linear one."""
    return model.machines[machine].normal if isinstance(model.kernel, Linear) else None


def model_of(machine: "Machine", preparation: Preparation) -> SVMModel:
    """A model of two classes that has only this machine's f, so that it can be drawn as a fit."""
    return SVMModel(("−", "+"), preparation, ((0, 1),), (machine,))


def alone(model: SVMModel, machine: int) -> SVMModel:
    return model_of(model.machines[machine], model.preparation)


def signs_in(model: SVMModel, labels: Indices) -> Floats:
    """y of each row in each machine, as (machines, rows); 0 where the machine has not seen it."""
    signs = np.zeros((len(model.pairs), len(labels)))
    for row, (negative, positive) in zip(signs, model.pairs, strict=True):
        row[labels != positive if negative is None else labels == negative] = -1
        row[labels == positive] = 1
    return signs


def tie_depths(model: SVMModel, decisions: Floats) -> tuple[Floats, ...]:
    """Values that are positive just where the machines' signs leave the class open.

    One-vs-one has one, for tied votes. One-vs-all has two: claimed by none, and by several.
    """
    if model.is_one_vs_all:
        second, first = np.partition(decisions, -2, axis=0)[-2:]
        return -first, second
    # What is added to the votes to break their ties is less than a third of one.
    second, first = np.partition(np.rint(model.combine(decisions)), -2, axis=0)[-2:]
    return (np.where(first == second, 1, -1) * np.abs(decisions).min(axis=0),)


def deciding_machine(model: SVMModel, point: Floats) -> int:
    """The predicted class's own machine: under one-vs-one, that of its closest duel."""
    decisions = model.decide(point[None])
    winner = model.combine(decisions).argmax()
    if model.is_one_vs_all:
        return int(winner)
    signs = signs_in(model, np.array([winner]))
    return int(np.where(signs != 0, signs * decisions, np.inf).argmin())
