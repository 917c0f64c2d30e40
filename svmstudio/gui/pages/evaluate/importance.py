"""Permutation importance, as a list of bars."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QHeaderView

from svmstudio.analysis.importance import Importance, bar_length
from svmstudio.gui.runtime.error_guard import guarded
from svmstudio.gui.widgets.charts import translucent
from svmstudio.gui.widgets.sheet import RIGHT, Cell, Sheet
from svmstudio.gui.widgets.theme import Appearance

_MEANING = (
    "How many points of its score the model loses on the tested rows when the column is "
    "shuffled: the mean of 5 shuffles ± their standard deviation. Columns that repeat each other "
    "can all look unimportant. A full bar is 50 points."
)


class ImportanceSheet(Sheet):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__(appearance, "Permutation importance", _MEANING)
        self._found: tuple[Importance, ...] = ()
        self._metric = ""
        self.setShowGrid(False)
        self.setSelectionMode(Sheet.SelectionMode.NoSelection)
        self.horizontalHeader().setStretchLastSection(True)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)

    def show_importances(self, found: tuple[Importance, ...], metric: str) -> None:
        self._found, self._metric = found, metric
        self.refresh(len(found), 2)
        self.measure()

    def measure(self) -> None:
        names = (each.column for each in self._found[:50])
        self.setColumnWidth(0, self.width_for("Shuffled column", *names, most=170))

    def cell(self, row: int, column: int) -> Cell:
        each = self._found[row]
        if column == 0:
            return Cell(each.column)
        ink = None if each.stands_out else self.theme.muted
        return Cell(each.in_percent, RIGHT, ink, tip=_MEANING)

    def column_heading(self, column: int) -> Cell:
        if column == 0:
            return Cell("Shuffled column", tip=_MEANING)
        return Cell(f"{self._metric} lost, %", RIGHT, tip=_MEANING)

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._found:
            return
        room = self.columnWidth(1) - self.width_for("00.0 ± 0.0")
        with QPainter(self.viewport()) as painter:
            for row in range(max(self.rowAt(0), 0), len(self._found)):
                bar = QRectF(self.visualRect(self.model().index(row, 1))).adjusted(0, 4, 0, -4)
                if bar.top() > self.height():
                    break
                each = self._found[row]
                bar.setWidth(room * bar_length(each, self._found))
                colour = self.theme.accent if each.stands_out else self.theme.muted
                painter.fillRect(bar, translucent(colour, 0.7))
