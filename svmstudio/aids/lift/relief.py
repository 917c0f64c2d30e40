"""A scene in three dimensions: points, a surface, and a plane that cuts it.

All its coordinates lie in the cube from −1 to 1, which stands for the ranges of its `Box`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from svmstudio.aids.lift.clipping import clip, joined
from svmstudio.aids.lift.shown_rows import ShownRows
from svmstudio.aids.shared.grids import grid_places, level_lines
from svmstudio.session.geometry.view import Axis, Points

CELLS = 36
NODES = np.linspace(-1.0, 1.0, CELLS + 1)
_ROOM = 0.06
_EMPTIEST = 0.72
# Far outside the cube, yet small enough to interpolate with.
_FAR = 1e6


@dataclass(frozen=True, eq=False)
class Box:
    low: Points
    high: Points

    @classmethod
    def around(cls, points: Points, last: Self | None = None) -> Self:
        """The `last` box stays while it suits, so that the axes hold still during a drag."""
        low, high = points.min(axis=0), points.max(axis=0)
        if last is not None:
            filled = high - low >= _EMPTIEST * (last.high - last.low)
            if (filled & (last.low <= low) & (high <= last.high)).all():
                return last
        room = np.where(high > low, _ROOM * (high - low), np.maximum(1.0, 1e-6 * np.abs(high)))
        return cls(low - room, high + room)

    @property
    def middle(self) -> Points:
        return (self.low + self.high) / 2

    @property
    def half(self) -> Points:
        return (self.high - self.low) / 2

    def to_cube(self, points: Points) -> Points:
        return (points - self.middle) / self.half

    def floor_nodes(self) -> Points:
        """The places at which a Relief wants its surface's height, row by row."""
        return grid_places(NODES, NODES) * self.half[:2] + self.middle[:2]


@dataclass(frozen=True, eq=False)
class Cut:
    """The plane on which p·normal + offset is 0. That sum is f, less any threshold."""

    normal: Points
    offset: float

    def __call__(self, points: Points) -> Points:
        return np.asarray(points @ self.normal + self.offset)

    def outline(self, level: float = 0.0) -> Points:
        """The polygon in which the cube meets the plane at this level; empty if it does not."""
        length = float(np.linalg.norm(self.normal))
        if abs(level - self.offset) >= np.abs(self.normal).sum():
            return np.empty((0, 3))
        _, across, up = np.linalg.svd(self.normal[None])[2]
        centre = self.normal / length * (level - self.offset) / length
        polygon = (centre + 3 * np.array([across, up, -across, -up]))[None]
        for axis in range(3):
            for sign in (-1, 1):
                polygon, _ = clip(polygon, 1 + sign * polygon[..., axis])
        return np.asarray(polygon.reshape(-1, 3))


@dataclass(frozen=True, eq=False)
class Relief:
    """`heights` is the surface at NODES, as (y, x). `places` has the points of `marked`.

    `cells` are the surface's polygons, each wholly on one side of the cut: `positive` says which,
    and `slopes` has each one's dz/dx and dz/dy. `labels` are the classes of the two sides, as
    positions in the dataset's. `proportions` are the floor's half-sides on screen.
    """

    box: Box
    axes: tuple[Axis, Axis, Axis]
    proportions: tuple[float, float]
    marked: ShownRows
    places: Points
    heights: Points
    cells: Points
    slopes: Points
    positive: NDArray[np.bool_]
    labels: tuple[int, int]
    cut: Cut | None
    sheet: Points
    boundaries: tuple[Points, ...]
    margins: tuple[Points, ...]

    @classmethod
    def of(
        cls,
        box: Box,
        axes: tuple[Axis, Axis, Axis],
        marked: ShownRows,
        points: Points,
        surface: Points,
        plane: tuple[Points, float] | None,
        *,
        labels: tuple[int, int] = (-1, -1),
        margins: Sequence[float] = (),
        equal_axes: bool = False,
    ) -> Self:
        """From the data's units: `surface` is at the box's floor nodes, and `plane` is w and b."""
        heights = (surface.reshape(len(NODES), -1) - box.middle[2]) / box.half[2]
        heights = np.clip(heights, -_FAR, _FAR)
        nodes = np.dstack([*np.meshgrid(NODES, NODES), heights])
        cells, slopes = _cells(nodes)
        positive, sheet, cut = np.zeros(len(cells), bool), np.empty((0, 3)), None
        boundaries: tuple[Points, ...] = ()
        margin_lines: tuple[Points, ...] = ()
        if plane is not None:
            cut = Cut(plane[0] * box.half, float(plane[0] @ box.middle + plane[1]))
            values = cut(cells)
            above, upper = clip(cells, values)
            # Where f is 0 throughout, the model gives the negative class.
            below, lower = clip(cells, np.where(values.any(axis=1, keepdims=True), -values, 1.0))
            cells, slopes = joined(below, above), np.concatenate([slopes[lower], slopes[upper]])
            positive, sheet = np.arange(len(cells)) >= len(below), cut.outline()
            boundaries, margin_lines = _curves(nodes, cut, [0.0]), _curves(nodes, cut, margins)
        shape = np.maximum(box.half[:2] / box.half[:2].max(), 0.3) if equal_axes else np.ones(2)
        return cls(
            box, axes, (float(shape[0]), float(shape[1])), marked, box.to_cube(points), heights,
            cells, slopes, positive, labels, cut, sheet, boundaries, margin_lines,
        )  # fmt: skip


def height_at(heights: Points, xs: Points, ys: Points) -> Points:
    """Between the nodes, for places inside the cube."""
    across, up = (xs + 1) * (CELLS / 2), (ys + 1) * (CELLS / 2)
    column, row = (np.minimum(each.astype(np.intp), CELLS - 1) for each in (across, up))
    across, up, first = across - column, up - row, row * (CELLS + 1) + column
    a, b, c, d = (heights.take(first + step) for step in (0, 1, CELLS + 1, CELLS + 2))
    lower = a + across * (b - a)
    return np.asarray(lower + up * (c + across * (d - c) - lower))


def _cells(nodes: Points) -> tuple[Points, Points]:
    corners = nodes[:-1, :-1], nodes[:-1, 1:], nodes[1:, 1:], nodes[1:, :-1]
    cells = np.stack(corners, axis=2).reshape(-1, 4, 3)
    cells = cells[np.isfinite(cells).all(axis=(1, 2))]
    slopes = cells[..., 2] @ np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * (CELLS / 4)
    for sign in (-1, 1):
        cells, kept = clip(cells, 1 + sign * cells[..., 2])
        slopes = slopes[kept]
    return cells, slopes


def _curves(nodes: Points, cut: Cut, levels: Sequence[float]) -> tuple[Points, ...]:
    return tuple(
        np.column_stack([line, height_at(nodes[..., 2], *np.clip(line, -1, 1).T)])
        for level in levels
        for line in level_lines(NODES, NODES, cut(nodes), level)
    )
