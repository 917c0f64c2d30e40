"""The rows under the header: which are data, and what is said about the others."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain
from typing import Literal

import numpy as np

from svmstudio.core.arrays import Indices, Mask
from svmstudio.core.errors import Notice, SVMStudioError
from svmstudio.core.phrases import count_of, places
from svmstudio.data.read.grid import JOINER, Grid, Record, tidy_name, unique_names
from svmstudio.data.read.grid_builder import GridBuilder, Run
from svmstudio.data.read.layout.row_kinds import COMMENT_MARKS, is_comment, is_rule, is_value
from svmstudio.data.read.layout.table_start import Layout
from svmstudio.data.read.options import ReadOptions

_TOTAL = re.compile(
    r"(grand |sub)?totals?|sum|mean|average|summe|gesamt|totale|totaal|итого|合计|合計",
    re.IGNORECASE,
)
_LAST_ROWS = 3
_REMARKS: dict[str, tuple[Literal["info", "warning"], str]] = {
    "comment_lines": ("info", "Skipped comments on {lines}."),
    "repeated_header": ("info", "Skipped the repeated header on {lines}."),
    "text_lines": ("warning", "Skipped {lines}: a title or a note, with no data beside it."),
    "total_rows": ("warning", "Skipped {lines}, taken for totals."),
    "long_rows": ("warning", "Left out {lines}: more cells than the table's {width}."),
    "short_rows": (
        "warning",
        "Fewer cells than the table's {width} on {lines}. The last ones are taken as missing.",
    ),
}


def build_grid(
    layout: Layout, head: list[Record], rest: Iterable[Record | Run], options: ReadOptions
) -> Grid:
    width = len(layout.header)
    sorter = RowSorter(layout, head)
    builder = GridBuilder(width)
    held: deque[Record] = deque()  # Totals come last, and the end is not known in advance.
    for part in chain((r for r in head if r[0] >= layout.first_line), rest):
        if isinstance(part, Run):
            run, last_rows = part.without_last(_LAST_ROWS, width)
            while held:
                builder.add(*held.popleft())
            builder.add_run(run)
            held.extend(last_rows)
        elif (row := sorter.data_row(*part)) is not None:
            held.append((part[0], row))
            if len(held) > _LAST_ROWS:
                builder.add(*held.popleft())
    while len(held) > 1 and sorter.is_total(*held[-1]):
        sorter.remarks["total_rows"].insert(0, held.pop()[0])
    for record in held:
        builder.add(*record)
    columns, lines = builder.finish()
    notices = list(layout.notices)
    for code, found in sorter.remarks.items():
        level, template = _REMARKS[code]
        if code == "repeated_header" and len(found) > max(2, len(lines) / 10):
            level = "warning"  # A row that is this common may be data, in a file with no header.
        message = template.format(lines=places(found), width=count_of(width, "column"))
        rows = np.flatnonzero(np.isin(lines, found)).tolist()
        notices.append(Notice(code, message, level, rows=tuple(rows)))
    # A separator at the end of each line, or a margin in a sheet, makes no column.
    real = [i for i in range(width) if layout.header[i] or not columns[i].is_empty]
    named = {i for i in real if layout.header[i]}
    above = [cells for line, cells in head if layout.skip_lines < line < layout.first_line]
    plain = not above or (len(above) == 1 and _gives_the_names(above[0], layout.header))
    names = dict(zip(real, unique_names([layout.header[i] for i in real])[0], strict=True))
    return Grid(
        header=tuple(layout.header[i] for i in real),
        columns=tuple(columns[i] for i in real),
        lines=lines,
        options=replace(
            options, skip_lines=layout.skip_lines, header=layout.header_cells is not None
        ),
        notices=tuple(notices),
        typed_header=tuple(layout.header_cells or ()),
        header_rows=() if plain else tuple(map(tuple, above)),
        cell_names=tuple(names.get(i, f"empty {i + 1}") for i in range(width))
        if len(real) < width
        else (),
        kinds={layout.header[i]: kind for i, kind in layout.declared.kinds.items() if i in named},
        roles={layout.header[i]: role for i, role in layout.declared.roles.items() if i in named},
    )


def _gives_the_names(cells: list[str], header: tuple[str, ...]) -> bool:
    return list(map(tidy_name, cells[: len(header)])) == list(header)


class RowSorter:
    """Tells data from the rest, keeping the line numbers for each kind of remark."""

    def __init__(self, layout: Layout, head: list[Record]) -> None:
        self.width = len(layout.header)
        self._numbers = layout.number_columns
        self._header = [cell.casefold() for cell in layout.header_cells or () if cell]
        self._names = set(self._header)
        self._head = head
        below = (cells for line, cells in head if layout.skip_lines + 1 < line < layout.first_line)
        self._under_header = [
            cells for cells in below if layout.header_cells and not is_rule(cells)
        ]
        self._header_starts = self._names | {cells[0].casefold() for cells in self._under_header}
        odd = {start[:1] for start in (JOINER, *COMMENT_MARKS, *self._header_starts)}
        self._is_odd_initial = np.array([b > 127 or chr(b).casefold() in odd for b in range(256)])
        self.remarks: defaultdict[str, list[int]] = defaultdict(list)

    def data_row(self, line: int, cells: list[str]) -> list[str] | None:
        """The row at the table's width, or None if it is not data."""
        if not any(cells):
            return None
        if len(cells) == self.width and any(cells[1:3]) and self._starts_data(cells[0]):
            return cells
        if reason := self._reason_to_skip(line, cells):
            self.remarks[reason].append(line)
            return None
        if len(cells) < self.width:
            self.remarks["short_rows"].append(line)
        return cells[: self.width] + [""] * (self.width - len(cells))

    def are_ordinary(self, cells: bytes, starts: Indices, ends: Indices) -> Mask:
        """The first test of `data_row`, for many rows of the right width that are written as in a
        Run. `starts` has the place of each in `cells`, and `ends` those of its first three JOINERs.
        """
        ordinary: Mask = ends[:, -1] - ends[:, 0] >= ends.shape[1]
        initials = np.frombuffer(cells, np.uint8)[starts]
        suspects = np.flatnonzero(self._is_odd_initial[initials])
        spans = zip(starts[suspects].tolist(), ends[suspects, 0].tolist(), strict=True)
        firsts = (cells[start:end].decode(errors="surrogatepass") for start, end in spans)
        ordinary[suspects] &= np.fromiter(map(self._starts_data, firsts), bool)
        return ordinary

    def _starts_data(self, first: str) -> bool:
        is_header = first.casefold() in self._header_starts
        return bool(first) and not first.startswith(COMMENT_MARKS) and not is_header

    def _reason_to_skip(self, line: int, cells: list[str]) -> str | None:
        if cells in self._under_header:
            return "repeated_header"
        filled = [cell for cell in cells if cell]
        if len(filled) == len(self._header) and filled[0].casefold() in self._names:
            names = [cell.casefold() for cell in filled]
            if names == self._header:
                return "repeated_header"
            if sorted(names) == sorted(self._header) and not any(map(is_value, names)):
                raise SVMStudioError(
                    f"Line {line} repeats the header in another order, so the rows below it do "
                    "not line up with those above. Give both parts the same order of columns."
                )
        # "#FF0000" or "#12" may be a value, in a row of the right length that starts with text.
        if is_comment(cells) and (
            len(cells) != self.width or len(filled) == 1 or 0 in self._numbers or "# " in cells[0]
        ):
            return "comment_lines"
        if len(cells) != self.width and is_rule(cells):
            return "comment_lines"
        if len(filled) == 1 and self.width > 1 and not is_value(filled[0]):
            position = cells.index(filled[0])
            if (
                len(cells) < self.width
                or position in self._numbers
                or (position == 0 and self.width > 2)
            ):
                return "text_lines"
        return "long_rows" if any(cells[self.width :]) else None

    def is_total(self, line: int, cells: list[str]) -> bool:
        for position, cell in enumerate(cells):
            if _TOTAL.fullmatch(cell.rstrip(": ")):
                # "average" may be one of the column's categories.
                others = (row for number, row in self._head if number != line)
                recurs = any(row[position : position + 1] == [cell] for row in others)
                return not recurs and (not any(cells[:position]) or "total" in cell.lower())
        return False
