"""Draws lines of the model's two columns on a canvas that shows just those."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from svmstudio.aids.derivation.illustration import Subject
from svmstudio.core.arrays import Floats
from svmstudio.session.geometry.view import Points, Viewport


@dataclass(frozen=True, eq=False)
class OnCanvas:
    """`order` has the prepared column of each axis. `offset` and `scale` undo the preparation."""

    order: list[int]
    offset: Floats
    scale: Floats
    viewport: Viewport

    @classmethod
    def of(cls, subject: Subject) -> Self | None:
        plane, preparation = subject.view.plane, subject.fitted.model.preparation
        if plane.kind != "slice" or subject.terms.points.shape[1] != 2:
            return None
        across, up = (preparation.number(axis.title) for axis in plane.axes)
        if across is None or up is None:
            return None
        offset, scale = np.array([(across.offset, up.offset), (across.scale, up.scale)])
        return cls([across.position, up.position], offset, scale, subject.view.viewport)

    def places(self, points: Floats) -> Points:
        return np.asarray(points[..., self.order] * self.scale + self.offset)

    def line(self, normal: Floats, level: float) -> Points:
        """Where ⟨normal, x⟩ is `level`, for a normal of length 1. It crosses the whole view."""
        corners = (np.transpose([self.viewport.x, self.viewport.y]) - self.offset) / self.scale
        low, high = corners[:, self.order]
        centre = (low + high) / 2
        foot = centre + (level - normal @ centre) * normal
        along = np.hypot(*(high - low)) * normal[::-1] * (1, -1)
        return self.places(np.array([foot - along, foot + along]))
