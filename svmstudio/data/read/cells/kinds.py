"""From a column's text to numbers, dates, categories or free text."""

import math
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from svmstudio.core.arrays import Floats, Indices
from svmstudio.core.errors import Notice
from svmstudio.core.phrases import count_of, places, quote
from svmstudio.core.tasks import Task
from svmstudio.data.read.cells import dates, missing, numerals
from svmstudio.data.read.cells.levels import category_or_text, factorize, renamed_levels
from svmstudio.data.read.grid import JOINER, Cells
from svmstudio.data.read.names import names_a_date, names_a_time_part
from svmstudio.data.table.dataset import Column, Kind

_LEADING_ZERO = re.compile(r"\x000[0-9]")
_DECORATION = re.compile(r"[%$€£¥₹(]|[0-9][ ,.'’\xa0\u202f][0-9]{3}[,.]")
AMBIGUOUS_DATES = "ambiguous_dates"
_FEW_VALUES = 12


@dataclass(frozen=True)
class Spelling:
    """How one column is written. The sets of missing spellings come from `missing.folded`."""

    mark: numerals.Mark
    missing: frozenset[str]
    text_missing: frozenset[str]
    day_first: bool | None

    @cached_property
    def missing_numbers(self) -> dict[str, float]:
        """The missing spellings such as -99, each with its value."""
        digits = (text for text in self.missing if text[-1:].isdigit())
        return {text: numerals.parse_number(text, self.mark) for text in digits}


@dataclass(frozen=True)
class Typed:
    """A column and what was found on reading it.

    `unreadable` counts cells that are NaN because they could not be read, not because they were
    missing. `spellings` are those of its missing cells. `day_first` is None unless it mattered.
    `is_serial` marks dates that were written as a spreadsheet's day numbers.
    """

    column: Column
    notices: tuple[Notice, ...] = ()
    unreadable: int = 0
    spellings: frozenset[str] = frozenset()
    is_date: bool = False
    day_first: bool | None = None
    is_serial: bool = False


@dataclass(frozen=True)
class _Parsed:
    values: Floats
    bad_rows: list[int]
    bad_cells: Counter[str]
    spellings: set[str]


