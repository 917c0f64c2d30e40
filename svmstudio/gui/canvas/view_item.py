"""The base of the plot's own items."""

from collections.abc import Callable

import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from svmstudio.workspace.view import Points


class ViewItem(pg.GraphicsObject):
    """An item that may draw anywhere in the view, and has no say in its range."""

    def boundingRect(self) -> QRectF:
        box = self.getViewBox()
        return QRectF(box.viewRect()) if isinstance(box, pg.ViewBox) else QRectF()

    def viewTransformChanged(self) -> None:
        super().viewTransformChanged()
        self.prepareGeometryChange()
        self.update()


def use_pixels(painter: QPainter) -> Callable[[Points], Points]:
    """Switch the painter to pixels, and return the map from the plane to them.

    Qt's rasteriser loses coordinates as large as timestamps, so items do this step themselves.
    """
    to_screen = painter.transform()
    scale, shift = (to_screen.m11(), to_screen.m22()), (to_screen.dx(), to_screen.dy())
    painter.resetTransform()
    return lambda points: points * scale + shift
