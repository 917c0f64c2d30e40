"""Lining a second file up with the one that a model was trained on."""

from collections.abc import Collection
from dataclasses import replace

from svmstudio.core.errors import Notice, SVMStudioError
from svmstudio.core.phrases import listing
from svmstudio.data.read.grid import JOINER, Cells, Grid, unique_names
from svmstudio.data.read.options import Role
from svmstudio.data.read.table import Table


def match_grid(grid: Grid, training: Table) -> Grid:
    """The grid under the training table's names, set to be read with its kinds and roles."""
    known, asked = training.options, grid.options
    wanted = [column.name for column in training.columns]
    if grid.options.format == "libsvm" == known.format:
        grid = with_zero_columns(grid, wanted)
    if grid.options.labels is not None and known.target is not None:
        grid = _with_last_as(grid, known.target, wanted.index(known.target))
    names = _names(grid, training, wanted)
    present = set(names)
    needed = [
        name
        for name, role in zip(wanted, training.roles, strict=True)
        if role in ("feature", "label")
    ]
    if absent := [name for name in needed if name not in present]:
        hint = " The labels may come from a second file." * (absent == [known.target])
        raise SVMStudioError(
            f"The file lacks columns of the training table: {listing(absent)}.{hint}"
        )
    if False not in (grid.options.header, known.header):
        require_one_of_each(grid, names, wanted, needed)
    notices = grid.notices
    if extra := [name for name in names if name not in known.kinds]:
        message = f"Not in the training table, and so not used: {listing(extra)}."
        notices = (*notices, Notice("extra_columns", message, "info"))
    where = grid.options.question.where
    if idle := [c for c in where if c in known.question.where and c.column not in present]:
        message = f"With no such column, rows are not limited to {' and '.join(map(str, idle))}."
        notices = (*notices, Notice("condition_not_applied", message))
    roles: dict[str, Role] = {n: known.roles.get(n, "ignored") for n in names if n != known.target}
    options = replace(
        grid.options,
        target=known.target,
        kinds={name: kind for name, kind in known.kinds.items() if name in present},
        roles=roles,
        question=replace(known.question, where=tuple(c for c in where if c not in idle)),
        missing=known.missing if asked.missing is None else asked.missing,
        text_missing=known.text_missing if asked.text_missing is None else asked.text_missing,
        day_first=training.day_first if asked.day_first is None else asked.day_first,
    )
    # A few rows may not show which mark is the decimal one, but a file saved alike shares it.
    fallback = known.decimal if options.separator == known.separator else None
    return replace(grid, header=tuple(names), options=options, notices=notices, usual_mark=fallback)


def _with_last_as(grid: Grid, name: str, position: int) -> Grid:
    """Labels from a second file take the name and the place of the training table's."""
    header = [f"{own} (not used)" if own == name else own for own in grid.header[:-1]]
    *columns, labels = grid.columns
    header.insert(position, name)
    columns.insert(position, labels)
    return replace(grid, header=tuple(header), columns=tuple(columns))


def _names(grid: Grid, training: Table, wanted: list[str]) -> list[str]:
    if False in (grid.options.header, training.options.header):
        if len(grid.header) != len(wanted):
            raise SVMStudioError(
                f"The file has {len(grid.header)} columns and the training table {len(wanted)}. "
                "With no header to match them by, the numbers must agree."
            )
        return wanted
    return respelt_names(grid, set(wanted))


def respelt_names(grid: Grid, wanted: set[str]) -> list[str]:
    """The grid's names, with the wanted one for any that differs from it only in letter case."""
    own, _ = unique_names(grid.header)
    unmatched = {name.casefold(): name for name in sorted(wanted.difference(own))}
    return [name if name in wanted else unmatched.pop(name.casefold(), name) for name in own]


def require_one_of_each(
    grid: Grid, names: list[str], training: Collection[str], needed: Collection[str]
) -> None:
    """Refuse a needed column that the file has more often than the training table had it.

    `names` are the grid's columns as they were matched. Copies with equal cells do no harm.
    """
    known, wanted = set(training), set(needed)
    columns = list(zip(grid.header, names, grid.columns, strict=True))
    taken = {typed: cells for typed, name, cells in columns if typed and name in wanted}
    surplus = [(typed, cells) for typed, name, cells in columns if name not in known]
    if repeated := {typed: None for typed, cells in surplus if taken.get(typed, cells) != cells}:
        raise SVMStudioError(
            f"The file has more than one column named {listing(list(repeated))}, with different "
            "cells. Rename or remove the one that the model should not use."
        )


def with_zero_columns(grid: Grid, wanted: list[str]) -> Grid:
    """An index that a LIBSVM file never mentions is 0 in every row."""
    own = set(grid.header)
    unseen = [name for name in wanted if name not in own]
    zeros = Cells(
        tuple(JOINER.join("0" * (piece.count(JOINER) + 1)) for piece in grid.columns[0].pieces)
    )
    return replace(
        grid, header=(*grid.header, *unseen), columns=grid.columns + (zeros,) * len(unseen)
    )
