"""What the views of kernels as inner products work from, and what they give."""

from dataclasses import dataclass

import numpy as np

from svmstudio.aids.shared.diagram import Diagram, Words, lettered
from svmstudio.aids.shared.fitted import SVMFitted
from svmstudio.aids.shared.machines import model_of
from svmstudio.aids.shared.terms import Terms
from svmstudio.aids.shared.tex import Line
from svmstudio.core.arrays import Floats, Indices
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.tasks import Task
from svmstudio.data.prepare import Preparation
from svmstudio.data.table.dataset import Dataset
from svmstudio.learners.svm.kernels.kernels import Kernel
from svmstudio.learners.svm.model import SVMModel
from svmstudio.session.aids.sketch import Ink, Segments, Shape, Sketch
from svmstudio.session.geometry.view import View


@dataclass(frozen=True, eq=False)
class Explanation:
    """A chart with typeset `lines` and a verdict beside it. `sketch` is for the canvas."""

    diagram: Diagram
    lines: tuple[Line, ...]
    words: Words
    sketch: Sketch | None


def values_between(kernel: Kernel, rows: Floats, columns: Floats, task: Task) -> Floats:
    from svmstudio.learners.svm.solver.space import Space

    space = Space(kernel, lifted=False, origin=None)
    values = space.gram(columns).against(space.gram(rows).points, task)
    space.require_finite(values)
    return values


def sum_of_bumps(
    kernel: Kernel, preparation: Preparation, centres: Floats, factors: Floats, bias: float = 0.0
) -> SVMModel:
    """A model whose f is bias + Σ factor·K(centre, ·)."""
    from svmstudio.learners.svm.machine import Machine
    from svmstudio.learners.svm.solver.space import Space

    return model_of(Machine(Space(kernel, False, None), centres, factors, bias, None), preparation)


def terms_with_length(fitted: SVMFitted, machine: int) -> Terms:
    """Of a fit whose normal vector is an arrow among features."""
    terms = fitted.terms(machine)
    if not terms.kernel.psd:
        raise SVMStudioError(
            "This needs a kernel known to be positive semi-definite on any data, such as RBF: "
            "only then is it an inner product, with lengths and angles."
        )
    if not terms.norm_squared > 0:
        raise SVMStudioError("The fitted f is a constant, so its normal vector has no direction.")
    return terms


def arrow(start: tuple[float, float], end: tuple[float, float], ink: Ink) -> Segments:
    return Segments(np.array([start]), np.array([end]), ink, 3.0, "end")


def ringed(dataset: Dataset, ids: Indices, names: str, view: View, ink: Ink) -> list[Shape]:
    """These rows on the canvas, each with its letter."""
    places = np.vstack([view.plane.locate(dataset.take(dataset.row_ids == id)) for id in ids])
    return lettered(places, names, ink)
