"""Telling a column of classes from a quantity, which is a label only once it is cut."""

import numpy as np

from svmstudio.core.errors import Fix
from svmstudio.core.phrases import count_of, quote
from svmstudio.data.read import names
from svmstudio.data.read.cells.kinds import Typed
from svmstudio.data.read.limits import MAX_CLASSES
from svmstudio.data.table.dataset import Column

_FEW_WHOLE_NUMBERS, _FEW_FRACTIONS = 7, 4
_MANY_CLASSES = 20


def can_be_cut(typed: Typed) -> bool:
    return typed.column.kind == "number" and not typed.is_date


def needs_cutting(typed: Typed) -> bool:
    if not can_be_cut(typed):
        return False
    return len(np.unique(typed.column.values)) > MAX_CLASSES or bool(why_not_classes(typed.column))


def offer_to_cut(typed: Typed) -> Fix | None:
    fix = Fix("Cut it into classes…", action="cut", column=typed.column.name)
    return fix if can_be_cut(typed) else None


def why_not_classes(column: Column) -> str | None:
    """The refusal of this column as the label, or None if its values can be classes."""
    if column.kind == "category":
        return None
    values = column.present()
    distinct, counts = np.unique(values, return_counts=True)
    whole = bool((distinct == distinct.round()).all())
    if len(distinct) <= (_FEW_WHOLE_NUMBERS if whole else _FEW_FRACTIONS):
        return None
    if 2 * len(distinct) <= len(values):
        # A rounded quantity repeats, but thins out into values that only one row has.
        lone = np.count_nonzero(counts == 1) / len(distinct)
        named = names.names_a_measurement(column.name)
        if len(distinct) <= _MANY_CLASSES or column.kind == "text":
            return None
        if not named and lone < (0.3 if whole else 0.05):
            return None
    what = "a quantity" if column.kind == "number" else "names or free text"
    return (
        f"{quote(column.name)} holds {what}, not classes: {len(distinct):,} different values in "
        f"{count_of(len(values), 'row')}. Choose another column as the label, or set this one's "
        "kind to category if each value is a class."
    )
