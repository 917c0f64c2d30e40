"""The drawer's charts as figures. Each is built anew, out of sight and in the light theme."""

from collections.abc import Callable
from typing import TypeVar

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QObject, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QApplication, QGraphicsItem, QGraphicsPathItem, QSizePolicy

from svmstudio.gui.figures.formats import Encoding, Figure, Page, encode
from svmstudio.gui.widgets.charts import Chart, dress_legend
from svmstudio.gui.widgets.theme import Appearance

Shown = TypeVar("Shown", bound=Chart)
_MARGIN, _KEY_SAMPLE = 8, 40


class _Paper(Appearance):
    """Light, whatever the window's theme is, and with no say in that."""

    def _apply(self) -> None:
        pass


def chart_figure(build: Callable[[Appearance], Shown], fill: Callable[[Shown], None]) -> Figure:
    def figure(page: Page) -> Encoding:
        owner = QObject()
        chart = build(_Paper(owner))
        try:
            chart.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
            chart.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
            chart.resize(page.width - 2 * _MARGIN, page.height - 2 * _MARGIN)
            fill(chart)
            _move_key_below(chart)
            chart.show()
            # An axis learns how wide its labels are by painting them.
            for _ in range(3):
                QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
                chart.grab()
            _stroke_in_pixels(chart)
            # Plot items live on the GUI thread, and a chart has few of them.
            content = encode(page, lambda painter: _render(chart, painter))
        finally:
            chart.hide()
            chart.deleteLater()
        return lambda task: content

    return figure


def _move_key_below(chart: Chart) -> None:
    """In rows under the axis, where it covers no line and takes none of the plot's width."""
    grid = chart.grid
    for old in [item for item in chart.scene().items() if isinstance(item, pg.LegendItem)]:
        widths = [label.itemRect().width() + _KEY_SAMPLE for _, label in old.items]
        across = len(widths) if sum(widths) <= chart.width() else chart.width() // max(widths)
        key = pg.LegendItem(colCount=max(int(across), 1), horSpacing=8)
        for sample, label in old.items:
            key.addItem(sample.item, label.text)
        dress_legend(key, chart.theme, chart.theme.ink, 0.9)
        key.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        if old.parentLayoutItem() is not None:
            grid.removeItem(old)
        old.hide()
        grid.addItem(key, grid.rowCount(), 0, 1, 3, Qt.AlignmentFlag.AlignHCenter)


def _stroke_in_pixels(chart: Chart) -> None:
    """Redraw each line in the page's own coordinates, with a plain pen.

    A chart's pens ignore the axes' scale. Many SVG readers cannot do that, and would draw a line
    as thick as the plot, while a dense PNG would get hairlines.
    """
    box = chart.box

    def plain(original: QPen) -> QPen:
        copy = QPen(original)
        copy.setCosmetic(False)
        return copy

    def redraw(item: QGraphicsItem, path: QPainterPath, original: QPen) -> None:
        stroke = QGraphicsPathItem(item.mapToItem(box, path), box)
        stroke.setPen(plain(original))
        stroke.setOpacity(item.opacity())

    for item in chart.scene().items(Qt.SortOrder.AscendingOrder):
        if isinstance(item, pg.AxisItem):
            item.setPen(QPen(QColor(chart.theme.muted), 0.8))
            item.setTextPen(chart.theme.ink)
        elif isinstance(item, pg.ScatterPlotItem):
            item.setPen(None)
        elif isinstance(item, pg.PlotCurveItem):
            redraw(item, item.getPath(), item.opts["pen"])
            if item.opts["fillLevel"] is None:
                item.setPen(plain(item.opts["pen"]))  # for its sample in the legend
                item.setOpacity(0)
            else:
                item.setPen(None)
        elif isinstance(item, pg.InfiniteLine) and item.isVisible():
            (bottom, top), upright = box.viewRange()[1], QPainterPath()
            upright.moveTo(item.value(), bottom)
            upright.lineTo(item.value(), top)
            redraw(box.childGroup, upright, item.pen)
            item.hide()


def _render(chart: Chart, painter: QPainter) -> None:
    for item in chart.scene().items():
        if isinstance(item, pg.GraphicsItem):  # Otherwise dots are painted as pixmaps.
            item.setExportMode(True, {"antialias": True, "painter": painter})
    painter.setFont(chart.font())
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    source = QRectF(chart.viewport().rect())
    chart.scene().render(painter, source.translated(_MARGIN, _MARGIN), source)
