"""The plane of two columns in the data's own units, with the model's other columns held still."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from svmstudio.data.prepare import Preparation
from svmstudio.data.table.dataset import Column, Dataset
from svmstudio.data.table.spelling import Known
from svmstudio.session.geometry.profile import Profile
from svmstudio.session.geometry.view import Axis, Plane, PlaneKind, Points

# Multiples of these spread rows evenly over a square, and never move them.
_STRIDES = (0.7548776662, 0.5698402910)
_BAND = 0.6


@dataclass(frozen=True, eq=False)
class Slice(Plane):
    """`held` gives each other column of the model its value. With one column, height is idle.

    `unread` names those that the present fit has not chosen, though the next one may.
    """

    axes: tuple[Axis, Axis]
    held: Mapping[Axis, float] = field(default_factory=dict)
    equal_axes: bool = False
    kind: PlaneKind = "slice"
    unread: frozenset[str] = frozenset()

    @property
    def held_and_read(self) -> dict[Axis, float]:
        return {axis: value for axis, value in self.held.items() if axis.title not in self.unread}

    @property
    def is_whole(self) -> bool:
        return not self.held

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(axis.title for axis in self.axes if axis.title)

    def locate(self, dataset: Dataset) -> Points:
        coordinates = []
        for axis, stride in zip(self.axes, _STRIDES, strict=True):
            if not axis.title:
                coordinates.append(dataset.row_ids * stride % 1.0)
            elif axis.levels:
                scatter = _BAND * (dataset.row_ids * stride % 1.0 - 0.5)
                coordinates.append(values_along(axis, dataset.column(axis.title)) + scatter)
            else:
                coordinates.append(dataset.column(axis.title).values)
        return np.column_stack(coordinates)

    def embed(self, preparation: Preparation, places: Points) -> Points:
        rows = self._rows_at(places, set(preparation.feature_names))
        return preparation.apply(
            [
                Column(axis.title, values, "category" if axis.levels else "number", axis.levels)
                for axis, values in rows.items()
            ]
        )

    def cells(self, places: Points) -> dict[str, Points]:
        """What rows at these places hold, by column."""
        return {axis.title: values for axis, values in self._rows_at(places).items()}

    def offsets(self, across: float, up: float) -> dict[str, float]:
        """How each number column changes for a move in the plane."""
        moves = zip(self.axes, (across, up), strict=True)
        return {axis.title: move for axis, move in moves if axis.title and not axis.levels}

    def nearness(self, dataset: Dataset, profiles: Mapping[str, Profile]) -> Points:
        """For each row, from 1 for those closest to the slice down towards 0."""
        columns = {column.name: column.values for column in dataset.columns}
        squares = np.zeros(len(dataset))
        for axis, value in self.held_and_read.items():
            values, profile = columns[axis.title], profiles[axis.title]
            if axis.levels:
                squares += 2.0 * (np.nan_to_num(values, nan=-1) != np.nan_to_num(value, nan=-1))
            elif profile.spread:
                gaps = np.nan_to_num(values, nan=profile.typical)
                gaps -= np.nan_to_num(value, nan=profile.typical)
                squares += np.square(gaps / profile.spread)
        if not len(squares):
            return squares
        # Among many columns every row is far away, so distance is measured against the others'.
        near, middle = np.quantile(squares, (0.05, 0.5))
        return np.asarray(np.exp(-1.2 * np.maximum(squares - near, 0) / max(middle - near, 0.5)))

    def _rows_at(self, places: Points, only: set[str] | None = None) -> dict[Axis, Points]:
        shown = zip(self.axes, places.T.copy(), strict=True)
        held = {
            axis: np.full(len(places), value)
            for axis, value in self.held.items()
            if only is None or axis.title in only
        }
        return {axis: axis.snap(values) for axis, values in shown if axis.title} | held


def values_along(axis: Axis, column: Column) -> Points:
    """The column's values with the axis's numbering of categories, which a second file lacks."""
    if column.levels == axis.levels:
        return column.values
    known = Known(axis.levels)
    places: dict[str | None, float] = {level: code for code, level in enumerate(axis.levels)}
    codes = np.array([places.get(known.find(level), np.nan) for level in column.levels] + [np.nan])
    return np.asarray(codes[np.nan_to_num(column.values, nan=-1).astype(np.intp)])
