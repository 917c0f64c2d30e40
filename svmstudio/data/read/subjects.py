"""Finding the column that names repeated subjects, such as patients with several visits each.

A model recognises a subject that it has met, so a split that parts one flatters every score.
"""

import re
from weakref import WeakKeyDictionary

import numpy as np

from svmstudio.core.arrays import Indices
from svmstudio.core.errors import Fix, Notice
from svmstudio.core.phrases import count_of, quote
from svmstudio.core.tasks import Task
from svmstudio.data.read import names
from svmstudio.data.read.cells import missing
from svmstudio.data.read.cells.levels import factorize, renamed_levels
from svmstudio.data.read.copies import (
    Copies,
    copied_test_rows,
    copies_in,
    find_copies,
    name_for_copies,
)
from svmstudio.data.read.table import Table
from svmstudio.data.table import spelling
from svmstudio.data.table.dataset import NO_LABEL, Column

_FEWEST_SUBJECTS = 20
# Some subjects may have come only once.
_LEAST_SHARE_REPEATED = 0.5
_LEAST_AGREEMENT = 0.85
# With few values these are ordinary categories.
_SET = re.compile(r"(device|group)[\W_]*(no|nr|num|number|code|name)?\W*", re.IGNORECASE)
# Groups are compared by identity, so each is made once. None where the column serves as it is.
_groups: WeakKeyDictionary[Column, Column | None] = WeakKeyDictionary()


def find_subjects(table: Table) -> Column | None:
    """The group that the table needs: its subjects, or else its copied rows."""
    if len(table.classes) < 2:
        return None
    column = None if table.options.format == "libsvm" else _column_of_subjects(table)
    return find_copies(table) if column is None else _as_group(table, column)


def group_named(table: Table, name: str) -> Column | None:
    column = next((column for column in table.columns if column.name == name), None)
    if column is not None:
        return _as_group(table, column)
    return copies_in(table) if name == name_for_copies(table) else None


def _as_group(table: Table, column: Column) -> Column:
    """With one value for each name: 17b among numbers is no gap, and P17 is p17."""
    if column not in _groups:
        _groups.setdefault(column, _by_name(table, table.columns.index(column)))
    return _groups[column] or column


def _by_name(table: Table, position: int) -> Column | None:
    typed = table.reading.typed[position]
    column, keys = typed.column, list[object]()
    if typed.unreadable:
        cells, absent = table.reading.grid.columns[position], missing.folded(typed.spellings)
        codes, levels, _ = factorize(cells, absent, Task())
        column = Column(column.name, codes, "text", levels)
        numbers = np.empty(len(levels) + 1)
        numbers[column.codes()] = typed.column.values
        pairs = zip(levels, numbers.tolist(), strict=False)
        keys = [spelling.plain(level) if np.isnan(value) else value for level, value in pairs]
    elif column.kind == "text":  # A category's spellings are joined already.
        keys = [*map(spelling.plain, column.levels)]
    usual = dict(zip(keys, column.levels, strict=False))
    if len(usual) == len(keys) and not typed.unreadable:
        return None
    return renamed_levels(
        column, dict(zip(column.levels, map(usual.__getitem__, keys), strict=True))
    )


def _column_of_subjects(table: Table) -> Column | None:
    """A column of 20 or more repeated values, within each of which the label is nearly constant."""
    asked = table.reading.options.roles
    features = table.roles.count("feature")
    found = [
        column
        for position, (column, role) in enumerate(zip(table.columns, table.roles, strict=True))
        if (role == "ignored" or (role == "feature" and features > 1))
        and asked.get(column.name) != "feature"
        and not table.is_date(position)
        and _names_subjects(column, table.labels)
    ]
    # What is true of a subject, such as a home town, can pass the same test with fewer values.
    return max(found, key=lambda c: (_named_like_subjects(c.name), _count(c)), default=None)


