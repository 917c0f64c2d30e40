"""The model's answers wherever the reader can point: on a grid of round numbers, and at the rows.

The pointer snaps to these places, so that the page shows only values that the model gave.
"""

import math

import numpy as np

from svmstudio.core.errors import SVMStudioError
from svmstudio.gui.canvas.canvas import Canvas
from svmstudio.gui.shell.publish.packing import Json, Pool, packed_grid
from svmstudio.gui.shell.publish.plots import PlotWriter
from svmstudio.learners.predictor import Predictor, Rows
from svmstudio.session.fitting.reading import signed_distance, space_of
from svmstudio.session.geometry.profile import cell_text
from svmstudio.session.geometry.view import Axis, Plane, Points, Range

_LEAST_PITCH = 5.0  # pixels
# f is stored as this many times asinh(f / scale), which keeps three digits at any size.
_LEVELS = 2000
_MOST_CLASSES_WITH_CHANCES = 8


def readings(canvas: Canvas, plane: Plane, writer: PlotWriter, pool: Pool) -> Json | None:
    fit, view = canvas.slot.fit, canvas.visible
    if fit is None or (model := fit.model) is None:
        return None
    xs = _nodes(plane.axes[0], view.x, view.width)
    ys = _nodes(plane.axes[1], view.y, view.height)
    places = np.column_stack([grid.ravel() for grid in np.meshgrid(xs, ys)])
    drawn = np.flatnonzero(np.isfinite(writer.units(canvas.layers.places)[:, 0]))
    rows = canvas.slot.document.visible.dataset.take(drawn)
    try:
        on_grid = _answers(model, plane.embed(model.preparation, places), len(xs))
        at_rows = _answers(model, model.preparation.apply(rows.columns), len(drawn))
    except SVMStudioError:  # such as an overflow far from the data
        return None
    nodes = [
        {"values": values.tolist(), "texts": [cell_text(axis, v, 12) for v in axis.snap(values)]}
        for axis, values in zip(plane.axes, (xs, ys), strict=True)
    ]
    return {
        "nodes": pool.add(nodes),
        "named": plane.kind == "slice",
        "rows": pool.add(writer.path(canvas.layers.places)),
        "classes": model.classes,
        "meaning": "" if model.has_margin else model.f_means,
        "distance": signed_distance(1.0, fit),
        "space": space_of(fit),
        "onGrid": on_grid,
        "atRows": at_rows,
    }


def _nodes(axis: Axis, span: Range, pixels: int) -> Points:
    least = _LEAST_PITCH * (span[1] - span[0]) / pixels
    decade = 10.0 ** math.floor(math.log10(least))
    step = next(decade * factor for factor in (1, 2, 2.5, 5, 10) if decade * factor >= least)
    multiples = np.arange(math.ceil(span[0] / step), math.floor(span[1] / step) + 1)
    return np.asarray(multiples * step, float)


def _answers(model: Predictor, rows: Rows, width: int) -> Json:
    if not len(rows):
        return {}
    decisions = model.decide(rows)
    order = 1 if model.may_jump or width == len(rows) else 2
    answers: Json = {
        "predicted": packed_grid(model.combine(decisions).argmax(0).reshape(-1, width))
    }
    if len(model.classes) == 2:
        scale = min(float(np.abs(decisions).max()), 1.0) or 1.0
        levels = np.rint(_LEVELS * np.arcsinh(decisions[0] / scale)).reshape(-1, width)
        answers |= {"f": packed_grid(levels, order), "scale": scale, "levels": _LEVELS}
    if model.has_probabilities and len(model.classes) <= _MOST_CLASSES_WITH_CHANCES:
        percents = np.rint(100 * model.couple(decisions)).T
        answers["chances"] = [packed_grid(each.reshape(-1, width)) for each in percents]
    return answers
