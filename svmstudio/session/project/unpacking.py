"""From the format's objects to the application's, checking all that the application relies on."""

import math
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
from msgspec.structs import asdict

from svmstudio.analysis.search import Candidate, Cell, Plan, SearchResult
from svmstudio.analysis.search.grid import Grid as SearchGrid
from svmstudio.analysis.search.kernel_ranking import Entry
from svmstudio.analysis.search.plan import grid_of
from svmstudio.analysis.search.study import Study
from svmstudio.analysis.validation import TestRows, Validation
from svmstudio.core.arrays import Floats, Indices
from svmstudio.core.errors import Notice, SVMStudioError, require
from svmstudio.core.phrases import quote
from svmstudio.data.folds import group_numbers
from svmstudio.data.read.cells.interpret import Reading
from svmstudio.data.read.cells.kinds import Typed
from svmstudio.data.read.grid import JOINER, Cells, Grid
from svmstudio.data.read.table import Table
from svmstudio.data.samples.shapes import SHAPES, Sample
from svmstudio.data.table.dataset import NO_LABEL, Column, Dataset
from svmstudio.session.document import Document, Source, from_table
from svmstudio.session.geometry.view import Look
from svmstudio.session.model_list import ListedModel, ModelList
from svmstudio.session.project import schema
from svmstudio.session.project.aids import aids_of
from svmstudio.session.project.arrays import ArrayReader
from svmstudio.session.project.snapshot import Comparison, Lesson, Response, Search, Snapshot, Step
from svmstudio.session.project.stored_rows import unpack_stored
from svmstudio.session.sampling import RowSample
from svmstudio.session.views.viewing import Lens
from svmstudio.storage.recipes import recipe_of


def unpack(project: schema.Project, arrays: ArrayReader) -> Snapshot:
    """Raises SVMStudioError, with the fault as a phrase."""
    snapshot = _state(project.state, arrays)
    if (lesson := project.lesson) is None:
        return snapshot
    require((lesson.position or 0) < len(lesson.steps), "the lesson lacks the step that it is at")
    steps = tuple(_step(step, arrays) for step in lesson.steps)
    worked_on = max(map(int, [*lesson.step_work, *lesson.responses]), default=0)
    require(worked_on < len(steps), "it has work on a step that the lesson lacks")
    return replace(
        snapshot,
        lesson=Lesson(lesson.title, steps),
        position=lesson.position,
        step_work={int(at): _state(state, arrays) for at, state in lesson.step_work.items()},
        responses={int(at): _response(each, arrays) for at, each in lesson.responses.items()},
    )


def _response(stored: schema.Response, arrays: ArrayReader) -> Response:
    work = _state(stored.work, arrays) if stored.work else None
    return Response(stored.given, work, stored.solved, stored.reason)


def _step(stored: schema.Step, arrays: ArrayReader) -> Step:
    controls, state = frozenset(stored.controls), _state(stored.state, arrays)
    extras = stored.notes, stored.markdown, stored.exercise, stored.demo, stored.axis_names
    return Step(stored.title, stored.text, stored.attempt, controls, state, *extras)


def _state(state: schema.State, arrays: ArrayReader) -> Snapshot:
    source = _source(state, arrays)
    validation = _validation(state.plan, source, source.group(state.group))
    document = _document(state.work, state.model, source, validation, arrays)
    if state.models:
        document = replace(document, listed=_models(state.models))
    tuned = (entry for place, entry in enumerate(document.models) if place in (state.tuned or ()))
    return Snapshot(
        document,
        _lens(state.view, document),
        _look(state.view),
        _plan(state.plan),
        _search(state.search, document, arrays) if state.search else None,
        _comparison(state.comparison, document, arrays) if state.comparison else None,
        aids_of(state.aids),
        _made_on(state.pinned, document, arrays) if state.pinned else None,
        tuple(arrays.ids(state.selection).tolist()) if state.selection else (),
        tuned=frozenset(entry.recipe.learner for entry in tuned),
    )


