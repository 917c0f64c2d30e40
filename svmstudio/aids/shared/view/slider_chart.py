"""A chart that is also a slider for what runs across it."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QKeyEvent, QMouseEvent

from svmstudio.aids.shared.view.diagram_chart import STEPS, DiagramChart
from svmstudio.gui.runtime.error_guard import guarded
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.session.editor import Editor


class SliderChart(DiagramChart):
    """A subclass says what the mouse and the arrow keys set. One drag is one step of undo."""

    def __init__(self, editor: Editor, appearance: Appearance, name: str, tip: str) -> None:
        super().__init__(editor, appearance, name, tip)
        self._pressed = False
        self.viewport().setCursor(Qt.CursorShape.SizeHorCursor)

    def move_to(self, x: float) -> None:
        raise NotImplementedError

    def move_by(self, steps: int) -> None:
        raise NotImplementedError

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.diagram.shapes:
            self._pressed = True
            self._editor.begin_drag()
            self.mouseMoveEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed:
            self.move_to(self.place_of(event).x())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._release()

    @guarded
    def hideEvent(self, event: QHideEvent) -> None:
        self._release()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in STEPS:
            self.move_by(STEPS[event.key()])
        else:
            event.ignore()

    def _release(self) -> None:
        if self._pressed:
            self._pressed = False
            self._editor.end_drag()
