"""The guesses that take the whole grid: the decimal mark, and what spells a missing cell."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from svmstudio.core.errors import Notice
from svmstudio.core.phrases import listing, quote
from svmstudio.core.tasks import Task
from svmstudio.data.read.cells import missing, numerals
from svmstudio.data.read.cells.kinds import ColumnReader, Spelling, Typed
from svmstudio.data.read.cells.levels import YES_OR_NO
from svmstudio.data.read.cells.numerals import Mark
from svmstudio.data.read.grid import JOINER, Cells, ColumnFinder, Grid, unique_names
from svmstudio.data.read.options import ReadOptions
from svmstudio.data.table.dataset import Column

_MARK_NAMES = {".": "point", ",": "comma"}


@dataclass(frozen=True, eq=False)
class Reading:
    """Everything about a file that does not depend on which column is the label."""

    grid: Grid
    typed: tuple[Typed, ...]
    options: ReadOptions
    notices: tuple[Notice, ...]


def interpret(grid: Grid, task: Task, progress: Callable[[float], None]) -> Reading:
    options = grid.options
    names, name_notices = unique_names(grid.header)
    kinds = {i: grid.kinds[name] for i, name in enumerate(grid.header) if name in grid.kinds}
    kinds |= ColumnFinder(names).by_position(options.kinds)
    proven: list[Mark | None] = []
    for cells in grid.columns:
        task.check()
        is_zeros = cells is grid.zeros
        proven.append(options.decimal or (None if is_zeros else numerals.proven_mark(cells)))
    usual = _usual_mark(grid, proven)
    among_numbers = missing.AMONG_NUMBERS if options.missing is None else options.missing
    among_text = options.text_missing
    na_notices: list[Notice] = []
    if among_text is None and options.format == "parquet":
        among_text = ()  # It has nulls, so a word is meant as a word.
    elif among_text is None:
        among_text, na_notices = _guess_text_missing(grid, names, task)
    spelling = Spelling(
        usual, missing.folded(among_numbers), missing.folded(among_text), options.day_first
    )
    by_mark = {mark: replace(spelling, mark=mark) for mark in numerals.OTHER_MARK}
    typed, zeros = [], None
    for position, (name, cells) in enumerate(zip(names, grid.columns, strict=True)):
        is_zeros = cells is grid.zeros and kinds.get(position) == "number"
        if is_zeros and zeros:  # They are read once, however many columns share them.
            typed.append(Typed(Column(name, zeros.column.values), spellings=zeros.spellings))
            continue
        progress(position / len(names))
        if grid.stored is not None and position == len(names) - 1:
            rows = np.arange(len(grid.lines), dtype=np.float64)
            typed.append(Typed(Column(name, rows, "text", stored=grid.stored)))
            continue
        own = by_mark[proven[position] or usual]
        typed.append(ColumnReader(name, cells, grid.lines, own, task).read(kinds.get(position)))
        zeros = typed[-1] if is_zeros else zeros
    numeric = [i for i, one in enumerate(typed) if one.column.kind == "number" and not one.is_date]
    marks = {mark for i in numeric if (mark := proven[i])}
    orders = {one.day_first for one in typed} - {None}
    options = replace(
        options,
        # Where the columns disagree there is no one answer to fill in.
        decimal=None if len(marks) > 1 else next(iter(marks), usual),
        day_first=orders.pop() if len(orders) == 1 else options.day_first,
        missing=among_numbers,
        text_missing=among_text,
    )
    notices = (
        *grid.notices,
        *name_notices,
        *_mark_notices(grid, names, {i: proven[i] for i in numeric}, usual),
        *na_notices,
        *_missing_notices(typed),
    )
    return Reading(grid, tuple(typed), options, notices)


def _usual_mark(grid: Grid, proven: Sequence[Mark | None]) -> Mark:
    """The mark for columns that prove neither."""
    if "." in proven or "," in proven:
        return "," if proven.count(",") > proven.count(".") else "."
    if grid.usual_mark:
        return grid.usual_mark
    # With no proof, a lone mark is a decimal mark, except a comma in a comma-separated file.
    has_comma = any(numerals.first_ambiguous(cells, ",") is not None for cells in grid.columns)
    return "," if has_comma and grid.options.separator != "," else "."


def _mark_notices(
    grid: Grid, names: Sequence[str], proven: dict[int, Mark | None], usual: Mark
) -> list[Notice]:
    notices = []
    marks = set(proven.values()) - {None}
    if len(marks) > 1:
        other = numerals.OTHER_MARK[usual]
        odd = [names[i] for i, mark in proven.items() if mark == other]
        message = (
            f"Unlike the other columns, {listing(odd)} read with a decimal {_MARK_NAMES[other]}."
        )
        notices.append(Notice("mixed_decimal_marks", message))
    suspects: list[Mark] = []
    if marks != {usual}:
        suspects = [",", "."] if grid.options.separator == ";" or usual == "," else [","]
    elif usual == "," or grid.options.separator != ",":
        # One column's 1.234 beside another's 1,5 is most likely thousands, but say so.
        suspects = [numerals.OTHER_MARK[usual]]
    for position in (i for i, mark in proven.items() if mark is None):
        for suspect in suspects:
            row = numerals.first_ambiguous(grid.columns[position], suspect)
            if row is not None:
                cell = grid.columns[position].at(row)
                message = (
                    f"{quote(cell)} in {quote(names[position])} on line {grid.lines[row]} is "
                    f"ambiguous, and was read as {numerals.parse_number(cell, usual):.15g}. "
                    "Set the decimal mark if that is wrong."
                )
                return [*notices, Notice("ambiguous_decimal", message)]
    return notices


def _guess_text_missing(
    grid: Grid, names: Sequence[str], task: Task
) -> tuple[tuple[str, ...], list[Notice]]:
    for name, cells in zip(names, grid.columns, strict=True):
        task.check()
        if _uses_na_as_a_name(cells):
            message = (
                f"'NA' in {quote(name)} is kept as text, since it looks like one of its values. "
                "Add it to the missing spellings among text if it stands for no value."
            )
            kept = tuple(spelling for spelling in missing.AMONG_TEXT if spelling != "NA")
            return kept, [Notice("na_kept", message)]
    return missing.AMONG_TEXT, []


def _uses_na_as_a_name(cells: Cells) -> bool:
    """North America, Namibia or sodium: it stands among other codes, or is very common."""
    for piece in cells.pieces:
        # One letter is found many times as fast as two.
        if "N" in piece and "NA" in piece and "NA" in (texts := piece.split(JOINER)):
            others = {text for text in texts if text.casefold() not in missing.USUAL}
            if not others or any(map(numerals.is_number, others)):
                return False
            if {text.casefold() for text in others} <= YES_OR_NO:
                return False
            among_codes = any(re.fullmatch("[A-Z]{2,5}", text) for text in others)
            common = texts.count("NA") * (len(others) + 1) >= 0.8 * len(texts)
            return among_codes or (common and len(others) < 10 and texts.count("NA") > 1)
    return False


def _missing_notices(typed: Sequence[Typed]) -> list[Notice]:
    notices = []
    for code, among, numeric in (("missing", "numbers", True), ("missing_text", "text", False)):
        found = [t for t in typed if t.spellings and (t.column.kind == "number") == numeric]
        if found:
            spellings = sorted(frozenset().union(*(one.spellings for one in found)))
            names = [one.column.name for one in found]
            message = f"Read as missing among {among}: {listing(spellings)}, in {listing(names)}."
            notices.append(Notice(code, message, "info"))
    return notices