def _models(stored: schema.Models) -> ModelList:
    entries = tuple(
        ListedModel(e.id, recipe_of(e.model), e.given_name, e.shown, e.earlier)
        for e in stored.entries
    )
    require(len({entry.id for entry in entries}) == len(entries), "two models have one id")
    chosen = [(entry.shown, entry.earlier) for entry in entries if entry.id == stored.chosen]
    require(chosen == [(True, False)], "the chosen model is not shown")
    return ModelList(entries, stored.chosen)


def _notices(stored: Iterable[schema.Notice]) -> tuple[Notice, ...]:
    return tuple(Notice(**asdict(notice)) for notice in stored)


def _plan(stored: schema.Plan) -> Plan:
    return Plan(_lists(stored), stored.preset, stored.refine, stored.drop is not False)


def _lists(stored: schema.Plan | schema.Grid) -> dict[str, tuple[Any, ...]]:
    own = {name: getattr(stored, key) for name, key in schema.LIST_KEYS.items()}
    return {name: values for name, values in (own | (stored.others or {})).items() if values}


def _validation(stored: schema.Plan, source: Source, group: Column | None) -> Validation:
    time = source.timeline(stored.time) if stored.time else None
    return Validation(
        stored.folds, stored.seed, group, time=time, metric=stored.metric, positive=stored.positive
    )


def _distinct(names: tuple[str, ...]) -> bool:
    return len(set(names)) == len(names)


def _column(stored: schema.Column, count: int, arrays: ArrayReader) -> Column:
    values = arrays.floats(stored.values, count)
    known, name = values[~np.isnan(values)], quote(stored.name)
    require(np.isfinite(known).all(), f"{name} has an infinite value")
    if stored.stored:
        rows = unpack_stored(stored.stored, arrays)
        listed = (values >= 0) & (values < len(rows)) & (values % 1 == 0)
        require(stored.kind == "text" and listed.all(), f"{name} names a row that is absent")
        return Column(stored.name, values, stored.kind, stored=rows)
    if stored.kind == "number":
        require(not stored.levels, f"{name} is numbers, but has categories")
    else:
        listed = (known >= 0) & (known < len(stored.levels)) & (known % 1 == 0)
        require(listed.all(), f"{name} has a category that is not listed")
    return Column(stored.name, values, stored.kind, stored.levels)


def _labels_and_weights(
    stored: schema.Rows | schema.Table, count: int, arrays: ArrayReader
) -> tuple[Indices, Floats]:
    labels, weights = arrays.integers(stored.labels, count), arrays.floats(stored.weights, count)
    require(_distinct(stored.classes), "two classes have one name")
    require(((labels >= NO_LABEL) & (labels < len(stored.classes))).all(), "a label is no class")
    require((np.isfinite(weights) & (weights >= 0)).all(), "a weight is negative or not finite")
    return labels, weights


def _rows(stored: schema.Rows, arrays: ArrayReader) -> Dataset:
    ids = arrays.ids(stored.ids)
    require(_distinct(tuple(c.name for c in stored.columns)), "two columns have one name")
    require(stored.classes, "there is no class")
    columns = tuple(_column(column, len(ids), arrays) for column in stored.columns)
    alone = len(columns) == 1 or all(column.stored is None for column in columns)
    require(alone, "sparse rows or a kernel must be the only column")
    labels, weights = _labels_and_weights(stored, len(ids), arrays)
    return Dataset(columns, labels, stored.classes, weights, ids, stored.label_name, stored.next_id)


def _cells(text: str, count: int) -> Cells:
    cells = text.split(JOINER)
    require(len(cells) == count, "a column has the wrong number of cells")
    return Cells.of(cells)


