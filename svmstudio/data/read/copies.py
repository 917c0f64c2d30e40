"""Finding rows that were copied, as by oversampling or by joining two exports.

A model knows the answer for a copy of a row that it has learnt, which flatters every score.
"""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from svmstudio.core.errors import Notice
from svmstudio.core.phrases import count_of
from svmstudio.data.read.grid import unique_names
from svmstudio.data.read.table import Table
from svmstudio.data.table.dataset import NO_LABEL, Column
from svmstudio.data.table.spelling import plain

Keys = NDArray[np.uint64]

_FEWEST_COPIED = 10  # different rows of one class
_LEAST_SHARE_OF_A_CLASS = 0.5
_LEAST_SHARE_OF_A_TEST = 0.05
# Where rows coincide by chance, this much more of a test file must than of the training rows.
_BEYOND_CHANCE = 0.3
# Columns may follow from one another, so no more than these count as independent.
_TELLING_COLUMNS = 3
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Copies(Column):
    """No column of the file: for each row, the first that has the same features."""


def name_for_copies(table: Table) -> str:
    return unique_names([*(column.name for column in table.columns), "copies"])[0][-1]


def copies_in(table: Table) -> Copies:
    keys = _keys(table, _features(table))
    _, first, which = np.unique(keys, return_index=True, return_inverse=True)
    return Copies(name_for_copies(table), first[which].astype(np.float64), "text")


def find_copies(table: Table) -> Copies | None:
    """If half of some class has copies, and the columns are too fine for that to be chance."""
    if not (columns := _features(table)):
        return None
    counted = table.kept & (table.labels != NO_LABEL)
    order = np.flatnonzero(counted)[np.argsort(table.labels[counted], kind="stable")]
    suspects = np.split(order, np.bincount(table.labels[counted]).cumsum()[:-1])
    for count, keys in enumerate(_keys_so_far(table, columns), 1):
        # In most tables the first few columns tell the rows apart.
        if count.bit_count() == 1 or count == len(columns):
            suspects = [rows for rows in suspects if _are_often_copied(keys[rows])]
        if not suspects:
            return None
    for rows in suspects:
        if _are_fine([c.take(rows) for c in columns], keys[rows], _FEWEST_COPIED):
            return copies_in(table)
    return None


def copied_test_rows(training: Table, test: Table) -> list[Notice]:
    """A warning if a second file tests rows that the model has learnt."""
    if not (columns := _features(training)):
        return []
    theirs = {column.name: column for column in test.columns}
    learnt = _keys(training, columns)[training.kept]
    found = np.isin(_keys(test, [theirs[column.name] for column in columns])[test.kept], learnt)
    if found.sum() < max(3, _LEAST_SHARE_OF_A_TEST * len(found)):
        return []
    is_fine = _are_fine([column.take(training.kept) for column in columns], learnt)
    if not is_fine and found.mean() < _share_with_a_copy(learnt) + _BEYOND_CHANCE:
        return []
    message = (
        f"The training table also has {found.sum():,} of this file's "
        f"{count_of(len(found), 'row')}, so its scores do not show how the model does on new ones."
    )
    return [Notice("rows_in_both", message)]


def _features(table: Table) -> list[Column]:
    pairs = zip(table.columns, table.roles, strict=True)
    return [column for column, role in pairs if role == "feature" and column.kind != "text"]


def _keys(table: Table, columns: list[Column]) -> Keys:
    """A hash of each row. With no columns, no two rows are alike."""
    keys = np.arange(len(table), dtype=np.uint64)
    for latest in _keys_so_far(table, columns):
        keys = latest
    return keys


def _keys_so_far(table: Table, columns: list[Column]) -> Iterator[Keys]:
    keys = np.zeros(len(table), np.uint64)
    for column in columns:
        if column.kind == "number":  # Adding 0 makes -0 equal to 0.
            cells = np.where(np.isnan(column.values), np.inf, column.values + 0.0)
        else:  # By spelling, since a second file numbers its categories otherwise.
            cells = np.array([*(hash(plain(level)) for level in column.levels), 0])[column.codes()]
        keys = keys ^ cells.view(np.uint64)
        keys = (keys ^ keys >> np.uint64(32)) * _MIXER
        keys = (keys ^ keys >> np.uint64(29)) * _MIXER
        yield keys


def _share_with_a_copy(keys: Keys) -> float:
    sizes = np.unique(keys, return_counts=True)[1]
    return float(sizes[sizes > 1].sum() / max(len(keys), 1))


def _are_often_copied(keys: Keys) -> bool:
    return _share_with_a_copy(keys) >= _LEAST_SHARE_OF_A_CLASS


def _are_fine(columns: list[Column], keys: Keys, fewest: int = 3) -> bool:
    """Whether so few different rows would seldom coincide, among all that the values allow."""
    different = len(np.unique(keys))
    counts = sorted(len(np.unique(column.values)) for column in columns)
    return different >= fewest and math.prod(counts[-_TELLING_COLUMNS:]) >= different**2
