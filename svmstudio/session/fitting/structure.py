"""Draws what a model is made of, as an SVM is drawn with its support vectors."""

from dataclasses import dataclass

import numpy as np
from contourpy import LineType, contour_generator

from svmstudio.core.tasks import Task
from svmstudio.data.table.edits import rows_of
from svmstudio.learners.learner import Fit
from svmstudio.learners.made_of import (
    MOST_SPLITS,
    Bells,
    Creases,
    Landmarks,
    Members,
    Splits,
    Voters,
)
from svmstudio.learners.predictor import Predictor
from svmstudio.session.aids.sketch import Dots, Ink, Lines, Segments, Shape, Sketch
from svmstudio.session.document import Document
from svmstudio.session.geometry.field import evaluate_field
from svmstudio.session.geometry.scene import Scene, build_scene
from svmstudio.session.geometry.view import Plane, Points, View

_DEVIATIONS = (1, 2)
_CIRCLE = np.exp(2j * np.pi * np.linspace(0, 1, 121)).view(float).reshape(-1, 2)
_PROBABILITIES = (0.75, 0.95)
_PROBABILITY_GRID = 64, 48
# A line's width for a split at each depth, and then for all the deeper ones.
_SPLIT_WIDTHS = (1.6, 1.2, 0.9, 0.6)
_RING, _LANDMARK = 8.5, 6.5
_FEW_NEIGHBOURS = 30


@dataclass(frozen=True, eq=False)
class Picture(Scene):
    """Both parts are made in one go, so that they keep in step during a drag."""

    structure: Sketch


def draw_fit(fit: Fit, document: Document, view: View, cell: float, task: Task) -> Picture | None:
    if fit.model is None:
        return None
    scene = build_scene(fit.model, view, cell, task)
    frame = _Frame(fit.model, document, view)
    match fit.made_of:
        case Bells() as bells if frame.is_flat:
            structure = _ellipses(bells, frame)
        case Splits() as splits if frame.is_flat:
            structure = _splits(splits, frame)
        case Creases() as creases if frame.is_flat:
            structure = _creases(creases, frame)
        case Members(models, title) if models:
            lines = (line for m in models for line in build_scene(m, view, cell, task).boundaries)
            structure = Sketch((Lines(tuple(lines), "violet", 0.8, title=title),))
        case Landmarks(ids):
            places = view.plane.locate(document.dataset.take(rows_of(document.dataset, ids)))
            places = places[np.isfinite(places).all(axis=1)]
            structure = Sketch((Dots(places, _LANDMARK, "violet", title="landmark"),))
        case Voters():
            middle = frame.low + frame.size / 2
            structure = draw_neighbours(fit, document, view.plane, middle) or Sketch()
        case None if fit.model.has_probabilities and not fit.model.has_margin:
            structure = _equal_probabilities(frame, task)
        case _:
            structure = Sketch()
    return Picture(**vars(scene), structure=structure)


def draw_neighbours(
    fit: Fit, document: Document, plane: Plane, place: Points, point: Points | None = None
) -> Sketch | None:
    """Joins a place to the rows that vote on it, or on the prepared `point` that is drawn there."""
    if fit.model is None or not isinstance(fit.made_of, Voters):
        return None
    if point is None:
        point = plane.embed(fit.model.preparation, place[None])[0]
    (ids, _), dataset = fit.made_of.nearest(point), document.visible.dataset
    places = plane.locate(dataset.take(rows_of(dataset, ids)))
    places = places[np.isfinite(places).all(axis=1)]
    title = "the nearest neighbour" if len(ids) == 1 else f"the {len(ids):,} nearest neighbours"
    if not plane.is_whole:
        title += " in all columns"
    width = 1.3 if len(ids) <= _FEW_NEIGHBOURS else 0.5
    shapes = (
        Segments(np.broadcast_to(place, places.shape), places, "violet", width),
        Dots(places, _RING, "violet", title=title),
        Dots(place[None], 2.0, "violet", filled=True),
    )
    return Sketch(shapes, caption="Lines join one place to the rows that vote on its class.")


