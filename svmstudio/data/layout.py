"""Where the table starts: titles, the header, rows of units, and the first row of data."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from svmstudio.data import limits, missing
from svmstudio.data.dates import is_date
from svmstudio.data.grid import Record
from svmstudio.data.names import label_rank
from svmstudio.data.numerals import is_number, parse_number
from svmstudio.data.options import ReadOptions
from svmstudio.data.phrases import count_of, places, quote
from svmstudio.errors import Notice, SVMStudioError

COMMENT_MARKS = ("#", "%", "//", "```")
_HEAD_ROWS, _HEAD_CELLS, _MIN_HEAD_ROWS = 300, 30_000, 12
_JUDGED_COLUMNS = 60
_UNIT = re.compile(r"[(\[].*[)\]]|[cmkµn]?[mgl]|[mµ]?s|min|%|°.|\w{1,4}/\w{1,3}|years?|text|-")
_RULE = re.compile(r"[-=+:_| ]*[-=_]{3}[-=+:_| ]*")


@dataclass(frozen=True)
class Layout:
    """`header` has a name or "" for each column. Data starts on `first_line`."""

    header: tuple[str, ...]
    header_cells: list[str] | None
    skip_lines: int
    first_line: int
    number_columns: frozenset[int]
    notices: tuple[Notice, ...]


def is_comment(cells: list[str]) -> bool:
    return cells[0].startswith(COMMENT_MARKS) and cells[0].casefold() not in missing.USUAL


def is_rule(cells: list[str]) -> bool:
    """A line of dashes, as under the header of a Markdown or SQL table."""
    return all(len(cell) < 1000 and _RULE.fullmatch(cell) for cell in cells if cell)


def is_value(cell: str) -> bool:
    return is_number(cell) or is_date(cell)


def trimmed(cells: list[str]) -> list[str]:
    end = len(cells)
    while end and not cells[end - 1]:
        end -= 1
    return cells[:end]


def take_head(records: Iterator[Record]) -> list[Record]:
    """Enough of the first rows to judge by. Empty rows are dropped."""
    head: list[Record] = []
    rows = cells = 0
    for record in records:
        if not any(record[1]):
            continue
        limits.check_shape(len(head), len(trimmed(record[1])))
        head.append(record)
        # A long block of comments must not crowd out the rows, but "#" may also begin every row.
        if not is_comment(record[1]) or len(head) > 10 * _HEAD_ROWS:
            rows, cells = rows + 1, cells + len(record[1])
        if rows == _HEAD_ROWS or (cells > _HEAD_CELLS and rows >= _MIN_HEAD_ROWS):
            break
    if not head:
        raise SVMStudioError("The file is empty: it has no rows of data.")
    return head


class _Body:
    """What the rows of data look like, for telling other rows from them."""

    def __init__(self, head: list[Record]) -> None:
        rows = [cells for _, cells in head if not is_comment(cells)]
        if len(rows) < 2:
            rows = [cells for _, cells in head]
        widths = Counter(len(cells) for cells in rows if _filled(cells) > 1)
        # Among equally common widths, the later one: titles come first.
        self.width = max(reversed(widths), key=widths.__getitem__, default=len(rows[-1]))
        self.rows = [cells for cells in rows if len(cells) == self.width]
        later = self.rows[len(self.rows) // 2 :]
        self._usual_fill = sorted(map(_filled, later))[len(later) // 2]
        half = _JUDGED_COLUMNS // 2
        self.judged = sorted({*range(self.width)[:half], *range(self.width)[-half:]})
        self.numbers = frozenset(
            column for column in self.judged if _holds_values([row[column] for row in later[-40:]])
        )

    def is_full(self, cells: list[str]) -> bool:
        filled = _filled(cells)
        return 2 * filled > self._usual_fill and (filled > 1 or self._usual_fill == 1)

    def aligned(self, cells: list[str]) -> list[str]:
        """The cells of a header without the comment mark that NumPy and others put before it."""
        if cells[0] in COMMENT_MARKS and len(cells) == self.width + 1:
            return cells[1:]
        if cells[0].startswith("# ") and not cells[0].startswith("# of "):
            return [cells[0][2:].strip(), *cells[1:]]
        return cells

    def is_header(self, cells: list[str]) -> bool:
        if is_comment(cells):
            cells = self.aligned(cells)
            if self.width not in (len(cells), len(trimmed(cells))):
                return False
        if not self.is_full(cells) or is_rule(cells):
            return False
        judged = {column: cells[column] for column in self.judged if column < len(cells)}
        among_numbers = [cell for column, cell in judged.items() if column in self.numbers]
        values = [cell for cell in among_numbers if is_value(cell)]
        words = [cell for cell in among_numbers if _is_word(cell)]
        texts = {c: cell for c, cell in judged.items() if c not in self.numbers and cell}
        recurring = sum(self.recurs(cells, column) for column in texts)
        if len(words) > len(values):
            return len(words) > recurring
        if recurring or not (texts or values):
            return False
        if not self.numbers:
            return not any(map(is_value, texts.values()))
        # Names may be numbers too: years, wavelengths, or the 0, 1, 2 of an unnamed data frame.
        names = [*words, *texts.values()]
        if any(label_rank(name) == 0 for name in names) and len(self.rows) > 2:
            return True
        return self._is_series(cells, values, named=bool(words) or self._is_new_category(texts))

    def recurs(self, cells: list[str], column: int) -> bool:
        """Whether a row of data has this cell too. A header that is repeated does not count."""
        return any(row[column] == cells[column] and not {*row[1:]} <= {*cells} for row in self.rows)

    def _is_new_category(self, texts: dict[int, str]) -> bool:
        return any(4 * len({row[c] for row in self.rows}) <= len(self.rows) for c in texts)

    def _is_series(self, cells: list[str], values: list[str], *, named: bool) -> bool:
        def steps(row: list[str]) -> list[float]:
            return [b - a for a, b in pairwise(parse_number(cell, ".") for cell in row)]

        def ascends(row: list[str]) -> bool:
            return all(step > 0 for step in steps([row[column] for column in sorted(self.numbers)]))

        if len(values) < 2 or sum(map(ascends, self.rows[-10:])) > 5:
            return False
        if named:
            return len(values) > 2 and all(step > 0 for step in steps(values))
        counting = [cell for cell in cells if cell]
        return len(counting) > 2 and counting == [str(n) for n in range(len(counting))]


def find_layout(head: list[Record], options: ReadOptions) -> Layout:
    body = _Body(head)
    start, data = _find_start(head, body, options)
    has_header = start < data
    if data == len(head):
        raise SVMStudioError("The table has a header but no rows of data.")
    notices = []
    if titles := head[:start]:
        message = (
            f"Skipped {places([line for line, _ in titles])} above the table: {_show(titles[0])}."
        )
        # Lines with values in them might have been data.
        suspect = any(
            body.is_full(cells) and not is_comment(cells) and any(map(is_value, cells))
            for _, cells in titles
        )
        # A second full row of names right above the header might be the true one.
        line, cells = titles[-1]
        adjacent = line + 1 == head[start][0] and not is_comment(cells)
        suspect |= adjacent and _filled(cells) == body.width > 2
        notices.append(Notice("title_lines", message, "warning" if suspect else "info"))
    if units := [record for record in head[start + 1 : data] if not is_rule(record[1])]:
        message = (
            f"Skipped {places([line for line, _ in units])} under the header, "
            f"taken for units or more names: {_show(units[0])}."
        )
        notices.append(Notice("units_row", message))
    header_cells = head[start][1] if has_header else None
    header = [""] * body.width
    if header_cells is not None:
        header, mismatch = _fit_header(head[start][0], body.aligned(header_cells), body)
        notices += mismatch
    if options.header is None:
        notices += _header_doubt(head[start], body, has_header)
    skip_lines = head[start][0] - 1 if options.skip_lines is None else options.skip_lines
    names = tuple(unicodedata.normalize("NFC", " ".join(name.split())) for name in header)
    return Layout(names, header_cells, skip_lines, head[data][0], body.numbers, tuple(notices))


def _find_start(head: list[Record], body: _Body, options: ReadOptions) -> tuple[int, int]:
    """The positions in `head` of the table's first row, header or not, and its first data row."""
    rows = [cells for _, cells in head]
    all_commented = sum(not is_comment(cells) for cells in rows) < 2
    full = [
        index
        for index, cells in enumerate(rows)
        if body.is_full(cells) and not is_rule(cells) and (all_commented or not is_comment(cells))
    ]
    first = full[0] if full else 0
    if options.skip_lines is not None:
        start = 0
        has_header = body.is_header(rows[0]) if options.header is None else options.header
    else:
        found = None if options.header is False else _find_header(rows, full, body)
        has_header = found is not None or bool(options.header)
        start = first if found is None else found
        while not has_header and start and _is_sparse_data(rows[start - 1], body):
            start -= 1
    if not has_header:
        return start, start
    data = start + 1
    while data < min(len(rows), start + 4) and _is_units(rows[data], rows[start], body):
        data += 1
    return start, data


