"""What to draw for a Fit in a View: shading and contours, free of any colour or toolkit."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import cast

import numpy as np
from contourpy import FillType, LineType, SerialContourGenerator, ZInterp
from numpy.typing import NDArray

from svmstudio.core.tasks import Task
from svmstudio.learners.predictor import FLAT, Predictor
from svmstudio.session.geometry.class_corners import refine_corners
from svmstudio.session.geometry.field import (
    Field,
    Grid,
    evaluate_field,
    undecided_nodes,
)
from svmstudio.session.geometry.view import Points, View

SHARP_CELL = 2.5
SHADES = 64
_JUNCTION_CELL = 2.0
_MAX_VALUES = 1e8
# A jump in f is placed by halving its cell so often, if that takes no more work than this.
_HALVINGS, _DRAFT_SEARCH, _SHARP_SEARCH = 3, 5e6, 2e8


@dataclass(frozen=True, eq=False)
class Scene:
    """`winner` and `shade` are grids whose corner nodes lie on the viewport's, bottom row first.

    `winner` holds positions in `classes`. `shade` grows with |f| up to SHADES - 1, and is 0 only
    where f favours no class. Lines are (n, 2) arrays in the plane's units. `cell` is the grid's
    spacing in pixels.
    """

    view: View
    cell: float
    classes: tuple[str, ...]
    winner: NDArray[np.intp]
    shade: NDArray[np.uint8]
    boundaries: tuple[Points, ...]
    margins: tuple[Points, ...]

    @property
    def is_sharp(self) -> bool:
        return self.cell <= SHARP_CELL


def build_scene(model: Predictor, view: View, cell: float, task: Task) -> Scene:
    width, height = view.viewport.width, view.viewport.height
    spacing = max(cell, math.sqrt(width * height * len(model.pairs) / _MAX_VALUES))
    columns, rows = (max(8, round(pixels / spacing)) + 1 for pixels in (width, height))
    model = view.plane.seen(model)
    field = evaluate_field(model, view, columns, rows, task)

    lead = np.maximum(field.lead, 0)
    shade = (1.5 + (SHADES - 2) * np.tanh(0.6 * lead)).astype(np.uint8)
    if model.may_jump:
        return Scene(
            view,
            cell,
            model.classes,
            field.winner,
            shade,
            _steps(model, view, field, cell, task),
            (),
        )
    if field.clearance.max() <= model.noise_floor:
        return Scene(view, cell, model.classes, field.winner, np.zeros_like(shade), (), ())
    if (undecided := undecided_nodes(field.winner, field.clearance)) is not None:
        shade[undecided] = 0
    if len(model.classes) == 2:
        f = np.where(field.winner, field.lead, -field.lead) + model.threshold
        trace = _tracer(field.xs, field.ys, f)
        margins = trace(-1) + trace(1) if model.has_margin else ()
        if undecided is not None:
            trace = _tracer(field.xs, field.ys, f, undecided)
        boundaries = trace(model.threshold)
    else:
        parts = (
            1 if any(axis.levels for axis in view.plane.axes) else math.ceil(cell / _JUNCTION_CELL)
        )
        boundaries = _outline_regions(refine_corners(model, field, parts), task)
        margins = _tracer(field.xs, field.ys, field.lead)(1) if model.has_margin else ()
    return Scene(view, cell, model.classes, field.winner, shade, boundaries, margins)


def _steps(
    model: Predictor, view: View, field: Field, cell: float, task: Task
) -> tuple[Points, ...]:
    """f says nothing of where it jumps between two nodes, and a tie is a region of its winner.

    So the outlines pass halfway between the nodes, and then move to where the class changes.
    """
    lines = _outline_regions(replace(field, clearance=np.ones_like(field.clearance)), task)
    if not lines or any(axis.levels for axis in view.plane.axes):
        return lines
    places = np.concatenate(lines)
    budget = _SHARP_SEARCH if cell <= SHARP_CELL else _DRAFT_SEARCH
    if _HALVINGS * len(places) * model.row_cost > budget:
        return lines
    # A place is on one edge of the grid, so its position is whole across or up.
    corner = np.array([field.xs[0], field.ys[0]])
    size = (np.array([field.xs[-1], field.ys[-1]]) - corner) / (np.array(field.winner.T.shape) - 1)
    positions = np.round(2 * (places - corner) / size) / 2
    columns, rows = positions.astype(np.intp).T
    before, step = field.winner[rows, columns], positions % 1 * size
    for _ in range(_HALVINGS):
        step /= 2
        decisions = model.decide_block(view.plane.embed(model.preparation, places), task)
        places += np.where(
            (model.combine(decisions).argmax(axis=0) == before)[:, None], step, -step
        )
    return tuple(np.split(places, np.cumsum([len(line) for line in lines])[:-1]))


def _outline_regions(field: Field, task: Task) -> tuple[Points, ...]:
    """Votes jump at a boundary. Signing the clearance gives a smooth zero at the same place."""
    lines: list[Points] = []
    undecided = undecided_nodes(field.winner, field.clearance)
    # Each border is drawn once, by the earlier of its two classes.
    for winner in np.flatnonzero(np.bincount(field.winner.ravel()))[:-1]:
        task.check()
        own = field.winner == winner
        box = rows, columns = _around(own.any(axis=1)), _around(own.any(axis=0))
        clearance = np.maximum(field.clearance[box], FLAT)
        signed = np.where(own[box], clearance, -clearance)
        left_out = None if undecided is None else undecided[box]
        for outline in _tracer(field.xs[columns], field.ys[rows], signed, left_out)(0):
            lines += _runs(outline, _latest_class_beside(field, outline) > winner)
    return tuple(lines)


def _around(present: NDArray[np.bool_]) -> slice:
    """From just before the first that is present to just after the last."""
    places = np.flatnonzero(present)
    return slice(max(places[0] - 1, 0), places[-1] + 2)


def _latest_class_beside(field: Field, line: Points) -> NDArray[np.intp]:
    """For each segment, the largest winner on the corners of the cell that it crosses."""
    middles = (line[:-1] + line[1:]) / 2
    column = field.xs[1:-1].searchsorted(middles[:, 0])
    row = field.ys[1:-1].searchsorted(middles[:, 1])
    corners = field.winner[row + np.array([[0], [0], [1], [1]]), column + np.array([[0], [1]] * 2)]
    latest: NDArray[np.intp] = corners.max(axis=0)
    return latest


def _runs(line: Points, kept: NDArray[np.bool_]) -> list[Points]:
    """The stretches of a line whose segments are kept."""
    edges = np.flatnonzero(np.diff(kept, prepend=False, append=False))
    return [line[start : end + 1] for start, end in edges.reshape(-1, 2)]


def _tracer(
    xs: Grid, ys: Grid, values: Grid, left_out: NDArray[np.bool_] | None = None
) -> Callable[[float], tuple[Points, ...]]:
    """Gives the lines at a level, except in the cells around the nodes that are `left_out`.

    The values are finite, which `contour_generator` would check.
    """
    across, up = np.empty((2, *values.shape))
    across[:], up[:] = xs, ys[:, None]
    generator = SerialContourGenerator(
        across,
        up,
        values,
        cast(NDArray[np.bool_], left_out),
        corner_mask=False,
        line_type=LineType.Separate,
        fill_type=FillType.OuterCode,
        quad_as_tri=False,
        z_interp=ZInterp.Linear,
    )
    return lambda level: tuple(cast(list[Points], generator.lines(level)))
