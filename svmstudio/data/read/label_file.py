"""Taking the labels from a second file, by position or by a key."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

from svmstudio.core.errors import Notice, SVMStudioError
from svmstudio.core.phrases import count_of, listing, quote
from svmstudio.data.read import names
from svmstudio.data.read.cells.numerals import is_number
from svmstudio.data.read.grid import Cells, ColumnFinder, Grid, unique_names
from svmstudio.data.read.options import LabelFile
from svmstudio.data.table.spelling import Known, meaning


def with_labels(grid: Grid, source: Grid) -> Grid:
    """`grid` with the labels from `source` as its last column."""
    asked = grid.options.labels
    assert asked is not None
    if grid.options.format == "libsvm":
        raise SVMStudioError("A LIBSVM file has its own labels, and takes none from another file.")
    title = Path(asked.path).name
    doubts = [Notice(n.code, f"{title}: {n.message}") for n in source.notices if n.level != "info"]
    try:
        position = label_position(source, asked)
        if asked.key is None:
            cells, notices = _by_position(grid, source, position, title)
        else:
            cells, notices = _by_key(grid, source, position, asked.key, title)
    except SVMStudioError as error:  # A row that was skipped may be the cause.
        raise SVMStudioError(" ".join([str(error), *(n.message for n in doubts)])) from None
    own = unique_names(grid.header)[0]
    name = source.header[position] or "label"
    if name in own:
        name = f"{name} ({Path(title).stem})"
    return replace(
        grid,
        header=(*grid.header, name),
        typed_header=grid.typed_header and (*grid.typed_header, name),
        columns=(*grid.columns, cells),
        notices=(*grid.notices, *notices, *doubts),
    )


def starts_with_names(source: Grid, key: str | None, rows: int) -> bool:
    """Whether a first row that was taken for data is a header, given the table's `rows`."""
    first, (own, *others) = [cells.at(0) for cells in source.columns], source.columns[-1]
    if key in first or rows + 1 not in (len(source.lines), row_span(source)):
        return key in first
    if own == "0":  # pandas's name for a column that has none
        return first == ["", "0"] or (len(first) == 1 and not any(map(is_number, others)))
    return own not in others and not any(map(is_number, first))


def label_position(source: Grid, asked: LabelFile) -> int:
    """The column asked for, or the only one besides the key, or one named as labels are."""
    every, title = unique_names(source.header)[0], Path(asked.path).name
    key = None if asked.key is None else column_of(source, asked.key, title)
    if asked.column is not None:
        if (position := column_of(source, asked.column, title)) == key:
            raise SVMStudioError(f"{quote(every[position])} cannot be both the key and the label.")
        return position
    others = [position for position in range(len(every)) if position != key]
    named = [position for position in others if names.label_rank(every[position]) is not None]
    plain = [i for i in others if source.header[i] and not names.names_an_id(every[i])]
    for candidates in (others, named, plain):
        if len(candidates) == 1:
            return candidates[0]
    raise SVMStudioError(f"Choose the column of {title} that is the label: {listing(every)}.")


def column_of(grid: Grid, key: str, title: str) -> int:
    every = unique_names(grid.header)[0]
    if (position := ColumnFinder(every).get(key)) is None:
        raise SVMStudioError(f"{title} has no column {quote(key)}. It has {listing(every)}.")
    return position


def _by_position(grid: Grid, source: Grid, position: int, title: str) -> tuple[Cells, list[Notice]]:
    cells, count = source.columns[position], len(source.lines)
    if len(source.columns) == 1 and count < len(grid.lines) == row_span(source):
        # In a file of one column, a missing label is an empty line.
        by_line = dict(zip((source.lines - source.lines[0]).tolist(), cells, strict=True))
        cells = Cells.of([by_line.get(row, "") for row in range(len(grid.lines))])
    elif count != len(grid.lines):
        raise SVMStudioError(
            f"The table has {count_of(len(grid.lines), 'row')} and {title} has "
            f"{count:,}, so the labels cannot be matched by position. "
            "Match them by a key that both files have."
        )
    elif grid.options.header and source.options.header:
        _require_same_order(grid, source, position, title)
    message = f"The labels come from {title}, row by row."
    return cells, [Notice("labels_joined", message, "info")]


def row_span(grid: Grid) -> int:
    """How many lines there are from its first row to its last."""
    return int(grid.lines[-1] - grid.lines[0]) + 1


def _require_same_order(grid: Grid, source: Grid, position: int, title: str) -> None:
    """As far as a column that both files have can tell, however each spells it."""
    in_table = {name.casefold(): place for place, name in reversed([*enumerate(grid.header)])}
    for other, name in enumerate(source.header):
        if other == position or (place := in_table.get(name.casefold())) is None:
            continue
        pairs = zip(grid.columns[place], source.columns[other], strict=True)
        respelt = ((meaning(own), meaning(theirs)) for own, theirs in pairs if own != theirs)
        if not (unlike := [pair for pair in respelt if pair[0] != pair[1]]):
            continue
        own, theirs = map(Counter, zip(*unlike, strict=True))
        key = quote(unique_names(grid.header)[0][place])
        if own == theirs or names.names_an_id(name):
            found = f"{key} in different orders" if own == theirs else f"different values of {key}"
            raise SVMStudioError(
                f"The table and {title} have {found}, so the labels cannot be matched by "
                "position. Match them by that key."
            )


def _by_key(
    grid: Grid, source: Grid, position: int, key: str, title: str
) -> tuple[Cells, list[Notice]]:
    wanted = list(grid.columns[column_of(grid, key, "The table")])
    keys = list(source.columns[column_of(source, key, title)])
    if repeated := [text for text, count in Counter(keys).items() if count > 1 and text]:
        raise SVMStudioError(
            f"In {title}, {quote(key)} repeats {listing(repeated)}. A key may have only one label."
        )
    labels = dict(zip(keys, source.columns[position], strict=True))
    labels.pop("", None)
    if strange := [text for text in dict.fromkeys(wanted) if text not in labels]:
        # A key that the table spells exactly is another row's, however like this one it is.
        known = Known(labels.keys() - set(wanted))
        respelt = {text: known.find(text) for text in strange}
        if unmatched := [text for text in strange if respelt[text] is None]:
            raise SVMStudioError(
                f"{title} has no row for {count_of(len(unmatched), 'value')} of {quote(key)}: "
                f"{listing(unmatched)}."
            )
        wanted = [respelt.get(text) or text for text in wanted]
    message = f"The labels come from {title}, matched by {quote(key)}."
    if unused := len(keys) - len(set(wanted)):
        message += f" The table has no row for {unused:,} of them."
    return Cells.of([labels[text] for text in wanted]), [Notice("labels_joined", message, "info")]
