"""Where one plot of a figure lies in its cell, with the heading and the axes around it."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPainterPath, QPen

from svmstudio.gui.canvas.axis import AxisItem
from svmstudio.gui.figures.formats import WRAPPED, Page, small_font
from svmstudio.gui.widgets.theme import LIGHT
from svmstudio.session.geometry.view import Axis, Plane, Points, Range, Viewport

_MARGIN, _TICK, _LEAST_SIDE = 12, 4, 40


class Frame:
    """Made on the GUI thread, which finds the ticks, and painted on any.

    It leaves room `above` for a heading, and shows nothing beyond `within`: the plot is made
    smaller instead.
    """

    def __init__(
        self,
        cell: QRectF,
        plane: Plane,
        ranges: tuple[Range, Range],
        above: float,
        within: Viewport | None = None,
    ) -> None:
        self._cell, self._axes = cell, plane.axes
        self.inset = 0.0
        self._font = small_font()
        metrics = QFontMetricsF(self._font)
        self._line = line = metrics.height() + 3
        self.area = cell.adjusted(0, above + 4, -_MARGIN, -line - _TICK)
        self.area.setHeight(max(self.area.height(), _LEAST_SIDE))
        # The labels on the left take room from the plot, whose ranges decide the labels.
        for _ in range(2):
            self._fit(ranges, plane.equal_axes)
            labels = (text for _, text in self._ticks[1])
            widest = max(map(metrics.horizontalAdvance, labels), default=0)
            self.area.setLeft(cell.left() + widest + 2 * _TICK + 2)
        self._fit(ranges, plane.equal_axes)
        if within is not None:
            self._crop(within)

    def to_pixels(self, points: Points) -> Points:
        """In float64, before Qt sees them: its files keep too few digits for a timestamp."""
        (left, right), (bottom, top), area = self.viewport.x, self.viewport.y, self.area
        scale = area.width() / (right - left), area.height() / (bottom - top)
        pixels: Points = (points - (left, top)) * scale + (area.left(), area.top())
        return pixels

    def cover_margins(self, painter: QPainter, page: Page) -> None:
        """Paint over all that lies outside the plot. An SVG file cannot clip."""
        margins = QPainterPath()
        margins.addRect(QRectF(-1, -1, page.width + 2, page.height + 2))
        margins.addRect(self.area)
        painter.fillPath(margins, QColor(LIGHT.canvas))

    def paint(self, painter: QPainter, heading: Sequence[str]) -> None:
        area, line, metrics = self.area, self._line, QFontMetricsF(self._font)
        painter.setFont(self._font)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(QColor(LIGHT.muted), 0.8))
        painter.drawRect(area)
        free_from = 0.0
        for value, text in self._ticks[0]:
            x, half = self.to_pixels(np.full(2, value))[0], metrics.horizontalAdvance(text) / 2
            painter.drawLine(QPointF(x, area.bottom()), QPointF(x, area.bottom() + _TICK))
            if free_from <= x - half and x + half <= self._cell.right() + _MARGIN:
                painter.drawText(QPointF(x - half, area.bottom() + line), text)
                free_from = x + half + 6
        for value, text in self._ticks[1]:
            y = self.to_pixels(np.full(2, value))[1]
            painter.drawLine(QPointF(area.left() - _TICK, y), QPointF(area.left(), y))
            left = area.left() - 2 * _TICK - metrics.horizontalAdvance(text)
            painter.drawText(QPointF(left, y + metrics.capHeight() / 2), text)
        painter.setPen(QColor(LIGHT.ink))
        place = self._cell.adjusted(_MARGIN, 0, 0, 0)
        place.moveTop(area.top() - heading_height(heading, self._cell.width()) - 4)
        for index, text in enumerate(heading):
            painter.setFont(small_font(bold=not index))
            painter.drawText(place, WRAPPED, text)
            place.setTop(painter.boundingRect(place, WRAPPED, text).bottom())

    def _crop(self, within: Viewport) -> None:
        mine = np.array([self.viewport.x, self.viewport.y])
        kept = np.array([np.clip(mine[0], *within.x), np.clip(mine[1], *within.y)])
        across, up = (np.ptp(kept, axis=1) / np.ptp(mine, axis=1)).tolist()
        if not across or not up:
            return
        larger, area = max(across, up), self.area
        width, height = area.width() * across / larger, area.height() * up / larger
        self.inset = (area.width() - width) / 2
        top = area.top() + (area.height() - height) / 2
        self.area = QRectF(area.left() + self.inset, top, width, height)
        self._fit((tuple(kept[0]), tuple(kept[1])), equal_axes=False)

    def _fit(self, ranges: tuple[Range, Range], equal_axes: bool) -> None:
        size = np.array([self.area.width(), self.area.height()])
        centres, halves = np.mean(ranges, axis=1), np.ptp(ranges, axis=1) / 2
        if equal_axes:
            halves = size * (halves / size).max()
        (left, bottom), (right, top) = (centres - halves).tolist(), (centres + halves).tolist()
        self.viewport = Viewport((left, right), (bottom, top), *map(round, size.tolist()))
        self._ticks = (
            _ticks("bottom", self._axes[0], self.viewport.x, size[0]),
            _ticks("left", self._axes[1], self.viewport.y, size[1]),
        )


def heading_height(heading: Sequence[str], width: float) -> float:
    """Its first line is bold, and none is cut off."""
    room = QRectF(0, 0, width - _MARGIN, 1e4)
    return sum(
        QFontMetricsF(small_font(bold=not index)).boundingRect(room, WRAPPED, text).height()
        for index, text in enumerate(heading)
    )


def _ticks(
    side: Literal["left", "bottom"], axis: Axis, span: Range, length: float
) -> list[tuple[float, str]]:
    if not axis.title:
        return []
    item = AxisItem(side)
    item.show_axis(axis)
    item.setStyle(maxTickLevel=0)
    item.setTickDensity(1.5)
    spacing, values = item.tickValues(*span, length)[0]
    texts = (" ".join(text.split()) for text in item.tickStrings(values, 1, spacing))
    return [(v, text) for v, text in zip(values, texts, strict=True) if span[0] <= v <= span[1]]
