"""Controls for numbers: a typed field, and a slider with one."""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import Any

from PySide6.QtCore import QSignalBlocker, QSize, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QSlider, QStyle, QStyleOptionSlider, QWidget

from svmstudio.core.errors import SVMStudioError
from svmstudio.core.notation import plain
from svmstudio.core.phrases import quote
from svmstudio.core.settings import Setting, Span
from svmstudio.gui.widgets.basic import (
    ElidedLabel,
    TextField,
    column_layout,
    described,
    plain_label,
)
from svmstudio.gui.widgets.typed_number import as_float
from svmstudio.session.change import Change
from svmstudio.session.editor import Editor
from svmstudio.session.events import Events

# Less than a whole one, as a timer of a busy thread is late.
_FRAME_SHARE = 0.75


class NumberField(TextField):
    """Takes 0.5, 0,5, 5e-1 and 1/2 alike. What is refused is explained, and the old value returns.

    For a declared `setting` it takes whatever that reads, such as its words.
    """

    def __init__(
        self, events: Events, on_value: Callable[[Any], None], setting: Setting | None = None
    ) -> None:
        super().__init__()
        self._events, self._setting = events, setting
        self._on_value = on_value
        self._shown = ""
        self.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.editingFinished.connect(self._commit)

    def sizeHint(self) -> QSize:
        width = self.fontMetrics().horizontalAdvance("0.000123") + 12
        return QSize(width, super().sizeHint().height())

    def leaves_to_window(self, key: QKeyEvent) -> bool:
        """Home too, which resets a lesson's step."""
        return key.key() == Qt.Key.Key_Home or super().leaves_to_window(key)

    def show_value(self, value: object) -> None:
        if isinstance(value, int | float):
            text = f"{value:.6g}"
        else:
            text = self._setting.text_of(value) if self._setting else ""
        # A fit that arrives while the user types must not wipe the typing.
        if text != self._shown or not self.isModified():
            self._shown = text
            self.setText(text)

    def _commit(self) -> None:
        if not self.isModified():
            return
        typed = self.text().strip()
        self.setText(self._shown)
        try:
            self._on_value(self._read(typed))
        except SVMStudioError as error:
            self._events.report(error)

    def _read(self, typed: str) -> object:
        if self._setting:
            with suppress(SVMStudioError):
                return self._setting.value_of(typed)
        if math.isnan(number := as_float(typed)):
            raise SVMStudioError(f"{quote(typed)} is not a number.")
        return number


class Slider(QSlider):
    """Goes straight to where it is pressed, and drags from there.

    It moves about once in a frame of the screen: a mouse reports far more often, and each value
    costs a fit that nobody would see.
    """

    def __init__(self, orientation: Qt.Orientation) -> None:
        super().__init__(orientation)
        self._pointer: int | None = None  # where it has moved since the handle did
        self._frame = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._frame.timeout.connect(self._follow_pointer)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            width = self._handle_width()
            handle = QStyle.sliderPositionFromValue(
                0, self.maximum(), self.value(), self.width() - width
            )
            if not 0 <= event.position().x() - handle <= width:
                self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            self._pointer = round(event.position().x())
            if not self._frame.isActive():
                self._follow_pointer()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._follow_pointer()
        self._frame.stop()
        self.setSliderDown(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling the panel must not change the model

    def _follow_pointer(self) -> None:
        pointer, self._pointer = self._pointer, None
        if pointer is not None and self.isSliderDown():
            self._frame.start(round(_FRAME_SHARE * 1000 / self.screen().refreshRate()))
            width = self._handle_width()
            place, room = pointer - width // 2, self.width() - width
            self.setValue(QStyle.sliderValueFromPosition(0, self.maximum(), place, room))

    def _handle_width(self) -> int:
        option = QStyleOptionSlider()
        self.initStyleOption(option)
        slider, handle = QStyle.ComplexControl.CC_Slider, QStyle.SubControl.SC_SliderHandle
        return self.style().subControlRect(slider, option, handle, self).width()


class NumberSlider(QWidget):
    """A title and a typed value above a slider. One drag of it is one step of undo.

    The words of a `setting` have stops before the numbers. One that is the last value to be
    tried in a search means no limit, and comes after them.
    """

    def __init__(
        self,
        editor: Editor,
        name: str,
        tip: str,
        span: Span,
        on_value: Callable[[Any], None],
        setting: Setting | None = None,
    ) -> None:
        super().__init__()
        self.span = span
        words = [*setting.words.values()] if setting else []
        self._unlimited = [word for word in words if setting and word in setting.tried[-1:]]
        room = range(max(1, span.steps // 14))
        before = [word for word in words if word not in self._unlimited for _ in room]
        self.stops = [*before, *_numbers(span), *(word for word in self._unlimited for _ in room)]
        self._first_number = len(before)
        self._on_value = on_value
        self.title = plain_label()
        self.note = ElidedLabel("muted")
        self.field = NumberField(editor.events, self._accept, setting)
        self.slider = Slider(Qt.Orientation.Horizontal)
        editor.events.watch(Change.NOTATION, lambda: self._show_name(plain(name), tip))
        self.slider.setRange(0, len(self.stops) - 1)
        self.slider.setSingleStep(max(1, span.steps // 70))
        self.slider.setPageStep(max(1, span.steps // 7))
        self.slider.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.slider.sliderPressed.connect(editor.begin_drag)
        self.slider.sliderReleased.connect(editor.end_drag)
        self.slider.valueChanged.connect(self._take_stop)
        self.setToolTip(self.slider.toolTip())
        editor.events.watch(Change.PLANE, lambda: self.slider.setSliderDown(False))

        self._header = QHBoxLayout()
        self._header.setSpacing(6)
        self._header.addWidget(self.title)
        self._header.addWidget(self.note, 1)
        self._header.addWidget(self.field)
        layout = column_layout(self, spacing=0)
        layout.addLayout(self._header)
        layout.addWidget(self.slider)

    def add_option(self, option: QWidget) -> None:
        self._header.insertWidget(2, option)

    def show_value(self, value: object) -> None:
        self.field.show_value(value)
        if self._unlimited:
            self.note.setText("(no limit)" if value in self._unlimited else "")
        if self.slider.isSliderDown() or self.stops[self.slider.value()] == value:
            return
        with QSignalBlocker(self.slider):
            if isinstance(value, int | float):
                self.slider.setValue(self._first_number + self.span.step(value))
            elif value in self._unlimited:
                self.slider.setValue(self.slider.maximum())
            elif value in self.stops:
                self.slider.setValue(self.stops.index(value))

    def _show_name(self, name: str, tip: str) -> None:
        self.title.setText(name)
        described(self.field, f"{name}, typed", tip)
        described(self.slider, name, tip)

    def _take_stop(self, step: int) -> None:
        if self.slider.isSliderDown():  # Then its panel lags behind.
            self.field.show_value(self.stops[step])
        self._accept(self.stops[step])

    def _accept(self, value: object) -> None:
        if self.span.whole and isinstance(value, float) and value % 1 == 0:
            value = int(value)
        self._on_value(value)


@lru_cache(maxsize=64)
def _numbers(span: Span) -> tuple[float, ...]:
    return tuple(map(span.value, range(span.steps + 1)))
