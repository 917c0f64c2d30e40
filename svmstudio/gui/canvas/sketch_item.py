"""Draws the teaching aids' sketches on the canvas."""

from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from svmstudio.gui.canvas.sketch_painting import paint_shapes
from svmstudio.gui.canvas.view_item import ViewItem, use_pixels
from svmstudio.gui.runtime.error_guard import guarded
from svmstudio.gui.widgets.theme import LIGHT, Theme
from svmstudio.session.aids.sketch import Shape


class SketchItem(ViewItem):
    def __init__(self, view: QWidget, kinds: tuple[type, ...]) -> None:
        super().__init__()
        self._view, self.kinds = view, kinds
        self.shapes: list[Shape] = []
        self._theme = LIGHT

    def show_shapes(self, shapes: list[Shape], theme: Theme) -> None:
        self.shapes, self._theme = shapes, theme
        self.setVisible(any(type(shape) in self.kinds for shape in shapes))
        self.update()

    @guarded
    def paint(self, painter: QPainter, *_: object) -> None:
        room = painter.transform().mapRect(self.boundingRect())
        painter.setFont(self._view.font())
        paint_shapes(painter, self.shapes, self.kinds, use_pixels(painter), room, self._theme)
