"""The RBF fit beside a fit on the first k terms of its series."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from svmstudio.aids.lift.comparing import ComparedRows, Comparison, Starts, trace
from svmstudio.aids.lift.series_terms import CutSeries, terms_needed, worst_errors
from svmstudio.aids.lift.settings import MOST_TERMS, LiftChoices
from svmstudio.aids.shared.diagram import lettered
from svmstudio.aids.shared.fitted import latest_svm
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.tasks import Task
from svmstudio.data.table.edits import Ids
from svmstudio.learners.svm.kernels.kernels import RBF
from svmstudio.learners.svm.learner import svm_of
from svmstudio.learners.svm.model import SVMModel
from svmstudio.session.aids.sketch import Lines, Shape, Sketch
from svmstudio.session.document import Document
from svmstudio.session.geometry.view import Points, View
from svmstudio.session.workspace import Workspace

CLOSE_ENOUGH = 0.01


@dataclass(frozen=True, eq=False)
class Truncated(Comparison):
    """`true` and `cut` are K(x, z) for z at each of `along`, on the line from the centre through x.

    `errors` has the largest error in K on the data for k = 1, 2, …, and `needed` is the k at
    which that falls to CLOSE_ENOUGH. One fit is with the RBF, and the other with the cut-off
    series; `disagreements` counts the rows that they class differently.
    """

    terms: int
    columns: int
    width: int
    along: Points
    true: Points
    cut: Points
    errors: Points
    needed: int
    disagreements: int


def why_no_series(model: SVMModel) -> str | None:
    is_rbf = isinstance(model.kernel, RBF)
    return None if is_rbf else "This series belongs to the RBF kernel, and the model has another."


def plan_series(workspace: Workspace, starts: Starts) -> partial[Truncated]:
    fitted, view = latest_svm(workspace.slot), workspace.slot.live.view
    if reason := why_no_series(fitted.model):
        raise SVMStudioError(reason)
    chosen, row = workspace.aids.chosen[LiftChoices], workspace.editor.selection[:1]
    shown = fitted.document, fitted.model, view, chosen.machine
    return partial(truncated, *shown, chosen.series_terms, row, starts)


def truncated(
    document: Document,
    model: SVMModel,
    view: View | None,
    machine: int,
    terms: int,
    chosen: Ids,
    starts: Starts,
    task: Task,
) -> Truncated:
    from svmstudio.aids.lift.refits import Refit, Refitter

    kernel, compared = model.kernel, ComparedRows.of(document, model, machine)
    assert isinstance(kernel, RBF)
    series, columns = CutSeries(kernel.gamma, terms), compared.points.shape[1]
    centre = compared.points.mean(axis=0)
    points = compared.points - centre
    radii = np.linalg.norm(points, axis=1)
    reach = float(radii.max())
    if not kernel.gamma * reach**2 < 1e12:
        raise SVMStudioError("At this γ the series needs over 10¹² terms. Lower γ, or scale.")

    def boundary(fit: Refit) -> tuple[Points, ...]:
        return trace(lambda rows: fit(rows - centre, task), model.preparation, view, level)

    refitter = Refitter(points, compared.signs, compared.weights, svm_of(document.recipe), starts)
    whole, level = refitter.with_kernel(kernel, task), model.threshold
    # With a large γ every feature can be 0 to the last digit, which no solver can work with.
    usable = float(series.between(points, points).max()) > 1e-60
    short = refitter.with_kernel(series, task) if usable else None
    shapes: list[Shape] = []
    decisions, disagreements = None, 0
    remark = "With so few terms the problem has no solution."
    if whole is None:
        remark = "On these rows the problem has no solution."
    if whole and short:
        decisions = np.array([whole(points, task), short(points, task)])
        disagreements = int(np.not_equal(*(decisions > level)).sum())
        if compared.remark or len(model.pairs) > 1:
            shapes.append(Lines(boundary(whole), "good", 3.0, title="RBF on the same rows"))
        shapes.append(Lines(boundary(short), "violet", 3.0, title=f"Series, k = {terms}"))
        remark = "" if whole.finished and short.finished else "A fit stopped early."

    selected = np.flatnonzero(np.isin(compared.ids, chosen))
    row = selected[0] if len(selected) else np.argsort(radii)[len(radii) // 2]
    if view is not None:
        shapes += lettered(view.plane.locate(compared.dataset)[[row]], "x")
    direction = points[row] / radii[row] if radii[row] else np.eye(columns)[0]
    span = 3 / math.sqrt(kernel.gamma)
    along = radii[row] + np.linspace(-span, span, 161)
    line = along[:, None] * direction
    return Truncated(
        compared.shown,
        Sketch(tuple(shapes)),
        tuple(filter(None, (remark, compared.remark))),
        decisions,
        terms,
        columns,
        math.comb(columns + terms - 1, columns),
        along,
        kernel.between(points[row], line),
        series.between(points[row], line),
        worst_errors(kernel.gamma, reach, MOST_TERMS),
        terms_needed(kernel.gamma, reach, CLOSE_ENOUGH),
        disagreements,
    )
