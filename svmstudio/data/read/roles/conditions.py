"""Finding the rows that meet a Question's conditions. A condition is parsed, and never run."""

import math
import operator
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from svmstudio.core.arrays import Floats, Mask
from svmstudio.core.errors import Notice, SVMStudioError
from svmstudio.core.phrases import count_of, listing, quote, shortened
from svmstudio.data.read.cells import dates, numerals
from svmstudio.data.read.cells.date_order import date_order_for
from svmstudio.data.read.cells.interpret import Reading
from svmstudio.data.read.cells.kinds import Typed
from svmstudio.data.read.grid import ColumnFinder
from svmstudio.data.read.options import ReadOptions
from svmstudio.data.table.question import Condition
from svmstudio.data.table.spelling import Known

_TESTS: dict[str, Callable[[Floats, float], Mask]] = {
    "=": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le, ">": operator.gt,
    ">=": operator.ge,
}  # fmt: skip


def rows_meeting(
    reading: Reading, where: Sequence[Condition], *, strict: bool = True
) -> tuple[Mask, tuple[Condition, ...], list[Notice]]:
    """Those rows, the conditions under their columns' own names, and what was left out.

    If `strict`, a category that no row has is taken for a slip of the pen.
    """
    kept = np.ones(len(reading.grid.lines), bool)
    if not where:
        return kept, (), []
    finder = ColumnFinder([typed.column.name for typed in reading.typed])
    named, unknown = [], np.zeros_like(kept)
    for condition in where:
        typed = reading.typed[finder.require(condition.column)]
        named.append(replace(condition, column=typed.column.name))
        options = replace(reading.options, day_first=date_order_for(reading, [typed.column.name]))
        kept &= meets(typed, named[-1], options, strict=strict)
        unknown |= np.isnan(typed.column.values) & bool(condition.value)
    wording = " and ".join(map(str, named))
    if not kept.any():
        raise SVMStudioError(f"No row has {shortened(wording)}.")
    message = f"Kept {kept.sum():,} of {count_of(len(kept), 'row')}: those with {wording}."
    if unknown.any():
        message += f" Among the others: {count_of(int(unknown.sum()), 'row')} with no value there."
    return kept, tuple(named), [Notice("rows_kept", message, "info")]


def meets(typed: Typed, condition: Condition, options: ReadOptions, *, strict: bool) -> Mask:
    """A missing cell meets no comparison with a value, not even !=."""
    column, test = typed.column, _TESTS[condition.operator]
    if column.stored is not None:
        raise SVMStudioError(f"{quote(column.name)} stands for many values: it takes no condition.")
    values, absent = column.values, np.isnan(column.values)
    is_order = condition.operator not in ("=", "!=")
    if not condition.value and not is_order:
        return absent if condition.operator == "=" else ~absent
    if column.kind == "number":
        by_day = typed.is_date and ":" not in condition.value
        values, wanted = np.floor(values) if by_day else values, value_of(typed, condition, options)
    elif is_order:
        numbers = [numerals.parse_number(level, options.decimal or ".") for level in column.levels]
        if any(map(math.isnan, numbers)):
            raise SVMStudioError(f"{quote(column.name)} holds text, so use = or != on it.")
        values = np.array([*numbers, math.nan])[column.codes()]
        wanted = value_of(typed, condition, options)
    elif (level := Known(column.levels).find(condition.value)) is not None:
        wanted = column.levels.index(level)
    elif strict:
        raise SVMStudioError(
            f"{quote(column.name)} has no value {quote(condition.value)}. "
            f"It has {listing(column.levels)}."
        )
    else:
        wanted = -1
    return test(values, wanted) & ~absent


def value_of(typed: Typed, condition: Condition, options: ReadOptions) -> float:
    """The condition's number, or its date in days since 1970."""
    text = condition.value
    if typed.is_date:
        value = dates.typed_date(text, options.day_first)
    else:
        value = numerals.parse_number(text, "," if options.decimal == "," and "," in text else ".")
    if not math.isfinite(value):
        wanted = "a date such as 2024-12-31" if typed.is_date else "a number"
        raise SVMStudioError(
            f"{quote(typed.column.name)} must be compared with {wanted}, not {quote(text)}."
        )
    return value
