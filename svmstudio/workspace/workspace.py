"""The application's one mutable object. Its methods belong to the thread that `post` runs on."""

import logging
import traceback
from collections.abc import Callable, Mapping
from dataclasses import replace
from enum import Flag, auto
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from svmstudio.data.dataset import Dataset
from svmstudio.data.edits import Ids
from svmstudio.data.read import read_file, read_text
from svmstudio.data.table import Table
from svmstudio.errors import Notice, SVMStudioError
from svmstudio.learn.recipe import Recipe
from svmstudio.learn.result import Fit
from svmstudio.learn.search import SearchResult, search
from svmstudio.tasks import Task
from svmstudio.workspace.batch import Batch
from svmstudio.workspace.document import Document, from_table
from svmstudio.workspace.history import History
from svmstudio.workspace.lanes import Job, Lane, Post
from svmstudio.workspace.live import LiveFit, Outcome
from svmstudio.workspace.reading import Reading, read_model
from svmstudio.workspace.tuning import best_changes, search_notices
from svmstudio.workspace.view import Plane

log = logging.getLogger(__name__)
NO_ROWS: Ids = np.empty(0, np.intp)


class Change(Flag):
    DATA = auto()
    RECIPE = auto()
    PLANE = auto()  # other data or other axes: what was on the canvas no longer applies
    OUTCOME = auto()
    SELECTION = auto()  # of rows, or of the class to draw with
    PROGRESS = auto()
    MESSAGES = auto()
    READING = auto()


