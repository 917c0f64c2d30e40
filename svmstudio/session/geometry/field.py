"""A model's decision values over the viewport, reduced to what a picture needs."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from svmstudio.core.tasks import Task
from svmstudio.learners.multiclass import duels
from svmstudio.learners.predictor import Predictor
from svmstudio.session.geometry.view import Plane, View

Grid = NDArray[np.float64]

# Many classes mean thousands of machines, so the grid is evaluated in strips of this many values.
_STRIP_VALUES = 2_000_000
# Low enough that sums of votes and differences of neighbours stay finite.
_HUGE = 1e300
# Scores that differ by less than this share are equal but for rounding.
_SAME_SCORE = 1e-14


@dataclass(frozen=True, eq=False)
class Field:
    """Arrays of shape (len(ys), len(xs)).

    `winner` is the predicted position in the model's classes. `lead` is the winner's own f
    against its closest rival, so 1 on its margin; of two classes it is f's distance from the
    threshold. `clearance` falls to 0 where the winner changes, and is 0 where it wins by a tie.
    """

    xs: Grid
    ys: Grid
    winner: NDArray[np.intp]
    lead: Grid
    clearance: Grid
    # Each machine's f, unless the grid was too large to hold them all.
    decisions: Grid | None = None

    @classmethod
    def of(cls, model: Predictor, xs: Grid, ys: Grid, decisions: Grid) -> Self:
        return cls(xs, ys, *reduce(model, decisions), decisions)


def undecided_nodes(winner: NDArray[np.intp], clearance: Grid) -> NDArray[np.bool_] | None:
    """The nodes of regions in which f has no sign, or None if there is no such node.

    A node that merely lies on a boundary has clear winners of two classes beside it.
    """
    if clearance.all():
        return None
    tied = clearance == 0
    latest = _largest_nearby(np.where(tied, -np.inf, winner))
    earliest = -_largest_nearby(np.where(tied, -np.inf, -winner))
    undecided: NDArray[np.bool_] = tied & (latest <= earliest)
    return undecided if undecided.any() else None


def _largest_nearby(values: Grid) -> Grid:
    """Of each node and its eight neighbours."""
    for _ in range(2):
        padded = np.pad(values, ((1, 1), (0, 0)), "edge")
        values = np.maximum(np.maximum(padded[:-2], padded[2:]), values).T
    return values


def evaluate_field(model: Predictor, view: View, columns: int, rows: int, task: Task) -> Field:
    xs, ys = np.linspace(*view.viewport.x, columns), np.linspace(*view.viewport.y, rows)
    stepped = any(axis.levels for axis in view.plane.axes)
    decide = _decide_in_steps if stepped else _decide_on_plane
    strip = max(1, _STRIP_VALUES // (columns * len(model.pairs)))
    strips = []
    for start in range(0, rows, strip):
        task.check()
        with np.errstate(over="ignore", invalid="ignore"):
            decisions = decide(model, view.plane, xs, ys, slice(start, start + strip), task)
        if not np.abs(decisions).max() < _HUGE:  # a steep kernel, far from the data
            decisions = np.nan_to_num(decisions).clip(-_HUGE, _HUGE)
        if strip >= rows:
            return Field.of(model, xs, ys, decisions)
        strips.append(reduce(model, decisions))
    winner, lead, clearance = (np.concatenate(parts) for parts in zip(*strips, strict=True))
    return Field(xs, ys, winner, lead, clearance)


def _decide_on_plane(
    model: Predictor, plane: Plane, xs: Grid, ys: Grid, strip: slice, task: Task
) -> Grid:
    # Preparation is affine in number columns, so three corners fix the plane in the model's space.
    corners = np.array([[xs[0], ys[0]], [xs[-1], ys[0]], [xs[0], ys[-1]]])
    origin, across, up = plane.embed(model.preparation, corners)
    us, vs = np.linspace(0, 1, len(xs)), np.linspace(0, 1, len(ys))
    return model.decide_plane(origin, np.stack([across, up]) - origin, us, vs[strip], task)


def _decide_in_steps(
    model: Predictor, plane: Plane, xs: Grid, ys: Grid, strip: slice, task: Task
) -> Grid:
    """There is nothing between two categories, so f is constant across the band of each."""
    (across, column), (up, row) = (
        np.unique(axis.snap(nodes), return_inverse=True)
        for axis, nodes in zip(plane.axes, (xs, ys[strip]), strict=True)
    )
    places = np.column_stack([grid.ravel() for grid in np.meshgrid(across, up)])
    decisions = model.decide(plane.embed(model.preparation, places), task)
    return decisions.reshape(-1, len(up), len(across))[:, row[:, None], column]


def reduce(model: Predictor, decisions: Grid) -> tuple[NDArray[np.intp], Grid, Grid]:
    """A Field's winner, lead and clearance."""
    if len(model.pairs) == 1:
        size = np.abs(decisions[0] - model.threshold)
        return (decisions[0] > model.threshold).astype(np.intp), size, size
    if model.is_one_vs_all:
        winner, gap = _best_and_gap(model.combine(decisions))
        return winner, decisions.max(axis=0) if model.has_margin else gap, gap

    leads = np.full((len(model.classes), *decisions.shape[1:]), np.inf)
    for first, values in duels(model.pairs, decisions):
        np.minimum(leads[first + 1 :], values, out=leads[first + 1 :])
        np.minimum(leads[first], -values.max(axis=0), out=leads[first])
    # A class that beats every rival has the most votes. Only elsewhere is a count needed.
    winner, lead = np.zeros(decisions.shape[1:], np.intp), leads.max(axis=0)
    for position in range(1, len(leads)):
        winner[leads[position] > 0] = position
    clearance = lead.copy()
    contested = lead <= 0
    if contested.any():
        votes = decisions[:, contested]
        winner[contested], gap = _best_and_gap(model.combine(votes))
        clearance[contested] = np.minimum(np.abs(votes).min(axis=0), gap)
    return winner, lead, clearance


def _best_and_gap(scores: Grid) -> tuple[NDArray[np.intp], Grid]:
    second, first = np.partition(scores, -2, axis=0)[-2:]
    gap = first - second
    gap[gap <= _SAME_SCORE * np.abs(first)] = 0.0
    return scores.argmax(axis=0), gap