def group_notices(
    subjects: Column | None, group: Column | None, *, timed: bool = False
) -> list[Notice]:
    """Says that the subjects were made the group, or that they are not, with the way back."""
    if subjects is None or group not in (None, subjects):
        return []
    found = f"{quote(subjects.name)} names {_count(subjects):,} repeated subjects"
    parted = "Their rows are not kept together"
    kept = "It is no feature, and each one's rows stay together"
    if isinstance(subjects, Copies):
        found = (
            f"{count_of(len(subjects.present()) - _count(subjects), 'row')} repeat another exactly"
        )
        parted, kept = "Copies are not kept together", "Copies stay together"
    if group is None:
        message = f"{found}. {parted}, so scores may be far too high."
        label = "Group them instead of time order" if timed else "Keep them together"
        fix = Fix(label, validation={"group": subjects.name})
        return [Notice("subjects_not_grouped", message, fix=fix)]
    message = f"{found}. {kept} when testing."
    fix = Fix("Do not group", validation={"group": None})
    return [Notice("group_guessed", message, "info", fix)]


def already_learnt(group: Column | None, training: Table, test: Table) -> list[Notice]:
    """A warning if a second file tests groups or rows that the model has learnt from."""
    return _shared_groups(group, training, test) or copied_test_rows(training, test)


def _shared_groups(group: Column | None, training: Table, test: Table) -> list[Notice]:
    theirs = next((c for c in test.columns if group and c.name == group.name), None)
    if group is None or theirs is None or isinstance(group, Copies):
        return []
    tested = _as_group(test, theirs).take(test.kept)
    if not (both := _values(group.take(training.kept)) & _values(tested)):
        return []
    message = (
        f"The training table also has {count_of(len(both), 'value')} of {quote(group.name)} that "
        "this file has, so its scores do not show how the model does on new ones."
    )
    return [Notice("groups_in_both", message)]


def _count(column: Column) -> int:
    return len(np.unique(column.present()))


def _values(column: Column) -> set[object]:
    values = np.unique(column.present()).tolist()
    if column.kind == "number":
        return set(values)
    return {spelling.meaning(column.levels[int(code)]) for code in values}


def _named_like_subjects(name: str) -> bool:
    return names.names_an_id(name) or names.names_subjects(name) or bool(_SET.fullmatch(name))


@np.errstate(over="ignore")
def _names_subjects(column: Column, labels: Indices) -> bool:
    # Most columns of measurements show at once that they name nothing.
    if (column.values[:100] % 1 > 0).any():
        return False
    known = (labels != NO_LABEL) & ~np.isnan(column.values)
    values, codes, sizes = np.unique(column.values[known], return_inverse=True, return_counts=True)
    labels, repeated = labels[known], sizes > 1
    shares = np.bincount(labels) / max(len(labels), 1)
    if (
        # With about one value for each class, the column is the label in other words.
        repeated.sum() < max(_FEWEST_SUBJECTS, 1.5 * np.count_nonzero(shares))
        or sizes[repeated].sum() < _LEAST_SHARE_REPEATED * len(labels)
        or (values % 1 > 0).any()
    ):
        return False
    pairs, counts = np.unique(codes * len(shares) + labels, return_counts=True)
    owners = pairs // len(shares)
    commonest = np.lexsort((counts, owners))[np.bincount(owners).cumsum() - 1]
    rows = sizes[repeated].sum()
    # How often two rows differ in class: any two, and two with the same value.
    anywhere = 1 - shares @ shares
    unequal_pairs = sizes**2 - np.bincount(owners, counts**2)
    within = (unequal_pairs[repeated] / (sizes[repeated] - 1)).sum() / rows
    if counts[commonest][repeated].sum() < _LEAST_AGREEMENT * rows or within >= anywhere / 2:
        return False
    if column.kind != "number" or _named_like_subjects(column.name):
        return True
    if names.names_a_measurement(column.name) or names.names_an_axis(column.name):
        return False
    # Subjects are often numbered one class after the other, with each one's rows together.
    if values[0] % 100 in (0, 1) and np.isin(np.diff(column.values[known]), (0, 1)).all():
        return True
    # Any other measurement changes the class in a few places; a name has no such order.
    changes = np.diff(pairs[commonest] % len(shares)) != 0
    return bool(changes.mean() >= anywhere / 2)
