"""Where the table starts: titles, the header, rows of units, and the first row of data."""

from collections.abc import Iterator
from dataclasses import dataclass

from svmstudio.core.errors import Notice, SVMStudioError
from svmstudio.core.phrases import count_of, places, quote
from svmstudio.data.read import limits
from svmstudio.data.read.cells.numerals import parse_number
from svmstudio.data.read.grid import Record, tidy_name
from svmstudio.data.read.layout.header_rows import (
    Declared,
    are_units_or_types,
    declared_below,
    declared_in_names,
    lacks_names,
    merit_as_names,
    reads_as_a_title,
    two_level_names,
)
from svmstudio.data.read.layout.row_kinds import (
    JUDGED_COLUMNS,
    Body,
    filled_count,
    is_comment,
    is_rule,
    is_value,
    is_word,
    trimmed,
)
from svmstudio.data.read.names import label_rank
from svmstudio.data.read.options import ReadOptions

_HEAD_ROWS, _HEAD_CELLS, _MIN_HEAD_ROWS = 300, 30_000, 12
_MOST_ROWS_UNDER_THE_NAMES = 4


@dataclass(frozen=True)
class Layout:
    """`header` has a name or "" for each column. Data starts on `first_line`."""

    header: tuple[str, ...]
    header_cells: list[str] | None
    skip_lines: int
    first_line: int
    number_columns: frozenset[int]
    notices: tuple[Notice, ...]
    declared: Declared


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


def find_layout(head: list[Record], options: ReadOptions) -> Layout:
    body = Body(head)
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
        suspect |= adjacent and filled_count(cells) == body.width > 1
        notices.append(Notice("title_lines", message, "warning" if suspect else "info"))
    header_cells = head[start][1] if has_header else None
    header, declared = [""] * body.width, Declared()
    if has_header:
        header, declared, remarks = _read_header(head[start:data], body)
        notices += remarks
    if options.header is None:
        notices += _header_doubt(head[start], body, has_header)
    skip_lines = head[start][0] - 1 if options.skip_lines is None else options.skip_lines
    names = tuple(map(tidy_name, header))
    first_line = head[data][0]
    return Layout(
        names, header_cells, skip_lines, first_line, body.numbers, tuple(notices), declared
    )


def _read_header(records: list[Record], body: Body) -> tuple[list[str], Declared, list[Notice]]:
    """`records` are the header's first row and those between it and the data."""
    line, cells = records[0][0], body.aligned(records[0][1])
    below = [record for record in records[1:] if not is_rule(record[1])]
    declared = declared_below([row for _, row in below[:2]])
    notices = []
    if declared.rows:
        where = places([number for number, _ in below[: declared.rows]])
        message = f"The header goes on, with more about each column, on {where}."
        notices.append(Notice("header_rows", message, "info"))
        below = below[declared.rows :]
    elif below and _are_two_levels(cells, below[0][1]):
        cells = two_level_names(cells, below[0][1])
        message = f"The names are put together from {places([line, below.pop(0)[0]])}."
        notices.append(Notice("header_rows", message, "info"))
    else:
        cells, declared = declared_in_names(cells)
    if below:
        message = (
            f"Skipped {places([number for number, _ in below])} under the header, "
            f"taken for units or more names: {_show(below[0])}."
        )
        notices.append(Notice("units_row", message))
    header, mismatch = _fit_header(line, cells, body)
    return header, declared, notices + mismatch


def _are_two_levels(upper: list[str], lower: list[str]) -> bool:
    # A title, or "Exported by" and a name, fills only the first cells. Groups are spread out.
    spread = any(upper[2:]) or (filled_count(upper) == 2 and len(upper) <= 3)
    return len(upper) == len(lower) and spread and lacks_names(upper, lower)


