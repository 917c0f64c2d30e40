"""Where a label goes on the canvas, and where the plane lies in the model's space."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from svmstudio.core.errors import SVMStudioError
from svmstudio.learners.svm.model import SVMModel
from svmstudio.session.geometry.view import Points, View, Viewport

_MANY_POINTS = 200
_LABEL_REACH = 0.42  # from the middle, as a share of the viewport's shorter side
_LABEL_ROOM = (0.15, 0.04)  # half its width and height, as the same share


def label_place(
    lines: tuple[Points, ...],
    viewport: Viewport,
    towards: tuple[float, float] = (0.3, 1.0),
    clear_of: Points | None = None,
) -> tuple[float, float]:
    """Away from the middle, where lines meet, and to one side, so that it does not jump about.

    It keeps off the points `clear_of`, unless they are many.
    """
    places, ranges = np.concatenate(lines), np.array([viewport.x, viewport.y])
    size = np.array([viewport.width, viewport.height])
    offsets = (places - ranges.mean(axis=1)) / np.ptp(ranges, axis=1) * size / size.min()
    misfit = np.abs(np.hypot(*offsets.T) - _LABEL_REACH) - 0.1 * offsets @ towards
    if clear_of is not None and len(clear_of) <= _MANY_POINTS:
        gaps = np.abs(places[:, None] - clear_of) / np.ptp(ranges, axis=1) * size / size.min()
        misfit += 0.3 * (gaps < _LABEL_ROOM).all(axis=2).any(axis=1)
    across, up = places[misfit.argmin()].tolist()
    return across, up


@dataclass(frozen=True, eq=False)
class Embedding:
    """The prepared row at a place is `origin` + (place − `centre`) @ `axes`.

    `pixel` is the size of one pixel in the plane, across and up.
    """

    centre: Points
    origin: Points
    axes: Points
    pixel: Points

    @classmethod
    def of(cls, model: SVMModel, view: View) -> Self:
        if any(axis.levels for axis in view.plane.axes):
            raise SVMStudioError("An axis of categories has no distances. Choose number columns.")
        viewport = view.viewport
        ranges = np.array([viewport.x, viewport.y])
        centre, spans = ranges.mean(axis=1), np.ptp(ranges, axis=1)
        corners = centre + np.vstack([np.zeros(2), np.diag(spans)])
        rows = view.plane.embed(model.preparation, corners)
        axes = (rows[1:] - rows[0]) / spans[:, None]
        return cls(centre, rows[0], axes, viewport.pixel)

    def shadow(self, direction: Points) -> Points:
        """The move in the plane that comes closest to this one in the model's space."""
        lengths = np.square(self.axes).sum(axis=1)  # The axes are perpendicular there.
        return np.asarray(self.axes @ direction / np.where(lengths > 0, lengths, 1))

    def looks_perpendicular(self, normal: Points) -> bool:
        """Whether this normal vector meets its own boundary at a right angle on the screen."""
        arrow, steepest = self.shadow(normal) / self.pixel, self.axes @ normal * self.pixel
        return bool(arrow @ steepest >= 0.999 * np.linalg.norm(arrow) * np.linalg.norm(steepest))
