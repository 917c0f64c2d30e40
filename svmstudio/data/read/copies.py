"""Finding rows that were copied, as by oversampling or by joining two exports.

A model knows the answer for a copy of a row that it has learnt, which flatters every score.
"""

import math

import numpy as np

from svmstudio.core.arrays import Indices
from svmstudio.core.errors import Notice
from svmstudio.core.phrases import count_of
from svmstudio.data.read.grid import unique_names
from svmstudio.data.read.row_keys import Keys, compared_columns, keys_so_far, row_keys
from svmstudio.data.read.table import Table
from svmstudio.data.table.dataset import NO_LABEL, Column

# Of a class's different rows, so many must have a copy, and so few of those another class too.
_FEWEST_COPIED, _LEAST_SHARE_COPIED, _MOST_SHARE_DISPUTED = 10, 1 / 3, 0.1
# A row that comes this many times as often as is usual in its class, such as all zeros, is merely
# common. As one group it would be tested only by a model that has seen nothing like it.
_COMMON = 10
_LEAST_SHARE_OF_A_TEST = 0.05
# Columns may follow from one another, so only so many of the finest have their values multiplied.
_TELLING_COLUMNS = 3
_MOST_CHANCE_OF_A_MATCH = 0.1


class Copies(Column):
    """No column of the file: for each row, the first that has the same features."""


def name_for_copies(table: Table) -> str:
    return unique_names([*(column.name for column in table.columns), "copies"])[0][-1]


def copies_in(table: Table) -> Copies:
    return _copies_by(row_keys(len(table), compared_columns(table)), table)


def _copies_by(keys: Keys, table: Table) -> Copies:
    is_grouped = np.zeros(len(table), bool)
    for rows in _rows_by_class(table):
        _, which, sizes = np.unique(keys[rows], return_inverse=True, return_counts=True)
        is_grouped[rows] = sizes[which] <= _COMMON * np.median(sizes)
    rows, firsts = np.flatnonzero(is_grouped), np.full(len(table), np.nan)
    _, first, which = np.unique(keys[rows], return_index=True, return_inverse=True)
    firsts[rows] = rows[first[which]]
    return Copies(name_for_copies(table), firsts, "text")


def find_copies(table: Table) -> Copies | None:
    """If many rows of some class have copies, which chance does not explain."""
    if not (columns := compared_columns(table)):
        return None
    suspects, counted = _rows_by_class(table), table.kept & (table.labels != NO_LABEL)
    for count, keys in enumerate(keys_so_far(len(table), columns), 1):
        # In most tables the first few columns tell the rows apart.
        if count.bit_count() == 1:
            suspects = [r for r in suspects if _share_with_a_copy(keys[r]) >= _LEAST_SHARE_COPIED]
        if not suspects:
            return None
    for rows in suspects:
        others = keys[counted & (table.labels != table.labels[rows[0]])]
        if _are_copied(keys[rows], others) and _seldom_coincide(columns, rows, keys):
            return _copies_by(keys, table)
    return None


def copied_test_rows(training: Table, test: Table) -> list[Notice]:
    """A warning if a second file tests rows that the model has learnt."""
    columns = compared_columns(training)
    theirs = {column.name: column for column in test.columns}
    if test.holding != "columns":
        theirs = {column.name: column for column in compared_columns(test)}
    if not columns or any(column.name not in theirs for column in columns):
        return []
    learnt = row_keys(len(training), columns)[training.kept]
    tested = row_keys(len(test), [theirs[column.name] for column in columns])[test.kept]
    found = np.isin(tested, learnt)
    if found.sum() < max(3, _LEAST_SHARE_OF_A_TEST * len(found)):
        return []
    # By chance, new rows match training rows about as often as those match one another.
    chance = 0.0 if find_copies(training) else _share_with_a_copy(learnt)
    error = math.sqrt(chance * (1 - chance) * (1 / len(found) + 2 / len(learnt)))
    if found.mean() < chance + 3 * error + _LEAST_SHARE_OF_A_TEST:
        return []
    message = (
        f"The training table also has {found.sum():,} of this file's "
        f"{count_of(len(found), 'row')}, so its scores do not show how the model does on new ones."
    )
    return [Notice("rows_in_both", message)]


def _rows_by_class(table: Table) -> list[Indices]:
    rows = np.flatnonzero(table.kept & (table.labels != NO_LABEL))
    order = rows[np.argsort(table.labels[rows], kind="stable")]
    return [*filter(len, np.split(order, np.bincount(table.labels[rows]).cumsum()[:-1]))]


def _share_with_a_copy(keys: Keys) -> float:
    sizes = np.unique(keys, return_counts=True)[1]
    return float(sizes[sizes > 1].sum() / max(len(keys), 1))


def _are_copied(own: Keys, of_other_classes: Keys) -> bool:
    different, sizes = np.unique(own, return_counts=True)
    copied = different[sizes > 1]
    is_many = len(copied) >= max(_FEWEST_COPIED, _LEAST_SHARE_COPIED * len(different))
    return is_many and bool(np.isin(copied, of_other_classes).mean() <= _MOST_SHARE_DISPUTED)


def _seldom_coincide(columns: list[Column], rows: Indices, keys: Keys) -> bool:
    """Whether a few fine columns, or many coarse ones, keep so few rows from matching by chance."""
    sizes = [np.unique(column.values[rows], return_counts=True)[1] for column in columns]
    different = len(np.unique(keys[rows]))
    chance_of_a_pair = math.prod(float(each @ each) / len(rows) ** 2 for each in sizes)
    has_fine_columns = math.prod(sorted(map(len, sizes))[-_TELLING_COLUMNS:]) >= different**2
    return has_fine_columns or different * chance_of_a_pair <= _MOST_CHANCE_OF_A_MATCH