def _find_header(rows: list[list[str]], full: list[int], body: _Body) -> int | None:
    candidates: list[int] = []
    others = 0
    for index in full[:40]:
        cells = rows[index]
        if body.is_header(cells):
            candidates.append(index)
            if not body.numbers:
                break
        elif (len(cells) >= body.width - 1 and 4 * _filled(cells) >= 3 * body.width) or others > 20:
            # In a narrow table, "Exported,2024-05-01" looks like data, so look a little further.
            others += 1
            if candidates or others > (4 if body.width <= 3 and body.numbers else 0):
                break
    if others > 1 or (candidates and candidates[0] != full[0]):
        candidates = [i for i in candidates if _outranks_earlier(rows, full, i, body)]
    if not candidates and full and full[0]:
        above = rows[full[0] - 1]  # perhaps a header in a comment, or one with few names
        spans = len(above) == body.width and _is_word(above[0]) and _is_word(above[-1])
        if body.is_header(above) or (spans and not is_comment(above) and not is_rule(above)):
            return None if _is_sparse_data(above, body) else full[0] - 1
    return max(candidates, key=lambda index: (_name_count(rows[index]), index), default=None)


def _name_count(cells: list[str]) -> int:
    """A row of group names has gaps or repeats, and a row of units has few real names."""
    names = set(cells) - {""}
    units = sum(bool(_UNIT.fullmatch(name)) for name in names)
    return len(names) - (units if 2 * units >= len(names) else 0)


