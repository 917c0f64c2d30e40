"""The Document with its history and its selection, and every way to change them."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from svmstudio.analysis.validation import Validation
from svmstudio.core.errors import Fix, Notice, SVMStudioError
from svmstudio.data.table.dataset import Dataset
from svmstudio.data.table.edits import Ids, rows_of
from svmstudio.learners.learner import Learner, Recipe
from svmstudio.session.change import Change
from svmstudio.session.document import Document
from svmstudio.session.events import Events
from svmstudio.session.history import History
from svmstudio.session.jobs.pause_workers import worker_pause
from svmstudio.session.model_list import ModelList

NO_ROWS: Ids = np.empty(0, np.intp)


class Editor:
    """Before any listener hears of an edit, two calls are made with the Document from before it.

    `on_leave` comes first, if other rows have been opened. `on_edit` is also told whether the rows
    or columns are others, and whether the edit is a jump, after which older results are wrong.
    """

    def __init__(
        self,
        document: Document,
        events: Events,
        on_leave: Callable[[Document], None],
        on_edit: Callable[[Document, bool, bool], None],
    ) -> None:
        self.events = events
        self.history = History(document)
        self.selection = NO_ROWS
        self.test_selection = NO_ROWS  # ids in the second file
        self.current_class = 0
        self.loading = events.new_batch("loading")  # of what is to be opened next
        self.dragging = self._drag_recorded = False
        self.keeps_earlier: Callable[[], bool] = lambda: True  # In a lesson it would distract.
        self.offer_cut: Callable[[str], None] = lambda column: None  # The Opening sets it.
        self._on_leave, self._on_edit = on_leave, on_edit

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
    def validation(self) -> Validation:
        return self.document.validation

    @property
    def models(self) -> ModelList:
        return self.document.models

    def edit(self, document: Document, label: str) -> None:
        before = self.document
        if document.is_same_work(before):
            return
        if self.dragging and self._drag_recorded and label == self.history.undo_label:
            self.history.amend(document)
        else:
            self.history.record(document, label)
            self._drag_recorded = self.dragging
        is_other_model = document.recipe.learner.family != before.recipe.learner.family
        is_other_model |= document.models.chosen != before.models.chosen
        jump = is_other_model or document.test is not before.test
        self._follow(before, jump=jump)

    def edit_data(self, dataset: Dataset, label: str) -> None:
        self.edit(self.document.with_dataset(dataset), label)

    def edit_recipe(self, changes: Mapping[str, Any], label: str) -> None:
        self._attempt(lambda: self.document.with_recipe(self.recipe.changed(**changes)), label)

    def choose_learner(self, kind: type[Learner]) -> None:
        self.edit(self.document.with_learner(kind), "change the classifier")

    def edit_validation(self, changes: Mapping[str, Any], label: str) -> None:
        self._attempt(lambda: self.document.with_validation(**changes), label)

    def apply_fix(self, fix: Fix) -> None:
        """Make the changes of a notice's remedy, as one step of undo."""
        if fix.action == "cut" and fix.column is not None:
            self.offer_cut(fix.column)
            return
        self._attempt(
            lambda: self._improved(fix.changes, self.models.chosen).with_validation(
                **fix.validation
            ),
            "apply the remedy",
        )

    def apply_search(self, changes: Mapping[str, Any], id: int) -> None:
        """To this model, which is chosen. Going from cell to cell keeps no further models."""
        label = "apply the search"
        goes_on = self.history.undo_label == label and id == self.models.chosen
        self._attempt(lambda: self._improved(changes, id, keep=not goes_on), label)

    def add_model(self, recipe: Recipe) -> None:
        self._edit_models(lambda models: models.adding(recipe), "add a model")

    def duplicate_model(self, id: int) -> None:
        self._edit_models(lambda models: models.adding(models[id].recipe), "duplicate the model")

    def rename_model(self, id: int, name: str) -> None:
        self._edit_models(lambda models: models.renaming(id, name), "rename the model")

    def remove_model(self, id: int) -> None:
        self._edit_models(lambda models: models.removing(id), "remove the model")

    def choose_model(self, id: int) -> None:
        self._edit_models(lambda models: models.choosing(id), "choose the model")

    def show_model(self, id: int, shown: bool) -> None:
        label = "show the model" if shown else "hide the model"
        self._edit_models(lambda models: models.showing(id, shown), label)

    def show_side_by_side(self, recipes: Iterable[Recipe]) -> None:
        self._attempt(lambda: self.document.side_by_side(recipes), "show models side by side")

    def begin_drag(self, *, resume: bool = False) -> None:
        """Edits until `end_drag` are one step of undo, and are fitted for speed.

        `resume` adds them to the step of the drag before, as for a key that is held down.
        """
        self.dragging = worker_pause.waived = True
        self.events.throttled.hold()
        self._drag_recorded &= resume

    def end_drag(self) -> None:
        self.dragging = worker_pause.waived = False
        self.events.throttled.release()
        self.events.emit(Change.DRAG_END)

    def undo(self) -> None:
        self._travel(self.history.undo)

    def redo(self) -> None:
        self._travel(self.history.redo)

    def select(self, ids: Ids) -> None:
        self.selection = self.dataset.row_ids[rows_of(self.dataset, ids)]
        self.events.emit(Change.SELECTION)

    def choose_class(self, label: int) -> None:
        if 0 <= label < len(self.dataset.classes):
            self.current_class = label
            self.events.emit(Change.SELECTION)

    def open(self, document: Document, name: str | None = None, *, step: str = "") -> None:
        """Replace the work. This too can be undone."""
        self.loading.cancel()
        before = self.document
        self.edit(document, step or f"open {name or document.source.title}")
        if before.test and not document.test and before.source.title == document.source.title:
            message = (
                "The test rows were chosen for the table as it was read before. Choose them again."
            )
            self.events.remark(Notice("test_rows_dropped", message, "info"))

    def _improved(self, changes: Mapping[str, Any], id: int, *, keep: bool = True) -> Document:
        """With changes that the application proposed. The earlier model stays in the list."""
        before = self.document.with_models(self.models.choosing(id))
        document = before.with_recipe(before.recipe.changed(**changes))
        if not (keep and self.keeps_earlier()):
            return document
        earlier = replace(before.recipe, features=document.recipe.features)
        return document.with_models(document.models.keeping(earlier))

    def _edit_models(self, change: Callable[[ModelList], ModelList], label: str) -> None:
        self._attempt(lambda: self.document.with_models(change(self.models)), label)

    def _attempt(self, make: Callable[[], Document], label: str) -> None:
        try:
            document = make()
        except SVMStudioError as error:
            self.events.report(error)
        else:
            self.edit(document, label)

    def _travel(self, step: Callable[[], None]) -> None:
        before = self.document
        step()
        self._drag_recorded = False
        if self.document is not before:
            self._follow(before, jump=True)

    def _follow(self, before: Document, *, jump: bool) -> None:
        """Bring everything in line with a new Document."""
        now = self.document
        if now.source is not before.source:
            self._on_leave(before)
        changes = Change.MESSAGES
        if now.recipe != before.recipe:
            changes |= Change.RECIPE
        if now.models != before.models:
            changes |= Change.MODELS
            if now.models.chosen != before.models.chosen:
                changes |= Change.SLOTS | Change.OUTCOME | Change.READING
            elif [e.id for e in now.models.shown] != [e.id for e in before.models.shown]:
                changes |= Change.SLOTS
        if now.dataset is not before.dataset:
            changes |= Change.DATA
            if now.source is not before.source:
                self.selection, self.current_class = NO_ROWS, 0
            elif now.dataset.row_ids is not before.dataset.row_ids:
                self.selection = now.dataset.row_ids[rows_of(now.dataset, self.selection)]
            self.current_class = min(self.current_class, len(now.dataset.classes) - 1)
        if now.validation != before.validation:
            changes |= Change.DATA
        elsewhere = now.source is not before.source or now.recipe.features != before.recipe.features
        if elsewhere:
            changes |= Change.PLANE | Change.VIEW | Change.OUTCOME | Change.BESIDE
        self._on_edit(before, elsewhere, jump)
        self.events.remarks = ()
        self.events.emit(changes)
