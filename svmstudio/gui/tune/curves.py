"""Training against validation: along C, along γ, and along the number of rows."""

import math
from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from svmstudio.gui.charts import Chart, pen, translucent
from svmstudio.gui.theme import Appearance, Theme
from svmstudio.gui.tune.scales import tick_labels
from svmstudio.learn.search import Cell, SearchResult
from svmstudio.learn.search.grid import SYMBOLS, Axis

_MOST_TICKS = 4


class ScoreChart(Chart):
    """Validation scores with a band of one standard error, and training scores dashed."""

    def __init__(self, appearance: Appearance, name: str, tip: str) -> None:
        super().__init__(appearance, name, tip)
        self.validation, self.training = pg.PlotCurveItem(), pg.PlotCurveItem()
        self._limits = pg.PlotCurveItem(), pg.PlotCurveItem()
        self._band = pg.FillBetweenItem(*self._limits)
        self._dots = pg.ScatterPlotItem(size=5, pen=None)
        self._marker = pg.InfiniteLine(angle=90)
        for item in (self._band, self._marker, self.training, self.validation, self._dots):
            self.addItem(item)
        self._legend = pg.LegendItem(offset=(-4, -2), verSpacing=-6)
        self._legend.setParentItem(self.box)
        self.axis("left").setStyle(maxTickLevel=1, maxTextLevel=1)
        self._marker.hide()
        appearance.watch(self._recolour)

    def show_cells(
        self, places: Sequence[float], cells: Sequence[Cell], marked: float | None
    ) -> None:
        xs = np.array([x for x, cell in zip(places, cells, strict=True) if cell.scored], float)
        figures = [(c.score, c.error, c.training_score) for c in cells if c.scored]
        scores, errors, training = np.array(figures, float).reshape(-1, 3).T
        for curve, ys in zip(
            (self.validation, self.training, *self._limits),
            (scores, training, scores - errors, scores + errors),
            strict=True,
        ):
            curve.setData(xs, ys)
        self._dots.setData(xs, scores)
        self._marker.setVisible(marked is not None)
        self._marker.setValue(marked or 0)
        self._legend.setVisible(self._has_legend and bool(len(xs)))
        if len(xs):
            low = min((scores - errors).min(), training.min())
            high = max((scores + errors).max(), training.max())
            room = max(high - low, 0.02)
            # The legend lies in the room below the curves.
            below = 0.3 if self._has_legend else 0.06
            self.box.setYRange(low - below * room, high + 0.06 * room, padding=0)

    def show_legend(self) -> None:
        self._legend.addItem(self.training, "training")
        self._legend.addItem(self.validation, "validation")
        self._recolour(self.theme)

    @property
    def _has_legend(self) -> bool:
        return bool(self._legend.items)

    def _recolour(self, theme: Theme) -> None:
        self.validation.setPen(pen(theme.accent, 2))
        self.training.setPen(pen(theme.warning, 1.5, Qt.PenStyle.DashLine))
        self._band.setBrush(translucent(theme.accent, 0.22))
        self._dots.setBrush(theme.accent)
        self._marker.setPen(pen(theme.muted, 1, Qt.PenStyle.DotLine))
        for _, label in self._legend.items:
            label.setText(label.text, color=theme.muted)


class SectionChart(ScoreChart):
    """A cut through the map along one axis."""

    def __init__(self, appearance: Appearance, axis: Axis) -> None:
        symbol = SYMBOLS[axis]
        tip = f"The training score (dashed) and the validation score ± its error along {symbol}."
        super().__init__(appearance, f"Scores along {symbol}", tip)
        self._along: Axis = axis
        self._shown: object = None

    def show_section(self, result: SearchResult | None, through: Cell | None) -> None:
        if (result, through) == self._shown:
            return
        self._shown, axis = (result, through), self._along
        if result is None or through is None:
            self.show_cells([], [], None)
            self.show_titles(SYMBOLS[axis], "")
            self.axis("bottom").setTicks([[]])
            return
        cells = result.section(axis, through.setting)
        places = [math.log10(cell.setting.along(axis)) for cell in cells]
        self.show_cells(places, cells, math.log10(through.setting.along(axis)))
        values = result.grids[0].values(axis) or (1.0,)
        logs = [math.log10(value) for value in values]
        ticks = list(zip(logs, tick_labels(values), strict=True))
        self.axis("bottom").setTicks([ticks[:: math.ceil(len(ticks) / _MOST_TICKS)]])
        room = 0.09 * (logs[-1] - logs[0]) or 1.0
        self.box.setXRange(logs[0] - room, logs[-1] + room, padding=0)
        fixed = cells[0].setting.values if cells else {}
        other = "gamma" if axis == "C" else "C"
        at = f"  (at {SYMBOLS[other]} = {fixed[other]:.4g})" if other in fixed else ""
        self.show_titles(SYMBOLS[axis] + at, "")


class LearningChart(ScoreChart):
    def __init__(self, appearance: Appearance) -> None:
        tip = "If the validation score still rises at the right, more rows would help."
        super().__init__(appearance, "Learning curve", tip)
        self.show_legend()

    def show_curve(self, curve: dict[int, Cell], result: SearchResult | None) -> None:
        cells = list(curve.values())
        self.show_cells(list(curve), cells, None)
        at = f"  (at {cells[0].setting})" if cells else ""
        self.show_titles(f"training rows{at}", result.study.metric.title if result else "")
        self.box.setXRange(0, len(result.study.rows) if result else 1, padding=0)
