"""The picture of the user's own line."""

from collections.abc import Iterator

import numpy as np

from svmstudio.aids.own_line.lines import Answer, Attempt, Line, Score
from svmstudio.aids.shared.flat import Flat
from svmstudio.aids.shared.polygons import clip
from svmstudio.aids.shared.terms import slack_allowed
from svmstudio.aids.shared.wording import figure
from svmstudio.core.notation import plain
from svmstudio.learners.svm.learner import SVM
from svmstudio.session.aids.sketch import Area, Dots, Halos, Label, Lines, Segments, Shape, Sketch
from svmstudio.session.geometry.view import ALL_LAYERS, Points, Viewport

HANDLE_RADIUS = 8.0
_NORMAL_PIXELS = 60.0
_MOST_RINGS = 300
_HALF_LABEL = np.array([62.0, 11.0])  # of the distance, in pixels
_SHIFTS = np.array([0.0, 12, -12, 24, -24])  # that its label may take along the line


def is_the_fit(attempt: Attempt) -> bool:
    """Whether the best line in the picture is the boundary of the model that stands."""
    flat, svm = attempt.flat, attempt.svm
    is_linear = svm is not None and svm.kernel == "linear" and not flat.document.recipe.threshold
    return is_linear and flat.plane.is_whole and not flat.is_sample


def sketch_attempt(
    attempt: Attempt, answer: Answer | None, viewport: Viewport, probed: Points | None
) -> Sketch:
    flat, score = attempt.flat, attempt.score
    window = _Window(flat, viewport)
    shapes = list(_sides(window, score.line))
    if attempt.scored and attempt.svm:
        shapes += _margin(window, score, attempt.svm)
    shapes.append(Lines((window.across(score.line),), "violet", 3.0, title="your line"))
    shapes += _mistakes(window, score)
    if probed is not None:  # First, so that other labels make way for this one.
        shapes += _distance(window, score.line, probed)
    shapes += _normal(window, score.line)
    shapes.append(Dots(attempt.handles, HANDLE_RADIUS, "violet", filled=True))
    if answer is None:
        return Sketch(tuple(shapes), ALL_LAYERS)
    if is_the_fit(attempt):
        return Sketch(tuple(shapes), frozenset({"shading", "errors"}))
    if answer.best and answer.best.score:
        best = window.across(answer.best.score.line)
        shapes.append(Lines((best,), "good", 3.0, title="best straight line"))
    return Sketch(tuple(shapes), ALL_LAYERS - {"boundary"})


def is_in_sight(attempt: Attempt, viewport: Viewport) -> bool:
    return len(_Window(attempt.flat, viewport).across(attempt.score.line)) > 0


class _Window:
    """Cuts lines and half-planes to the viewport, and gives them in the plane's units."""

    def __init__(self, flat: Flat, viewport: Viewport) -> None:
        self.flat = flat
        (left, right), (bottom, top) = viewport.x, viewport.y
        corners = np.array([[left, bottom], [right, bottom], [right, top], [left, top]])
        self._corners = flat.from_plane(corners)
        self.ends = corners[0], corners[2]
        self.pixel = viewport.pixel

    def beyond(self, *lines: Line) -> Points:
        part = self._corners
        for line in lines:
            part = clip(part, line.place, line.normal)
        return self.flat.to_plane(part)

    def across(self, line: Line) -> Points:
        part = clip(self._corners, line.place, line.normal)
        heights = line.distances(self._corners)
        if not heights.min() < 0 < heights.max():
            return np.empty((0, 2))
        return self.flat.to_plane(part[np.argsort(line.distances(part))[:2]])


def _both_ways(line: Line) -> tuple[Line, Line]:
    return Line(line.place, -line.normal), line


def _sides(window: _Window, line: Line) -> Iterator[Shape]:
    for side, ink in zip(_both_ways(line), window.flat.inks, strict=True):
        yield Area((window.beyond(side),), ink, 0.13)


def _margin(window: _Window, score: Score, svm: SVM) -> Iterator[Shape]:
    flat, sides, clearance = window.flat, _both_ways(score.line), score.clearance
    band = window.beyond(*(side.shifted(-clearance) for side in sides))
    yield Area((band,), "violet", 0.22, title="out to the nearest point")
    # Under a hard margin, f = ±1 are the band's own edges.
    if score.length and svm.loss != "logistic" and slack_allowed(svm) != 0:
        edges = tuple(window.across(side.shifted(1 / score.length)) for side in sides)
        yield Lines(edges, "violet", 1.5, "dashed", title="its f = ±1")
    nearest = np.flatnonzero(np.abs(score.margins) <= clearance * (1 + 1e-6))[:_MOST_RINGS]
    yield Dots(flat.to_plane(flat.points[nearest]), 10.0, "violet")


def _mistakes(window: _Window, score: Score) -> Iterator[Shape]:
    places = window.flat.to_plane(window.flat.points[score.margins <= 0])
    if len(places) <= _MOST_RINGS:
        # Discs, because a ring could be taken for the selection's.
        yield Halos(places, 9.0, "error", filled=True, title="wrong side")
    else:
        arms = 5 * window.pixel * np.array([[[1, 1]], [[1, -1]]])
        starts, ends = np.vstack(places - arms), np.vstack(places + arms)
        yield Segments(starts, ends, "error", 1.0, title="wrong side")


def _normal(window: _Window, line: Line) -> Iterator[Shape]:
    flat = window.flat
    step = line.normal * flat.scale
    pixels = step / window.pixel
    start = flat.to_plane(line.place)
    end = start + step * _NORMAL_PIXELS / np.hypot(*pixels)
    across, up = (14 * pixels / np.hypot(*pixels)).tolist()
    yield Segments(start[None], end[None], "violet", 2.5, "end")
    yield Label((float(end[0]), float(end[1])), plain(r"\w"), "violet", (across, -up))


def _distance(window: _Window, line: Line, place: Points) -> Iterator[Shape]:
    """Its label keeps to one side of the line, clear of the handles, and covers fewest points."""
    flat = window.flat
    point = flat.from_plane(place)
    distance = float(line.distances(point))
    foot = flat.to_plane(point - distance * line.normal)
    yield Lines((np.stack([place, foot]),), "ink", 2.0, "dotted")
    yield Dots(foot[None], 2.5, "ink", filled=True)
    text = f"distance {figure(distance, signed=True)}"
    away = line.normal / flat.scale * window.pixel * (-1 if distance < 0 else 1)
    away /= np.hypot(*away)
    offset = away * (np.abs(away) @ _HALF_LABEL + 2 * HANDLE_RADIUS)
    (low, high), half = window.ends, _HALF_LABEL * window.pixel
    centre = place + offset * window.pixel
    if ((away < 0) & (centre - half < low) | (away > 0) & (centre + half > high)).any():
        # The canvas's edge would push it back, which matters only near the line.
        is_near = np.hypot(*((place - foot) / window.pixel)) < 2 * np.hypot(*offset)
        place, offset = foot if is_near else place, -offset
    offsets = offset + _SHIFTS[:, None] * (-away[1], away[0])
    others = (flat.to_plane(flat.points) - place) / window.pixel
    covered = [(np.abs(others - each) < _HALF_LABEL + 5).all(axis=1).sum() for each in offsets]
    across, up = offsets[np.argmin(covered)].tolist()
    yield Label((float(place[0]), float(place[1])), text, "ink", (across, -up))
