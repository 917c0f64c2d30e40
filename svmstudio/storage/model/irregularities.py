"""Where the training file departs from a plain table, which other programs would read otherwise."""

import math
import re

from svmstudio.data.read.cells import dates, missing
from svmstudio.data.read.table import Table

# Any other notice of the reader counts, so that a new one errs on the safe side. Those about
# spellings and marks are here because the model's own cells are looked at instead.
_HARMLESS = {
    "encoding_guessed", "sheet_guessed", "no_header", "header_guessed", "multiline_cell",
    "rows_in_a_cell", "short_rows", "uncalculated_formulas", "repeated_names", "missing",
    "missing_text", "na_kept", "joined_spellings", "similar_categories", "ambiguous_decimal",
    "mixed_decimal_marks", "labels_joined",
}  # fmt: skip
PLAIN_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", re.ASCII)
_MAY_BE_FORMATTED = {mark: re.compile(rf"[^0-9eE+\-\0{mark}]|[+-](\0|$)") for mark in ".,"}
_MOST_UNREADABLE = 10

WORDING = {
    "title_lines": "lines above the table",
    "header_rows": "a header of several rows",
    "units_row": "a header of several rows",
    "header_mismatch": "a header with too few names",
    "comment_lines": "comments among the rows",
    "text_lines": "notes among the rows",
    "repeated_header": "a repeated header",
    "total_rows": "totals",
    "long_rows": "rows with too many cells",
    "unclosed_quote": "a quote that is never closed",
    "unusual_quotes": "quotes that are not those of CSV",
    "merged_cells": "merged cells",
    "nested_columns": "nested columns",
    "struct_columns": "nested columns",
    "durations": "durations",
    "undecodable": "bytes that are not text",
    "formatted_numbers": "numbers with marks, signs or units",
    "formatted_dates": "dates that are not written like 2024-12-31",
    "unreadable_cells": "words among numbers",
}


def irregularities(table: Table, numbers: list[int]) -> tuple[str, ...]:
    """Keys of WORDING, as a rule. `numbers` are the positions of the model's number columns."""
    found = [n.code for n in table.reading.notices if n.code not in _HARMLESS]
    mark = table.options.decimal or "."
    for position in numbers:
        typed, cells = table.reading.typed[position], table.reading.grid.columns[position]
        if typed.unreadable and not few_unreadable(table, position):
            found.append("unreadable_cells")
        if not typed.is_date and not any(map(_MAY_BE_FORMATTED[mark].search, cells.pieces)):
            continue
        pairs = zip(cells, typed.column.values.tolist(), strict=True)
        texts = (cell for cell, value in pairs if not math.isnan(value))
        if typed.is_date and not typed.is_serial:
            found += ["formatted_dates"] * (not all(map(dates.is_iso, texts)))
        elif not all(_is_plain_number(text, mark) for text in texts):
            found.append("formatted_numbers")
    return tuple(dict.fromkeys(found))


def few_unreadable(table: Table, position: int) -> set[str]:
    """The slips among a column's numbers, unless there are too many to carry in a model."""
    typed = table.reading.typed[position]
    if not typed.unreadable:
        return set()
    gaps = missing.folded([*(table.options.missing or ()), *typed.spellings])
    pairs = zip(table.reading.grid.columns[position], typed.column.values.tolist(), strict=True)
    slips = {cell for cell, value in pairs if math.isnan(value) and cell.casefold() not in gaps}
    return slips if len(slips) <= _MOST_UNREADABLE else set()


def _is_plain_number(text: str, mark: str) -> bool:
    if mark != "." and "." in text:
        return False
    return PLAIN_NUMBER.fullmatch(text.replace(mark, ".")) is not None
