"""The canvas's two coordinates and a term of them, with a linear SVM fitted on the three."""

import time
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from svmstudio.aids.lift import shown_rows
from svmstudio.aids.lift.comparing import trace
from svmstudio.aids.lift.relief import Box, Relief
from svmstudio.aids.lift.settings import LiftChoices
from svmstudio.aids.lift.shown_machine import Finding, ShownMachine
from svmstudio.aids.lift.shown_rows import ShownRows
from svmstudio.aids.lift.term import has_terms_of, lifted_kernel, typeset
from svmstudio.aids.shared.aid_worker import NotYet, ready
from svmstudio.aids.shared.machines import why_no_model
from svmstudio.aids.shared.wording import figure
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.phrases import quote
from svmstudio.core.tasks import Task
from svmstudio.data.prepare import Preparation
from svmstudio.data.table.dataset import Column, Dataset
from svmstudio.data.table.edits import Ids
from svmstudio.learners.fit import fit as fit_model
from svmstudio.learners.svm.kernels.composed import Features
from svmstudio.learners.svm.kernels.expression import parse_kernel
from svmstudio.learners.svm.learner import SVM, if_svm, svm_fit, svm_of
from svmstudio.learners.svm.result import SVMFit
from svmstudio.session.aids.sketch import Lines, Sketch
from svmstudio.session.document import Document
from svmstudio.session.geometry.slices import Slice
from svmstudio.session.geometry.view import Axis, Plane, Points, View
from svmstudio.session.workspace import Workspace

_NAMES = ("x1", "x2")
_FLOOR = Slice((Axis("x1"), Axis("x2")))
_PATIENCE_SECONDS = 5.0


@dataclass(frozen=True, eq=False)
class Lifted(Finding):
    """`plane` is w and b in (x1, x2, term), drawn where f is `level`. `fit` is its linear SVM.

    If `is_model`, that is the window's own fit. Otherwise `adoption` has the changes to the
    recipe that would make it so, if there are any, and `sketch` has its boundary.
    """

    relief: Relief
    fit: SVMFit
    plane: tuple[Points, float] | None
    is_model: bool
    adoption: dict[str, Any] | None
    verdict: str
    term: str
    level: float


class Memory:
    """What one lane keeps from a frame to the next."""

    fit: SVMFit | None = None
    box: Box | None = None


def plan_lift(workspace: Workspace, memory: Memory) -> partial[Lifted]:
    outcome, view = ready(workspace.slot.outcome), ready(workspace.slot.live.view)
    document, chosen = outcome.document, workspace.aids.chosen[LiftChoices]
    if not isinstance(document.recipe.learner, SVM):
        raise NotYet
    if not len(document.dataset):
        raise SVMStudioError("There are no points to lift yet.")
    if any(axis.levels or not axis.title for axis in view.plane.axes):
        raise SVMStudioError("Lifting needs a column of numbers on each of the canvas's two axes.")
    own = if_svm(outcome.fit) if _is_model(document, view.plane, chosen.term) else None
    settled, keep = own is None or outcome.settled, shown_rows.to_keep(workspace.editor)
    return partial(lift, document, own, settled, view, chosen.term, chosen.machine, keep, memory)


