"""Where the points come from: a sample's settings, or a table's label, columns and view."""

from dataclasses import replace
from functools import partial
from typing import Any, Literal

from PySide6.QtCore import Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QSizePolicy, QSpinBox, QWidget

from svmstudio.core.phrases import count_of
from svmstudio.data.samples.real import REAL_SAMPLES
from svmstudio.gui.panels.columns import ColumnsButton
from svmstudio.gui.panels.held import HeldColumns
from svmstudio.gui.widgets.basic import (
    Choice,
    Panel,
    described,
    form_layout,
    plain_label,
    push_button,
)
from svmstudio.session.change import Change
from svmstudio.session.document import from_sample
from svmstudio.session.editor import Editor
from svmstudio.session.geometry.view import PlaneKind
from svmstudio.session.workspace import Workspace

_VIEWS = {
    "direction": "Model's direction",
    "pca": "Principal components",
    "slice": "Slice",
    "narrow": "Model on just two",
}


class DataPanel(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__("")
        self._workspace = workspace
        self.summary = plain_label(tone="muted", wrap=True)
        self.sample, self.table = SampleControls(workspace.editor), TableControls(workspace)
        for widget in (self.summary, self.sample, self.table):
            self.body.addWidget(widget)
        workspace.events.watch_throttled(Change.DATA, self._show)

    def _show(self) -> None:
        dataset, source = self._workspace.editor.dataset, self._workspace.editor.document.source
        self.heading.setText(source.title)
        rows = count_of(len(dataset), "row" if source.table else "point")
        if source.table and not source.table.kept.all():
            rows = f"{len(dataset):,} of {len(source.table):,} rows"
        classes = f"{len(dataset.classes)} class{'es' * (len(dataset.classes) != 1)}"
        real = REAL_SAMPLES.get(source.title)
        self.summary.setText(
            f"{rows}, {classes}" + (f". {real.about}\n{real.credit}" if real else "")
        )
        self.sample.setVisible(source.sample is not None)
        self.table.setVisible(source.table is not None)


class _SpinBox(QSpinBox):
    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setKeyboardTracking(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling the panel must not replace the points


class SampleControls(QWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self._form = form_layout(self)
        self.boxes: dict[str, QSpinBox] = {}
        for field, name, low, high, step, tip in (
            ("size", "Points", 2, 20_000, 20, "How many points to generate."),
            ("classes", "Classes", 3, 8, 1, "How many blobs, each a class of its own."),
            ("noise", "Noise", 0, 100, 5, "How far points stray from the pattern."),
            ("seed", "Seed", 0, 999_999, 1, "Another seed gives other points of the same kind."),
        ):
            box = self.boxes[field] = described(
                _SpinBox(), name, f"{tip} Edited rows stay under File ▸ Unsaved work."
            )
            box.setRange(low, high)
            box.setSingleStep(step)
            box.valueChanged.connect(partial(self._regenerate, field))
            self._form.addRow(name, box)
        self.boxes["noise"].setSuffix("%")
        editor.events.watch(Change.PLANE, self._show)

    def _regenerate(self, field: str, value: int) -> None:
        document = self._editor.document
        if document.source.sample is not None:
            change: dict[str, Any] = {field: value / 100 if field == "noise" else value}
            self._editor.open(from_sample(replace(document.source.sample, **change), document))

    def _show(self) -> None:
        if (sample := self._editor.document.source.sample) is None:
            return
        self._form.setRowVisible(self.boxes["classes"], sample.name == "blobs")
        for field, box in self.boxes.items():
            box.blockSignals(True)
            box.setValue(round(getattr(sample, field) * (100 if field == "noise" else 1)))
            box.blockSignals(False)


class TableControls(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.label = described(
            Choice(workspace.opening.choose_label),
            "Label",
            "The column to predict. Edited rows stay under File ▸ Unsaved work.",
        )
        self.question = push_button(
            "Classes and rows…",
            "Cut a quantity into classes, merge or drop classes, keep only some rows, or take the "
            "labels from a second file. Edited rows stay under File ▸ Unsaved work.",
            workspace.opening.shape,
        )
        self.question.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.columns = ColumnsButton(workspace.editor)
        self.view = described(
            Choice(self._choose_view),
            "View",
            "How to show many columns on a flat screen: projected along the direction in which "
            "the model separates the classes, or on those of most variance; as a slice along two "
            "columns; or by fitting another model on just two. Only the last changes the model.",
        )
        self.across, self.up = (
            described(
                Choice(partial(workspace.viewing.choose_axis, axis)),
                name,
                f"The column on the {direction} axis.",
            )
            for axis, name, direction in ((0, "Across", "horizontal"), (1, "Up", "vertical"))
        )
        self.held = HeldColumns(workspace.editor, workspace.viewing)
        self._form = form_layout(self)
        for control in (self.label, self.columns, self.view, self.across, self.up):
            self._form.addRow(control.accessibleName(), control)
        self._form.insertRow(1, "", self.question)
        self._form.addRow(self.held)
        workspace.events.watch_throttled(Change.VIEW | Change.MESSAGES, self._show)

    def _choose_view(self, view: PlaneKind | Literal["narrow"]) -> None:
        if view == "narrow":
            self._workspace.viewing.narrow()
        else:
            self._workspace.viewing.choose(view)

    def _show(self) -> None:
        document, viewing = self._workspace.editor.document, self._workspace.viewing
        if (table := document.source.table) is None:
            return
        self.label.offer(
            ((c.name, c.name) for c in table.columns if c.stored is None), table.options.target
        )
        usable, section = document.source.profiles, viewing.slice
        is_stored = table.holding != "columns"
        barred = document.splitting_columns.difference(document.features)
        free = [name for name in usable if name not in barred]
        views = list(_VIEWS.items())[: 2 if is_stored else None]
        self.view.offer(views, "narrow" if section.is_whole else viewing.lens.kind)
        self._form.setRowVisible(self.columns, len(usable) > 1)
        self._form.setRowVisible(self.view, len(free) > 2 or is_stored)
        has_axes = section.is_whole or viewing.lens.kind == "slice"
        names = [(name, name) for name in (free if section.is_whole else document.features)]
        for choice, axis in zip((self.across, self.up), section.axes, strict=True):
            choice.offer(names, axis.title)
            self._form.setRowVisible(choice, has_axes and bool(axis.title))
