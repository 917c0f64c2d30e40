"""The ROC or precision-recall curves of several models on one plot."""

import html
from collections.abc import Sequence
from itertools import cycle, product

import pyqtgraph as pg
from PySide6.QtCore import Qt

from svmstudio.analysis.compare.leaderboard import Leaderboard, Row
from svmstudio.core.phrases import quote
from svmstudio.gui.pages.evaluate.curves import TICKS, in_steps, thinned
from svmstudio.gui.widgets.charts import Chart, dress_legend, pen
from svmstudio.gui.widgets.theme import Appearance, Theme

ROC, PRECISION_RECALL = "ROC of the compared models", "Precision–recall of the compared models"
_STYLES = (Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine)


def line_looks(count: int, theme: Theme) -> list[tuple[str, Qt.PenStyle]]:
    """A colour and a style for each curve."""
    colours = (theme.accent, theme.warning, theme.good, theme.violet, theme.error, theme.ink)
    looks = cycle(product(_STYLES, colours))
    return [next(looks)[::-1] for _ in range(count)]


class CurvesChart(Chart):
    """In the page the table is its key. A figure has its own, `keyed`."""

    def __init__(self, appearance: Appearance, *, keyed: bool = False) -> None:
        tip = "Every threshold at once, over all folds together. Select rows to see their curves."
        super().__init__(appearance, "Curves of the selected models", tip)
        self.lines: list[pg.PlotCurveItem] = []
        self._keyed = keyed
        for side in ("left", "bottom"):
            self.axis(side).setTicks(TICKS)
        self.show_ranges((-0.02, 1.02), (-0.03, 1.05))

    def show_curves(self, board: Leaderboard, rows: Sequence[Row], kind: str) -> None:
        recall_title = f"Recall of {quote(board.study.rows.classes[board.study.metric.positive])}"
        titles = (
            ("False-positive rate", recall_title) if kind == ROC else (recall_title, "Precision")
        )
        self.show_titles(*titles)
        while self.lines:
            self.box.removeItem(self.lines.pop())
        for row, (colour, style) in zip(rows, line_looks(len(rows), self.theme), strict=True):
            assert row.rates is not None
            false, recall, precision = row.rates
            points = thinned(false, recall) if kind == ROC else in_steps(recall, precision)
            stroke = pen(colour, 1.5 * self.theme.scale, style)
            self.lines.append(pg.PlotCurveItem(*points, pen=stroke, antialias=True))
            self.box.addItem(self.lines[-1])
        if self._keyed:
            legend = pg.LegendItem(horSpacing=6)
            legend.setParentItem(self.box)
            for line, row in zip(self.lines, rows, strict=True):
                legend.addItem(line, html.escape(row.name))
            dress_legend(legend, self.theme, self.theme.ink, 0.9)