def _table(stored: schema.Table, arrays: ArrayReader) -> Table:
    """As it was read then: today's reader might guess otherwise."""
    lines, parts = arrays.integers(stored.lines), stored.columns
    require(_distinct(tuple(part.column.name for part in parts)), "two columns have one name")
    columns = tuple(_column(part.column, len(lines), arrays) for part in parts)
    typed = tuple(
        Typed(
            column,
            _notices(part.notices),
            part.unreadable,
            frozenset(part.missing_spellings),
            is_date=part.is_date,
            is_serial=part.is_serial,
        )
        for column, part in zip(columns, parts, strict=True)
    )
    asked = stored.reading_options
    cells = tuple(_cells(arrays.text(part.cells), len(lines)) for part in parts)
    grid = Grid(
        tuple(part.heading for part in parts),
        cells,
        lines,
        asked,
        typed_header=stored.typed_header,
        header_rows=stored.header_rows,
        cell_names=stored.cell_names,
        stored=columns[-1].stored if columns else None,
    )
    labels, weights = _labels_and_weights(stored, len(lines), arrays)
    rows = np.arange(len(lines))
    kept = np.isin(rows, arrays.ids(stored.kept) if stored.kept else rows)
    require(kept.any(), "the table keeps no row")
    require(stored.options.question.cuts != "median", "the table's cuts are not numbers")
    return Table(
        columns,
        tuple(part.role for part in parts),
        labels,
        stored.classes,
        weights,
        stored.options,
        _notices(stored.notices),
        Reading(grid, typed, asked, _notices(stored.reading_notices)),
        kept,
    )


def _source(state: schema.State, arrays: ArrayReader) -> Source:
    if state.table is not None:
        return from_table(_table(state.table, arrays), state.title).source
    # The points of a sample that this version does not know are still a drawing.
    if state.sample is None or state.sample.name not in SHAPES:
        return Source(state.title)
    return Source(state.title, Sample(**asdict(state.sample)))


def _document(
    work: schema.Work,
    model: schema.Model,
    source: Source,
    validation: Validation,
    arrays: ArrayReader,
) -> Document:
    dataset, recipe, test = _rows(work.rows, arrays), recipe_of(model), None
    usable = {c.name: c.levels for c in dataset.columns if c.is_usable}
    expected = {name: profile.axis.levels for name, profile in source.profiles.items()}
    require(usable == expected, "the rows do not have the table's columns")
    features = recipe.features or ()
    require(_distinct(features) and set(features) <= set(usable), "the model's columns are absent")
    if stored := work.test:
        require((stored.held_out is None) != (stored.rows is None), "the test rows are unclear")
        table = None if stored.rows is None else _rows(stored.rows, arrays)
        names = usable.keys() if table is None else {column.name for column in table.columns}
        require(names >= usable.keys(), "the test rows lack a column")
        held_out = None if stored.held_out is None else np.unique(arrays.integers(stored.held_out))
        test = TestRows(stored.title, held_out, table)
    drawn = None if work.drawn is None else RowSample(arrays.ids(work.drawn))
    return Document(dataset, recipe, source, replace(validation, test=test), drawn)


def _lens(view: schema.View, document: Document) -> Lens:
    require(_distinct(view.axes), "both axes show one column")
    held = {name: float(value) for name, value in view.held.items()}
    for name, profile in document.source.profiles.items():
        if not math.isnan(value := held.get(name, math.nan)):
            levels = profile.axis.levels
            possible = value in range(len(levels)) if levels else math.isfinite(value)
            require(possible, f"{quote(name)} is held at a value that it cannot have")
    return Lens(view.kind, view.axes, held, view.through, view.bearing)


def _look(view: schema.View) -> Look:
    for low, high in view.ranges or ():
        require(0 < high - low < math.inf, "an axis has no length")
    against = view.against if isinstance(view.against, int) else None
    return Look(frozenset(view.hidden), view.ranges, against)


def _grids(stored: schema.Map, study: Study) -> list[SearchGrid]:
    """The first, and then the others. Each value has a place on the coarse one's axes."""
    lists = [_lists(grid) for grid in (stored.first, *stored.grids)]
    first, coarse, *_ = grids = [grid_of(study.recipe.learner, values) for values in lists]
    for grid, values in zip(grids, lists, strict=True):
        require(grid.values == values, "a grid's values do not ascend")
        require(values.keys() == coarse.values.keys(), "a search's grids have different axes")
        places = (axis.place(value) for axis in coarse.axes for value in values[axis.name])
        require(not any(map(math.isnan, places)), "a finer grid leaves the coarse one")
    require([a.name for a in first.free] == [a.name for a in coarse.free], "a fixed axis has grown")
    return grids