def _find_start(head: list[Record], body: Body, options: ReadOptions) -> tuple[int, int]:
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
        guess = body.is_header(rows[0]) or declared_below(rows[1:3]).rows > 0
        has_header = guess if options.header is None else options.header
    else:
        found = None if options.header is False else _find_header(head, full, body)
        has_header = found is not None or bool(options.header)
        start = first if found is None else found
        while not has_header and start and _is_sparse_data(rows[start - 1], body):
            start -= 1
    if not has_header:
        return start, start
    data = start + 1 + declared_below(rows[start + 1 : start + 3]).rows
    end = min(len(rows), start + 1 + _MOST_ROWS_UNDER_THE_NAMES)
    while data < end and _belongs_to_header(rows[data], rows[start], body):
        data += 1
    return start, data


def _find_header(head: list[Record], full: list[int], body: Body) -> int | None:
    """The position of the row of names, or of the groups above it if it needs them."""
    rows = [cells for _, cells in head]
    named = full and not any(map(is_value, rows[full[0]][:JUDGED_COLUMNS]))
    if named and declared_below(rows[full[0] + 1 : full[0] + 3]).rows:
        return full[0]
    if not (candidates := _header_candidates(rows, full, body)):
        return _two_sparse_levels(rows, full[0], body) if full else None

    def touches_above(index: int) -> bool:
        return index > 0 and head[index - 1][0] + 1 == head[index][0]

    def merit(index: int) -> tuple[object, ...]:
        cells, first = rows[index], rows[candidates[0]]
        gaps_above = sum(not touches_above(i) for i in range(index + 1))
        # A header may be repeated, but only data recurs more often than the header above it.
        is_data = rows.count(cells) > rows.count(first) and touches_above(index)
        fits = len(trimmed(cells)) <= body.width and (reads_as_a_title(first) or not is_data)
        # Between equals the upper row, unless it is set apart or could be "Author, Jane".
        place = (gaps_above, not reads_as_a_title(cells), -index if body.width > 2 else index)
        return (fits, *merit_as_names(cells), *place)

    best = max(candidates, key=merit)
    if not touches_above(best) or is_comment(above := rows[best - 1]) or is_rule(above):
        return best
    needs_groups = lacks_names(rows[best], above) and _are_two_levels(above, rows[best])
    return best - 1 if needs_groups else best


def _two_sparse_levels(rows: list[list[str]], first_full: int, body: Body) -> int | None:
    """The position of two rows above the data that name the columns only between them."""
    if first_full < 2:
        return None
    upper, lower = rows[first_full - 2 : first_full]
    named = _are_two_levels(upper, lower) and body.is_header(two_level_names(upper, lower))
    return first_full - 2 if named else None


def _header_candidates(rows: list[list[str]], full: list[int], body: Body) -> list[int]:
    candidates: list[int] = []
    others = 0
    for index in full[:40]:
        cells = rows[index]
        if body.is_header(cells):
            candidates.append(index)
            if not body.numbers:
                break
        elif (
            len(cells) >= body.width - 1 and 4 * filled_count(cells) >= 3 * body.width
        ) or others > 20:
            # In a narrow table, "Exported,2024-05-01" looks like data, so look a little further.
            others += 1
            if candidates or others > (4 if body.width <= 3 and body.numbers else 0):
                break
    if others > 1 or (candidates and candidates[0] != full[0]):
        candidates = [i for i in candidates if _outranks_earlier(rows, full, i, body)]
    if not candidates and full and full[0]:
        above = rows[full[0] - 1]  # perhaps a header in a comment, or one with few names
        spans = len(above) == body.width and is_word(above[0]) and is_word(above[-1])
        if body.is_header(above) or (spans and not is_comment(above) and not is_rule(above)):
            return [] if _is_sparse_data(above, body) else [full[0] - 1]
    return candidates


def _outranks_earlier(rows: list[list[str]], full: list[int], index: int, body: Body) -> bool:
    """False for a row of data with a typo in it, which has rows of the same kind above it."""
    earlier = [rows[i] for i in full if i < index and not body.is_header(rows[i])]
    return not any(
        len(cells) == body.width and cells[0] and is_value(cells[0]) for cells in earlier
    )


