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
from svmstudio.learn.search.grid import AXES, SYMBOLS, Axis

_MOST_TICKS = 4


class ScoreChart(Chart):
    """Validation scores with a band of one standard error, and training scores dashed."""

    def __init__(self, appearance: Appearance, name: str, tip: str) -> None:
        super().__init__(appearance, name, tip)
        self.validation, self.training = (pg.PlotCurveItem(antialias=True) for _ in range(2))
        self._limits = pg.PlotCurveItem(), pg.PlotCurveItem()
        self._band = pg.FillBetweenItem(*self._limits)
        self._dots = pg.ScatterPlotItem(size=5, pen=None)
        self._marker = pg.InfiniteLine(angle=90)
        for item in (self._band, self._marker, self.training, self.validation, self._dots):
            self.addItem(item)
        self._legend = pg.LegendItem(offset=(-4, -2), verSpacing=-6)
        self._legend.setParentItem(self.box)
        self.axis("left").setStyle(maxTickLevel=1, maxTextLevel=1)
        self.axis("bottom").setStyle(hideOverlappingLabels=False)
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
        self._legend.setVisible(bool(len(xs)))

    def make_room_for(self, cells: Sequence[Cell]) -> None:
        ends = [
            end
            for cell in cells
            if cell.scored
            for end in (cell.score - cell.error, cell.score + cell.error, cell.training_score)
        ] or [0.5, 1.0]
        room = max(max(ends) - min(ends), 0.02)
        # The legend lies in the room below the curves.
        self.box.setYRange(min(ends) - 0.15 * room, max(ends) + 0.05 * room, padding=0)

    def show_legend(self) -> None:
        self._legend.addItem(self.training, "training")
        self._legend.addItem(self.validation, "validation")
        self._recolour(self.theme)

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
        # The two stand side by side, and share one scale and one legend.
        if axis == "C":
            self.show_legend()
        else:
            self.axis("left").setStyle(showValues=False)
        self._shown: object = None

    def stand_alone(self, metric: str) -> None:
        """As a figure, it needs the scale and the legend that it otherwise shares."""
        if self._along != "C":
            self.show_legend()
            self.axis("left").setStyle(showValues=True)
        self.show_titles(self._titles[0], metric)

    def show_section(self, result: SearchResult | None, through: Cell | None) -> None:
        if (result, through) == self._shown:
            return
        self._shown, axis = (result, through), self._along
        if result is None or through is None:
            self.show_cells([], [], None)
            self.make_room_for([])
            self.show_titles(SYMBOLS[axis], "")
            self.axis("bottom").setTicks([[]])
            return
        cells = result.section(axis, through.setting)
        places = [math.log10(cell.setting.along(axis)) for cell in cells]
        self.show_cells(places, cells, math.log10(through.setting.along(axis)))
        self.make_room_for([c for each in AXES for c in result.section(each, through.setting)])
        values = result.grids[0].values(axis) or (1.0,)
        logs = [math.log10(value) for value in values]
        ticks = list(zip(logs, tick_labels(values), strict=True))
        self.axis("bottom").setTicks([ticks[:: math.ceil(len(ticks) / _MOST_TICKS)]])
        room = 0.11 * (logs[-1] - logs[0]) or 1.0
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
        self.make_room_for(cells)
        at = f"  (at {cells[0].setting})" if cells else ""
        self.show_titles(f"training rows{at}", result.study.metric.title if result else "")
        self.box.setXRange(0, len(result.study.rows) if result else 1, padding=0)
