"""Reading a file for a saved model, as the model's training table was read."""

from dataclasses import dataclass, replace
from itertools import compress
from pathlib import Path

import numpy as np

from svmstudio.analysis.scoring import align_classes
from svmstudio.core.arrays import Mask
from svmstudio.core.errors import Notice, SVMStudioError
from svmstudio.core.phrases import count_of, listing, quote
from svmstudio.core.tasks import Task
from svmstudio.data.prepare import CategoryInput
from svmstudio.data.read.cells.dates import SERIAL_EPOCH
from svmstudio.data.read.cells.interpret import Reading, interpret
from svmstudio.data.read.cells.kinds import Typed
from svmstudio.data.read.files import labelled
from svmstudio.data.read.grid import Cells, ColumnFinder, Grid, unique_names
from svmstudio.data.read.options import ReadOptions
from svmstudio.data.read.roles.classes import make_classes
from svmstudio.data.read.roles.conditions import rows_meeting
from svmstudio.data.read.roles.labels import read_weights
from svmstudio.data.table.dataset import Column, Dataset, Kind
from svmstudio.data.table.question import cut_text
from svmstudio.storage.model.matching import read_for
from svmstudio.storage.model.saved import SavedModel


@dataclass(frozen=True, eq=False)
class LaterFile:
    """`reading` has the whole file, and the rest only the rows that meet its conditions.

    `places` has the position in `reading` of each of the model's `columns`, and of the label.
    `labelled` holds the rows that have a label, with their positions as ids.
    """

    reading: Reading
    places: dict[str, int]
    grid: Grid
    columns: list[Column]
    unseen: dict[str, int]
    labelled: Dataset | None
    notices: list[Notice]


def read_later_file(saved: SavedModel, path: Path, options: ReadOptions, task: Task) -> LaterFile:
    _require_same_cuts(saved, options)
    grid, places = read_for(saved, path, options, task)
    grid, label = labelled(grid, task), places.get(saved.label_name)
    if options.labels is not None:
        label = len(grid.header) - 1
    elif options.target is not None:
        label = ColumnFinder(unique_names(grid.header)[0]).require(options.target)
    reading = _interpret(grid, places, label, saved, task)
    kept, where, on_rows = rows_meeting(reading, options.question.where)
    typed = {name: reading.typed[places[name]] for name in saved.model.preparation.feature_names}
    columns = [_column(each, name, saved) for name, each in typed.items()]
    if where:
        columns = [column.take(kept) for column in columns]
        cells = (Cells.of([*compress(own, kept)]) for own in grid.columns)
        grid = replace(grid, columns=tuple(cells), lines=grid.lines[kept])
    unseen, remarks = _unknown_cells(saved, columns)
    notices = [
        *(n for n in reading.notices if n.level != "info" or n in grid.notices),
        *unique_names(grid.header)[1],
        *(notice for each in typed.values() for notice in each.notices),
        *on_rows,
        *remarks,
    ]
    if unasked := [str(condition) for condition in saved.question.where if condition not in where]:
        message = f"The model has learnt only from rows with {' and '.join(unasked)}."
        notices.append(Notice("learnt_from_some_rows", message, "info"))
    rows, used = None, {name: places[name] for name in typed}
    if label is not None:
        used[saved.label_name] = label
        try:
            weight = places.get(saved.reading.weight or "")
            rows, remarks = _labelled(saved, reading, label, weight, kept)
            notices += remarks
        except SVMStudioError as error:
            notices.append(Notice("no_metrics", f"There are no metrics. {error}"))
    return LaterFile(reading, used, grid, columns, unseen, rows, notices)


def _require_same_cuts(saved: SavedModel, options: ReadOptions) -> None:
    """The median can only mean the training table's."""
    own, asked = saved.question.cuts, options.question.cuts
    if asked and not own:
        raise SVMStudioError("The model's classes were not cut from a quantity: give no cuts.")
    if asked and asked not in ("median", own) and own != "median":
        raise SVMStudioError(
            f"The model's classes were cut at {', '.join(map(cut_text, own))}. "
            "Those cuts are used for every file: give no others."
        )


