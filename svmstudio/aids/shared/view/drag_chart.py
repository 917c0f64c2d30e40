"""A chart in which the mouse and the arrow keys set something that is not in the Document."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent

from svmstudio.aids.shared.view.base import View
from svmstudio.aids.shared.view.controls import SpanSlider
from svmstudio.aids.shared.view.diagram_chart import DiagramChart
from svmstudio.gui.widgets.basic import ARROWS
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.session.editor import Editor

Move = Callable[[float, float], None]


class DragChart(DiagramChart):
    """`on_place` gets the pointer in the axes' units, and `on_step` a key's way right and up."""

    def __init__(
        self,
        editor: Editor,
        appearance: Appearance,
        name: str,
        tip: str,
        on_place: Move,
        on_step: Move,
    ) -> None:
        super().__init__(editor, appearance, name, tip)
        self._on_place, self._on_step = on_place, on_step
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton and self.diagram.shapes:
            place = self.place_of(event)
            self._on_place(place.x(), place.y())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (arrow := ARROWS.get(event.key())) is not None and self.diagram.shapes:
            self._on_step(arrow.x(), -arrow.y())
        else:
            event.ignore()


def chart_of_slider(view: View, slider: SpanSlider, name: str, tip: str) -> DragChart:
    """Its first axis is the slider's value."""
    return DragChart(
        view.workspace.editor,
        view.appearance,
        name,
        tip,
        lambda x, y: slider.setValue(slider.span.step(x)),
        lambda right, up: slider.setValue(slider.value() + round(right + up)),
    )
