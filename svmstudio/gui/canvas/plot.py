"""The axes and their ranges: where the plane lies on the screen."""

import html
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor

from svmstudio.gui.canvas.axis import AxisItem
from svmstudio.gui.widgets.axes import SIDES, Axes
from svmstudio.gui.widgets.theme import Theme
from svmstudio.session.geometry.view import Axis, Plane, Points, Range, Viewport, ranges_around

_HEIGHT_FOR_TITLES = 340


class Plot(Axes):
    def __init__(self) -> None:
        super().__init__({side: AxisItem(side) for side in SIDES})
        self._plane: Plane | None = None
        self._theme: Theme | None = None
        self._labelled: object = None
        self._titles_allowed = True
        self._names = {"x1": "", "x2": ""}
        self._framed: tuple[Range, Range] | None = None
        self.box.sigResized.connect(self._keep_framed)
        self.sigDeviceRangeChanged.connect(lambda *_: self._label_axes())
        self.grid.setContentsMargins(4, 2, 14, 4)
        for axis in map(self.axis, SIDES):
            axis.setStyle(tickTextOffset=4)
            axis.setTickDensity(1.5)

    def show_plane(self, plane: Plane) -> None:
        self._plane = plane
        self.box.setAspectLocked(plane.equal_axes)
        self.axis("left").setVisible(bool(plane.axes[1].title))
        for side, axis in zip(SIDES, self._axes(plane), strict=True):
            self.axis(side).show_axis(axis)
        self._label_axes()

    def show_theme(self, theme: Theme) -> None:
        self._theme = theme
        self.dress(theme)
        self.box.setBorder(QColor(theme.rule))
        for side in SIDES:
            self.axis(side).allow_narrowing()
        self._label_axes()

    def allow_titles(self, allowed: bool) -> None:
        self._titles_allowed = allowed
        self._label_axes()

    def name_axes(self, across: str, up: str) -> None:
        """What a drawing's two columns stand for. Two names show even where titles do not."""
        if (names := {"x1": across, "x2": up}) != self._names:
            self._names = names
            if self._plane:
                self.show_plane(self._plane)

    def frame(self, points: Points, *, strays: bool) -> None:
        """Show these points, at any size of the window, until the user pans or zooms."""
        self._framed = ranges_around(points, strays=strays)
        self.axis("left").allow_narrowing()
        self._keep_framed()

    def show_ranges(self, ranges: tuple[Range, Range]) -> None:
        """As if the user had zoomed to them."""
        self._framed = None
        self.box.setRange(xRange=ranges[0], yRange=ranges[1], padding=0)

    def zoom(self, factor: float, around: QPointF | None = None) -> None:
        ranges = np.array(self.box.viewRange())
        spans = np.ptp(ranges, axis=1) / factor
        # Stop before float64 runs out of digits or of range.
        if factor > 1 and (spans < np.maximum(1e-11 * np.abs(ranges).max(axis=1), 1e-100)).any():
            return
        if factor < 1 and spans.max() > 1e100:
            return
        centre = None if around is None else QPointF(*self.to_plane(around))
        self._framed = None
        self.box.scaleBy((1 / factor, 1 / factor), center=centre)

    def pan(self, pixels: QPointF) -> None:
        across, up = self.pixel_size * (-pixels.x(), -pixels.y())
        self._framed = None
        self.box.translateBy(x=across, y=up)

    @property
    def magnification(self) -> float:
        return self._theme.scale if self._theme else 1.0

    @property
    def area(self) -> QRectF:
        """The part of the widget inside the axes."""
        return QRectF(self.box.mapRectToScene(self.box.rect()))

    @property
    def visible(self) -> Viewport:
        (left, right), (bottom, top) = self.box.viewRange()
        size = self.area.size().toSize()
        return Viewport((left, right), (bottom, top), max(size.width(), 1), max(size.height(), 1))

    @property
    def wanted_ranges(self) -> tuple[Range, Range]:
        """What a picture of any other shape must hold."""
        return self._framed or (self.visible.x, self.visible.y)

    @property
    def pixel_size(self) -> Points:
        """How far one pixel to the right and one down go in the plane."""
        (left, right), (bottom, top) = self.box.viewRange()
        width, height = max(self.area.width(), 1), max(self.area.height(), 1)
        return np.array([(right - left) / width, (bottom - top) / height])

    def count_outside(self, points: Points) -> int:
        low, high = np.transpose(self.box.viewRange())
        return int(((points < low) | (points > high)).any(axis=1).sum())

    def to_plane(self, pixel: QPointF) -> Points:
        (left, _), (_, top) = self.box.viewRange()
        offset = pixel - self.area.topLeft()
        place: Points = self.pixel_size * (offset.x(), offset.y()) + (left, top)
        return place

    def to_pixels(self, points: Points) -> Points:
        (left, _), (_, top) = self.box.viewRange()
        corner = self.area.topLeft()
        pixels: Points = (points - (left, top)) / self.pixel_size + (corner.x(), corner.y())
        return pixels

    def _axes(self, plane: Plane) -> list[Axis]:
        return [replace(a, title=self._names.get(a.title) or a.title) for a in plane.axes]

    def _keep_framed(self) -> None:
        if self._framed is not None:
            self.box.setRange(xRange=self._framed[0], yRange=self._framed[1], padding=0)

    def _label_axes(self) -> None:
        if self._plane is None or self._theme is None:
            return
        axes, lengths = self._axes(self._plane), (self.width(), self.height())
        # A drawing's say little, and a low plot needs the room.
        is_low = self._plane.equal_axes and self.height() < _HEIGHT_FOR_TITLES * self._theme.scale
        titled = (self._titles_allowed or all(self._names.values())) and not is_low
        if (wanted := (axes, titled, self._theme, lengths)) == self._labelled:
            return
        self._labelled = wanted
        for side, axis, length in zip(SIDES, axes, lengths, strict=True):
            item, elide = self.axis(side), Qt.TextElideMode.ElideRight
            if not (titled and axis.title):
                item.showLabel(False)
            else:
                title = self.fontMetrics().elidedText(axis.title, elide, length - 60)
                size = f"{self._theme.font().pointSizeF()}pt"
                item.setLabel(html.escape(title), color=self._theme.ink, **{"font-size": size})
                item.resizeEvent()  # pyqtgraph centres a label only when the axis is resized
