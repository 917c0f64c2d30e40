"""The best boundary that there can be for a sample, and how close the model comes to it."""

import numpy as np

from svmstudio.aids.overlays.placing import label_place
from svmstudio.aids.overlays.probability import LEVELS
from svmstudio.aids.overlays.subject import Drawn, Memo
from svmstudio.aids.shared.fitted import Fitted
from svmstudio.aids.shared.grids import Grid, leads_of, runs
from svmstudio.aids.shared.time_sharing import deliver_and_rest
from svmstudio.core.tasks import Task
from svmstudio.data.samples.densities import FRESH_POINTS, Truth, finite_log_densities, truth_of
from svmstudio.data.samples.shapes import Sample
from svmstudio.session.aids.sketch import Label, Lines, Shape
from svmstudio.session.geometry.view import Points, View

_CELL = 4.0
_DETAIL = (
    "The Bayes boundary parts the places where each class is the likeliest, under the distribution "
    "that the sample was drawn from; editing points does not move it. No model has a lower true "
    f"error. Both errors are estimated on {FRESH_POINTS:,} fresh points."
)


def draw_bayes(
    sample: Sample, fitted: Fitted | None, view: View, chances: bool, memo: Memo, task: Task
) -> Drawn:
    """With `chances`, two classes also get lines of their true probability."""
    lines = memo.get("lines", (sample, view, chances), lambda: _lines(sample, view, chances, task))
    truth = truth_of(sample, task)
    numbers = {"bayes_error": max(0.0, float(1 - truth.masses.max(axis=1).sum()))}
    note = f"Bayes error, the least possible: about {100 * numbers['bayes_error']:.1f}%."
    if fitted is not None:
        error = memo.get("error", fitted.model, lambda: _true_error(fitted, truth, task))
        numbers["true_error"] = error
        note += f" This model's true error: about {100 * error:.1f}%."
    drawn = Drawn(note, lines, numbers=numbers, detail=_DETAIL)
    return deliver_and_rest(drawn, fitted, task) if fitted else drawn


def _lines(sample: Sample, view: View, chances: bool, task: Task) -> tuple[Shape, ...]:
    grid = Grid.over(view.viewport, _CELL)
    order = slice(None, None, 1 if view.plane.axes[0].title == "x1" else -1)
    densities = finite_log_densities(sample, grid.places[:, order], task).T
    lines: list[Points] = []
    for label, lead in enumerate(leads_of(densities)[:-1]):
        for line in grid.lines(lead.reshape(len(grid.ys), -1), 0):
            # Each border is drawn once, by the earlier of its two classes.
            rivals = np.delete(finite_log_densities(sample, line[:, order], task), label, axis=1)
            lines += runs(line, rivals.argmax(axis=1) >= label)
    shapes: list[Shape] = [Lines(tuple(lines), "violet", 3.0, "dashed", "Bayes boundary")]
    for name, log_odds in LEVELS.items() if chances and len(densities) == 2 else ():
        if level := grid.lines((densities[1] - densities[0]).reshape(len(grid.ys), -1), log_odds):
            shapes.append(Lines(level, "violet", 2.0, "dashed"))
            place = label_place(level, view.viewport, (-0.3, -1.0))
            shapes.append(Label(place, f"true {name}", "violet"))
    return tuple(shapes)


def _true_error(fitted: Fitted, truth: Truth, task: Task) -> float:
    model = fitted.model
    labels = np.array(fitted.inks)
    predicted = labels[model.predict(model.preparation.apply(truth.rows.columns), task)]
    right = predicted[:, None] == np.arange(truth.masses.shape[1])
    return float(truth.masses[~right].sum())
