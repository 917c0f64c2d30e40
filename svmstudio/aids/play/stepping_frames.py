"""The workers' part of stepping through SMO: the record, and the picture of one iterate."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from svmstudio.aids.shared.fitted import SVMFitted
from svmstudio.aids.shared.machines import model_of, or_first
from svmstudio.aids.shared.terms import slack_allowed
from svmstudio.core.arrays import Indices
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.tasks import Task
from svmstudio.session.aids.sketch import Dots, Ink, Label, Lines, Shape, Sketch, Wash
from svmstudio.session.geometry.scene import SHADES, build_scene
from svmstudio.session.geometry.view import ALL_LAYERS, Points, View
from svmstudio.session.jobs.lanes import Job

if TYPE_CHECKING:
    from svmstudio.aids.play.smo_trace import SmoTrace

NO_FIT = Sketch(conceals=ALL_LAYERS)
_CELL = 3.5
# Among more points, the rings would bury the boundary.
_MOST_RINGED = 800


@dataclass(frozen=True, eq=False)
class Run:
    """One machine of the fit, solved again. `row_ids` are those of the trace's rows."""

    fitted: SVMFitted
    machine: int
    row_ids: Indices
    trace: "SmoTrace"
    convex: bool


@dataclass(frozen=True, eq=False)
class Frame:
    run: Run
    step: int
    sketch: Sketch


def record_run(fitted: SVMFitted, machine: int, job: Job) -> Run:
    from svmstudio.aids.play.smo_trace import trace_smo

    job.begin_refining()
    model, svm = fitted.model, fitted.svm
    machine = or_first(machine, len(model.pairs))
    solution = fitted.solutions[machine]
    if solution.problem.cost == 0:
        raise SVMStudioError("This budget allows a constant f, so SMO has nothing to do.")
    training = fitted.training
    rows = training.machine_rows(model.pairs[machine])[0]
    trace = trace_smo(solution.problem, svm.tol, job, hard=slack_allowed(svm) == 0)
    return Run(fitted, machine, training.ids_at(rows), trace, solution.convex)


def draw_frame(run: Run, step: int, view: View, task: Task) -> Frame:
    alpha = np.abs(run.trace.beta(step))
    dataset = run.fitted.document.dataset
    shapes = list(_function(run, step, view, task)) if alpha.any() else []

    def places(rows: Indices) -> Points:
        return view.plane.locate(dataset.take(dataset.row_ids.searchsorted(run.row_ids[rows])))

    if run.fitted.svm.loss != "logistic" and len(alpha) <= _MOST_RINGED:
        shapes.append(Dots(places(np.flatnonzero(alpha)), 6.5, "muted", title="α > 0"))
    if step:
        pair = run.trace.pairs[step - 1]
        shapes += _pair(places(pair), np.abs(run.trace.beta(step - 1)[pair]), alpha[pair])
    return Frame(run, step, Sketch(tuple(shapes), ALL_LAYERS))


def _function(run: Run, step: int, view: View, task: Task) -> Iterator[Shape]:
    model = model_of(run.trace.machine(step), run.fitted.model.preparation)
    scene = build_scene(model, view, _CELL, task)
    sides = run.fitted.model.pairs[run.machine]
    inks: tuple[Ink, ...] = tuple("muted" if s is None else run.fitted.inks[s] for s in sides)
    yield Wash(view.viewport, inks, scene.winner, 0.3 * np.sqrt(scene.shade / SHADES))
    yield Lines(scene.boundaries, "ink", 2.2, title="boundary at this step")
    if run.fitted.svm.loss != "logistic":
        yield Lines(scene.margins, "ink", 1.2, "dashed", title="f = ±1")


def _pair(places: Points, before: Points, after: Points) -> Iterator[Shape]:
    yield Lines((places,), "violet", 2.0, "dotted")
    yield Dots(places, 10.0, "violet", title="working pair")
    yield Dots(places, 12.0, "violet")
    for row, (x, y) in enumerate(places.tolist()):
        # One label goes up and the other down, so that they never cover each other.
        above = row == places[:, 1].argmax()
        text = f"α {before[row]:.3g} → {after[row]:.3g}"
        yield Label((x, y), text, "violet", (0.0, -26.0 if above else 26.0))
