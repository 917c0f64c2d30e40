"""The preview of a test file, or of a file to predict."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from svmstudio.core.phrases import count_of, quote
from svmstudio.data.table.question import Question
from svmstudio.gui.dialogs.columns import FirstRows
from svmstudio.gui.dialogs.conditions import Conditions
from svmstudio.gui.dialogs.label_file import LabelFileControls
from svmstudio.gui.dialogs.preview_base import PreviewDialog
from svmstudio.gui.panels.strips import NoticeStrips
from svmstudio.gui.widgets.basic import (
    Choice,
    ElidedLabel,
    column_layout,
    control_row,
    described,
    labelled,
    show_title,
)
from svmstudio.gui.widgets.sheet import Cell
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.session.change import Change
from svmstudio.session.events import Events
from svmstudio.session.files.matching import Match, Matching, Purpose


class MatchedRows(FirstRows):
    def __init__(self, matching: Matching, appearance: Appearance) -> None:
        super().__init__(appearance, "Each column's heading ends with the model's name for it.")
        self._matching = matching

    def heading_lines(self, column: int) -> tuple[str, str, str]:
        matching, (name, kind, _) = self._matching, super().heading_lines(column)
        if not (self.table and matching.match and column < len(matching.match.names)):
            return name, kind, ""
        if (known := matching.match.known_as.get(column)) is None:
            return matching.own_name(column), "", "✗ not used"
        mark = "★" if self.table.roles[column] == "label" else "✓"
        return matching.own_name(column), kind, f"{mark} {known}"

    def cell(self, row: int, column: int) -> Cell:
        assert self.table
        cell = super().cell(row, column)
        return replace(cell, paper=None, tip="") if self.table.roles[column] == "ignored" else cell


class MatchPreview(PreviewDialog):
    """It shows itself once `matching` has been started."""

    def __init__(self, events: Events, appearance: Appearance, parent: QWidget) -> None:
        matching = Matching(events)
        super().__init__(events, matching, parent)
        self.matching = matching
        self.setWindowModality(Qt.WindowModality.WindowModal)  # The model must stay as it is.
        self.name = ElidedLabel()
        self.use = described(
            Choice(lambda name: matching.use_as(self.sheet.chosen()[0], name)),
            "Use as",
            "The model's column that this one is. Those that the file lacks come first.",
        )
        self.use.setMinimumContentsLength(18)
        self.sheet = MatchedRows(matching, appearance)
        self.sheet.setSelectionMode(FirstRows.SelectionMode.SingleSelection)
        self.sheet.selectionModel().selectionChanged.connect(self._show_chosen)
        self.label_file = LabelFileControls(matching)
        self.conditions = Conditions(lambda where: matching.revise(question=Question(where)))
        self.notices = NoticeStrips()
        controls = control_row(self.name, *labelled("Use as", self.use))
        controls.setContentsMargins(0, 0, 0, 0)
        controls.setStretchFactor(self.name, 1)
        body = QWidget()
        layout = column_layout(body, spacing=8)
        layout.addLayout(controls)
        layout.addWidget(self.sheet, 1)
        layout.addWidget(self.label_file)
        layout.addWidget(self.conditions)
        self.arrange(body)
        events.watch(Change.IMPORT | Change.PROGRESS, self._show)

    def _show(self) -> None:
        matching = self.matching
        preview, purpose, reading = matching.preview, matching.purpose, matching.batch.running
        if preview is None or purpose is None:
            self.sheet.show_table(None)
            self.label_file.show_preview(None)
            self.conditions.show_conditions(None, ())
            self.hide()
            return
        self.open_button.setEnabled(bool(not reading and matching.match and not preview.problem))
        if reading and self.isVisible():
            return
        show_title(self, f"{purpose.verb} on {preview.title}")
        self.name_the_button(purpose.verb)
        self.summary.setText(_summary(matching.match, purpose) if matching.match else preview.title)
        if preview.table is not self.sheet.table:
            self.sheet.show_table(preview.table)
        if preview.table and not self.sheet.chosen():
            self.sheet.choose(0)
        self._show_chosen()
        self.label_file.show_preview(preview)
        self.conditions.show_conditions(preview.table, preview.asked.question.where)
        self.show_preview(preview, matching.complaint)
        if not self.isVisible():
            self.show()
            self.open_button.setDefault(True)
            self.sheet.setFocus()

    def _show_chosen(self) -> None:
        match, purpose, chosen = self.matching.match, self.matching.purpose, self.sheet.chosen()
        self.use.setEnabled(bool(match and chosen and match.reading.options.header))
        if match and purpose and chosen and chosen[0] < len(match.names):
            found = set(match.known_as.values())
            names = sorted((*purpose.features, purpose.label), key=found.__contains__)
            offers = [(name, name if name in found else f"{name}  (not found)") for name in names]
            self.use.offer(offers, match.known_as.get(chosen[0]))
            self.name.setText(f"Column {quote(self.matching.own_name(chosen[0]))}")


def _summary(match: Match, purpose: Purpose) -> str:
    found, every = set(match.known_as.values()), len(match.reading.grid.lines)
    some = f"{match.rows:,} of " if 0 < match.rows < every else ""
    columns = count_of(len(purpose.features), "column")
    columns = f"{len(found.intersection(purpose.features)):,} of the model's {columns}"
    label = f"{count_of(match.labelled, 'row')} with a label." if match.labelled else ""
    label = label if purpose.label in found else "No label."
    return f"{some}{count_of(every, 'row')}. Found {columns}. {label}"
