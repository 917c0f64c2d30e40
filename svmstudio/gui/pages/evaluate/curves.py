"""ROC, precision-recall, gains, lift and calibration, each beside the baselines."""

import math

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy

from svmstudio.analysis.counts import Counts
from svmstudio.analysis.curves import Curve
from svmstudio.analysis.evaluation import Evaluation
from svmstudio.core.arrays import Floats
from svmstudio.gui.widgets.charts import Chart, dress_legend, pen, translucent
from svmstudio.gui.widgets.theme import Appearance, Theme
from svmstudio.session.pages.metric_table import CLASSIFIERS
from svmstudio.session.pages.report import Report

NAMES = tuple(name for name, _ in CLASSIFIERS)
_STYLES = (Qt.PenStyle.SolidLine, Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine)
TICKS = [[(tick, f"{tick:g}") for tick in (0, 0.5, 1)]]
# Qt draws a smooth line slowly, and a chart this small shows no more than so many steps.
_STEPS = 400
_SHARE = "Share of rows, from the top"
# Among fewer rows than this share, the lift is mostly luck.
_LIFT_SHARES = np.linspace(0.02, 1, 197)


def thinned(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    travelled = np.cumsum(np.abs(np.diff(x, prepend=0)) + np.abs(np.diff(y, prepend=0)))
    step = np.floor(travelled * _STEPS)
    kept = np.flatnonzero((np.diff(step, prepend=-1) > 0) | (np.diff(step, append=np.inf) > 0))
    return x[kept], y[kept]


def in_steps(recall: Floats, precision: Floats) -> tuple[Floats, Floats]:
    """As average precision counts it: a slope would flatter."""
    return thinned(np.repeat(recall, 2)[1:-1], np.repeat(precision[1:], 2))


class Comparison(Chart):
    """Shares against shares, with a line for each classifier."""

    def __init__(
        self,
        appearance: Appearance,
        name: str,
        tip: str,
        names: tuple[str, ...],
    ) -> None:
        super().__init__(appearance, name, tip)
        self.lines = [pg.PlotCurveItem(antialias=True) for _ in names]
        self.dots = pg.ScatterPlotItem()
        self._legend = pg.LegendItem(horSpacing=6)
        self.grid.addItem(self._legend, 1, 2, Qt.AlignmentFlag.AlignBottom)
        self._legend.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self._legend.setEnabled(False)  # A click on it would hide a line.
        for line, title in zip(self.lines, names, strict=True):
            self._legend.addItem(line, title)
        for item in (*self.lines[::-1], self.dots):
            self.box.addItem(item)
        for side in ("left", "bottom"):
            self.axis(side).setTicks(TICKS)
        self.show_ranges((-0.02, 1.02), (-0.03, 1.05))

    def _colour(self, theme: Theme) -> None:
        colours = (theme.accent, theme.warning, theme.muted)
        for line, colour, width, style in zip(
            self.lines, colours, (2, 1.2, 1), _STYLES, strict=True
        ):
            line.setPen(pen(colour, width * theme.scale, style))
        self.dots.setBrush(theme.accent)
        self.dots.setPen(theme.canvas)
        self.dots.setSize(8 * theme.scale)
        dress_legend(self._legend, theme, theme.ink, 0.9)


class CurveChart(Comparison):
    """ROC, or else precision against recall. The dot is where the model's own rule stands."""

    def __init__(self, appearance: Appearance, *, roc: bool) -> None:
        name = "ROC curve" if roc else "Precision–recall curve"
        tip = "Every threshold at once, with a 95% band. The dot is the present threshold."
        super().__init__(appearance, name, tip, NAMES)
        self._roc = roc
        self._report: Report | None = None
        self._edges = (pg.PlotCurveItem(), pg.PlotCurveItem())
        self._band = pg.FillBetweenItem(*self._edges)
        self._band.setZValue(-1)
        self.box.addItem(self._band)
        self._name_axes("Recall")
        appearance.watch(self._colour)

    def show_figures(self, shown: Evaluation, report: Report) -> None:
        if report is not self._report:
            self._report = report
            self._name_axes(f"Recall of {report.positive_name}")
            self._trace([t.roc if self._roc else t.precision_recall for t in report.traces])
        counts, positive = shown.model.confusion(), report.positive
        hits, actual = counts[positive, positive], counts[positive].sum()
        called, others = counts[:, positive].sum(), counts.sum() - actual
        recall = hits / actual if actual else math.nan
        if self._roc:
            place = ((called - hits) / others if others else math.nan, recall)
        else:
            place = (recall, hits / called if called else math.nan)
        self.dots.setData(pos=[place] if np.isfinite(place).all() else [])

    def _name_axes(self, recall: str) -> None:
        self.show_titles(*(("False-positive rate", recall) if self._roc else (recall, "Precision")))

    def _trace(self, curves: list[Curve | None]) -> None:
        for line, curve in zip(self.lines, curves, strict=True):
            if curve is None:
                line.setData([], [])
            elif self._roc:
                line.setData(*thinned(curve.x, curve.y))
            else:
                line.setData(*in_steps(curve.x, curve.y))
        self._band.setVisible(curves[0] is not None)
        if own := curves[0]:
            # At a recall of 0 nothing is called positive, so there is no precision to bound.
            start = 0 if self._roc else 1
            for edge, heights in zip(self._edges, (own.low, own.high), strict=True):
                edge.setData(own.band_x[start:], heights[start:])

    def _colour(self, theme: Theme) -> None:
        super()._colour(theme)
        self._band.setBrush(translucent(theme.accent, 0.18))


class GainsChart(Comparison):
    """What acting on the rows of highest score brings: the recall, or else the lift."""

    def __init__(self, appearance: Appearance, *, lift: bool) -> None:
        found = "how many times more than chance" if lift else "what share of the positive class"
        tip = f"Acting on the highest scores finds {found}. The dot is the present threshold."
        name = "Lift curve" if lift else "Gains curve"
        super().__init__(appearance, name, tip, (*NAMES[:2], "Chance"))
        self._lift = lift
        self._report: Report | None = None
        self.lines[-1].setData([0, 1], [int(lift), 1])
        percents = [[(tick / 100, f"{tick}%") for tick in (0, 25, 50, 75, 100)]]
        self.axis("bottom").setTicks(percents)
        self.axis("left").setTicks(None if lift else [percents[0][::2]])
        self.show_titles(_SHARE, "Lift")
        self.show_ranges((-0.02, 1.09), (-0.03, 1.08))
        appearance.watch(self._colour)

    def show_figures(self, shown: Evaluation, report: Report) -> None:
        if report is not self._report:
            self._report = report
            self._trace(report)
        counts = Counts.of(shown.model, report.positive)
        places = []
        if counts.called and counts.actual:
            height = counts.lift if self._lift else counts.hits / counts.actual
            places.append((counts.called / counts.rows, height))
        self.dots.setData(pos=places)
        if self._lift:
            lines = (line.getData()[1] for line in self.lines)
            top = np.concatenate([*lines, [height for _, height in places]]).max()
            self.show_ranges((-0.02, 1.09), (0, 1.1 * top))

    def _trace(self, report: Report) -> None:
        for line, traces in zip(self.lines[:2], report.traces, strict=False):
            if traces.gains is None:
                line.setData([], [])
            elif self._lift:
                line.setData(_LIFT_SHARES, np.interp(_LIFT_SHARES, *traces.gains) / _LIFT_SHARES)
            else:
                line.setData(*thinned(*traces.gains))
        up = "Lift for" if self._lift else "Recall of"
        self.show_titles(_SHARE, f"{up} {report.positive_name}")


class CalibrationChart(Comparison):
    def __init__(self, appearance: Appearance) -> None:
        tip = "Of the rows given about the same probability, the share that are positive."
        super().__init__(appearance, "Calibration", tip, (*NAMES[:2], "Perfect"))
        self.lines[-1].setData([0, 1], [0, 1])
        self._intervals = pg.PlotCurveItem(connect="pairs")
        self.box.addItem(self._intervals)
        self.show_titles("Predicted probability", "Observed share")
        appearance.watch(self._colour)

    def show_figures(self, shown: Evaluation, report: Report) -> None:
        for line, traces in zip(self.lines[:2], report.traces, strict=False):
            bins = traces.calibration
            line.setData([b.predicted for b in bins], [b.observed.value for b in bins])
        self.show_titles(f"Predicted probability of {report.positive_name}", "Observed share")
        own = report.traces[0].calibration
        self.dots.setData(pos=[(b.predicted, b.observed.value) for b in own])
        ends = [end for b in own for end in (b.observed.low, b.observed.high)]
        self._intervals.setData(np.repeat([b.predicted for b in own], 2), np.array(ends))

    def _colour(self, theme: Theme) -> None:
        super()._colour(theme)
        self._intervals.setPen(pen(theme.accent, theme.scale))
