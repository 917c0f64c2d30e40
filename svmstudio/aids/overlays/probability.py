"""Shading by probability, the model's own or from sigmoids that are fitted for the purpose."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from svmstudio.aids.overlays.placing import label_place
from svmstudio.aids.overlays.subject import Drawn
from svmstudio.aids.shared.fitted import Fitted, SVMFitted
from svmstudio.aids.shared.grids import Grid, cell_for
from svmstudio.aids.shared.wording import figure, short
from svmstudio.core.arrays import Floats
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.tasks import Task
from svmstudio.learners.svm.solver.effort import Effort
from svmstudio.session.aids.sketch import Ink, Label, Lines, Shape, Wash
from svmstudio.session.geometry.view import View
from svmstudio.session.jobs.lanes import Job

_STRONGEST = 0.42
# The probabilities that have a line besides 50%, with their log-odds.
LEVELS = {"10%": -math.log(9), "90%": math.log(9)}
_DETAIL = (
    "Platt scaling fits a sigmoid to cross-validated values of f; the logistic loss needs none, "
    "as its f is the log-odds. The predicted class comes from f, so close to the boundary it can "
    "be the less likely one."
)


@dataclass(frozen=True)
class Calibration:
    """A and B for each machine of a fit."""

    fitted: SVMFitted
    sigmoids: Floats = field(compare=False)

    def suits(self, fitted: Fitted) -> bool:
        mine, theirs = self.fitted.model, fitted.model
        return (mine.classes, mine.pairs) == (theirs.classes, theirs.pairs)


def calibration_of(fitted: SVMFitted, job: Job) -> Calibration:
    from svmstudio.learners.svm.calibrate import by_refitting, calibrate

    sigmoids, model = fitted.model.sigmoids, fitted.model
    if sigmoids is None:
        job.begin_refining()
        training, effort = fitted.training, Effort(fitted.svm.tol, job)
        rows = (training.machine_rows(pair)[0] for pair in model.pairs)
        machines = list(zip(fitted.solutions, rows, strict=True))
        validation = fitted.document.validation
        held_out = by_refitting(machines, training, effort, validation)
        sigmoids, notices = calibrate(
            held_out, model.pairs, training, fitted.recipe, job, validation
        )
        if sigmoids is None:
            raise SVMStudioError(notices[0].message)
    return Calibration(fitted, sigmoids)


def draw_probability(
    fitted: Fitted, view: View, calibration: Calibration | None, task: Task
) -> Drawn:
    """Only an exact SVM has a `calibration`."""
    model, inks, count = fitted.model, fitted.inks, len(fitted.model.classes)
    note, detail, numbers = "P is the model's own", "", {}
    if calibration and isinstance(fitted, SVMFitted):
        model = replace(fitted.model, sigmoids=calibration.sigmoids)
        note, detail = "P by Platt scaling", _DETAIL
        if fitted.is_log_odds:
            note = "P from the logistic loss"
        elif calibration.fitted.fit is not fitted.fit:
            note = "P by the last settled fit's sigmoid"
    grid = Grid.over(view.viewport, cell_for(fitted.settled), 2 * count**2)
    decisions = grid.decisions_of(fitted.model, view, task)
    chances = model.couple(decisions.reshape(len(decisions), -1)).T.reshape(count, len(grid.ys), -1)
    steps = np.linspace(0, _STRONGEST, 8).tolist()
    ramp: list[tuple[Ink, float]]
    if count > 2:
        title, ramp = f"P of the likeliest, 1/{count} to 1", [("ink", step) for step in steps]
        levels = {"50%": tuple(line for chance in chances for line in grid.lines(chance, 0.5))}
        note += ". The machines' scores decide the class, not P." if calibration else "."
    else:
        title = f"P({short(model.classes[1])}), 0 to 1"
        ramp = [(inks[0], step) for step in steps[:0:-1]] + [(inks[1], step) for step in steps]
        odds = {"50%": 0.0, **LEVELS}.items()
        if calibration is None:
            levels = {name: grid.lines(chances[1], 1 / (1 + math.exp(-at))) for name, at in odds}
            note += "."
        else:
            # Traced on f, in which the line is smooth however steep the sigmoid is.
            a, b = numbers["A"], numbers["B"] = calibration.sigmoids[0].tolist()
            levels = {
                name: grid.lines(decisions[0], -(b + at) / a) if a else () for name, at in odds
            }
            note += f": 50% at f = {figure(-b / a)}." if a else ": the same everywhere."
        if calibration or model.threshold:
            note += f" The boundary f = {figure(model.threshold)} decides the class, not P."
    opacity = _STRONGEST * (count * chances.max(axis=0) - 1) / (count - 1)
    shapes: list[Shape] = [
        Wash(view.viewport, inks, chances.argmax(axis=0), opacity, title, tuple(ramp)),
        Lines(levels.pop("50%"), "good", 4.6, "dotted", "P = 50%"),
    ]
    for name, lines in levels.items():
        if lines:
            place = label_place(lines, view.viewport)
            shapes += Lines(lines, "good", 2.7, "dotted"), Label(place, name, "good")
    return Drawn(note, tuple(shapes), (), frozenset({"shading", "margins"}), numbers, detail)
