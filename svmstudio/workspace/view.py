"""What the canvas looks at: a plane through the data, and a window on that plane."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from svmstudio.data.dataset import Column, Dataset
from svmstudio.workspace.document import Document

Points = NDArray[np.float64]
Range = tuple[float, float]


@dataclass(frozen=True)
class Plane:
    """The plane of two columns, in the data's own units. With one, height means nothing."""

    columns: tuple[str, ...]
    equal_axes: bool

    @classmethod
    def of(cls, document: Document) -> Self:
        names = document.recipe.features or [column.name for column in document.dataset.columns]
        return cls(tuple(names[:2]), equal_axes=document.is_drawing)

    @property
    def axis_titles(self) -> tuple[str, str]:
        return self.columns[0], self.columns[1] if len(self.columns) > 1 else ""

    def locate(self, dataset: Dataset) -> Points:
        """Each row's place, shape (rows, 2). NaN for a row that cannot be drawn."""
        values = [dataset.column(name).values for name in self.columns]
        if len(values) == 1:
            # Multiples of the golden ratio spread the rows evenly, and never move them.
            values.append(dataset.row_ids.astype(np.float64) * 0.6180339887 % 1.0)
        return np.column_stack(values)

    def cells(self, points: Points) -> dict[str, Points]:
        """What rows at these places hold, by column."""
        return dict(zip(self.columns, points.T.copy(), strict=False))

    def offsets(self, across: float, up: float) -> dict[str, float]:
        """How each column changes for a move in the plane."""
        return dict(zip(self.columns, (across, up), strict=False))

    def model_input(self, points: Points) -> tuple[Column, ...]:
        """The columns to ask a model with, for its answer at these places."""
        return tuple(Column(name, values) for name, values in self.cells(points).items())

    def describe(self, dataset: Dataset) -> str:
        """What a reader must know so as not to be misled by the picture; often nothing."""
        remarks = []
        if len(dataset.columns) > len(self.columns):
            remarks.append(
                f"The model uses just {' and '.join(self.columns)}, "
                f"{len(self.columns)} of the {len(dataset.columns)} columns."
            )
        if len(self.columns) == 1:
            remarks.append("Height only spreads the points out.")
        if hidden := int(np.isnan(self.locate(dataset)).any(axis=1).sum()):
            remarks.append(f"Not drawn, for a missing value: {hidden:,} of {len(dataset):,} rows.")
        return " ".join(remarks)


@dataclass(frozen=True)
class Viewport:
    """The visible ranges, and their size on screen in pixels."""

    x: Range = (-4.0, 4.0)
    y: Range = (-3.0, 3.0)
    width: int = 800
    height: int = 600


@dataclass(frozen=True)
class View:
    plane: Plane
    viewport: Viewport


def ranges_around(points: Points) -> tuple[Range, Range]:
    """Ranges that hold every drawable point with some room to spare."""
    points = points[np.isfinite(points).all(axis=1)]
    if not len(points):
        return Viewport.x, Viewport.y
    low, high = points.min(axis=0), points.max(axis=0)
    room = np.where(high > low, 0.07 * (high - low), np.maximum(1.0, 1e-6 * np.abs(high)))
    low, high = low - room, high + room
    return (float(low[0]), float(high[0])), (float(low[1]), float(high[1]))
