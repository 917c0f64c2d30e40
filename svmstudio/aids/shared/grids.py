"""Values on a grid over the viewport, and their level lines."""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import Self, cast

import numpy as np
from contourpy import FillType, LineType, contour_generator

from svmstudio.aids.shared.machines import alone
from svmstudio.core.arrays import Mask
from svmstudio.core.tasks import Task
from svmstudio.learners.predictor import FLAT, Predictor
from svmstudio.learners.svm.model import SVMModel
from svmstudio.session.geometry.field import evaluate_field, undecided_nodes
from svmstudio.session.geometry.view import Points, View, Viewport

SHARP, DRAFT = 3.0, 7.0  # pixels between a grid's nodes
_MOST_VALUES = 3e6


@dataclass(frozen=True, eq=False)
class Grid:
    """Its values have the shape (len(ys), len(xs))."""

    xs: Points
    ys: Points

    @classmethod
    def over(cls, viewport: Viewport, cell: float, layers: int = 1) -> Self:
        """Coarser than `cell` if that many `layers` of values would be too much."""
        cell = max(cell, math.sqrt(viewport.width * viewport.height * layers / _MOST_VALUES))
        columns, rows = (max(8, round(n / cell)) + 1 for n in (viewport.width, viewport.height))
        return cls(np.linspace(*viewport.x, columns), np.linspace(*viewport.y, rows))

    @property
    def places(self) -> Points:
        return grid_places(self.xs, self.ys)

    def f_of(self, model: SVMModel, machine: int, view: View, task: Task) -> Points:
        field = evaluate_field(alone(model, machine), view, len(self.xs), len(self.ys), task)
        return np.where(field.winner, field.lead, -field.lead).astype(float)

    def decisions_of(self, model: Predictor, view: View, task: Task) -> Points:
        """As (machines, ys, xs), on a grid that was made for that many `layers`."""
        decisions = evaluate_field(model, view, len(self.xs), len(self.ys), task).decisions
        assert decisions is not None
        return decisions

    def lines(self, values: Points, *levels: float) -> tuple[Points, ...]:
        return () if np.ptp(values) < FLAT else level_lines(self.xs, self.ys, values, *levels)

    def outlines_above_zero(self, values: Points) -> tuple[Points, ...]:
        tracer = contour_generator(self.xs, self.ys, values, fill_type=FillType.ChunkCombinedOffset)
        (points,), (starts,) = tracer.filled(0.0, np.inf)[:2]
        if points is None or starts is None:
            return ()
        return tuple(np.asarray(points[start:end], float) for start, end in pairwise(starts))


def cell_for(settled: bool) -> float:
    return SHARP if settled else DRAFT


def grid_places(xs: Points, ys: Points) -> Points:
    return np.column_stack([grid.ravel() for grid in np.meshgrid(xs, ys)])


def level_lines(xs: Points, ys: Points, values: Points, *levels: float) -> tuple[Points, ...]:
    """`values` has the shape (len(ys), len(xs)). A line ends where they are not finite.

    Level 0 has no line around a region of zeros, in which f has no sign.
    """
    if (
        levels == (0.0,)
        and (blank := undecided_nodes((values > 0).astype(np.intp), values)) is not None
    ):
        values = np.where(blank, np.nan, values)
    tracer = contour_generator(xs, ys, values, line_type=LineType.Separate)
    return tuple(line for level in levels for line in cast(list[Points], tracer.lines(level)))


def runs(line: Points, kept: Mask) -> list[Points]:
    """The stretches of a line whose corners are kept."""
    edges = np.flatnonzero(np.diff(kept, prepend=False, append=False))
    return [line[start:end] for start, end in edges.reshape(-1, 2) if end - start > 1]


def leads_of(scores: Points) -> Points:
    """By how much each class (first axis) is ahead of the best of the others."""
    second, first = np.partition(scores, -2, axis=0)[-2:]
    return np.asarray(scores - np.where(scores == first, second, first))
