"""Where the points come from: a sample's settings, or a table's label and axes."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QSpinBox, QWidget

from svmstudio.gui.widgets import Choice, Panel, described, form_layout, plain_label
from svmstudio.workspace.change import Change
from svmstudio.workspace.document import from_sample, number_columns
from svmstudio.workspace.workspace import Workspace


class DataPanel(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__("")
        self._workspace = workspace
        self.summary = plain_label(tone="muted", wrap=True)
        self.sample, self.table = SampleControls(workspace), TableControls(workspace)
        for widget in (self.summary, self.sample, self.table):
            self.body.addWidget(widget)
        workspace.watch(Change.DATA, self._show)

    def _show(self) -> None:
        dataset, source = self._workspace.dataset, self._workspace.document.source
        self.heading.setText(source.title)
        rows = f"{len(dataset):,} {'row' if source.table else 'point'}{'s' * (len(dataset) != 1)}"
        classes = f"{len(dataset.classes)} class{'es' * (len(dataset.classes) != 1)}"
        self.summary.setText(f"{rows}, {classes}")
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
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._form = form_layout(self)
        self.boxes: dict[str, QSpinBox] = {}
        for field, name, low, high, step, tip in (
            ("size", "Points", 2, 20_000, 20, "How many points to generate."),
            ("classes", "Classes", 3, 8, 1, "How many blobs, each a class of its own."),
            ("noise", "Noise", 0, 100, 5, "How far points stray from the pattern."),
            ("seed", "Seed", 0, 999_999, 1, "Another seed gives other points of the same kind."),
        ):
            box = self.boxes[field] = described(_SpinBox(), name, f"{tip} It replaces your edits.")
            box.setRange(low, high)
            box.setSingleStep(step)
            box.valueChanged.connect(partial(self._regenerate, field))
            self._form.addRow(name, box)
        self.boxes["noise"].setSuffix(" %")
        workspace.watch(Change.PLANE, self._show)

    def _regenerate(self, field: str, value: int) -> None:
        document = self._workspace.document
        if document.source.sample is not None:
            change: dict[str, Any] = {field: value / 100 if field == "noise" else value}
            self._workspace.open(from_sample(replace(document.source.sample, **change), document))

    def _show(self) -> None:
        if (sample := self._workspace.document.source.sample) is None:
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
            "The column to predict. Changing it drops your edits.",
        )
        self.across = described(
            Choice(partial(self._choose_axis, 0)), "Across", "The column on the horizontal axis."
        )
        self.up = described(
            Choice(partial(self._choose_axis, 1)), "Up", "The column on the vertical axis."
        )
        self._form = form_layout(self)
        for choice in (self.label, self.across, self.up):
            self._form.addRow(choice.accessibleName(), choice)
        workspace.watch(Change.PLANE | Change.MESSAGES, self._show)

    def _choose_axis(self, axis: int, name: str) -> None:
        names = list(self._workspace.plane.columns)
        # Choosing the other axis's column swaps the two.
        names = [names[axis] if other == name else other for other in names]
        names[axis] = name
        self._workspace.edit_recipe({"features": tuple(names)}, "change the axes")

    def _show(self) -> None:
        dataset, table = self._workspace.dataset, self._workspace.document.source.table
        if table is None:
            return
        self.label.offer(((c.name, c.name) for c in table.columns), table.options.target)
        axes, shown = [(name, name) for name in number_columns(dataset)], self._workspace.plane
        for choice, name in zip((self.across, self.up), shown.axis_titles, strict=True):
            choice.offer(axes, name)
        self._form.setRowVisible(self.up, len(axes) > 1)