def _cell(stored: schema.Cell, coarse: SearchGrid) -> Cell:
    score, error, training = map(float, (stored.score, stored.error, stored.training_score))
    support = None if stored.support_count == "nan" else stored.support_count
    values = {name: getattr(stored, name) for name in schema.LIST_KEYS} | (stored.others or {})
    for axis in coarse.axes:
        value = values.setdefault(axis.name, None)
        sound = axis.setting.allows(value) and not math.isnan(axis.place(value))
        require(sound, "a cell is not on its search's grid")
    setting = Candidate.on(coarse.axes, (values[axis.name] for axis in coarse.axes))
    if isinstance(stored.part_score, float):
        return Cell.dropped_with(setting, stored.part_score)
    return Cell(
        setting, score, error, training, support, stored.converged, stored.problem, stored.one_class
    )


def _study(stored: schema.Study, now: Document, arrays: ArrayReader) -> Study:
    rows, splits = _rows(stored.rows, arrays), []
    for held in map(arrays.ids, stored.folds):
        require(0 < len(held) < len(rows) and held[-1] < len(rows), "a fold is out of range")
        splits.append((np.delete(np.arange(len(rows)), held), held))
    groups = None if stored.groups is None else arrays.integers(stored.groups, len(rows))
    group = None if groups is None else _group(groups, rows, now)
    validation = _validation(stored.plan, now.source, group)
    if validation.time:  # A fold then trains on the rows before it, not on all the others.
        splits = validation.split(rows)[0]
    recipe, notices = recipe_of(stored.model), _notices(stored.notices)
    return Study(rows, recipe, _plan(stored.plan), validation, tuple(splits), notices)


def _group(groups: Indices, rows: Dataset, now: Document) -> Column:
    """The column that a search's folds were grouped by, of which only the numbers are stored."""
    columns = now.source.group_columns
    by_name = map(now.source.group, columns)
    for column in filter(None, chain([now.validation.group], columns.values(), by_name)):
        own = group_numbers(column, rows.row_ids)
        if (
            len(np.unique(own))
            == len(np.unique(groups))
            == np.unique([own, groups], axis=1).shape[1]
        ):
            return column
    raise SVMStudioError("a search's groups are those of no column")


def _made_on(stored: schema.Earlier, now: Document, arrays: ArrayReader) -> Document:
    if stored.earlier_work is None:
        return replace(now, recipe=recipe_of(stored.model))
    return _document(stored.earlier_work, stored.model, now.source, now.validation, arrays)


def _search(stored: schema.Search, now: Document, arrays: ArrayReader) -> Search:
    result = _map(stored.map, now, arrays)
    return result, _validated_as(result, _made_on(stored, now, arrays))


def _validated_as(result: SearchResult | None, then: Document) -> Document:
    if result is None:
        return then
    return replace(then, validation=replace(result.study.validation, test=then.test))


def _comparison(stored: schema.Comparison, now: Document, arrays: ArrayReader) -> Comparison:
    entries = []
    for each in stored.entries:
        result = None if each.map is None else _map(each.map, now, arrays)
        require(result is None or result.best, "a ranked kernel has no score")
        figures = float(each.score), float(each.error)
        entries.append(Entry(each.name, each.title, *figures, result, each.problem))
    any_map = next((entry.result for entry in entries if entry.result), None)
    return tuple(entries), _validated_as(any_map, _made_on(stored, now, arrays))


def _map(stored: schema.Map, now: Document, arrays: ArrayReader) -> SearchResult:
    study = _study(stored.study, now, arrays)
    first, *grids = _grids(stored, study)
    result = SearchResult(
        study=study,
        first=first,
        ceilings={"gamma": float(stored.gamma_ceiling)} | (stored.other_ceilings or {}),
        guess=(stored.guess[0], float(stored.guess[1])),
        grids=tuple(grids),
        cells=tuple(_cell(cell, grids[0]) for cell in stored.cells),
        finished=stored.finished,
        logistic=stored.logistic and (float(stored.logistic[0]), float(stored.logistic[1])),
    )
    require(result.best or not result.finished, "a finished search has no score")
    return result
