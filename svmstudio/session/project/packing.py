"""From the application's objects to the format's."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import numpy as np

from svmstudio.analysis.search import Cell, Plan, SearchResult
from svmstudio.analysis.validation import Validation
from svmstudio.core.errors import Notice
from svmstudio.data.read.grid import JOINER
from svmstudio.data.read.options import ReadOptions
from svmstudio.data.read.table import Table
from svmstudio.data.table.dataset import Column, Dataset
from svmstudio.data.table.question import Question
from svmstudio.session.aids.settings import AidSettings
from svmstudio.session.document import Document
from svmstudio.session.model_list import ModelList
from svmstudio.session.project import schema
from svmstudio.session.project.aids import plain_aids
from svmstudio.session.project.arrays import ArrayWriter
from svmstudio.session.project.snapshot import Snapshot
from svmstudio.session.project.stored_rows import pack_stored
from svmstudio.storage.recipes import plain_recipe, recipe_of

Stored = TypeVar("Stored", bound=msgspec.Struct)


def pack(snapshot: Snapshot, arrays: ArrayWriter) -> schema.Project:
    state = _state(snapshot, arrays)
    project = schema.Project(schema.FORMAT, _version_for(state), state)
    if lesson := snapshot.lesson:
        steps = tuple(_copy(schema.Step, s, state=_state(s.state, arrays)) for s in lesson.steps)
        work = {str(at): _state(state, arrays) for at, state in snapshot.step_work.items()}
        responses = {
            str(at): _copy(schema.Response, each, work=each.work and _state(each.work, arrays))
            for at, each in snapshot.responses.items()
        }
        project.lesson = schema.Lesson(lesson.title, steps, snapshot.position, work, responses)
        project.version = max(project.version, *(_version_for(step.state) for step in steps))
        if work or any(step.markdown or step.exercise for step in steps):
            project.version = 2
    return project


def _state(snapshot: Snapshot, arrays: ArrayWriter) -> schema.State:
    snapshot = snapshot.without_own_models()
    document, lens, source = snapshot.document, snapshot.lens, snapshot.document.source
    held = {name: _plain(value) for name, value in lens.held.items()}
    look, pinned, group = snapshot.look, snapshot.pinned, document.validation.group
    against = look.against if look.against in document.models.names else msgspec.UNSET
    shown = {"hidden": _plain(look.hidden), "ranges": look.ranges, "against": against}
    tuned = tuple(n for n, e in enumerate(document.models) if e.recipe.learner in snapshot.tuned)
    return schema.State(
        title=_legible(source.title),
        work=_work(document, arrays),
        model=plain_recipe(document.recipe),
        view=_copy(schema.View, lens, held=held, **shown),
        plan=_plan(snapshot.plan, document.validation),
        sample=None if source.sample is None else _copy(schema.Sample, source.sample),
        table=None if source.table is None else _table(source.table, arrays),
        group=None if group is None else group.name,
        search=_search(snapshot, arrays),
        comparison=_comparison(snapshot, arrays),
        aids=plain_aids(snapshot.aids),
        pinned=None if pinned is None else schema.Earlier(*_earlier(pinned, document, arrays)),
        selection=arrays.integers(np.array(snapshot.selection, np.intp)),
        models=_models(document.models),
        tuned=tuned or msgspec.UNSET,
    )


def _models(models: ModelList) -> schema.Models | msgspec.UnsetType:
    if len(models) == 1 and not models.handiwork:
        return msgspec.UNSET
    entries = tuple(
        _copy(schema.Listed, e, model=plain_recipe(e.recipe), given_name=_legible(e.given_name))
        for e in models
    )
    return schema.Models(entries, models.chosen)


def _copy(kind: type[Stored], original: object, **given: Any) -> Stored:
    """The format's fields, and no others, from the attributes of the same names."""
    names = set(kind.__struct_fields__) - given.keys()
    return kind(**{name: _plain(getattr(original, name)) for name in names}, **given)


def _plain(value: Any) -> Any:
    """JSON has no infinity and no NaN, and a set has no order."""
    if isinstance(value, frozenset):
        return tuple(sorted(value))
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


def _legible(file_name: str) -> str:
    """A file's name may hold bytes that are not text."""
    return file_name.encode("utf-8", "replace").decode()


def _notices(notices: Iterable[Notice]) -> tuple[schema.Notice, ...]:
    return tuple(
        _copy(schema.Notice, notice, message=_legible(notice.message)) for notice in notices
    )


def _version_for(state: schema.State) -> int:
    """Work with one SVM is still version 1, which older releases open."""
    if any(column.stored for column in state.work.rows.columns):
        return 2
    if state.table and (state.table.options.labels or state.table.options.question != Question()):
        return 2
    if state.table and state.table.options.format == "parquet":
        return 2
    if state.table and state.group not in (None, *(c.column.name for c in state.table.columns)):
        return 2  # The group is the copied rows.
    maps = [entry.map for entry in state.comparison.entries] if state.comparison else []
    maps += [state.search.map] if state.search else []
    if state.plan.time or any(each and each.study.plan.time for each in maps):
        return 2
    if any(c.part_score is not msgspec.UNSET for each in maps if each for c in each.cells):
        return 2
    parts = (state, state.search, state.comparison, state.pinned)
    if any(part and (recipe_of(part.model).target or "select" in part.model) for part in parts):
        return 2
    learners = [recipe_of(part.model).learner for part in parts if part]
    aids = [each for each in state.aids.values() if isinstance(each, AidSettings)]
    has_list = state.models and len(state.models.entries) > 1
    versions = [each.file_version for each in learners] + [each.file_version for each in aids]
    return 2 if has_list else max(versions)


