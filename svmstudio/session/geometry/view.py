"""What the canvas looks at: a plane through the data, and a window on that plane."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from svmstudio.data.prepare import Preparation
from svmstudio.data.table.dataset import Dataset
from svmstudio.learners.predictor import Predictor

Points = NDArray[np.float64]
Range = tuple[float, float]
PlaneKind = Literal["slice", "direction", "pca"]
Layer = Literal["shading", "boundary", "margins", "support", "errors"]
ALL_LAYERS: frozenset[Layer] = frozenset(get_args(Layer))
_STRAY_SHARE = 0.005


@dataclass(frozen=True)
class Axis:
    """With `levels`, the category at each whole number. With no title, it means nothing."""

    title: str = ""
    levels: tuple[str, ...] = ()
    is_date: bool = False

    def snap(self, coordinates: Points) -> Points:
        """The values that rows at these coordinates hold."""
        if not self.levels:
            return coordinates
        return np.asarray(np.clip(np.rint(coordinates), 0, len(self.levels) - 1))


class Plane(ABC):
    """Two coordinates for each row, and for each place the row that the model is asked about."""

    kind: PlaneKind
    axes: tuple[Axis, Axis]
    equal_axes = False

    @property
    @abstractmethod
    def is_whole(self) -> bool:
        """Whether it shows every column of the model, so that its shading cannot mislead."""

    @abstractmethod
    def locate(self, dataset: Dataset) -> Points:
        """Each row's place, shape (rows, 2). NaN for a row that cannot be drawn."""

    def locate_tests(self, table: Dataset) -> Points:
        """The same for a second table, whose row ids are its own."""
        return self.locate(table)

    @abstractmethod
    def embed(self, preparation: Preparation, places: Points) -> Points:
        """The rows to ask a model with, for its answer at these places."""

    def seen(self, model: Predictor) -> Predictor:
        """The model to ask about places, if the rows there are too wide to be made."""
        return model

    def continues(self, other: "Plane") -> bool:
        """Whether a picture of `other` can stand in for the moment that this one's takes."""
        return self.kind == other.kind and (self.kind != "slice" or self.axes == other.axes)


@dataclass(frozen=True)
class Viewport:
    """The visible ranges, and their size on screen in pixels."""

    x: Range = (-4.0, 4.0)
    y: Range = (-3.0, 3.0)
    width: int = 800
    height: int = 600

    @property
    def pixel(self) -> Points:
        """The size of one in the plane, across and up."""
        return np.asarray(np.ptp([self.x, self.y], axis=1) / (self.width, self.height))


@dataclass(frozen=True)
class Look:
    """The layers that are switched off, and the ranges if the user has panned or zoomed.

    `against` is the id of the model whose disagreement with the chosen one is drawn.
    """

    hidden: frozenset[str] = frozenset()
    ranges: tuple[Range, Range] | None = None
    against: int | None = None


@dataclass(frozen=True)
class View:
    plane: Plane
    viewport: Viewport


def ranges_around(points: Points, *, strays: bool = True) -> tuple[Range, Range]:
    """Ranges that hold every drawable point with some room to spare.

    Without `strays` they leave out the outermost few, where those would squeeze all the rest.
    """
    points = points[np.isfinite(points).all(axis=1)]
    if not len(points):
        return Viewport.x, Viewport.y
    low, high = points.min(axis=0), points.max(axis=0)
    if not strays and len(points) >= 1 / _STRAY_SHARE:
        inner_low, inner_high = np.quantile(points, (_STRAY_SHARE, 1 - _STRAY_SHARE), axis=0)
        squeezed = (inner_high > inner_low) & (inner_high - inner_low < (high - low) / 2)
        low, high = np.where(squeezed, inner_low, low), np.where(squeezed, inner_high, high)
    room = np.where(high > low, 0.07 * (high - low), np.maximum(1.0, 1e-6 * np.abs(high)))
    low, high = low - room, high + room
    return (float(low[0]), float(high[0])), (float(low[1]), float(high[1]))
