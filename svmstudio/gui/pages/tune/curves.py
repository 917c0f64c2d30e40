"""Training against validation: along each axis of the map, and along the number of rows."""

import math
from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from svmstudio.analysis.search import Cell, SearchResult
from svmstudio.analysis.search.study import Study
from svmstudio.gui.pages.tune.scales import score_range, tick_labels
from svmstudio.gui.widgets.charts import Chart, dress_legend, pen, translucent
from svmstudio.gui.widgets.theme import Appearance, Theme

_MOST_TICKS = 4


class ValidationChart(Chart):
    """Validation scores with a band of one standard error, and training scores dashed."""

    def __init__(self, appearance: Appearance, name: str, tip: str) -> None:
        super().__init__(appearance, name, tip)
        self.validation, self.training = (pg.PlotCurveItem(antialias=True) for _ in range(2))
        self._limits = pg.PlotCurveItem(), pg.PlotCurveItem()
        self._band = pg.FillBetweenItem(*self._limits)
        self._dots = pg.ScatterPlotItem(pen=None)
        self._marker = pg.InfiniteLine(angle=90)
        self.nearby = [pg.PlotCurveItem(antialias=True) for _ in range(2)]
        behind = self._band, self._marker, *self.nearby
        for item in (*behind, self.training, self.validation, self._dots):
            self.box.addItem(item)
        self._legend = pg.LegendItem(offset=(-4, -2), verSpacing=-6)
        self._legend.setParentItem(self.box)
        self._legend.setEnabled(False)  # A click on it would hide a line.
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
        self.box.setYRange(*score_range(cells), padding=0)

    def show_legend(self) -> None:
        self._legend.clear()
        self._legend.addItem(self.training, "training")
        self._legend.addItem(self.validation, "validation")
        self._recolour(self.theme)

    def _recolour(self, theme: Theme) -> None:
        pens = (
            pen(theme.accent, 2 * theme.scale),
            pen(theme.warning, 2 * theme.scale, Qt.PenStyle.DashLine),
        )
        for curve, nearby, line in zip(
            (self.validation, self.training), self.nearby, pens, strict=True
        ):
            curve.setPen(line)
            nearby.setPen(line)
            nearby.setOpacity(0.35)
        self._dots.setSize(5 * theme.scale)
        self._band.setBrush(translucent(theme.accent, 0.22))
        self._dots.setBrush(theme.accent)
        self._marker.setPen(pen(theme.muted, 1.3 * theme.scale, Qt.PenStyle.DotLine))
        self._legend.setBrush(translucent(theme.canvas, 0.85))  # The marker may pass behind it.
        dress_legend(self._legend, theme, theme.muted)


class SectionChart(ValidationChart):
    """A cut through one cell of the map, along its first or second axis.

    A finer grid's line is short, so the nearest line of the coarse grid shows faintly behind it.
    """

    def __init__(self, appearance: Appearance, place: int) -> None:
        tip = "The training score (dashed) and the validation score ± its error along one setting."
        super().__init__(appearance, f"Scores {('across', 'up')[place]} the map", tip)
        self._place, self._full_title = place, ""
        self._shown: object = None
        if place == 0:
            self.show_legend()
        else:  # Side by side, the second chart does with the scale and the legend of the first.
            self.axis("left").setStyle(showValues=False)
            self._legend.setOffset((4, -2))  # Scores fall away at a large γ, into the usual corner.

    def stand_alone(self, metric: str) -> None:
        """As a figure, it needs a scale and a legend of its own."""
        self.axis("left").setStyle(showValues=True)
        self.show_legend()
        self.show_titles(self._full_title, metric)

    def show_section(self, result: SearchResult | None, through: Cell | None) -> None:
        if (result, through) == self._shown:
            return
        self._shown = result, through
        axes = result.grids[0].free[:2] if result else ()
        if result is None or through is None or self._place >= len(axes):
            self._show_nearby([], [])
            self.show_cells([], [], None)
            self.make_room_for([])
            self.show_titles("", "")
            self.axis("bottom").setTicks([[]])
            return
        axis, setting = axes[self._place], through.setting

        def place(cell: Cell) -> float:
            return axis.place(cell.setting.along(axis))

        cells, coarse = result.line(axis, setting), result.section(axis, setting)
        faint = [cell for cell in coarse if cell.scored and coarse != cells]
        self._show_nearby(list(map(place, faint)), faint)
        self.show_cells(list(map(place, cells)), cells, place(through))
        lines = (cut(each, setting) for each in axes for cut in (result.line, result.section))
        self.make_room_for([cell for line in lines for cell in line])
        places = list(map(axis.place, axis.values))
        ticks = list(zip(places, tick_labels(axis), strict=True))
        most = _MOST_TICKS * (1 if len(axes) > 1 else 3)
        self.axis("bottom").setTicks([ticks[:: math.ceil(len(ticks) / most)]])
        room = 0.11 * (places[-1] - places[0]) or 1.0
        self.box.setXRange(places[0] - room, places[-1] + room, padding=0)
        self._full_title = title = axis.title
        for other in (each for each in axes if each != axis):
            value = setting.along(other)
            note = f"; faint: {other.text(faint[0].setting.along(other))}" if faint else ""
            self._full_title = f"{axis.title}  (at {other.phrase(value)}{note})"
            # Beside the map there is room for a symbol, but not for a name.
            brief = f"{axis.title}  (at {other.text(value)}{note})"
            title = self._full_title if len(other.title) == 1 else brief
        self.show_titles(title, "")

    def _show_nearby(self, places: list[float], cells: Sequence[Cell]) -> None:
        self.nearby[0].setData(places, [cell.score for cell in cells])
        self.nearby[1].setData(places, [cell.training_score for cell in cells])


class LearningChart(ValidationChart):
    def __init__(self, appearance: Appearance) -> None:
        tip = "If the validation score still rises at the right, more rows would help."
        super().__init__(appearance, "Learning curve", tip)
        self._legend.setColumnCount(2)  # A low chart has room for one line under the curves.
        self.show_legend()

    def show_curve(self, curve: dict[int, Cell], study: Study | None) -> None:
        cells = list(curve.values())
        self.show_cells(list(curve), cells, None)
        self.make_room_for(cells)
        at = f"  (at {cells[0].setting})" if cells and cells[0].setting else ""
        self.show_titles(f"training rows{at}", study.metric.title if study else "")
        self.box.setXRange(0, len(study.rows) if study else 1, padding=0)