class Workspace:
    def __init__(self, document: Document, post: Post) -> None:
        self.history = History(document)
        self.selection = NO_ROWS
        self.current_class = 0
        self.reading: Reading | None = None
        self.failure: str | None = None  # the traceback of an unexpected error
        self.live = LiveFit(post, partial(self._emit, Change.OUTCOME), self.report)
        progress = partial(self._emit, Change.PROGRESS)
        self.loading: Batch[Document] = Batch("loading", post, progress, self.report)
        self.search: Batch[SearchResult] = Batch("search", post, progress, self.report)
        self._probing = Lane("probing", post)
        self._lanes = (*self.live.lanes, self.loading.lane, self.search.lane, self._probing)
        self._listeners: list[tuple[int, Callable[[], None]]] = []
        self._remarks: tuple[Notice, ...] = ()  # on the last action; the next edit clears them
        self._dragging = False
        self._drag_recorded = False

    def start(self) -> None:
        self.live.request(self.document, dragging=False)

    def watch(self, changes: Change, listener: Callable[[], None]) -> None:
        """Call `listener` now, and again after any of these changes."""
        self._listeners.append((changes.value, listener))
        listener()

    def close(self, timeout: float | None = None) -> bool:
        """Cancel all work, wait for each thread, and tell whether all have ended."""
        for lane in self._lanes:
            lane.cancel()
        return all(lane.join(timeout) for lane in self._lanes)

    # State

    @property
    def document(self) -> Document:
        return self.history.document

    @property
    def dataset(self) -> Dataset:
        return self.document.dataset

    @property
    def recipe(self) -> Recipe:
        return self.document.recipe

    @property
    def plane(self) -> Plane:
        return Plane.of(self.document)

    @property
    def outcome(self) -> Outcome | None:
        """The newest result. During a drag it may belong to a slightly older Document."""
        return self.live.outcome

    @property
    def fit(self) -> Fit | None:
        return self.outcome.fit if self.outcome else None

    @property
    def up_to_date(self) -> bool:
        outcome = self.outcome
        return outcome is not None and outcome.settled and outcome.document == self.document

    @property
    def busy(self) -> bool:
        return any(lane.busy for lane in self._lanes)

    @property
    def notices(self) -> tuple[Notice, ...]:
        """Remarks on the last action, then the rest with the gravest first."""
        notices = []
        if self.outcome and self.outcome.problem:
            notices.append(Notice("fit_failed", self.outcome.problem, "error"))
        if self.outcome and self.outcome.fit:
            passing = "stopped_early" if self.outcome.unfinished else None
            notices += [notice for notice in self.outcome.fit.notices if notice.code != passing]
        if self.document.source.table is not None:
            notices += self.document.source.table.notices
        notices.sort(key=lambda notice: ("error", "warning", "info").index(notice.level))
        return tuple({notice.message: notice for notice in (*self._remarks, *notices)}.values())

    # Edits

    def edit(self, document: Document, label: str) -> None:
        before = self.document
        if document == before:
            return
        if self._dragging and self._drag_recorded and label == self.history.undo_label:
            self.history.amend(document)
        else:
            self.history.record(document, label)
            self._drag_recorded = self._dragging
        self._follow(before, jump=document.recipe.kernel != before.recipe.kernel)

    def edit_data(self, dataset: Dataset, label: str) -> None:
        self.edit(replace(self.document, dataset=dataset), label)

    def edit_recipe(self, changes: Mapping[str, Any], label: str) -> None:
        try:
            recipe = replace(self.recipe, **changes)
        except SVMStudioError as error:
            self.report(error)
        else:
            self.edit(replace(self.document, recipe=recipe), label)

    def begin_drag(self, *, resume: bool = False) -> None:
        """Edits until `end_drag` are one step of undo, and are fitted for speed.

        `resume` adds them to the step of the drag before, as for a key that is held down.
        """
        self._dragging = True
        self._drag_recorded &= resume

    def end_drag(self) -> None:
        self._dragging = False

    def undo(self) -> None:
        self._travel(self.history.undo)

    def redo(self) -> None:
        self._travel(self.history.redo)

    def select(self, ids: Ids) -> None:
        self.selection = np.intersect1d(ids, self.dataset.row_ids)
        self._emit(Change.SELECTION)

    def choose_class(self, label: int) -> None:
        if 0 <= label < len(self.dataset.classes):
            self.current_class = label
            self._emit(Change.SELECTION)

    # Work in the background

    def open(self, document: Document) -> None:
        """Replace the work. This too can be undone."""
        self.loading.cancel()
        self.edit(document, f"open {document.source.title}")

    def open_file(self, path: Path) -> None:
        self._load(path.name, lambda task: read_file(path, task=task))

    def open_text(self, text: str) -> None:
        self._load("Pasted cells", lambda task: read_text(text, task=task))

    def choose_label(self, name: str) -> None:
        source, table = self.document.source, self.document.source.table
        if table is not None:
            self._load(source.title, lambda task: table.with_label(name), self.recipe)

    def start_search(self) -> None:
        document = self.document

        def finish(result: SearchResult) -> None:
            unchanged = self.document == document
            if unchanged:
                self.edit_recipe(best_changes(result), "apply the search")
            self._remark(*search_notices(result, applied=unchanged))

        self.search.start(
            "Searching", lambda task: search(document.dataset, document.recipe, task), finish
        )

    def probe(self, place: tuple[float, float] | None) -> None:
        """Ask the model about a place of the plane. The answer arrives as `reading`."""
        model, plane = self.fit.model if self.fit else None, self.plane
        if place is None or model is None:
            self._probing.cancel()
            self._show_reading(None)
            return

        def read(job: Job) -> None:
            job.deliver(self._show_reading, read_model(model, plane, place))

        def fail(error: Exception) -> None:
            self._show_reading(None)
            if not isinstance(error, SVMStudioError):  # such as an overflow far from the data
                self.report(error)

        self._probing.submit(read, fail)

    def report(self, error: BaseException) -> None:
        """Show an error in the window. The work stays as it is."""
        if isinstance(error, SVMStudioError):
            self._remark(Notice("refused", str(error), "error"))
            self._emit(Change.RECIPE)  # so that controls go back to the values that stand
        else:
            log.error("Unexpected error", exc_info=error)
            self.failure = "".join(traceback.format_exception(error))
            self._emit(Change.MESSAGES)

    def dismiss_failure(self) -> None:
        self.failure = None
        self._emit(Change.MESSAGES)

    def _load(self, title: str, read: Callable[[Task], Table], kept: Recipe | None = None) -> None:
        self.loading.start(
            f"Reading {title}", lambda task: from_table(read(task), title, kept), self.open
        )

    def _travel(self, step: Callable[[], None]) -> None:
        before = self.document
        step()
        self._drag_recorded = False
        if self.document is not before:
            self._follow(before, jump=True)

    def _follow(self, before: Document, *, jump: bool) -> None:
        """Bring everything in line with a new Document. After a jump, older results are wrong."""
        now = self.document
        changes = Change.MESSAGES
        if now.recipe != before.recipe:
            changes |= Change.RECIPE
        if now.dataset is not before.dataset:
            changes |= Change.DATA
            if now.source is not before.source:
                self.selection, self.current_class = NO_ROWS, 0
            elif now.dataset.row_ids is not before.dataset.row_ids:
                self.selection = np.intersect1d(self.selection, now.dataset.row_ids)
            self.current_class = min(self.current_class, len(now.dataset.classes) - 1)
        elsewhere = now.source is not before.source or Plane.of(now) != Plane.of(before)
        if elsewhere:
            changes |= Change.PLANE | Change.OUTCOME
            self.probe(None)
        if elsewhere or now.recipe.kernel != before.recipe.kernel:
            self.search.cancel()
        if elsewhere or jump:
            self.live.cancel(keep_picture=not elsewhere)
        self._remarks = ()
        self.live.request(now, dragging=self._dragging)
        self._emit(changes)

    def _remark(self, *notices: Notice) -> None:
        self._remarks = notices
        self._emit(Change.MESSAGES)

    def _show_reading(self, reading: Reading | None) -> None:
        if reading != self.reading:
            self.reading = reading
            self._emit(Change.READING)

    def _emit(self, changes: Change) -> None:
        bits = changes.value
        for wanted, listener in self._listeners:
            if wanted & bits:
                listener()
