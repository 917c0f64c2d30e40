"""One order of day and month for a whole table, where only some of its columns prove it."""

from collections.abc import Collection
from dataclasses import replace

from svmstudio.core.errors import Notice
from svmstudio.core.phrases import quote
from svmstudio.core.tasks import Task
from svmstudio.data.read.cells import missing
from svmstudio.data.read.cells.interpret import Reading
from svmstudio.data.read.cells.kinds import AMBIGUOUS_DATES, ColumnReader, Spelling, Typed
from svmstudio.data.read.grid import Cells


def share_date_order(reading: Reading, task: Task) -> Reading:
    """For a training table only: a later file must be read as its training table was."""
    proofs = {
        typed.day_first: typed.column.name
        for typed in reading.typed
        if typed.day_first is not None and not _is_guessed(typed)
    }
    if len(proofs) != 1:
        return reading
    ((day_first, proof),) = proofs.items()
    grid, options = reading.grid, replace(reading.options, day_first=day_first)
    spelling = Spelling(".", missing.folded(options.missing or ()), frozenset(), day_first)

    def read_again(name: str, cells: Cells) -> Typed:
        typed = ColumnReader(name, cells, grid.lines, spelling, task).read("number")
        order = "day" if day_first else "month"
        message = f"Dates in {quote(name)} are read {order} first, like those in {quote(proof)}."
        return replace(typed, notices=(Notice("date_order", message, "info"), *typed.notices))

    columns = tuple(
        read_again(typed.column.name, cells) if _is_guessed(typed) else typed
        for typed, cells in zip(reading.typed, grid.columns, strict=True)
    )
    return replace(reading, typed=columns, options=options)


def date_order_for(reading: Reading, names: Collection[str]) -> bool | None:
    """Whether the day comes first in these columns. A guess about other columns tells nothing."""
    guessed = {typed.column.name for typed in reading.typed if _is_guessed(typed)}
    return None if guessed and guessed.isdisjoint(names) else reading.options.day_first


def _is_guessed(typed: Typed) -> bool:
    return any(notice.code == AMBIGUOUS_DATES for notice in typed.notices)
