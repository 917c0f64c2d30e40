"""The normal vector w of a linear fit, and the width of its margin."""

import numpy as np

from svmstudio.aids.overlays.placing import Embedding
from svmstudio.aids.overlays.subject import Drawn, Subject
from svmstudio.aids.shared.machines import alone, normal_of
from svmstudio.aids.shared.wording import figure, figures
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.notation import plain
from svmstudio.core.tasks import Task
from svmstudio.learners.predictor import FLAT
from svmstudio.session.aids.sketch import Ink, Label, Segments, Shape
from svmstudio.session.fitting.reading import space_of
from svmstudio.session.geometry.view import Points

_SHORTEST_PIXELS, _LONGEST_SHARE, _APART_SHARE = 36, 0.4, 0.24
_DETAIL = (
    r"\w is perpendicular to the boundary and points to where f grows. The margin is 2/‖\w‖ wide. "
    "Both are measured in the columns as the model has scaled them."
)


def draw_normal(subject: Subject, task: Task) -> Drawn:
    fitted, machine, viewport = subject.fitted, subject.machine, subject.view.viewport
    model, w = fitted.model, plain(r"\w")
    if (normal := normal_of(model, machine or 0)) is None:
        raise SVMStudioError(f"Only the linear kernel's {w} lies in this picture. Choose “Linear”.")
    if machine is None:
        raise SVMStudioError(
            f"Each machine has its own {w}. Choose one in “Single machines and ties”."
        )
    embedding = Embedding.of(model, subject.view)
    slope, arrow = embedding.axes @ normal, embedding.shadow(normal)
    norm, rise, pixel = float(np.linalg.norm(normal)), float(slope @ arrow), embedding.pixel
    if np.abs(slope * pixel).max() * viewport.width < FLAT:
        raise SVMStudioError(f"f is the same all over this picture, so {w} has no direction in it.")

    # The place on f = 0 that looks nearest to the middle, and a step along that line.
    f = float(alone(model, machine).decide(embedding.origin[None], task)[0, 0])
    steepest = slope * pixel / np.linalg.norm(slope * pixel)
    foot = embedding.centre - f * steepest * pixel / (slope @ (steepest * pixel))
    room = min(viewport.width, viewport.height)
    aside = _APART_SHARE * room * pixel * steepest[::-1] * (1, -1)
    length = float(np.linalg.norm(arrow / pixel))
    drawn_length = min(max(length, _SHORTEST_PIXELS), _LONGEST_SHARE * room)
    tail, outward = foot + aside, arrow / pixel / length * (1, -1)
    tip = tail + arrow * drawn_length / length

    whole = rise > 0.999 * norm**2
    name = w if whole else f"{w}'s part in this plane"
    title = name if drawn_length == length else f"{name} (not to scale)"
    shapes: list[Shape] = [
        Segments(tail[None], tip[None], "violet", 3.0, "end", title),
        _label(tip, w, "violet", 14 * outward),
    ]
    note = f"‖{w}‖ = {figure(norm)}"
    if len(normal) <= 3:
        note = f"{w} = ({figures(normal)}), {note}"
    if fitted.svm.loss != "logistic":
        low, high = foot - aside - arrow / rise, foot - aside + arrow / rise
        shapes.append(Segments(low[None], high[None], "good", 3.0, "both", "margin width"))
        width = f"2/‖{w}‖ = {figure(2 / norm)}"
        text = width if whole else f"{figure(2 / rise**0.5)} in this plane"
        if np.linalg.norm((high - low) / pixel) > room / 2:
            shapes.append(_label(foot - aside, text, "good", np.zeros(2)))
        else:
            shapes.append(_label(low, text, "good", outward * (-62, -18)))
        note += f", margin width {width}"
    note += f"{space_of(fitted.fit)}."
    if not whole:
        note += f" {w} points out of this plane."
    elif not embedding.looks_perpendicular(normal):
        note += " These axes distort its right angle."
    numbers = {"norm": norm, "width": 2 / norm}
    return Drawn(note, tuple(shapes), numbers=numbers, detail=plain(_DETAIL))


def _label(place: Points, text: str, ink: Ink, offset: Points) -> Label:
    return Label((place[0], place[1]), text, ink, (offset[0], offset[1]))
