"""Telling a column that names the rows from one that measures them."""

import re
from typing import Literal

import numpy as np

from svmstudio.core.arrays import Floats
from svmstudio.data.read import limits, names
from svmstudio.data.table.dataset import Column

Verdict = Literal["id_columns", "possible_id_columns"]

# Fewer rows than this are typed by hand, and 1, 2, 3, 4 is then a coordinate.
_FEWEST_ROWS = 6
_ROWS_OF_A_LONG_COUNT = 20
_CODE = re.compile(r"(\D+)\d+")


@np.errstate(over="ignore")  # An infinite step between huge numbers is no count either.
def id_verdict(column: Column, heading: str, *, first: bool, has_header: bool) -> Verdict | None:
    """Whether the column is an ID for certain, by its values alone, or not at all."""
    values = column.present()
    # Most columns of measurements show a fraction at once.
    if any((part != part.round()).any() for part in (values[:100], values)):
        return None
    distinct = len(np.unique(values))
    unique = distinct == len(values)
    varied = 2 * distinct > len(values) or distinct > limits.MAX_CLASSES
    # A "store_id" with few values is a category, but nothing is learnt from a "patient_id".
    if names.names_an_id(heading) and (varied or names.names_subjects(heading)):
        return "id_columns"
    row_names = names.names_row_numbers(heading) or (first and has_header and not heading)
    if unique and (row_names or (names.names_a_holder(heading) and len(values) > 3)):
        return "id_columns"
    hinted = names.may_name_an_id(heading)
    if column.kind != "number":
        if unique and hinted:
            return "id_columns"
        return "possible_id_columns" if _are_codes(column, len(values)) else None
    steps = np.diff(values)
    counts = bool((steps == 1).all())
    if hinted and counts:
        return "id_columns"
    if len(values) < _FEWEST_ROWS:
        return None
    if names.names_a_measurement(heading) or names.names_an_axis(heading):
        found = first and counts and values[0] in (0, 1) and len(values) >= _ROWS_OF_A_LONG_COUNT
    elif distinct < 0.9 * len(values):
        # Tables that were stacked keep their own row numbers, which start again.
        found = row_names and bool(np.mean(steps == 1) >= 0.8)
    else:
        ascends = bool((steps > 0).all())
        # The first column is where IDs are looked for, so shorter numbers will do there.
        digits = (5 if ascends and len(values) >= _ROWS_OF_A_LONG_COUNT else 7) if first else 8
        found = (
            _counts_on(steps)
            or (hinted and (ascends or (first and unique and names.names_a_serial(heading))))
            or _avoids_repeats(values, distinct, suspect=first or hinted)
            or ((hinted or (first and not heading)) and bool(np.median(values) >= 100_000))
            or _are_long_numbers(values, digits)
        )
    return "possible_id_columns" if found else None


def _are_codes(column: Column, rows: int) -> bool:
    """Text such as S1, S2, S3, in a table too short for it to have been taken for free text."""
    if column.kind != "category" or len(column.levels) < max(4, 0.8 * rows):
        return False
    matches = [_CODE.fullmatch(level) for level in column.levels]
    prefixes = {match and match[1] for match in matches}
    return len(column.levels) >= 8 or (len(prefixes) == 1 and None not in prefixes)


def _counts_on(steps: Floats) -> bool:
    """Up or down by one, but for rows that were taken out or entered twice."""
    if np.count_nonzero(steps == -1) > np.count_nonzero(steps == 1):
        steps = -steps
    ones = int(np.count_nonzero(steps == 1))
    return ones >= 5 and (ones >= 0.8 * len(steps) or (2 * ones > len(steps) and steps.min() > 0))


def _avoids_repeats(values: Floats, distinct: int, *, suspect: bool) -> bool:
    """Row numbers in any order. Measurements crowded into so narrow a range would coincide."""
    span = float(values.max()) - float(values.min()) + 1
    repeats = len(values) - distinct
    if span == len(values) == distinct:
        return distinct >= (8 if suspect else 12)
    # As with birthdays: with this many equal pairs to expect, none has a chance of exp(-expected).
    expected = distinct * distinct / (2 * span)
    return expected >= (6 if suspect else 12) + 10 * repeats


def _are_long_numbers(values: Floats, fewest_digits: int) -> bool:
    """Account and phone numbers are equally long, and are not rounded as large amounts are."""
    if (
        values.max() < 10 ** (fewest_digits - 1)
        or values.min() <= 0
        or np.mean(values % 100 == 0) > 0.5
    ):
        return False
    digits = np.floor(np.log10(values)) + 1
    usual = np.median(digits)
    return bool(usual >= fewest_digits and np.mean(digits == usual) >= (0.8 if usual > 8 else 1))
