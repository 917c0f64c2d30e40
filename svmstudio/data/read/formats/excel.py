"""Excel and OpenDocument workbooks. A sheet's cells become text and are judged like a CSV's."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from svmstudio.core.errors import Notice, SVMStudioError
from svmstudio.core.phrases import listing, quote, reason_of
from svmstudio.core.tasks import Cancelled
from svmstudio.data.read import limits
from svmstudio.data.read.formats.extent import check_extent
from svmstudio.data.read.formats.sheet_xml import Range, is_ods, sheet_facts
from svmstudio.data.read.grid import JOINER, Grid, Record
from svmstudio.data.read.layout.body import build_grid
from svmstudio.data.read.layout.table_start import find_layout, take_head
from svmstudio.data.read.options import ReadOptions
from svmstudio.data.read.source import Source

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook


def read_excel(source: Source, options: ReadOptions, progress: Callable[[float], None]) -> Grid:
    from python_calamine import CalamineWorkbook

    with _plain_errors(), source.open() as stream:
        check_extent(source)
        workbook = CalamineWorkbook.from_filelike(stream)
        names = tuple(workbook.sheet_names)
        tells_merges = not is_ods(source)
        load = partial(workbook.get_sheet_by_name, load_merged_cells=tells_merges)
        sheet, notices = _choose_sheet(workbook, load, options.sheet, source)
        facts = sheet_facts(source, sheet.name)
        merged = sheet.merged_cell_ranges if tells_merges else facts.merged
    limits.check_shape(sheet.height - 1, sheet.width)
    if facts.uncalculated:
        message = (
            f"No spreadsheet has calculated the formulas in {listing(facts.uncalculated)}, so the "
            "file holds no results for them. Open it in a spreadsheet and save it again."
        )
        notices = (*notices, Notice("uncalculated_formulas", message))
    filled = _fill_down(_records(sheet, progress), merged, sheet.start[1] if sheet.start else 0)
    records = (record for record in filled if record[0] > (options.skip_lines or 0))
    head = take_head(records)
    grid = build_grid(find_layout(head, options), head, records, replace(options, sheet=sheet.name))
    if any(top < bottom >= grid.lines[0] - 1 for (top, _), (bottom, _) in merged):
        message = "A cell that is merged downwards holds for each of its rows."
        notices = (*notices, Notice("merged_cells", message, "info"))
    return replace(grid, sheets=names, notices=(*notices, *grid.notices))


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except (SVMStudioError, Cancelled, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A panic in the Rust reader is not an Exception.
        message = f"The file cannot be read as an Excel workbook: {reason_of(error)}."
        raise SVMStudioError(message) from None


def _choose_sheet(
    workbook: "CalamineWorkbook",
    load: Callable[[str], "CalamineSheet"],
    wanted: str | None,
    source: Source,
) -> tuple["CalamineSheet", tuple[Notice, ...]]:
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    names = workbook.sheet_names
    if wanted is not None:
        by_key = {str(position): name for position, name in enumerate(names, 1)}
        by_key |= {name: name for name in names}
        if wanted not in by_key:
            raise SVMStudioError(
                f"There is no sheet {quote(wanted)}. The sheets are {listing(names)}."
            )
        sheet = load(by_key[wanted])
        if sheet.height == 0:
            raise SVMStudioError(f"Sheet {quote(sheet.name)} is empty.")
        return sheet, ()
    best = None
    tables = []
    for about in workbook.sheets_metadata:
        source.task.check()
        if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
            sheet = load(about.name)
            if sheet.height > 2 and sheet.width > 1:
                tables.append(about.name)
            if sheet.height * sheet.width > (best.height * best.width if best else 0):
                best = sheet
    if best is None:
        raise SVMStudioError("The workbook is empty.")
    if not (others := [name for name in names if name != best.name]):
        return best, ()
    message = f"Read the largest sheet, {quote(best.name)}, and not {listing(others)}."
    return best, (Notice("sheet_guessed", message, "warning" if len(tables) > 1 else "info"),)


def _records(sheet: "CalamineSheet", progress: Callable[[float], None]) -> Iterator[Record]:
    rows_a_report = max(1, 20_000 // sheet.width)
    last_row = sheet.end[0] + 1 if sheet.end else 1
    number = 0
    try:
        for number, row in enumerate(sheet.iter_rows(), 1):
            if number % rows_a_report == 0:
                progress(min(number / last_row, 1.0))
            yield number, list(map(_as_text, row))
    except OverflowError:
        raise SVMStudioError(
            f"A cell on line {number + 1} is formatted as a time, but is too large to be one. "
            "Format it as a number."
        ) from None


def _fill_down(records: Iterator[Record], merged: list[Range], margin: int) -> Iterator[Record]:
    """A cell merged over several rows holds for each. `margin` counts the empty columns at left."""
    starts = defaultdict(list)
    for (top, left), (bottom, _) in merged:
        if bottom > top:
            starts[top + 1].append((left - margin, bottom + 1))
    running: dict[int, tuple[str, int]] = {}
    for number, cells in records:
        # A row with nothing of its own is only the lower half of a tall one.
        if running and any(cells):
            running = {column: run for column, run in running.items() if number <= run[1]}
            for column, (text, _) in running.items():
                cells[column] = text
        for column, last in starts.get(number, ()):
            if 0 <= column < len(cells):
                running[column] = (cells[column], last)
        yield number, cells


def _as_text(value: object) -> str:
    if isinstance(value, float):
        text = repr(value).removesuffix(".0")
        # A stored 1.234 is certain. The extra zero keeps it from being taken for thousands.
        return text + "0" if text[-4:-3] == "." else text
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    return str(value).replace(JOINER, "").strip()
