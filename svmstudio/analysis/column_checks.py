"""What is wrong with a table's columns, whatever model is fitted to them."""

import math
from collections.abc import Iterator

import numpy as np

from svmstudio.analysis.unseen import quick_sample
from svmstudio.core.arrays import Floats, Indices
from svmstudio.core.errors import Fix, Notice
from svmstudio.core.phrases import quote
from svmstudio.core.tasks import Task
from svmstudio.data.table.dataset import Column, Dataset

_UNEQUAL_SPREAD = 50
# With fewer rows outside the largest class, a column may tell them by luck.
_FEWEST_TO_EXPLAIN = 10
# A column's errors when it is used alone, as a share of those of guessing.
_ALMOST_PERFECT = 0.04
# In a small table, luck may part a column with so few errors from one with none.
_FEW_ERRORS = 4
# A table is wide with this many columns for each row, and this many in all.
_WIDE, _FEWEST_WIDE = 3, 100
_OFFERED = 20


def offer_selection(rows: int, columns: int) -> Iterator[Notice]:
    if columns >= max(_WIDE * rows, _FEWEST_WIDE):
        message = (
            f"With only {rows:,} rows, a few of the {columns:,} columns may do as well as all, "
            "and are easier to explain."
        )
        fix = Fix(f"Keep the {_OFFERED} most telling", {"select": _OFFERED})
        yield Notice("wide_table", message, "info", fix)


def unequal_scales(columns: list[Column]) -> Iterator[Notice]:
    spreads = {c.name: _spread(c.values) for c in columns if c.kind == "number"}
    varying = sorted((spread, name) for name, spread in spreads.items() if spread > 0)
    if varying and (ratio := varying[-1][0] / varying[0][0]) > _UNEQUAL_SPREAD:
        message = (
            f"The columns are on very different scales: {quote(varying[-1][1])} spreads "
            f"{float(f'{ratio:.2g}'):,g} times as far as {quote(varying[0][1])}, which the model "
            "can then hardly see."
        )
        fix = Fix("Standardise the columns", {"scale": "standard"})
        yield Notice("unequal_scales", message, fix=fix)


def _spread(values: Floats) -> float:
    known = values[~np.isnan(values)]
    if not len(known) or known.min() == known.max():
        return 0.0
    size = np.abs(known).max()
    return float((known / size).std() * size)


def giveaways_in(rows: Dataset) -> list[Notice]:
    """Among all the columns of rows that each have a label."""
    if len(rows) == 0:
        return []
    rows = rows.take(quick_sample(rows.labels))
    return [*giveaways([c for c in rows.columns if c.kind != "text"], rows.labels, Task())]


def giveaways(columns: list[Column], labels: Indices, task: Task) -> Iterator[Notice]:
    sizes = np.bincount(labels)
    # Measured against guessing, or any column would do for a rare class.
    to_explain = len(labels) - sizes.max()
    if to_explain < _FEWEST_TO_EXPLAIN or len(columns) < 2:
        return
    errors = {}
    for column in columns:
        task.check()
        errors[column] = _errors_from_alone(column, labels, len(sizes))
    most = _ALMOST_PERFECT * to_explain
    found = sorted((c for c in columns if errors[c] <= most), key=errors.__getitem__)
    has_rival = any(most < count <= _FEW_ERRORS for count in errors.values())
    # Among other good measurements, a perfect one is merely the best. A copy of the label is not.
    if has_rival or len(found) >= max(2, len(columns) / 2):
        found = [column for column in found if len(np.unique(column.values)) <= 2 * len(sizes)]
    telling = [column.name for column in found]
    # Where most columns tell the label, the problem is merely easy.
    if telling and len(telling) <= len(columns) / 2:
        message = (
            f"The column {quote(telling[0])} gives the label away: it alone tells the class of "
            "practically every row. If it will not be known when predicting, leave it out."
        )
        others = tuple(column.name for column in columns if column.name != telling[0])
        fix = Fix("Leave that column out", {"features": others}, column=telling[0])
        yield Notice("label_leak", message, fix=fix)


def _errors_from_alone(column: Column, labels: Indices, classes: int) -> float:
    """Of a lookup by value if there are few values, else of one interval for each class."""
    values, codes = np.unique(column.values, return_inverse=True)
    counts = np.bincount(codes * classes + labels, minlength=len(values) * classes)
    counts = counts.reshape(len(values), classes)
    errors = len(labels) - int(counts.max(axis=1).sum())
    if len(values) <= len(labels) / 10:
        return errors
    if column.kind != "number":
        return math.inf
    # A stray value inside another class's interval makes two changes of class.
    return errors + (np.count_nonzero(np.diff(counts.argmax(axis=1))) - (classes - 1)) / 2
