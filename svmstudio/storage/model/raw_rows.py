"""Rows held in Python (arrays, lists, DataFrames, mappings) as a model's columns."""

import math
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from datetime import date
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmstudio.core.errors import SVMStudioError
from svmstudio.core.phrases import SHOWN, count_of, listing, quote
from svmstudio.data.prepare import CategoryInput, PreparedRows
from svmstudio.data.read.cells import dates, missing, numerals
from svmstudio.data.read.grid import tidy_name
from svmstudio.data.table.dataset import Column
from svmstudio.storage.model.pandas_reading import GAPS_TO_PANDAS, PandasLoss, lossless_reading
from svmstudio.storage.model.saved import SavedModel

_NUMBERS = (Real, Decimal, np.bool_)


def prepared_rows(
    rows: Any, saved: SavedModel, losses: Mapping[str, PandasLoss]
) -> tuple[PreparedRows, list[str]]:
    """The rows, and the doubts about their dates, and about cells that suffered `losses`."""
    cells = _cells_by_column(rows, saved)
    if any(column.ndim != 1 or len(column) != len(cells[0]) for column in cells):
        raise SVMStudioError("Give each column once, as a sequence with one value for each row.")
    nan_levels, orders, on_pandas, on_dates = {}, {}, [], []
    for used, column in zip(saved.inputs, cells, strict=True):
        if loss := losses.get(used.name):
            nan_levels[used.name], own = _after_pandas(loss, column)
            on_pandas += own
        if used.name in saved.reading.dates:
            orders[used.name], own = _date_order(used.name, column, saved.reading.day_first)
            on_dates += own
    doubts = [*on_pandas[:SHOWN], lossless_reading(saved)] if on_pandas else []

    def prepare(part: slice) -> NDArray[np.float64]:
        columns = [
            _categories(used, column[part], nan_levels.get(used.name), saved)
            if isinstance(used, CategoryInput)
            else _numbers(used.name, column[part], part.start + 1, orders.get(used.name), saved)
            for used, column in zip(saved.inputs, cells, strict=True)
        ]
        return saved.model.preparation.apply(columns)

    return PreparedRows(len(cells[0]), prepare), on_dates[:SHOWN] + doubts


def level_of_cell(cell: object, used: CategoryInput, gaps: frozenset[str]) -> str | None:
    """The cell as a category's name, or None for a gap. `gaps` come from `missing.folded`."""
    text = unicodedata.normalize("NFC", str(cell).strip())
    if _is_gap(cell) or (text.casefold() in gaps and text not in used.levels):
        return None
    if isinstance(cell, _NUMBERS) and used.slot_of(text) == len(used.levels):
        return used.levels_by_value.get(float(cell), text)
    return text


def _cells_by_column(rows: Any, saved: SavedModel) -> list[NDArray[Any]]:
    names = saved.model.preparation.feature_names
    if isinstance(rows, list | tuple) and rows and all(isinstance(row, Mapping) for row in rows):
        shared = set(rows[0]).intersection(*rows)
        rows = {key: [row[key] for row in rows] for key in shared}
    if isinstance(rows, Mapping) or hasattr(rows, "columns"):
        given = list(rows if isinstance(rows, Mapping) else rows.columns)
        keys = {tidy_name(str(key)): key for key in given}
        keys |= {key: key for key in given}
        # The training file as pandas names it goes first: there "a" may be the second " a".
        if set(given).issuperset(saved.pandas_names.values()):
            keys = saved.pandas_names
        if not (absent := [name for name in names if name not in keys]):
            return [_array(rows[keys[name]]) for name in names]
        # A DataFrame made from a bare array has only positions for names.
        if isinstance(rows, Mapping) or given != list(range(len(names))):
            raise SVMStudioError(f"The rows lack columns that the model needs: {listing(absent)}.")
    table = _array(rows)
    if table.shape == (0,):
        table = table.reshape(0, len(names))
    if table.ndim != 2 or table.shape[1] != len(names):
        raise SVMStudioError(
            f"Give a list of rows, each with {count_of(len(names), 'value')} for {listing(names)}. "
            f"These have the shape {table.shape}."
        )
    return list(table.T)


