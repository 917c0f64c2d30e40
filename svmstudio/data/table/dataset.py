"""Labelled rows, immutable so that undo and worker threads can share them."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from svmstudio.core.arrays import Floats, Indices, Mask
from svmstudio.core.errors import SVMStudioError
from svmstudio.data.table.stored_rows import Holding, SparseRows, StoredRows

Kind = Literal["number", "category", "text"]
NO_LABEL = -1


@dataclass(frozen=True, eq=False)
class Column:
    """Numbers, or for the other kinds positions in `levels`. NaN is a missing cell.

    A column with `stored` rows stands for all their values, and holds positions among them. Its
    kind is text, which whatever needs numbers or categories passes over.
    """

    name: str
    values: Floats
    kind: Kind = "number"
    levels: tuple[str, ...] = ()
    stored: StoredRows | None = None

    def __post_init__(self) -> None:
        self.values.flags.writeable = False

    def take(self, rows: Indices | Mask | slice) -> Self:
        # Not by `replace`, which would be much of a fold's time in a wide table.
        return type(self)(self.name, self.values[rows], self.kind, self.levels, self.stored)

    def present(self) -> Floats:
        """The values of the cells that are not missing."""
        gaps = np.isnan(self.values)
        return self.values[~gaps] if gaps.any() else self.values

    def codes(self) -> Indices:
        """Positions in `levels`, and one past the last for a missing cell."""
        return np.where(np.isnan(self.values), len(self.levels), self.values).astype(np.intp)

    def at(self, ids: Indices) -> Floats:
        """Of a table's column, the values for these row ids. A row that was added has NaN."""
        return np.append(self.values, np.nan)[np.minimum(ids, len(self.values))]

    @property
    def holding(self) -> Holding:
        if self.stored is None:
            return "columns"
        return "sparse" if isinstance(self.stored, SparseRows) else "kernel"

    @property
    def shown_kind(self) -> str:
        return self.kind if self.stored is None else self.holding

    @property
    def is_usable(self) -> bool:
        """Whether a model can learn from it."""
        return self.kind != "text" or self.stored is not None

    def stored_rows(self) -> StoredRows:
        assert self.stored is not None
        is_whole = np.array_equal(self.values, np.arange(len(self.stored)))
        return self.stored if is_whole else self.stored[self.values.astype(np.intp)]


@dataclass(frozen=True, eq=False)
class Dataset:
    """Feature columns with a label, a weight and a stable id for each row.

    `labels` are positions in `classes`, or NO_LABEL. A class may have no rows.
    `row_ids` ascend, and a row keeps its id through every edit. Column names are unique.
    """

    columns: tuple[Column, ...]
    labels: Indices
    classes: tuple[str, ...]
    weights: Floats
    row_ids: Indices
    label_name: str = "class"
    # Ids below this have been given out, perhaps to rows that are gone.
    ids_used: int = 0

    def __post_init__(self) -> None:
        for array in (self.labels, self.weights, self.row_ids):
            array.flags.writeable = False

    @classmethod
    def from_points(
        cls,
        points: Floats,
        labels: Indices,
        classes: Sequence[str],
        weights: Floats | None = None,
    ) -> Self:
        """A dataset of number columns named x1, x2, …"""
        by_column = np.array(points.T, dtype=np.float64, order="C")
        return cls(
            columns=tuple(Column(f"x{i}", values) for i, values in enumerate(by_column, 1)),
            labels=np.array(labels, dtype=np.intp),
            classes=tuple(classes),
            weights=np.ones(len(points)) if weights is None else np.array(weights, dtype=float),
            row_ids=np.arange(len(points)),
        )

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def next_id(self) -> int:
        return max(self.ids_used, int(self.row_ids[-1]) + 1 if len(self) else 0)

    @property
    def stored_column(self) -> Column | None:
        """The only column of a file of sparse rows or kernel values."""
        return self.columns[0] if self.columns and self.columns[0].stored is not None else None

    @property
    def holding(self) -> Holding:
        return self.columns[0].holding if self.columns else "columns"

    def require_columns(self, what: str) -> None:
        if reason := self.why_no_columns(what):
            raise SVMStudioError(reason)

    def why_no_columns(self, what: str) -> str:
        """Why `what` does not apply, if it needs a column for each feature. Otherwise empty."""
        if (column := self.stored_column) is None:
            return ""
        held = "sparse rows" if column.holding == "sparse" else "a precomputed kernel"
        return f"{what} needs a table of columns, and this file holds {held}."

    def column(self, name: str) -> Column:
        for column in self.columns:
            if column.name == name:
                return column
        raise SVMStudioError(f"There is no column named {name!r}.")

    def take(self, rows: Indices | Mask) -> Self:
        """The rows at these ascending positions, or under this mask."""
        if np.asarray(rows).dtype == bool and np.all(rows):  # All the rows need no copy.
            return replace(self, ids_used=self.next_id)
        return replace(
            self,
            columns=tuple(column.take(rows) for column in self.columns),
            labels=self.labels[rows],
            weights=self.weights[rows],
            row_ids=self.row_ids[rows],
            ids_used=self.next_id,
        )


def sort_classes(names: Iterable[str]) -> tuple[str, ...]:
    """Class names in their canonical order: as numbers if all read as numbers, else as text."""
    as_text = sorted(names)
    try:
        numbers = {name: float(name) for name in as_text}
    except ValueError:
        return tuple(as_text)
    if any(math.isnan(number) for number in numbers.values()):
        return tuple(as_text)
    return tuple(sorted(as_text, key=numbers.__getitem__))
