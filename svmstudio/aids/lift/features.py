"""A kernel beside its feature map: one value worked both ways, and one fit made both ways."""

import math
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from svmstudio.aids.lift.comparing import ComparedRows, Comparison, Starts, trace
from svmstudio.aids.lift.feature_map import feature_counts, mapped, written_features
from svmstudio.aids.lift.settings import LiftChoices
from svmstudio.aids.shared.diagram import lettered
from svmstudio.aids.shared.fitted import latest_svm
from svmstudio.aids.shared.wording import many
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.phrases import count_of
from svmstudio.core.tasks import Task
from svmstudio.data.table.edits import Ids, rows_of
from svmstudio.learners.svm.kernels.kernels import Kernel, Polynomial
from svmstudio.learners.svm.learner import svm_of
from svmstudio.learners.svm.model import SVMModel
from svmstudio.session.aids.sketch import Lines, Shape, Sketch
from svmstudio.session.document import Document
from svmstudio.session.geometry.view import Points, View
from svmstudio.session.workspace import Workspace

POLYNOMIAL: dict[str, Any] = {"kernel": "poly", "degree": 2, "gamma": 1.0, "coef0": 1.0}
MOST_WRITTEN = 10
MOST_FITTED = 1000
_MOST_LISTED = 50_000
# The two fits are equal in exact arithmetic. A larger difference in f needs explaining.
_ROUNDING = 0.01


@dataclass(frozen=True, eq=False)
class Explicit(Comparison):
    """`pair` holds x and z as the kernel sees them, and `mapped` their Φ, if it can be listed.

    One fit is through the kernel matrix, and the other on the columns Φ.
    `counts` is the number of features at each degree from 1.
    """

    kernel: Kernel
    width: int
    written: tuple[str, ...]
    counts: tuple[int, ...]
    pair: Points
    value: float
    mapped: Points | None

    @property
    def product(self) -> float | None:
        """⟨Φ(x), Φ(z)⟩, to set beside `value`, which is K(x, z)."""
        return None if self.mapped is None else float(self.mapped[0] @ self.mapped[1])


def why_no_map(model: SVMModel) -> str | None:
    kernel = model.kernel
    if isinstance(kernel, Polynomial) and kernel.psd:
        return None
    if not kernel.psd:
        return "This kernel is not positive semi-definite in general, so it has no feature map."
    if math.isinf(kernel.lift_width(model.preparation.width)):
        return "This kernel has no finite feature map, so Φ(x) cannot be written out."
    return None


def plan_features(workspace: Workspace, starts: Starts) -> partial[Explicit]:
    fitted, view = latest_svm(workspace.slot), workspace.slot.live.view
    if reason := why_no_map(fitted.model):
        raise SVMStudioError(reason)
    machine, chosen = workspace.aids.chosen[LiftChoices].machine, workspace.editor.selection[:2]
    return partial(explicit, fitted.document, fitted.model, view, machine, chosen, starts)


def explicit(
    document: Document,
    model: SVMModel,
    view: View | None,
    machine: int,
    chosen: Ids,
    starts: Starts,
    task: Task,
) -> Explicit:
    from svmstudio.aids.lift.refits import Refitter

    kernel, columns = model.kernel, model.preparation.width
    compared = ComparedRows.of(document, model, machine)
    degree = kernel.degree if isinstance(kernel, Polynomial) else 0
    counts = feature_counts(kernel, columns, range(1, max(degree, 8) + 1))
    width = counts[degree - 1] if degree else int(kernel.lift_width(columns))
    two = document.dataset.take(rows_of(document.dataset, _two_rows(document, compared, chosen)))
    pair = model.preparation.apply(two.columns)

    shapes: list[Shape] = []
    decisions, remark = None, f"{many(width)} columns are too many to fit on: only K is practical."
    if width <= MOST_FITTED:
        svm = svm_of(document.recipe)
        refitter = Refitter(compared.points, compared.signs, compared.weights, svm, starts)
        by_matrix = refitter.through_matrix(kernel, task)
        by_features = refitter.on_features(kernel, task)
        remark = "One of the two fits found no solution within float64's precision."
        if by_matrix and by_features:
            fits = by_matrix, by_features
            decisions = np.array([fit(compared.points, task) for fit in fits])
            first, second = (
                trace(partial(fit, task=task), model.preparation, view, model.threshold)
                for fit in fits
            )
            shapes += [
                Lines(first, "ink", 2.2, title="Through the kernel"),
                Lines(second, "violet", 6.0, "dotted", title="Linear on Φ"),
            ]
            finished = by_matrix.finished and by_features.finished
            remark = _why_apart(float(np.ptp(decisions, axis=0).max()), finished)
    sampling = "" if decisions is None else compared.remark
    alone = not remark and len(model.pairs) == 1 and not compared.remark
    if view is not None:
        shapes += lettered(view.plane.locate(two), "xz")
    return Explicit(
        compared.shown,
        Sketch(tuple(shapes), frozenset({"boundary"} if alone else ())),
        tuple(filter(None, (remark, sampling, _what_x_is(document, columns)))),
        decisions,
        kernel,
        width,
        written_features(kernel, columns, MOST_WRITTEN),
        counts,
        pair,
        float(kernel.between(pair[0], pair[1])),
        mapped(kernel, pair) if width <= _MOST_LISTED else None,
    )


def _what_x_is(document: Document, columns: int) -> str:
    scaled = "" if document.recipe.scale == "none" else ", scaled"
    if document.is_drawing and not scaled:
        return ""
    return f"x is a row as the model sees it: {count_of(columns, 'column')}{scaled}."


def _why_apart(difference: float, finished: bool) -> str:
    if finished and difference < _ROUNDING:
        return ""
    cause = "Rounding has parted the fits." if finished else "A fit stopped early."
    return f"{cause} Scale the columns, or lower the cost or the degree."


def _two_rows(document: Document, compared: ComparedRows, chosen: Ids) -> Ids:
    """The selected rows, made up to two by the first row of each class."""
    present = document.dataset.row_ids[rows_of(document.dataset, chosen)]
    firsts = (compared.ids[compared.signs == sign][0] for sign in (-1, 1))
    return np.array(list(dict.fromkeys([*present, *firsts]))[:2])
