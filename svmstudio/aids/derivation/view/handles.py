"""What moves a handle of the Derivation page: a chart to drag in, and a slider."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QWidget

from svmstudio.aids.shared.view.base import View, in_a_row
from svmstudio.aids.shared.view.diagram_chart import DiagramChart
from svmstudio.core.settings import Span
from svmstudio.gui.widgets.basic import ARROWS, described, plain_label
from svmstudio.gui.widgets.sliders import Slider

Move = Callable[[float, float], None]


class DragChart(DiagramChart):
    """`on_place` gets the pointer in the axes' units, and `on_step` a key's way right and up."""

    def __init__(self, view: View, name: str, tip: str, on_place: Move, on_step: Move) -> None:
        super().__init__(view.workspace.editor, view.appearance, name, tip)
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


class SpanSlider(QWidget):
    """A slider after its title."""

    def __init__(self, title: str, tip: str, span: Span, on_value: Callable[[float], None]) -> None:
        super().__init__()
        self.span = span
        self.slider = described(Slider(Qt.Orientation.Horizontal), title, tip)
        self.slider.setRange(0, span.steps)
        self.slider.valueChanged.connect(lambda step: on_value(span.value(step)))
        self.slider.setFixedWidth(20 * self.fontMetrics().horizontalAdvance("x"))
        in_a_row(plain_label(title), self.slider, parent=self).setContentsMargins(0, 0, 10, 0)

    def show_value(self, value: float) -> None:
        with QSignalBlocker(self.slider):
            self.slider.setValue(self.span.step(value))

    def chart(self, view: View, name: str, tip: str) -> DragChart:
        """One whose first axis is this slider's value."""
        slider = self.slider
        return DragChart(
            view,
            name,
            tip,
            lambda x, y: slider.setValue(self.span.step(x)),
            lambda right, up: slider.setValue(slider.value() + round(right + up)),
        )
