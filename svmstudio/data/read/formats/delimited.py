"""CSV, TSV and whitespace-separated text."""

import csv
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from svmstudio.core.errors import Notice
from svmstudio.core.phrases import places
from svmstudio.data.read import limits
from svmstudio.data.read.decode import Text, count_newlines
from svmstudio.data.read.formats.plain_rows import LineFeed
from svmstudio.data.read.formats.quoting import Dialect, Splitter
from svmstudio.data.read.formats.sniff import guess_dialect
from svmstudio.data.read.grid import Grid, Record
from svmstudio.data.read.grid_builder import Run
from svmstudio.data.read.layout.body import RowSorter, build_grid
from svmstudio.data.read.layout.row_kinds import COMMENT_MARKS
from svmstudio.data.read.layout.table_start import find_layout, take_head
from svmstudio.data.read.options import ReadOptions


def read_delimited(text: Text, options: ReadOptions, progress: Callable[[float], None]) -> Grid:
    dialect = guess_dialect(text, options)
    separator, splitter = dialect.separator, Splitter(dialect)
    skipped = options.skip_lines or 0
    feed = LineFeed(text.blocks(progress), dialect)
    records = splitter.records(line for line in feed if line[0] > skipped)
    head = take_head(records)
    layout = find_layout(head, options)
    _refuse_early(text, dialect, layout.first_line, len(layout.header))
    sorter = RowSorter(layout, head)

    def following() -> Record | Run | None:
        run = None if splitter.has_read_ahead else feed.take_run(sorter)
        return run or next(records, None)

    grid = build_grid(layout, head, iter(following, None), replace(options, separator=separator))
    notices = list(grid.notices)
    if dialect.wrapped or dialect.quote != '"':
        message = "Each line is quoted whole." if dialect.wrapped else "Cells are in single quotes."
        notices.append(Notice("unusual_quotes", message, "info"))
    if splitter.unclosed:
        message = f"A quote on {places(splitter.unclosed)} is never closed, and was passed over."
        notices.append(Notice("unclosed_quote", message))
    if splitter.swallowing:
        message = (
            f"A quoted cell on {places(splitter.swallowing)} runs over lines that look like rows. "
            "If they are, take the stray quotes out."
        )
        notices.append(Notice("rows_in_a_cell", message))
    elif splitter.multiline:
        message = f"A quoted cell on {places(list(splitter.multiline))} runs over several lines."
        notices.append(Notice("multiline_cell", message, "info"))
    return replace(grid, notices=tuple(notices), typed_header=_padded_header(text, grid, separator))


def _padded_header(text: Text, grid: Grid, separator: str) -> tuple[str, ...]:
    """The header's cells with the spaces around them, which the splitter takes off."""
    skipped = grid.options.skip_lines or 0
    if grid.typed_header and len(separator) == 1:
        lines = (f"{line}\n" for number, line in text.lines() if number > skipped)
        with suppress(csv.Error):
            cells = next(filter(any, csv.reader(lines, delimiter=separator)), [])
            if tuple(map(str.strip, cells)) == grid.typed_header:
                return tuple(cells)
    return grid.typed_header


def _refuse_early(text: Text, dialect: Dialect, first_line: int, width: int) -> None:
    """Counting lines is much quicker than reading them, so an oversized table is refused soon."""
    allowed = min(limits.MAX_ROWS, limits.MAX_CELLS // width)
    if sum(map(count_newlines, text.source.blocks())) < allowed:
        return
    blank = dialect.separator + " \t"
    rows = 0
    for number, line in text.lines():
        if dialect.quote in line and line.count(dialect.quote) % 2:
            return  # A cell may run on, so lines are no longer rows.
        if number >= first_line and line.strip(blank) and not line.startswith(COMMENT_MARKS):
            rows += 1
            if rows > allowed:
                limits.check_shape(rows, width)
