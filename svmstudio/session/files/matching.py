"""Previews a test file, or a file to predict, with each column's match to the model's."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from svmstudio.analysis.scoring import align_classes
from svmstudio.core.errors import Notice, SVMStudioError
from svmstudio.core.tasks import Task
from svmstudio.data.read.cells.interpret import Reading, interpret
from svmstudio.data.read.files import labelled, read_grid, table_like
from svmstudio.data.read.grid import unique_names
from svmstudio.data.read.matching import respelt_names
from svmstudio.data.read.options import ReadOptions, Role
from svmstudio.data.read.table import Table
from svmstudio.data.table.dataset import NO_LABEL
from svmstudio.data.table.question import Question
from svmstudio.session.change import Change
from svmstudio.session.events import Events
from svmstudio.session.files.opening import Preview
from svmstudio.session.jobs.batch import Batch
from svmstudio.storage.model.later_file import read_later_file
from svmstudio.storage.model.saved import SavedModel


@dataclass(frozen=True, eq=False)
class Match:
    """`names` are the file's own, and `known_as` has the model's by their position.

    `labelled` of the `rows` that meet the conditions have one of the classes that count.
    """

    reading: Reading
    names: tuple[str, ...]
    known_as: Mapping[int, str]
    rows: int = 0
    labelled: int = 0
    notices: tuple[Notice, ...] = ()


@dataclass(frozen=True)
class Purpose:
    """What the file is for. `match` raises SVMStudioError if it will not do."""

    verb: str
    features: tuple[str, ...]
    label: str
    match: Callable[[Path, ReadOptions, Task], Match]
    first_options: ReadOptions


def for_testing(training: Table, classes: tuple[str, ...]) -> Purpose:
    known, labels = training.options, training.options.labels
    features = tuple(name for name, role in known.roles.items() if role == "feature")

    def match(path: Path, options: ReadOptions, task: Task) -> Match:
        grid = labelled(read_grid(path, options, task, training.holding), task)
        table = table_like(grid, training, task)
        rows, notices = align_classes(table.dataset(), classes)
        own = dict(zip(map(id, grid.columns), unique_names(grid.header)[0], strict=True))
        pairs = zip(table.reading.grid.columns, table.columns, strict=True)
        names = tuple(own.get(id(cells), column.name) for cells, column in pairs)
        used = {i: c.name for i, c in enumerate(table.columns) if table.roles[i] != "ignored"}
        found = (*table.notices, *notices)
        return Match(table.reading, names, used, int(table.kept.sum()), len(rows), found)

    # Only by a key can one file label both tables, and a project keeps only that file's name.
    is_shared = labels and labels.key is not None and Path(labels.path).is_absolute()
    first = ReadOptions(
        labels=labels if is_shared else None, question=Question(known.question.where)
    )
    return Purpose("Test", features, known.target or "class", match, first)


def for_predicting(saved: SavedModel) -> Purpose:
    def match(path: Path, options: ReadOptions, task: Task) -> Match:
        file = read_later_file(saved, path, options, task)
        return Match(
            file.reading,
            tuple(typed.column.name for typed in file.reading.typed),
            {position: name for name, position in file.places.items()},
            len(file.grid.lines),
            len(file.labelled or ()),
            tuple(file.notices),
        )

    features = saved.model.preparation.feature_names
    return Purpose("Predict", features, saved.label_name, match, ReadOptions())


class Matching:
    """The file waits in `preview` until it is accepted. With a problem, `match` goes by name."""

    def __init__(self, events: Events) -> None:
        self._events = events
        self.batch: Batch[Any] = events.new_batch("matching")
        self.preview: Preview | None = None
        self.purpose: Purpose | None = None
        self.match: Match | None = None
        self.complaint: str | None = None
        self._asked = ReadOptions()
        self._use: Callable[[ReadOptions], None] | None = None

    def start(self, path: Path, purpose: Purpose, use: Callable[[ReadOptions], None]) -> None:
        """`use` is given the options with which the file was accepted."""
        self.preview, self.purpose, self.match, self._use = Preview(path), purpose, None, use
        self.guess_again()

    def revise(self, **changes: Any) -> None:
        try:
            self._read(self._asked.revised(**changes))
        except SVMStudioError as error:
            self.complaint = f"Not changed: {error}"
            self._events.emit(Change.IMPORT)

    def guess_again(self) -> None:
        if self.purpose is not None:
            self._read(self.purpose.first_options)

    def own_name(self, position: int) -> str:
        """The column's name before it was given another."""
        assert self.preview
        assert self.match
        name, renamed = self.match.names[position], self.preview.asked.renamed
        return next((old for old, new in renamed.items() if new == name), name)

    def use_as(self, position: int, name: str) -> None:
        """Take this column for the model's `name`, in place of any other."""
        if self.match and self.preview and not self.batch.running:
            renamed = dict(self._asked.renamed)
            for place, known in self.match.known_as.items():
                if known == name:
                    renamed[self.own_name(place)] = f"{self.own_name(place)} (not used)"
            self.revise(renamed=renamed | {self.own_name(position): name})

    def accept(self) -> None:
        if (preview := self.preview) and self._use and not (preview.problem or self.batch.running):
            use = self._use
            self.dismiss()
            use(preview.asked)

    def dismiss(self) -> None:
        self.preview = self.purpose = self.match = self._use = None
        self.batch.cancel()
        self._events.emit(Change.IMPORT)

    def _read(self, asked: ReadOptions) -> None:
        if self.preview is None or (purpose := self.purpose) is None:
            return
        wanted, self._asked = Preview(self.preview.origin, asked), asked

        def show(result: tuple[Preview, Match | None]) -> None:
            (self.preview, self.match), self.complaint = result, None
            self._events.emit(Change.IMPORT)

        self.batch.start(f"Reading {wanted.title}", lambda t: _attempt(wanted, purpose, t), show)


def _attempt(preview: Preview, purpose: Purpose, task: Task) -> tuple[Preview, Match | None]:
    path, preview = Path(preview.origin), preview.with_label_columns(task)
    try:
        match = purpose.match(path, preview.asked, task)
    except SVMStudioError as error:
        preview = replace(preview, problem=str(error))
        try:
            match = _by_name(path, preview.asked, purpose, task)
        except SVMStudioError:
            return preview, None
    return replace(preview, table=_as_table(match, purpose)), match


def _by_name(path: Path, options: ReadOptions, purpose: Purpose, task: Task) -> Match:
    """What can be shown of a file that does not match."""
    grid, wanted = read_grid(path, options, task), {*purpose.features, purpose.label}
    names = respelt_names(grid, wanted)
    known_as = {position: name for position, name in enumerate(names) if name in wanted}
    return Match(interpret(grid, task, lambda done: None), unique_names(grid.header)[0], known_as)


def _as_table(match: Match, purpose: Purpose) -> Table:
    """To be shown, and not to be learnt from."""
    reading, rows = match.reading, len(match.reading.grid.lines)
    roles: list[Role] = ["ignored"] * len(reading.typed)
    for position, name in match.known_as.items():
        roles[position] = "label" if name == purpose.label else "feature"
    return Table(
        columns=tuple(typed.column for typed in reading.typed),
        roles=tuple(roles),
        labels=np.full(rows, NO_LABEL),
        classes=(),
        weights=np.ones(rows),
        options=reading.options,
        notices=match.notices,
        reading=reading,
        kept=np.ones(rows, bool),
    )
