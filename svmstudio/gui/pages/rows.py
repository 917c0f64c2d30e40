"""The Rows page: a sortable table that shares its selection with the canvas."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QKeyEvent, QMouseEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox, QWidget

from svmstudio.core.phrases import count_of
from svmstudio.data.table.edits import Ids, rows_of
from svmstudio.gui.runtime.error_guard import guarded
from svmstudio.gui.widgets.basic import Choice, ElidedLabel, column_layout, control_row, described
from svmstudio.gui.widgets.charts import translucent
from svmstudio.gui.widgets.sheet import LEFT, RIGHT, Cell, Sheet
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.session.change import Change
from svmstudio.session.fitting.slot import ModelSlot
from svmstudio.session.pages.evaluating import Evaluating
from svmstudio.session.pages.listing import QUICK_ROWS, Arrangement, Field, Lister, Listing

_MEASURED_COLUMNS, _MEASURED_ROWS = 100, 12
_LARGEST_FIRST = ("wrong", "score", "probability", "alpha", "slack")
_Keys = Qt.KeyboardModifier


def _side(field: Field) -> Qt.AlignmentFlag:
    return RIGHT if field.column.kind == "number" and field.key != "row" else LEFT


class RowSheet(Sheet):
    """It paints the selection from a mask: Qt's own takes minutes over many scattered rows."""

    def __init__(
        self, appearance: Appearance, on_pick: Callable[[Ids], None], on_sort: Callable[[int], None]
    ) -> None:
        tip = "Click a row to select its point. Click a heading, or press Enter, to sort."
        super().__init__(appearance, "Rows", tip)
        self.listing: Listing | None = None
        self._on_pick, self._on_sort = on_pick, on_sort
        self._selected = np.zeros(0, bool)  # by position in the dataset
        self._anchor = 0
        self._widths: dict[str, int] = {}
        self.setSelectionMode(Sheet.SelectionMode.NoSelection)
        self.horizontalHeader().sectionClicked.connect(on_sort)
        self.horizontalHeader().sectionResized.connect(self._keep_width)

    def show_listing(self, listing: Listing, selection: Ids) -> None:
        before, self.listing = self.listing, listing
        if before is None or before.table is not listing.table:
            self._widths = {}
        self.show_selection(selection)
        self.refresh(len(listing.order), len(listing.fields))
        self._size_columns(listing)

    def measure(self) -> None:
        self._widths = {}
        if self.listing:
            self._size_columns(self.listing)

    def _size_columns(self, listing: Listing) -> None:
        lines = range(min(len(listing.order), _MEASURED_ROWS))
        for place, field in enumerate(listing.fields[:_MEASURED_COLUMNS]):
            width = self._widths.get(field.key) or self.width_for(
                f"{field.column.name} ▲", "0.00000", *(listing.text(line, field) for line in lines)
            )
            self.setColumnWidth(place, width)

    def show_selection(self, selection: Ids) -> None:
        if self.listing:
            self._selected = rows_of(self.listing.dataset, selection)
            self.repaint_cells()

    def reveal_selection(self) -> None:
        if self.listing and len(lines := np.flatnonzero(self._selected[self.listing.order])):
            column = max(self.columnAt(self.viewport().width() // 2), 0)
            self.scrollTo(self.model().index(int(lines[0]), column))

    def cell(self, row: int, column: int) -> Cell:
        assert self.listing
        field, theme = self.listing.fields[column], self.theme
        muted = field.ignored or field.key in ("row", "test")
        return Cell(
            self.listing.text(row, field),
            _side(field),
            theme.error if field.key == "wrong" else theme.muted if muted else None,
            translucent(theme.accent, 0.3) if self._selected[self.listing.order[row]] else None,
        )

    def column_heading(self, column: int) -> Cell:
        assert self.listing
        field, how = self.listing.fields[column], self.listing.arrangement
        arrow = (" ▼" if how.descending else " ▲") if field.key == how.sorted_by else ""
        return Cell(field.column.name + arrow, _side(field), tip=field.tip)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if event.button() == Qt.MouseButton.LeftButton:
            self._pick(self.rowAt(event.position().toPoint().y()), event.modifiers())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        line = self.rowAt(event.position().toPoint().y())
        if event.buttons() & Qt.MouseButton.LeftButton and not event.modifiers() and line >= 0:
            self._pick(line, _Keys.ShiftModifier)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.currentIndex()
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and before.isValid():
            self._on_sort(before.column())
        elif event.key() == Qt.Key.Key_Space:
            self._pick(before.row(), _Keys.ControlModifier)
        else:
            super().keyPressEvent(event)
            line = self.currentIndex().row()
            if line != before.row() and not event.modifiers() & _Keys.ControlModifier:
                self._pick(line, event.modifiers())

    def keyboardSearch(self, search: str) -> None:
        """Qt's search for a typed letter would ask for every cell of the column."""

    def _pick(self, line: int, keys: Qt.KeyboardModifier) -> None:
        if self.listing is None or line < 0:
            return
        order = self.listing.order
        chosen = self._selected.copy() if keys & _Keys.ControlModifier else self._selected & False
        if keys & _Keys.ShiftModifier:
            chosen[order[min(line, self._anchor) : max(line, self._anchor) + 1]] = True
        else:
            chosen[order[line]] ^= True
            self._anchor = line
        self._on_pick(self.listing.dataset.row_ids[chosen])

    def _keep_width(self, column: int, before: int, width: int) -> None:
        if self.listing and self.listing.order.size and column < len(self.listing.fields):
            self._widths[self.listing.fields[column].key] = width


class RowsPage(QWidget):
    def __init__(self, slot: ModelSlot, evaluating: Evaluating, appearance: Appearance) -> None:
        super().__init__()
        self._slot, self._evaluating = slot, evaluating
        self._lister = Lister(slot, self._show_listing)
        self._how = Arrangement()
        self._picking = False
        self._reveal_next = False
        self.sheet = RowSheet(appearance, self._pick, self._sort)
        self.file = described(Choice(self._choose_file), "File", "Whose rows are listed.")
        self.file.setMinimumContentsLength(16)
        self.only_selected = described(
            QCheckBox("Only selected rows"), "Only selected rows", "Hide the rows not selected."
        )
        self.only_selected.toggled.connect(self._filter)
        self.count = ElidedLabel("muted")
        layout = column_layout(self, spacing=0)
        controls = control_row(self.file, self.only_selected, self.count)
        controls.setSpacing(14)
        controls.setStretchFactor(self.count, 1)
        layout.addLayout(controls)
        layout.addWidget(self.sheet)
        changes = Change.DATA | Change.OUTCOME | Change.EVALUATION | Change.DRAG_END
        slot.events.watch_throttled(changes, self._follow_work)
        slot.events.watch(Change.SELECTION, self._follow_selection)

    @guarded
    def showEvent(self, event: QShowEvent) -> None:
        self._follow_selection()
        self._filter()

    @guarded
    def hideEvent(self, event: QHideEvent) -> None:
        self._lister.cancel()

    @property
    def _selection(self) -> Ids:
        second = self._how.second_file
        return self._evaluating.test_selection if second else self._slot.editor.selection

    def _arrange(self, how: Arrangement) -> None:
        self._how = how
        self._request()

    def _follow_work(self) -> None:
        """Listing many rows would take the time that a drag's boundary needs."""
        editor = self._slot.editor
        if not (editor.dragging and len(editor.dataset) > QUICK_ROWS):
            self._request()

    def _request(self) -> None:
        if self.isVisible():
            document = self._slot.editor.document
            second = document.test.title if document.test and document.test.table else None
            if second is None and self._how.second_file:
                self._how = Arrangement()
            self.file.setVisible(second is not None)
            files = [(False, document.source.title), (True, second or "")]
            self.file.offer(files, self._how.second_file)
            self._lister.request(self._how)

    def _choose_file(self, second_file: bool) -> None:
        self._how = replace(self._how, second_file=second_file)
        self._filter()

    def _filter(self) -> None:
        self._reveal_next = True
        only = self._selection if self.only_selected.isChecked() else None
        self._arrange(replace(self._how, only=only))

    def _sort(self, column: int) -> None:
        if self.sheet.listing:
            key = self.sheet.listing.fields[column].key
            again = key == self._how.sorted_by
            # Of the model's numbers, it is the largest that are looked for.
            descending = not self._how.descending if again else key in _LARGEST_FIRST
            self._arrange(replace(self._how, sorted_by=key, descending=descending))
            self.sheet.scrollToTop()

    def _pick(self, ids: Ids) -> None:
        self._picking = True  # A row that is clicked must not make the others vanish.
        self._evaluating.select(ids, second_file=self._how.second_file)
        self._picking = False

    def _follow_selection(self) -> None:
        if not self.isVisible():
            return
        in_first = len(self._slot.editor.selection)
        in_second = len(self._evaluating.test_selection)
        second_file = not in_first and (bool(in_second) or self._how.second_file)
        if second_file != self._how.second_file:
            self._choose_file(second_file)
            return
        self.sheet.show_selection(self._selection)
        self._show_count()
        if not self._picking and self.only_selected.isChecked():
            self._filter()
        elif not self._picking:
            self.sheet.reveal_selection()

    def _show_listing(self, listing: Listing) -> None:
        self.sheet.show_listing(listing, self._selection)
        if self._reveal_next and listing.arrangement is self._how:
            self._reveal_next = False
            self.sheet.reveal_selection()
        self._show_count()

    def _show_count(self) -> None:
        if listing := self.sheet.listing:
            shown, total = len(listing.order), count_of(len(listing.dataset), "row")
            rows = total if listing.arrangement.only is None else f"{shown:,} of {total}"
            text = f"{rows}, {len(self._selection):,} selected. "
            if self._slot.editor.document.drawn and not self._slot.up_to_date:
                text += "The model's columns are provisional until the full fit ends."
            else:
                text += "Predictions are those of the model on the canvas, not of the folds."
            self.count.setText(text)