def _plan(plan: Plan, validation: Validation) -> schema.Plan:
    shared = {name: getattr(validation, name) for name in ("folds", "seed", "metric", "positive")}
    time = validation.time.name if validation.time else msgspec.UNSET
    drop = msgspec.UNSET if plan.drop else False
    return _copy(schema.Plan, plan, time=time, drop=drop, **shared, **_lists(plan.listed))


def _lists(values: Mapping[str, tuple[Any, ...]]) -> dict[str, Any]:
    others = dict(values)
    own = {key: others.pop(name, ()) for name, key in schema.LIST_KEYS.items()}
    return own | {"others": others or msgspec.UNSET}


def _column(column: Column, arrays: ArrayWriter) -> schema.Column:
    stored = msgspec.UNSET if column.stored is None else pack_stored(column.stored, arrays)
    values = arrays.floats(column.values)
    return schema.Column(column.name, column.kind, values, column.levels, stored)


def _rows(dataset: Dataset, arrays: ArrayWriter) -> schema.Rows:
    return schema.Rows(
        columns=tuple(_column(column, arrays) for column in dataset.columns),
        label_name=dataset.label_name,
        classes=dataset.classes,
        labels=arrays.integers(dataset.labels),
        weights=arrays.floats(dataset.weights),
        ids=arrays.integers(dataset.row_ids),
        next_id=dataset.next_id,
    )


def _work(document: Document, arrays: ArrayWriter) -> schema.Work:
    work = schema.Work(_rows(document.dataset, arrays))
    if test := document.test:
        work.test = schema.Test(
            _legible(test.title),
            None if test.held_out is None else arrays.integers(test.held_out),
            None if test.table is None else _rows(test.table, arrays),
        )
    if document.drawn:
        work.drawn = arrays.integers(document.drawn.ids)
    return work


def _table(table: Table, arrays: ArrayWriter) -> schema.Table:
    reading, grid = table.reading, table.reading.grid
    return schema.Table(
        columns=tuple(
            schema.TableColumn(
                column=_column(typed.column, arrays),
                heading=heading,
                role=role,
                cells=arrays.text(JOINER.join(cells.pieces)),
                is_date=typed.is_date,
                is_serial=typed.is_serial,
                unreadable=typed.unreadable,
                notices=_notices(typed.notices),
                missing_spellings=tuple(sorted(typed.spellings)),
            )
            for typed, heading, role, cells in zip(
                reading.typed, grid.header, table.roles, grid.columns, strict=True
            )
        ),
        lines=arrays.integers(table.lines),
        classes=table.classes,
        labels=arrays.integers(table.labels),
        weights=arrays.floats(table.weights),
        options=_without_folders(table.options),
        reading_options=_without_folders(reading.options),
        notices=_notices(table.notices),
        reading_notices=_notices(reading.notices),
        typed_header=grid.typed_header,
        header_rows=grid.header_rows,
        cell_names=grid.cell_names,
        kept=msgspec.UNSET if table.kept.all() else arrays.integers(np.flatnonzero(table.kept)),
    )


def _without_folders(options: ReadOptions) -> ReadOptions:
    """The labels are among the stored cells, and a project may be passed on."""
    if (labels := options.labels) is None:
        return options
    return replace(options, labels=replace(labels, path=_legible(Path(labels.path).name)))


def _cell(cell: Cell) -> schema.Cell:
    others = cell.setting.values
    own = {name: others.pop(name, None) for name in schema.LIST_KEYS}
    own["part_score"] = cell.part_score if cell.dropped else msgspec.UNSET
    support = "nan" if cell.support_count is None else cell.support_count
    return _copy(schema.Cell, cell, **own, others=others or msgspec.UNSET, support_count=support)


def _earlier(
    then: Document, now: Document, arrays: ArrayWriter
) -> tuple[schema.Model, schema.Work | None]:
    """The fields of `schema.Earlier`."""
    unchanged = then.dataset is now.dataset and then.test is now.test
    return plain_recipe(then.recipe), None if unchanged else _work(then, arrays)


def _search(snapshot: Snapshot, arrays: ArrayWriter) -> schema.Search | None:
    if snapshot.search is None:
        return None
    result, then = snapshot.search
    return schema.Search(*_earlier(then, snapshot.document, arrays), _map(result, arrays))


def _comparison(snapshot: Snapshot, arrays: ArrayWriter) -> schema.Comparison | None:
    if snapshot.comparison is None:
        return None
    ranked, then = snapshot.comparison
    entries = tuple(
        _copy(schema.Entry, entry, map=entry.result and _map(entry.result, arrays))
        for entry in ranked
    )
    return schema.Comparison(*_earlier(then, snapshot.document, arrays), entries)


def _map(result: SearchResult, arrays: ArrayWriter) -> schema.Map:
    study, logistic, ceilings = result.study, result.logistic, dict(result.ceilings)
    groups = study.validation.groups(study.rows.row_ids)
    return schema.Map(
        study=schema.Study(
            rows=_rows(study.rows, arrays),
            model=plain_recipe(study.recipe),
            plan=_plan(study.plan, study.validation),
            groups=None if groups is None else arrays.integers(groups),
            folds=tuple(arrays.integers(held) for _, held in study.splits),
            notices=_notices(study.notices),
        ),
        first=schema.Grid(**_lists(result.first.values)),
        grids=tuple(schema.Grid(**_lists(grid.values)) for grid in result.grids),
        gamma_ceiling=_plain(ceilings.pop("gamma", math.inf)),
        other_ceilings=ceilings or msgspec.UNSET,
        cells=tuple(map(_cell, result.cells)),
        finished=result.finished,
        guess=(result.guess[0], _plain(result.guess[1])),
        logistic=logistic and (_plain(logistic[0]), _plain(logistic[1])),
    )