class _Frame:
    """The visible rectangle as the unit square (u, v), and the prepared rows that it stands for."""

    def __init__(self, model: Predictor, document: Document, view: View) -> None:
        self.model, self.view, self._classes = model, view, document.dataset.classes
        self.low, high = np.transpose([view.viewport.x, view.viewport.y])
        self.size = high - self.low
        # There is nothing between two categories, and so no straight line across them.
        self.is_flat = not any(axis.levels for axis in view.plane.axes)

    def prepared(self) -> tuple[Points, Points]:
        """The origin and the two axes: (u, v) is the row origin + (u, v) @ axes."""
        corners = self.places(np.array([[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]]))
        rows = self.view.plane.embed(self.model.preparation, corners)
        return rows[0], rows[1:] - rows[0]

    def places(self, uv: Points) -> Points:
        return np.asarray(self.low + uv * self.size)

    def ink(self, position: int) -> Ink:
        """Of one of the model's classes."""
        name = self.model.classes[position]
        return self._classes.index(name) if name in self._classes else "muted"


def _ellipses(bells: Bells, frame: _Frame) -> Sketch:
    """Each bell is projected as its points are, so it lies on them in a slice too."""
    origin, axes = frame.prepared()
    squares = np.square(axes).sum(axis=1, keepdims=True)
    if not squares.all():  # With one column, height means nothing.
        return Sketch()
    to_square = axes / squares  # The axes are perpendicular.
    shapes: list[Shape] = [Lines((), "muted", 1.4, title="each class's bell, at 1 and 2 SD")]
    for position, (mean, covariance) in enumerate(zip(bells.means, bells.covariances, strict=True)):
        variances, directions = np.linalg.eigh(to_square @ covariance @ to_square.T)
        outline = _CIRCLE * np.sqrt(np.maximum(variances, 0)) @ directions.T
        rings = (frame.places(to_square @ (mean - origin) + n * outline) for n in _DEVIATIONS)
        shapes.append(Lines(tuple(rings), frame.ink(position), 1.6))
    caption = "" if frame.view.plane.is_whole else "The bells are projected as the points are."
    return Sketch(tuple(shapes), caption=caption)


def _splits(splits: Splits, frame: _Frame) -> Sketch:
    segments, depths = splits.segments(*frame.prepared())
    starts, ends = frame.places(segments).transpose(1, 0, 2)
    levels = np.minimum(depths, len(_SPLIT_WIDTHS) - 1)
    title = "splits, the earlier ones bolder"
    if len(segments) >= MOST_SPLITS:
        title = f"the first {MOST_SPLITS} splits in sight"
    return Sketch(
        tuple(
            Segments(starts[levels == level], ends[levels == level], "violet", width, title=title)
            for level, width in enumerate(_SPLIT_WIDTHS)
        )
    )


def _creases(creases: Creases, frame: _Frame) -> Sketch:
    origin, axes = frame.prepared()
    lines: list[Points] = []
    for weights, offset in zip(creases.weights, creases.offsets, strict=True):
        across, up = axes @ weights
        corners = origin @ weights + offset + np.array([[0.0, across], [up, across + up]])
        lines += _level_lines(frame, corners, 0.0)
    return Sketch((Lines(tuple(lines), "violet", 0.7, title=creases.title),))


def _equal_probabilities(frame: _Frame, task: Task) -> Sketch:
    """They are traced on the log-odds, which a coarse grid follows far better than P itself."""
    decisions = evaluate_field(frame.model, frame.view, *_PROBABILITY_GRID, task).decisions
    if decisions is None:
        return Sketch()
    chances = frame.model.couple(decisions.reshape(len(decisions), -1)).T
    title = f"P = {' and '.join(map(str, _PROBABILITIES))}"
    shapes: list[Shape] = [Lines((), "muted", 1.4, "dotted", title)]
    for position, odds in enumerate(_log_odds(chances).reshape(-1, *decisions.shape[1:])):
        levels = _log_odds(np.array(_PROBABILITIES))
        lines = (line for level in levels for line in _level_lines(frame, odds, level))
        shapes.append(Lines(tuple(lines), frame.ink(position), 1.6, "dotted"))
    return Sketch(tuple(shapes))


def _log_odds(chances: Points) -> Points:
    chances = chances.clip(1e-15, 1 - 1e-15)
    return np.asarray(np.log(chances / (1 - chances)))


def _level_lines(frame: _Frame, grid: Points, level: float) -> list[Points]:
    """Of values on an even grid whose corners are the frame's, bottom row first."""
    last = np.array(grid.shape[::-1]) - 1
    lines = contour_generator(z=grid, line_type=LineType.Separate).lines(level)
    return [frame.places(np.asarray(line) / last) for line in lines]
