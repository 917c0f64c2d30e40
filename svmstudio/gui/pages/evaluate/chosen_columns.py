"""The score against the number of columns kept, beside how often each column is chosen."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QWidget

from svmstudio.analysis.column_curve import FLATTERS, ColumnCurve
from svmstudio.analysis.evaluation import Evaluation
from svmstudio.gui.widgets.charts import Chart, pen, translucent
from svmstudio.gui.widgets.sheet import RIGHT, Cell, Sheet
from svmstudio.gui.widgets.theme import Appearance, Theme
from svmstudio.session.pages.report import Report

_CHOSEN = "In how many folds the column is kept. One that few folds keep may be there by luck."
# Between two ticks, in powers of ten for each that the axis spans.
_TICK_ROOM = 0.13


class CountChart(Chart):
    def __init__(self, appearance: Appearance) -> None:
        tip = (
            "The cross-validated score ± its standard error, with the columns chosen inside each "
            f"fold. The shade or dotted line shows how many the folds keep now. {FLATTERS}"
        )
        super().__init__(appearance, "Score by number of columns", tip)
        self.axis("bottom").setStyle(hideOverlappingLabels=False)  # or the last is dropped
        self.line, self.dots = pg.PlotCurveItem(antialias=True), pg.ScatterPlotItem()
        self._errors = pg.PlotCurveItem(connect="pairs")
        self._kept = pg.LinearRegionItem(movable=False)
        for item in (self._kept, self._errors, self.line, self.dots):
            self.box.addItem(item)
        appearance.watch(self._colour)

    def show_figures(self, shown: Evaluation, report: Report) -> None:
        curve = report.column_curve
        for item in (self._kept, self._errors, self.line, self.dots):
            item.setVisible(curve is not None)
        self.show_titles("Columns kept", shown.metric.heading)
        if curve is None or not (known := np.isfinite(curve.scores)).any():
            self.axis("bottom").setTicks([[]])
            return
        counts, scores, errors = (
            np.array(each)[known] for each in (curve.counts, curve.scores, curve.errors)
        )
        places, ends = np.log10(counts), np.column_stack([scores - errors, scores + errors])
        self.line.setData(places, scores)
        self.dots.setData(places, scores)
        self._errors.setData(places.repeat(2), ends.ravel())
        self._kept.setRegion(np.log10([min(curve.kept), max(curve.kept)]))
        ticks: list[tuple[float, str]] = []
        for place, count in zip(places[::-1], counts[::-1], strict=True):
            if not ticks or ticks[-1][0] - place >= _TICK_ROOM * places[-1]:
                ticks.append((place, f"{count:,}"))
        self.axis("bottom").setTicks([ticks])
        room = 0.09 * max(places[-1], 0.3)
        self.show_ranges((-room / 2, places[-1] + room), (ends.min() - 0.03, ends.max() + 0.03))

    def _colour(self, theme: Theme) -> None:
        self.line.setPen(pen(theme.accent, 2 * theme.scale))
        self._errors.setPen(pen(theme.accent, theme.scale))
        self.dots.setBrush(theme.accent)
        self.dots.setPen(theme.canvas)
        self.dots.setSize(7 * theme.scale)
        self._kept.setBrush(translucent(theme.muted, 0.15))
        for edge in self._kept.lines:
            edge.setPen(pen(theme.muted, theme.scale, Qt.PenStyle.DotLine))


class ChosenSheet(Sheet):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__(appearance, "Chosen columns", _CHOSEN)
        self._curve: ColumnCurve | None = None
        self.setShowGrid(False)
        self.setSelectionMode(Sheet.SelectionMode.NoSelection)
        self.horizontalHeader().setStretchLastSection(True)

    def show_curve(self, curve: ColumnCurve | None) -> None:
        self._curve = curve
        self.refresh(len(curve.chosen) if curve else 0, 2)
        self.measure()

    def measure(self) -> None:
        names = (name for name, _ in self._curve.chosen[:50]) if self._curve else ()
        width = self.width_for("Column", *names, most=110)
        self.setColumnWidth(0, width)
        self.setColumnWidth(1, folds := self.width_for("10 of 10"))
        self.setFixedWidth(width + folds + self.verticalScrollBar().sizeHint().width() + 4)

    def cell(self, row: int, column: int) -> Cell:
        assert self._curve is not None
        (name, times), folds = self._curve.chosen[row], len(self._curve.kept)
        colour = None if times > folds / 2 else self.theme.muted
        return Cell(f"{times} of {folds}", RIGHT, colour) if column else Cell(name, tip=name)

    def column_heading(self, column: int) -> Cell:
        return Cell("Folds", RIGHT, tip=_CHOSEN) if column else Cell("Column", tip=_CHOSEN)


class ChosenColumns(QWidget):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self.chart, self.sheet = CountChart(appearance), ChosenSheet(appearance)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.chart, 1)
        layout.addWidget(self.sheet)

    def show_figures(self, shown: Evaluation, report: Report) -> None:
        self.chart.show_figures(shown, report)
        self.sheet.show_curve(report.column_curve)