class ColumnReader:
    """Reads one column. `lines` are the rows' line numbers, for the notices."""

    def __init__(
        self, name: str, cells: Cells, lines: Indices, spelling: Spelling, task: Task
    ) -> None:
        self._name, self._cells, self._lines = name, cells, lines
        self._spelling, self._task = spelling, task

    def read(self, kind: Kind | None) -> Typed:
        """The column as `kind`, or as the kind that suits it best."""
        if kind in ("category", "text"):
            return self._as_levels(kind)
        sample = self._sample()
        if sample and 2 * sum(map(dates.is_date, sample[:20])) > len(sample[:20]):
            typed = self._as_dates(sample)
            if kind or 10 * typed.unreadable <= len(self._lines):
                return typed
        if kind is None and all(map(str.isdigit, sample)) and self._holds_codes():
            message = f"{quote(self._name)} has leading zeros, so it is read as codes, not numbers."
            return self._as_levels(None, Notice("codes", message, "info"))
        varied = len(sample) > _FEW_VALUES
        unit = numerals.shared_unit(sample) if kind or varied else ""
        mark = self._spelling.mark
        is_words = kind is None and sample and not unit and not any(map(numerals.is_number, sample))
        if is_words and (varied or not self._has_a_number()):
            return self._as_levels(None)
        parsed = self._parse(
            lambda cell: numerals.parse_number(cell.removesuffix(unit), mark), mark
        )
        if kind == "number" or self._are_numbers(parsed):
            return self._as_numbers(parsed, sample, unit)
        if not 0 < len(parsed.bad_rows) < np.count_nonzero(~np.isnan(parsed.values)):
            return self._as_levels(None)
        message = (
            f"{quote(self._name)} mixes numbers with text, such as {self._first_bad(parsed)}, "
            "so it is not read as numbers."
        )
        typed = self._as_levels(None)
        # A few categories, such as 1, 2 and "more", lose nothing by not being numbers.
        harmless = len(typed.column.levels) <= _FEW_VALUES and min(parsed.bad_cells.values()) > 2
        notice = Notice("mixed_column", message, "info" if harmless else "warning")
        return replace(typed, notices=(notice, *typed.notices))

    def _sample(self) -> list[str]:
        """Distinct cells that are not missing, from all over the column."""
        pieces = self._cells.pieces
        spread = pieces[:: max(1, len(pieces) // 4)]
        cells = dict.fromkeys(c for piece in spread for c in piece.split(JOINER, 100)[:100])
        return [cell for cell in cells if cell.casefold() not in self._spelling.missing]

    def _has_a_number(self) -> bool:
        cells = (cell for piece in self._cells.pieces for cell in set(piece.split(JOINER)))
        return any(not math.isnan(numerals.parse_number(c, self._spelling.mark)) for c in cells)

    def _holds_codes(self) -> bool:
        if not any(_LEADING_ZERO.search(JOINER + piece) for piece in self._cells.pieces):
            return False
        absent = self._spelling.missing
        return not names_a_time_part(self._name) and all(
            cell.isdigit() or cell.casefold() in absent for cell in self._cells
        )

    def _parse(self, parse: Callable[[str], float], mark: numerals.Mark | None) -> _Parsed:
        column, bad_rows, spellings = np.empty(len(self._lines)), [], set()
        bad_cells: Counter[str] = Counter()
        start = 0
        for piece in self._cells.pieces:
            self._task.check()
            values, cells = numerals.parse_plain(piece, mark) if mark else numerals.unparsed(piece)
            if cells:
                known = {cell: parse(cell) for cell in set(cells)}
                rows = np.flatnonzero(np.isnan(values))
                values[rows] = list(map(known.__getitem__, cells))
                failed = {cell for cell, value in known.items() if not math.isfinite(value)}
                gaps = {cell for cell in failed if cell.casefold() in self._spelling.missing}
                spellings |= gaps
                if bad := failed - gaps:
                    bad_rows += (start + rows[[cell in bad for cell in cells]]).tolist()
                    bad_cells.update(filter(bad.__contains__, cells))
                values[np.isinf(values)] = math.nan
            column[start : start + len(values)] = values
            start += len(values)
        return _Parsed(column, bad_rows, bad_cells, spellings - {""})

    def _are_numbers(self, parsed: _Parsed) -> bool:
        gaps, bad = np.isnan(parsed.values), len(parsed.bad_rows)
        if gaps.all():
            absent = self._spelling.text_missing
            return bad == 0 and all(cell.casefold() in absent for cell in parsed.spellings)
        if bad == 0:
            return True
        numbers = parsed.values[~gaps]
        distinct = np.unique(numbers)
        if len(distinct) <= _FEW_VALUES and (distinct == distinct.round()).all():
            # 0, 1, 2, 3+ are categories, and lose nothing by it. A rare odd cell is a slip.
            return bad <= max(2, len(numbers) / 100) and 3 * bad <= len(numbers)
        few_odd_words = len(parsed.bad_cells) <= 5 and len(distinct) > 2 * len(parsed.bad_cells)
        return 9 * bad <= len(numbers) or few_odd_words

    def _as_numbers(self, parsed: _Parsed, sample: list[str], unit: str) -> Typed:
        values, mark = parsed.values, self._spelling.mark
        spellings = set(parsed.spellings)
        for spelling, number in self._spelling.missing_numbers.items():
            if (hit := values == number).any():
                values[hit] = math.nan
                spellings.add(spelling)
        notices = self._unreadable(parsed, "a number") + self._placeholders(values)
        for cell in sample:
            if unit or (_DECORATION.search(cell) and numerals.is_number(cell)):
                value = numerals.parse_number(cell.removesuffix(unit), mark)
                message = (
                    f"In {quote(self._name)}, cells such as {quote(cell)} are read as {value:.15g}."
                )
                notices.append(Notice("formatted_numbers", message, "info"))
                break
        days = dates.from_serial(values) if names_a_date(self._name) else None
        column = Column(self._name, values if days is None else days)
        return Typed(
            column,
            tuple(notices),
            len(parsed.bad_rows),
            frozenset(spellings),
            is_date=days is not None,
            is_serial=days is not None,
        )

    def _placeholders(self, values: Floats) -> list[Notice]:
        if not (codes := missing.suspected_codes(values)):
            return []
        where = places(self._lines[np.isin(values, codes)].tolist())
        message = (
            f"{quote(self._name)} has {' and '.join(f'{code:.15g}' for code in codes)} on {where}, "
            "far from its other values. It is read as a number: add it to the missing spellings "
            "if it stands for no value."
        )
        return [Notice("placeholder", message)]

    def _as_dates(self, sample: list[str]) -> Typed:
        def parse(day_first: bool) -> _Parsed:
            return self._parse(partial(dates.parse_date, day_first=day_first), None)

        example = next(filter(dates.order_matters, sample), None)
        day_first = self._spelling.day_first
        notices = []
        if example is not None and day_first is None:
            day_first = dates.proven_order(sample)
        if example is None or day_first is not None:
            parsed = parse(bool(day_first))
        else:
            readings = {order: parse(order) for order in (True, False)}
            day_first = len(readings[True].bad_rows) <= len(readings[False].bad_rows)
            parsed = readings[day_first]
            if readings[True].bad_rows == readings[False].bad_rows:
                line = self._lines[next(r for r, c in enumerate(self._cells) if c == example)]
                message = (
                    f"Dates in {quote(self._name)}, such as {quote(example)} on line {line}, "
                    "could have the day or the month first. They are read day first."
                )
                notices.append(Notice(AMBIGUOUS_DATES, message))
        return Typed(
            Column(self._name, parsed.values),
            (*notices, *self._unreadable(parsed, "a date")),
            len(parsed.bad_rows),
            frozenset(parsed.spellings),
            is_date=True,
            day_first=None if example is None else day_first,
        )

    def _unreadable(self, parsed: _Parsed, wanted: str) -> list[Notice]:
        if not parsed.bad_rows:
            return []
        first, *others = parsed.bad_rows
        cell = self._cells.at(first)
        message = (
            f"On line {self._lines[first]}, {quote(cell)} in {quote(self._name)} is not {wanted} "
            "and is treated as missing."
        )
        if len(parts := cell.split()) == 2 and all(map(numerals.is_number, parts)):
            message += " A separator may be lost there, which would shift the cells after it."
        if others:
            where = places(self._lines[others].tolist())
            message += f" The same goes for {count_of(len(others), 'more cell')}, on {where}."
        return [Notice("unreadable_cells", message, rows=tuple(parsed.bad_rows))]

    def _first_bad(self, parsed: _Parsed) -> str:
        row = parsed.bad_rows[0]
        return f"{quote(self._cells.at(row))} on line {self._lines[row]}"

    def _as_levels(self, kind: Kind | None, *notices: Notice) -> Typed:
        values, levels, spellings = factorize(self._cells, self._spelling.text_missing, self._task)
        kind = kind or category_or_text(levels, int(np.count_nonzero(~np.isnan(values))))
        column = Column(self._name, values, kind, levels)
        if kind == "category":
            column = renamed_levels(column, {})
        return Typed(column, notices, spellings=spellings)