def _interpret(
    grid: Grid, places: dict[str, int], label: int | None, saved: SavedModel, task: Task
) -> Reading:
    """With the training table's kinds and spellings: a few rows must not be guessed at anew."""
    known, asked = saved.reading, grid.options
    names, _ = unique_names(grid.header)
    tested = (ColumnFinder(names).get(condition.column) for condition in asked.question.where)
    open_kinds = (label, places.get(known.weight or ""), *tested)
    kinds: dict[str, Kind] = {n: "text" for i, n in enumerate(names) if i not in open_kinds}
    if label is not None and saved.question.cuts:
        kinds[names[label]] = "number"
    for used in saved.inputs:
        is_category = isinstance(used, CategoryInput)
        kinds[names[places[used.name]]] = "category" if is_category else "number"
    options = replace(
        asked,
        kinds=kinds,
        missing=known.missing if asked.missing is None else asked.missing,
        text_missing=known.text_missing if asked.text_missing is None else asked.text_missing,
        day_first=known.day_first if asked.day_first is None else asked.day_first,
    )
    usual_mark = known.decimal if asked.separator == known.separator else None
    grid = replace(grid, options=options, usual_mark=grid.usual_mark or usual_mark)
    return interpret(grid, task, lambda done: task.report(0.6 + 0.3 * done))


def _column(typed: Typed, name: str, saved: SavedModel) -> Column:
    values = typed.column.values
    if typed.unreadable and np.isnan(values).all():
        raise SVMStudioError(f"Column {quote(name)} must hold numbers, but it holds text.")
    # The reader tells a spreadsheet's day numbers by their range, which these rows may not share.
    if name in saved.reading.serial_dates and not typed.is_date:
        values = values - SERIAL_EPOCH
    elif typed.is_serial and saved.reading.format and name not in saved.reading.dates:
        values = values + SERIAL_EPOCH
    return replace(typed.column, name=name, values=values)


def _unknown_cells(saved: SavedModel, columns: list[Column]) -> tuple[dict[str, int], list[Notice]]:
    unseen, notices = {}, []
    gaps: dict[str, int] = {}
    for used, column in zip(saved.inputs, (c for c in columns if c.stored is None), strict=True):
        empty = int(np.isnan(column.values).sum())
        if not isinstance(used, CategoryInput):
            gaps |= {used.name: empty} if empty else {}
            continue
        slots = map(used.slot_of, column.levels)
        strange = [code for code, slot in enumerate(slots) if slot == len(used.levels)]
        names = [column.levels[code] for code in strange]
        count = int(np.isin(column.values, strange).sum())
        if empty and None not in used.levels:
            names, count = [*names, "(missing)"], count + empty
        if count:
            unseen[used.name] = count
            fate = "rare or unseen" if used.pooled else "unseen"
            treatment = "pooled with the rare ones" if used.pooled else "taken as none of the known"
            message = (
                f"{quote(used.name)} has {count_of(count, 'row')} with categories {fate} in "
                f"training: {listing(names)}. They are {treatment}."
            )
            notices.append(Notice("unseen_categories", message))
    if gaps:
        message = (
            f"The training mean stands in for {count_of(sum(gaps.values()), 'missing number')} "
            f"in {listing(list(gaps))}."
        )
        notices.append(Notice("imputed", message, "info"))
    return unseen, notices


def _labelled(
    saved: SavedModel, reading: Reading, label: int, weight: int | None, kept: Mask
) -> tuple[Dataset | None, list[Notice]]:
    question, typed = saved.question, reading.typed[label]
    if question.cuts and typed.unreadable and np.isnan(typed.column.values).all():
        question = replace(question, cuts=())  # The file has the classes' names.
    made = make_classes(reading, label, question, kept, for_training=False)
    if not made.names:
        return None, []
    weights = np.ones(len(kept)) if weight is None else read_weights(reading, weight, made.kept)
    every = Dataset((), made.labels[kept], made.names, weights[kept], np.arange(kept.sum()))
    rows, notices = align_classes(every, saved.model.classes)
    dropped = [notice for notice in made.notices if notice.code == "classes_dropped"]
    return rows, [*(replace(n, message=f"Not scored. {n.message}") for n in dropped), *notices]
