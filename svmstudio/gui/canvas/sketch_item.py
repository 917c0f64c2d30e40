"""Draws the teaching aids' sketches on the canvas."""

from PySide6.QtGui import QPainter

from svmstudio.gui.canvas.sketch_painting import paint_shapes
from svmstudio.gui.canvas.view_item import ViewItem, use_pixels
from svmstudio.gui.runtime.error_guard import guarded
from svmstudio.gui.widgets.theme import LIGHT, Theme
from svmstudio.session.aids.sketch import Shape


class SketchItem(ViewItem):
    def __init__(self, kinds: tuple[type, ...]) -> None:
        super().__init__()
        self.kinds = kinds
        self.shapes: list[Shape] = []
        self._theme = LIGHT

    def show_shapes(self, shapes: list[Shape], theme: Theme) -> None:
        self.shapes, self._theme = shapes, theme
        self.update()

    @guarded
    def paint(self, painter: QPainter, *_: object) -> None:
        if self.shapes:
            room = painter.transform().mapRect(self.boundingRect())
            painter.setFont(self.getViewWidget().font())
            paint_shapes(painter, self.shapes, self.kinds, use_pixels(painter), room, self._theme)
