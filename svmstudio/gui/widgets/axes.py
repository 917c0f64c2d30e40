"""The base of the canvas and of every chart."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtWidgets import QGraphicsRectItem

from svmstudio.gui.widgets.theme import Theme

SIDES = ("bottom", "left")


class Axes(pg.GraphicsView):  # type: ignore[misc]
    """A `box` with fixed ranges and two axes, in the cells of `grid`. Row 0 is for a heading.

    pyqtgraph's PlotWidget takes three times as long to make, for menus, buttons and more axes.
    """

    def __init__(self, axes: dict[str, Any] | None = None) -> None:
        super().__init__()
        self.box = pg.ViewBox(enableMenu=False, enableMouse=False)
        self.box.disableAutoRange()
        self.grid = self.centralLayout
        self.grid.setSpacing(0)
        self.grid.addItem(self.box, 1, 1)
        self.grid.setRowStretchFactor(1, 100)
        self.grid.setColumnStretchFactor(1, 100)
        self._axis_items = {side: (axes or {}).get(side) or pg.AxisItem(side) for side in SIDES}
        for axis, cell in zip(self._axis_items.values(), ((2, 1), (1, 0)), strict=True):
            axis.enableAutoSIPrefix(False)
            axis.setStyle(maxTickLevel=0, tickLength=4, tickAlpha=255)
            axis.setZValue(0.5)
            axis.linkToView(self.box)
            self.grid.addItem(axis, *cell)
        self._covering: list[QGraphicsRectItem] = []
        self.box.sigRangeChanged.connect(self._cover_box)
        self.box.sigTransformChanged.connect(self._cover_box)

    def add_covering(self, *items: QGraphicsRectItem) -> None:
        """Items whose rectangle is always that of the ranges."""
        for item in items:
            item.setParentItem(self.box.childGroup)
            item.setRect(self.box.viewRect())
        self._covering += items

    def axis(self, side: str) -> Any:
        return self._axis_items[side]

    def dress(self, theme: Theme) -> None:
        self.setBackground(theme.canvas)
        for axis in self._axis_items.values():
            axis.setPen(theme.rule)
            axis.setTextPen(theme.muted)
            axis.setTickFont(theme.font())
        # The axis leaves room for only four fifths of its title, so large type needs a margin.
        self.axis("left").label.document().setDocumentMargin(4 * theme.scale**2)

    def _cover_box(self) -> None:
        ranges = self.box.viewRect()
        for item in self._covering:
            item.setRect(ranges)