def _is_sparse_data(cells: list[str], body: Body) -> bool:
    if is_comment(cells) or is_rule(cells):
        return False
    if len(cells) == body.width and any(body.recurs(cells, c) for c in body.judged if cells[c]):
        return True
    return any(map(is_value, cells)) and (len(cells) == body.width or is_value(cells[0]))


def _belongs_to_header(cells: list[str], header: list[str], body: Body) -> bool:
    """True of a rule, or of units, types, questions or more names under the header."""
    if is_rule(cells):
        return True
    among_numbers = [cells[column] for column in body.numbers if column < len(cells)]
    if cells == header or is_comment(cells) or any(map(is_value, among_numbers)):
        return False
    if body.rows.count(cells) > max(1, body.rows.count(header)):
        return False
    words = list(filter(is_word, among_numbers))
    texts = body.text_columns(cells)
    if any(body.recurs(cells, column) for column in texts):
        return len(words) > 1 and are_units_or_types(words)
    if not words:
        return body.new_categories(cells) > 1 and body.rows.count(cells) == 1
    return len(words) > 1 or body.is_header(cells) or (not texts and are_units_or_types(words))


def _fit_header(line: int, cells: list[str], body: Body) -> tuple[list[str], list[Notice]]:
    names = trimmed(cells)
    used = max(len(trimmed(row)) for row in body.rows)
    if len(cells) >= used:
        return names + [""] * (body.width - len(names)), []
    message = (
        f"The header on line {line} has {count_of(len(cells), 'name')}, but the rows have "
        f"{used} cells."
    )
    advice = "Check the separator and the decimal mark."
    if len(cells) == body.width - 1 and used == body.width:
        firsts = [row[0] for row in body.rows]
        unique = len(set(firsts)) == len(firsts)
        whole = all(cell.isdecimal() and len(cell) < 20 for cell in firsts)
        if unique and (0 not in body.numbers or (whole and firsts == sorted(firsts, key=int))):
            return ["", *cells], []  # R writes no name above the row names.
        # The odd column out is the unnamed one: classes before numbers, or shuffled row names.
        odd = 0 not in body.numbers and label_rank(cells[0]) is None
        odd &= body.width - 1 in body.numbers or label_rank(cells[-1]) is not None
        codes = whole and 4 * len(set(firsts)) <= len(firsts) and label_rank(cells[0]) is None
        odd |= codes and any(parse_number(row[-1], ".") % 1 > 0 for row in body.rows)
        if odd or (unique and whole):
            message += f" The first column was taken to be the one with no name. {advice}"
            return ["", *cells], [Notice("header_mismatch", message)]
    notice = Notice("header_mismatch", f"{message} {advice}")
    return names + [""] * (body.width - len(names)), [notice]


def _header_doubt(record: Record, body: Body, has_header: bool) -> list[Notice]:
    line, cells = record
    if has_header and sum(map(is_value, cells[:JUDGED_COLUMNS])) > 1:
        message = f"Line {line} was taken for the header although it holds numbers."
    elif not body.numbers and len(body.rows) < 20:
        taken = "the header" if has_header else "data"
        message = f"With no numbers to go by, line {line} was taken for {taken}."
    elif not has_header and _only_recurs_whole(cells, body):
        message = f"Line {line} recurs often, so it was taken for data and not for a header."
    elif not has_header:
        return [Notice("no_header", "There is no header, so the columns are numbered.", "info")]
    else:
        return []
    return [Notice("header_guessed", message)]


def _only_recurs_whole(cells: list[str], body: Body) -> bool:
    return body.is_common_row(cells) and not any(body.recurs(cells, c) for c in body.judged)


def _show(record: Record) -> str:
    return quote(" ".join(filter(None, record[1][:20])))
