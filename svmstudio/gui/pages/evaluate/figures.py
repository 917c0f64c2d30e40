"""The table of metrics."""

import math

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent

from svmstudio.analysis.evaluation import Evaluation
from svmstudio.analysis.metrics import Estimate
from svmstudio.gui.runtime.error_guard import guarded
from svmstudio.gui.widgets.sheet import CENTRE, Cell, Sheet
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.session.pages.metric_table import (
    CLASSIFIERS,
    CORNER,
    METRICS,
    Headings,
    classifiers,
    percent,
    tabulate,
    with_interval,
)
from svmstudio.session.pages.report import Report

_WIDEST_NAME = "Avg. precision of 'benign'"
_WIDEST_FIGURE = "100.0 (99.9–100)"


class MetricSheet(Sheet):
    def __init__(self, appearance: Appearance) -> None:
        tip = "The model beside two baselines, in per cent, with 95% intervals."
        super().__init__(appearance, "Metrics", tip)
        self._columns: list[list[Estimate]] = []
        self._rows: Headings = METRICS
        self._classifiers: Headings = CLASSIFIERS
        self.setShowGrid(False)
        self.setSelectionMode(Sheet.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.horizontalHeader().setStretchLastSection(True)
        self.measure()

    def measure(self) -> None:
        figure = self.width_for(_WIDEST_FIGURE) - 6
        names = min(self.width_for(*(n for n, _ in self._rows)), self.width_for(_WIDEST_NAME)) - 6
        widths = (names, figure, figure, self.width_for(CLASSIFIERS[-1][0]))
        self.setFixedWidth(sum(widths) + 4)
        for column, width in enumerate((*widths[:-1], 10)):  # The last takes the rest.
            self.setColumnWidth(column, width)

    def show_figures(self, shown: Evaluation, report: Report) -> None:
        self._rows, self._columns = tabulate(shown, report)
        self._classifiers = classifiers(shown)
        self.refresh(len(self._rows), 1 + len(CLASSIFIERS))
        self._fill()
        self.measure()

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fill()

    def _fill(self) -> None:
        """The rows close up before any of them has to be scrolled to."""
        line = self.fontMetrics().height()
        room = (self.height() - self.horizontalHeader().sizeHint().height()) // len(self._rows)
        self.verticalHeader().setDefaultSectionSize(min(max(room, line + 1), 2 * line))

    def cell(self, row: int, column: int) -> Cell:
        name, meaning = self._rows[row]
        if column == 0:
            return Cell(name, tip=meaning)
        estimate = self._columns[column - 1][row]
        ink = None if column == 1 else self.theme.muted
        if math.isnan(estimate.value):
            return Cell("–", CENTRE, ink, tip=f"{name} is undefined here: it would be 0 of 0.")
        value, low, high = map(percent, (estimate.value, estimate.low, estimate.high))
        text = value if column == len(CLASSIFIERS) else with_interval(estimate)
        return Cell(text, CENTRE, ink, tip=f"{name} {value}%, 95% interval {low} to {high}%.")

    def column_heading(self, column: int) -> Cell:
        if column == 0:
            return Cell(CORNER)
        name, meaning = self._classifiers[column - 1]
        return Cell(name, CENTRE, tip=meaning)
