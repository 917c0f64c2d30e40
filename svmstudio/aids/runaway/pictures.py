"""One step of the run: on the canvas, in a chart and in words."""

import math

import numpy as np

from svmstudio.aids.runaway.newton import Run
from svmstudio.aids.runaway.settings import STEPS
from svmstudio.aids.shared.diagram import Diagram, Words, padded, upright
from svmstudio.aids.shared.grids import SHARP, Grid
from svmstudio.aids.shared.wording import figure, scientific
from svmstudio.core.notation import plain
from svmstudio.core.tasks import Task
from svmstudio.session.aids.sketch import Dots, Lines, Sketch, Wash
from svmstudio.session.geometry.view import ALL_LAYERS, View

_NINE_TO_ONE, _STRONGEST, _SETTLED = math.log(9), 0.4, 1e-6


def draw_step(run: Run, step: int, view: View, task: Task) -> Sketch:
    grid = Grid.over(view.viewport, SHARP)
    f = grid.decisions_of(run.models[step], view, task)[0].astype(float)
    sure = grid.lines(f, -_NINE_TO_ONE, _NINE_TO_ONE)
    shapes = (
        Wash(view.viewport, run.inks, (f > 0).astype(np.intp), _STRONGEST * np.tanh(abs(f) / 2)),
        Lines(grid.lines(f, 0), "ink", 2.0, title=f"boundary at step {step}"),
        Lines(sure, "good", 2.7, "dotted", "P = 10% and 90%"),
    )
    words = step_words(run, step)
    return Sketch(shapes, ALL_LAYERS, f"{words.heading}. {words.body}")


def length_diagram(run: Run, step: int) -> Diagram:
    places = np.column_stack([np.arange(STEPS + 1), run.lengths])
    up = padded(0, run.lengths.max(), 0.1)
    shapes = (
        upright(step, up),
        Lines((places,), "violet", 2.4),
        Dots(places[[step]], 5.0, "violet", filled=True),
    )
    return Diagram("step of the solver", plain(r"‖\w‖"), padded(0, STEPS, 0.02), up, shapes)


def step_words(run: Run, step: int) -> Words:
    length = plain(r"‖\w‖")
    now = (
        f"At step {step}, {length} = {figure(run.lengths[step])} and the loss is "
        f"{scientific(run.losses[step]) if run.endless else figure(run.losses[step], 4)}."
    )
    if run.endless:
        why = "The loss can always fall further, so no step is the last."
        return Words("No solution: it runs away", f"{now} {why}", tone="warning")
    settled = np.abs(np.diff(run.lengths)) <= _SETTLED * run.lengths[-1]
    if not settled[-1]:
        return Words("Not there yet", f"{now} There is an optimum, but it takes more steps.")
    last = int(np.flatnonzero(~settled).max(initial=0)) + 1
    why = f"The classes overlap, so the run ends at step {last}, at the optimum."
    return Words("It settles", f"{now} {why}", tone="good")