def _outranks_earlier(rows: list[list[str]], full: list[int], index: int, body: _Body) -> bool:
    """False for a row of data with a typo in it, which has rows of the same kind above it."""
    earlier = [rows[i] for i in full if i < index and not body.is_header(rows[i])]
    return not any(
        len(cells) == body.width and cells[0] and is_value(cells[0]) for cells in earlier
    )


def _is_sparse_data(cells: list[str], body: _Body) -> bool:
    if is_comment(cells) or is_rule(cells):
        return False
    if len(cells) == body.width and any(body.recurs(cells, c) for c in body.judged if cells[c]):
        return True
    return any(map(is_value, cells)) and (len(cells) == body.width or is_value(cells[0]))


def _is_units(cells: list[str], header: list[str], body: _Body) -> bool:
    if is_rule(cells):
        return True
    among_numbers = [cells[column] for column in body.numbers if column < len(cells)]
    words = sum(map(_is_word, among_numbers))
    if cells == header or is_comment(cells) or any(map(is_value, among_numbers)):
        return False
    return words > 1 or (words == 1 and body.is_header(cells))


def _fit_header(line: int, cells: list[str], body: _Body) -> tuple[list[str], list[Notice]]:
    names = trimmed(cells)
    used = max(len(trimmed(row)) for row in body.rows)
    if len(cells) == body.width - 1 and used == body.width:
        firsts = [row[0] for row in body.rows]
        if len(set(firsts)) == len(firsts) and not any("." in cell for cell in firsts):
            return ["", *cells], []  # R writes no name above the row names.
    notices = []
    if len(cells) < used:
        message = (
            f"The header on line {line} has {count_of(len(cells), 'name')}, but the rows have "
            f"{used} cells. Check the separator and the decimal mark."
        )
        notices.append(Notice("header_mismatch", message))
    return names + [""] * (body.width - len(names)), notices


def _header_doubt(record: Record, body: _Body, has_header: bool) -> list[Notice]:
    line, cells = record
    if has_header and sum(map(is_value, cells[:_JUDGED_COLUMNS])) > 1:
        message = f"Line {line} was taken for the header although it holds numbers."
    elif not body.numbers and len(body.rows) < 20:
        taken = "the header" if has_header else "data"
        message = f"With no numbers to go by, line {line} was taken for {taken}."
    elif not has_header:
        return [Notice("no_header", "There is no header, so the columns are numbered.", "info")]
    else:
        return []
    return [Notice("header_guessed", message)]


def _filled(cells: list[str]) -> int:
    return len(cells) - cells.count("")


def _is_word(cell: str) -> bool:
    return cell.casefold() not in missing.USUAL and not is_value(cell)


def _holds_values(cells: list[str]) -> bool:
    present = [cell for cell in cells if cell.casefold() not in missing.USUAL]
    return 2 * sum(map(is_value, present)) > len(present)


def _show(record: Record) -> str:
    return quote(" ".join(filter(None, record[1][:20])))
