"""The base of the plot's own items."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGraphicsRectItem

from svmstudio.session.geometry.view import Points


class ViewItem(QGraphicsRectItem):
    """An item that may draw anywhere in the view, whose Axes keep its rectangle.

    Qt asks for that dozens of times in a frame. An answer from Python would each time take the GIL
    from the solver. For the same reason an item is hidden while it has nothing to draw.
    """

    def __init__(self) -> None:
        super().__init__()
        self.setPen(Qt.PenStyle.NoPen)
        self.hide()


def use_pixels(painter: QPainter) -> Callable[[Points], Points]:
    """Switch the painter to pixels, and return the map from the plane to them.

    Qt's rasteriser loses coordinates as large as timestamps, so items do this step themselves.
    """
    to_screen = painter.transform()
    scale, shift = (to_screen.m11(), to_screen.m22()), (to_screen.dx(), to_screen.dy())
    painter.resetTransform()
    return lambda points: points * scale + shift
