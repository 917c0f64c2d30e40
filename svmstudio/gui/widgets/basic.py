"""Qt's own controls and layouts, set up as the whole window wants them."""

import html
from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import Any, TypeVar

from PySide6.QtCore import QEvent, QObject, QPointF, QSize, Qt
from PySide6.QtGui import QFont, QKeyEvent, QKeySequence, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QComboBox,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from svmstudio.gui.runtime.error_guard import guarded
from svmstudio.gui.widgets.theme import TONES

Widget = TypeVar("Widget", bound=QWidget)
# Where each arrow key leads on the screen.
ARROWS: dict[int, QPointF] = {
    Qt.Key.Key_Left: QPointF(-1, 0),
    Qt.Key.Key_Right: QPointF(1, 0),
    Qt.Key.Key_Up: QPointF(0, -1),
    Qt.Key.Key_Down: QPointF(0, 1),
}


def described(widget: Widget, name: str, tip: str) -> Widget:
    """Give a control its accessible name and its tooltip."""
    widget.setAccessibleName(name)
    widget.setAccessibleDescription(tip)
    widget.setToolTip(plain_tip(tip))
    return widget


def plain_tip(text: str) -> str:
    """Tooltips guess whether text is HTML, so make it HTML that shows as typed."""
    return f"<qt>{html.escape(text)}</qt>"


def set_tone(widget: QWidget, tone: str) -> None:
    """Colour a label or a card by meaning: one of `TONES`."""
    if widget.property("tone") != tone:
        widget.setProperty("tone", tone)
        if isinstance(widget, QLabel):
            widget.setForegroundRole(TONES[tone])
        widget.update()


def plain_label(text: str = "", *, tone: str = "", wrap: bool = False) -> QLabel:
    label = QLabel()
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setText(text)
    set_tone(label, tone)
    if wrap:
        label.setWordWrap(True)
        label.setMinimumWidth(1)  # one long word must not widen the panel
    return label


def tool_button(text: str, name: str, tip: str, on_press: Callable[[], None]) -> QToolButton:
    """A flat one, as in a strip under the canvas."""
    button = described(QToolButton(), name, tip)
    button.setText(text)
    button.clicked.connect(lambda: on_press())
    return button


def push_button(title: str, tip: str, on_press: Callable[[], object]) -> QPushButton:
    button = described(QPushButton(title), title.replace("&", "").rstrip("…"), tip)
    button.setAutoDefault(False)  # In a dialog, Enter belongs to the field that is typed in.
    button.clicked.connect(lambda: on_press())
    return button


def retitle(button: QPushButton, title: str) -> None:
    """A screen reader says what the button now shows. `title` may hold a user's text."""
    button.setText(title.replace("&", "&&"))
    button.setAccessibleName(title.rstrip("…"))


def say(label: QLabel, text: str) -> None:
    """A label with nothing to say takes no room."""
    label.setText(text)
    label.setVisible(bool(text))


def emphasised(widget: Widget, *, heading: bool = False) -> Widget:
    font = widget.font()
    font.setWeight(QFont.Weight.DemiBold)
    widget.setFont(font)
    if heading:
        TypeSize(widget, 1.1)
    return widget


class TypeSize(QObject):
    """Keeps the type in `widget` at `factor` times the size of its parent's."""

    def __init__(self, widget: QWidget, factor: float) -> None:
        super().__init__(widget)
        self._widget = widget
        widget.installEventFilter(self)
        self.scale_to(factor)

    def scale_to(self, factor: float) -> None:
        self._factor = factor
        if parent := self._widget.parentWidget():
            parent.installEventFilter(self)
            font = self._widget.font()
            font.setPointSizeF(factor * parent.font().pointSizeF())
            self._widget.setFont(font)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.FontChange, QEvent.Type.ParentChange):
            self.scale_to(self._factor)
        return False


def column_layout(widget: QWidget, spacing: int = 6) -> QVBoxLayout:
    layout = QVBoxLayout(widget)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    return layout