def _array(values: Any) -> NDArray[Any]:
    try:
        # Without the dtype, a list's numbers would become text beside any category.
        return np.asarray(values) if hasattr(values, "__array__") else np.array(values, object)
    except ValueError:
        raise SVMStudioError("The rows are not all of one length.") from None


def _is_gap(cell: object) -> bool:
    if isinstance(cell, float | np.floating):
        return math.isnan(cell)
    return cell is None or type(cell).__name__ in ("NAType", "NaTType")


def _is_nan(cell: object) -> bool:
    """pandas reads no cell as None, so that is always a gap."""
    return cell is not None and _is_gap(cell)


def _after_pandas(loss: PandasLoss, cells: NDArray[Any]) -> tuple[str | None, list[str]]:
    """The level that NaN stands for in these cells, if any, and the doubts about them."""
    level, doubts = None, []
    # One such text among the cells shows that they were not read with pandas' defaults.
    if loss.lost and not any(isinstance(cell, str) and cell in GAPS_TO_PANDAS for cell in cells):
        level = loss.meaning_of_nan
        if loss.nan_is_in_doubt and any(map(_is_nan, cells)):
            doubts.append(loss.on_nan(level))
    if loss.merged and any(isinstance(c, _NUMBERS) and float(c) in loss.merged for c in cells):
        doubts.append(loss.on_merged())
    return level, doubts


def _date_order(name: str, cells: NDArray[Any], trained: bool | None) -> tuple[bool, list[str]]:
    """Whether the day comes first, as in training or as the cells prove, and the doubt if not."""
    if trained is not None:
        return trained, []
    texts = dict.fromkeys(cell.strip() for cell in cells if isinstance(cell, str))
    written = list(filter(dates.order_matters, texts))
    if (proven := dates.proven_order(written)) is not None:
        return proven, []
    if (example := next(filter(dates.is_ambiguous, written), None)) is None:
        return True, []
    return True, [
        f"Dates in {quote(name)}, such as {quote(example)}, could have the day or the month first. "
        "They are read day first: write them like 2024-12-31 if that is wrong."
    ]


def _numbers(
    name: str, cells: NDArray[Any], first_row: int, day_first: bool | None, saved: SavedModel
) -> Column:
    """`day_first` is None unless the column held dates in training."""
    reading = saved.reading
    shift = dates.SERIAL_EPOCH if name in reading.serial_dates else 0
    gaps = missing.folded([*reading.missing, *reading.spellings.get(name, ())])
    placeholders = saved.missing_numbers

    def number(row: int, cell: object) -> float:
        if _is_gap(cell) or (text := str(cell).strip()).casefold() in gaps:
            return math.nan
        value = float(cell) if isinstance(cell, _NUMBERS) else math.nan
        if isinstance(cell, str):
            with suppress(ValueError):  # A point is a decimal point unless the table had commas.
                value = float(text) if reading.decimal != "," else math.nan
            if math.isnan(value):
                value = numerals.parse_number(text, reading.decimal or ".")
        if not math.isnan(value):
            return math.nan if value in placeholders else value - shift
        if day_first is not None or isinstance(cell, date | np.datetime64):
            value = dates.parse_date(text, bool(day_first))
        if math.isnan(value):
            wanted = "a number" if day_first is None else "a date such as 2024-12-31"
            raise SVMStudioError(f"{quote(text)} in {quote(name)}, row {row}, is not {wanted}.")
        return value

    if cells.dtype.kind in "biuf":
        values = np.where(np.isin(cells, placeholders), np.nan, cells.astype(np.float64) - shift)
    else:
        values = np.array(
            [number(row, cell) for row, cell in enumerate(cells, first_row)], np.float64
        )
    if len(infinite := np.flatnonzero(np.isinf(values))):
        raise SVMStudioError(f"{quote(name)} is infinite in row {infinite[0] + first_row}.")
    return Column(name, values)


def _categories(
    used: CategoryInput, cells: NDArray[Any], nan_level: str | None, saved: SavedModel
) -> Column:
    gaps = missing.folded(saved.reading.text_missing)
    levels: dict[str, int] = {}

    def code(cell: object) -> float:
        level = nan_level if nan_level and _is_nan(cell) else level_of_cell(cell, used, gaps)
        return math.nan if level is None else levels.setdefault(level, len(levels))

    values = np.array(list(map(code, cells)), np.float64)
    return Column(used.name, values, "category", tuple(levels))