def lift(
    document: Document,
    own: SVMFit | None,
    settled: bool,
    view: View,
    term: str,
    machine: int,
    keep: Ids | None,
    memory: Memory,
    task: Task,
) -> Lifted:
    kernel, canvas = lifted_kernel(term), view.plane
    flat = _flattened(document.visible.training, canvas)
    rows = shown_rows.thinned(flat, keep)
    scale = document.recipe.scale if isinstance(canvas, Slice) else "none"
    changes: dict[str, Any] = {"kernel": str(kernel), "threshold": 0.0}
    if document.recipe.select:  # The term needs both columns.
        changes["select"] = None
    if own is None:
        recipe = document.recipe.changed(features=_NAMES, scale=scale, probability=False, **changes)
        deadline = time.perf_counter() + _PATIENCE_SECONDS
        memory.fit = svm_fit(fit_model(flat, recipe, task=task, warm=memory.fit, deadline=deadline))
    fit = own or memory.fit
    assert fit is not None
    model = fit.model
    preparation = model.preparation if model else Preparation.learn(rows, _NAMES, scale)
    named = zip(rows.columns, preparation.feature_names, strict=True)
    prepared = preparation.apply([replace(column, name=name) for column, name in named])
    points = _lifted(kernel, prepared, term)
    memory.box = box = Box.around(points, memory.box)
    plane = shown = sketch = None
    marked, labels, level = ShownRows.of(document, rows), (-1, -1), 0.0
    if model is not None:
        shown = ShownMachine(model, machine)
        fitted, level = model.machines[shown.index], model.threshold
        assert fitted.normal is not None
        plane, labels = (fitted.normal, fitted.intercept), shown.labels(rows)
        f = shown.decide(prepared, task)
        marked = ShownRows.fitted(document, rows, fit, shown, prepared, f)
        if own is None:
            decide = partial(shown.decide, task=task)
            lines = trace(decide, preparation, View(_FLOOR, view.viewport))
            title = f"Plane in (x₁, x₂, {typeset(term)})" if lines else ""
            sketch = Sketch((Lines(lines, "violet", 3.0, title=title),))
    relief = Relief.of(
        box,
        (Axis("x₁"), Axis("x₂"), Axis(typeset(term))),
        marked,
        points,
        kernel.lift(box.floor_nodes())[:, 2],
        plane and (plane[0], plane[1] - level),
        labels=labels,
        margins=() if svm_of(document.recipe).loss == "logistic" else (-1 - level, 1 - level),
        equal_axes=canvas.equal_axes,
    )
    if isinstance(canvas, Slice) and canvas.columns != document.features:
        changes["features"] = canvas.columns
    remarks = (
        _what_is_lifted(document, canvas),
        f"The plane is at the threshold, f = {figure(level)}." if level else "",
        *marked.remarks(fit, settled),
    )
    adoption = changes if own is None and isinstance(canvas, Slice) else None
    said, verdict = tuple(filter(None, remarks)), _verdict(fit, relief)
    return Lifted(
        shown, sketch, said, relief, fit, plane, own is not None, adoption, verdict, term, level
    )


def _is_model(document: Document, canvas: Plane, term: str) -> bool:
    if not isinstance(canvas, Slice) or canvas.columns != document.features:
        return False
    try:
        kernel = parse_kernel(svm_of(document.recipe).kernel)
    except SVMStudioError:
        return False
    return has_terms_of(kernel, lifted_kernel(term))


def _flattened(dataset: Dataset, canvas: Plane) -> Dataset:
    """With the rows' places on the canvas as its only columns."""
    places = np.ascontiguousarray(canvas.locate(dataset).T)
    return replace(dataset, columns=tuple(map(Column, _NAMES, places)))


def _lifted(kernel: Features, prepared: Points, term: str) -> Points:
    points = kernel.lift(prepared)
    if undefined := int((~(np.abs(points[:, 2]) < 1e100)).sum()):
        raise SVMStudioError(
            f"{typeset(term)} overflows or is undefined at {undefined:,} of the points. "
            "Choose another term."
        )
    return points


def _verdict(fit: SVMFit, relief: Relief) -> str:
    if fit.model is None:
        return why_no_model(fit)
    several, wrong = len(fit.model.pairs) > 1, int(fit.misclassified.sum())
    if several:
        return f"One of {len(fit.model.pairs)} planes, which together get {wrong:,} wrong."
    if not len(relief.sheet):
        return f"The fit puts every point on one side, and gets {wrong:,} wrong."
    return f"The plane gets {wrong:,} wrong." if wrong else "The plane separates the classes."


def _what_is_lifted(document: Document, canvas: Plane) -> str:
    across, up = (axis.title for axis in canvas.axes)
    if not isinstance(canvas, Slice):
        return (
            "Only the projection's two coordinates are lifted and fitted. "
            "To make such a plane the model, view a slice."
        )
    scaled = {"none": "", "standard": ", standardised", "range": ", scaled to ±1"}
    how = scaled[document.recipe.scale]
    if canvas.is_whole and (across, up) == _NAMES and not how:
        return ""
    others = "" if canvas.is_whole else " The plane is fitted without the other columns."
    return f"x₁ is {quote(across)} and x₂ is {quote(up)}{how}.{others}"
