"""Edits of a Dataset. Each returns a new one, or the same object if nothing would change."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import count
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from svmstudio.core.errors import SVMStudioError
from svmstudio.data.table.dataset import Dataset

Ids = NDArray[np.intp]
Value = TypeVar("Value", bound=np.generic)
Cells = Mapping[str, NDArray[np.float64]]
# Up to here, searching for each id is quicker than a pass over all rows.
_FEW_IDS = 2000

# Without the letters that the formulas use, such as C for the cost and K for the kernel.
CLASS_LETTERS = "ABDEFGJNQRSTUVYZ"


def rows_of(dataset: Dataset, ids: Ids) -> NDArray[np.bool_]:
    """A mask of the rows with these ids. Ids that are gone are ignored."""
    if len(ids) > _FEW_IDS:
        return np.isin(dataset.row_ids, ids, kind="table")
    rows = np.zeros(len(dataset), dtype=bool)
    if len(dataset) and len(ids):
        places = dataset.row_ids.searchsorted(ids)
        rows[places[dataset.row_ids.take(places, mode="clip") == ids]] = True
    return rows


def look_up(known: Ids, values: NDArray[Value], ids: Ids, absent: float) -> NDArray[Value]:
    """The entries for `ids`, of `values` that go with the ascending ids `known`."""
    if ids is known or np.array_equal(ids, known):
        return values
    found = np.full((len(ids), *values.shape[1:]), absent, values.dtype)
    if len(known):
        places = known.searchsorted(ids)
        present = known.take(places, mode="clip") == ids
        found[present] = values[places[present]]
    return found


def add_rows(dataset: Dataset, cells: Cells, label: int) -> Dataset:
    """Append rows of one class. Columns that `cells` does not name get missing cells."""
    added = len(next(iter(cells.values())))
    missing = np.full(added, np.nan)
    return replace(
        dataset,
        columns=tuple(
            replace(column, values=np.append(column.values, cells.get(column.name, missing)))
            for column in dataset.columns
        ),
        labels=np.append(dataset.labels, np.full(added, label)),
        weights=np.append(dataset.weights, np.ones(added)),
        row_ids=np.append(dataset.row_ids, dataset.next_id + np.arange(added)),
    )


def shift_rows(dataset: Dataset, ids: Ids, offsets: Mapping[str, float]) -> Dataset:
    """Add an offset to the named columns of these rows."""
    rows = rows_of(dataset, ids)
    if not rows.any() or not any(offsets.values()):
        return dataset
    columns = tuple(
        replace(column, values=np.where(rows, column.values + offsets[column.name], column.values))
        if column.name in offsets
        else column
        for column in dataset.columns
    )
    return replace(dataset, columns=columns)


def delete_rows(dataset: Dataset, ids: Ids) -> Dataset:
    rows = rows_of(dataset, ids)
    return dataset.take(~rows) if rows.any() else dataset


def relabel_rows(dataset: Dataset, ids: Ids, label: int) -> Dataset:
    rows = rows_of(dataset, ids) & (dataset.labels != label)
    return replace(dataset, labels=np.where(rows, label, dataset.labels)) if rows.any() else dataset


def weigh_rows(dataset: Dataset, ids: Ids, weight: float) -> Dataset:
    if not 0 <= weight < np.inf:
        raise SVMStudioError(f"A row's weight must be finite and 0 or more, not {weight}.")
    rows = rows_of(dataset, ids) & (dataset.weights != weight)
    if not rows.any():
        return dataset
    return replace(dataset, weights=np.where(rows, weight, dataset.weights))


def add_class(dataset: Dataset) -> Dataset:
    """Append an empty class, named by the first letter that is free: A, B, D … Z, A2, B2 …"""
    names = (f"{letter}{lap if lap > 1 else ''}" for lap in count(1) for letter in CLASS_LETTERS)
    name = next(name for name in names if name not in dataset.classes)
    return replace(dataset, classes=(*dataset.classes, name))