def form_layout(widget: QWidget | None = None) -> QFormLayout:
    layout = QFormLayout(widget)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setVerticalSpacing(5)
    layout.setHorizontalSpacing(8)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    return layout


def control_row(*widgets: QWidget) -> QHBoxLayout:
    """The controls along the top of a page."""
    layout = QHBoxLayout()
    layout.setContentsMargins(10, 6, 10, 5)
    layout.setSpacing(6)
    for widget in widgets:
        layout.addWidget(widget)
    return layout


def labelled(text: str, control: QWidget) -> tuple[QLabel, QWidget]:
    label = plain_label(text)
    label.setBuddy(control)
    return label, control


def order_tabs(widgets: Iterable[QWidget]) -> None:
    """Tab goes through those that take the focus in this order, and not as they were made."""
    stops = (each for each in widgets if each.focusPolicy() & Qt.FocusPolicy.TabFocus)
    for first, second in pairwise(stops):
        QWidget.setTabOrder(first, second)


def show_title(window: QWidget, title: str) -> None:
    # Qt takes "[*]" for the place of its modified mark, unless it is doubled.
    window.setWindowTitle(title.replace("[*]", "[*][*]"))


def scrolling(content: QWidget, area: QScrollArea | None = None) -> QScrollArea:
    """`content` fills the width, and scrolls when it is too tall."""
    area = area or QScrollArea()
    area.setWidget(content)
    area.setWidgetResizable(True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return area


class SideColumn(QScrollArea):
    """Panels one above the other, which scroll when they are too tall."""

    def __init__(self, *panels: QWidget) -> None:
        super().__init__()
        content = QWidget()
        self.rows = column_layout(content, spacing=14)
        self.rows.setContentsMargins(12, 10, 12, 10)
        self.rows.addStretch()
        scrolling(content, self)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        for place, panel in enumerate(panels):
            self.take(panel, place)

    def take(self, panel: QWidget, place: int) -> None:
        """From wherever it is. One that was hidden stays so."""
        if self.rows.indexOf(panel) != place:
            self.rows.insertWidget(place, panel)


class Panel(QWidget):
    """A titled section of a side column."""

    def __init__(self, title: str) -> None:
        super().__init__()
        self.body = column_layout(self)
        self.heading = emphasised(plain_label(title, wrap=True), heading=True)
        self.body.addWidget(self.heading)


class ElidedLabel(QLabel):
    """One line of plain text that never changes the layout around it."""

    def __init__(self, tone: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        set_tone(self, tone)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height() + 4)

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, area.width())
        with QPainter(self) as painter:
            painter.drawText(area, self.alignment() | Qt.TextFlag.TextSingleLine, text)


class Choice(QComboBox):
    """A drop-down of values. Only the user's own choices reach `on_choice`."""

    def __init__(self, on_choice: Callable[[Any], None]) -> None:
        super().__init__()
        self._options: list[tuple[object, str]] = []
        self._on_choice = on_choice
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(6)
        self.setMaxVisibleItems(20)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.activated.connect(self._choose)
        self._shown: object = None

    def offer(self, options: Iterable[tuple[object, str]], current: object) -> None:
        """Show these (value, title) pairs."""
        options = list(options)
        if options != self._options:
            self._options = options
            self.clear()
            self.addItems([title for _, title in options])
        values = [value for value, _ in options]
        self._shown = current
        self.setCurrentIndex(values.index(current) if current in values else -1)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling the panel must not change the model

    def _choose(self, index: int) -> None:
        if self._options[index][0] != self._shown:
            self._on_choice(self._options[index][0])


class TextField(QLineEdit):
    """A line edit that leaves Undo and Redo to the window unless it is being typed in."""

    def leaves_to_window(self, key: QKeyEvent) -> bool:
        return any(map(key.matches, (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo)))

    def event(self, event: QEvent) -> bool:
        if (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.ShortcutOverride
            and not self.isModified()
            and self.leaves_to_window(event)
        ):
            event.ignore()
            return False
        return super().event(event)
