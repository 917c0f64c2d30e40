"""Where a slice cuts the columns that are not on its axes."""

import math
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QWidget

from svmstudio.core.errors import SVMStudioError
from svmstudio.gui.runtime.error_guard import guarded
from svmstudio.gui.widgets.basic import (
    Choice,
    ElidedLabel,
    column_layout,
    described,
    order_tabs,
    plain_tip,
    scrolling,
    tool_button,
)
from svmstudio.gui.widgets.sliders import NumberField, Slider
from svmstudio.session.change import Change
from svmstudio.session.editor import Editor
from svmstudio.session.events import Events
from svmstudio.session.geometry.profile import Profile, cell_text
from svmstudio.session.views.viewing import Viewing

_MOST_COLUMNS = 60
_ROWS_IN_SIGHT = 5.5
_STEPS = 200


class _Name(ElidedLabel):
    """Shortened in the middle, since a table's names often begin alike."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self._name = name
        self.setToolTip(plain_tip(name))

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        middle = Qt.TextElideMode.ElideMiddle
        self.setText(self.fontMetrics().elidedText(self._name, middle, self.width()))


class HeldColumn(QWidget):
    """One line: a name, and a slider with its value or a choice of category."""

    def __init__(self, events: Events, viewing: Viewing, profile: Profile) -> None:
        super().__init__()
        self._profile = profile
        self._value = math.nan
        name = profile.axis.title
        self._hold = partial(viewing.hold, name)
        tip = f"The value of {name} on this slice. Changing it does not change the model."
        title = _Name(name)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 2, 0)
        layout.setSpacing(4)
        layout.addWidget(title, 6)
        if profile.axis.levels:
            self.choice = described(Choice(self._hold), name, tip)
            layout.addWidget(self.choice, 8)
            self.controls: tuple[QWidget, ...] = (self.choice,)
            return
        span = profile.high - profile.low
        self._steps = int(span) if profile.whole_numbers and 0 < span <= _STEPS else _STEPS
        self.slider = described(Slider(Qt.Orientation.Horizontal), name, tip)
        self.slider.setRange(0, self._steps)
        self.slider.setSingleStep(max(1, self._steps // 50))
        self.slider.setPageStep(max(1, self._steps // 10))
        self.slider.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.slider.setEnabled(span > 0)
        self.slider.valueChanged.connect(self._slide)
        self.field = described(NumberField(events, self._type), f"{name}, typed", tip)
        self.field.editingFinished.connect(self._show_text)  # in place of what was refused
        self._fit_field()
        self.field.setReadOnly(profile.axis.is_date)
        layout.addWidget(self.slider, 4)
        layout.addWidget(self.field)
        self.controls = self.slider, self.field

    def show_value(self, value: float) -> None:
        profile = self._profile
        if profile.axis.levels:
            self.choice.setPlaceholderText("(missing)")
            self.choice.offer(enumerate(profile.axis.levels), value)
            return
        self._value = value
        self._show_text()
        if profile.high > profile.low and not (math.isnan(value) or self.slider.isSliderDown()):
            share = (value - profile.low) / (profile.high - profile.low)
            self.slider.blockSignals(True)
            self.slider.setValue(round(self._steps * min(max(share, 0), 1)))
            self.slider.blockSignals(False)

    @guarded
    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange and not self._profile.axis.levels:
            self._fit_field()

    def _fit_field(self) -> None:
        widest = max(len(self._text(value)) for value in (self._profile.low, self._profile.high))
        digits = "0" * (7 if widest <= 7 else 10)
        self.field.setFixedWidth(self.fontMetrics().horizontalAdvance(digits) + 12)

    def _show_text(self) -> None:
        self.field.setText("" if math.isnan(self._value) else self._text(self._value))
        self.field.setCursorPosition(0)

    def _text(self, value: float) -> str:
        return cell_text(self._profile.axis, value, 6)

    def _slide(self, step: int) -> None:
        profile = self._profile
        stride = (profile.high - profile.low) / self._steps
        decimals = 0 if profile.whole_numbers else -math.floor(math.log10(stride))
        self._hold(round(profile.low + step * stride, decimals))

    def _type(self, value: float) -> None:
        if not math.isfinite(value):
            raise SVMStudioError(f"{self._profile.axis.title} must be a finite number.")
        self._hold(value)


class HeldColumns(QWidget):
    def __init__(self, editor: Editor, viewing: Viewing) -> None:
        super().__init__()
        self._editor, self._viewing = editor, viewing
        self.rows: dict[str, HeldColumn] = {}
        self._built_for: object = None
        self.title = ElidedLabel("muted")
        self.reset = tool_button(
            "Reset",
            "Reset the slice",
            "Hold each column at its median, or at its commonest category.",
            partial(viewing.pass_through, None),
        )
        self._area = scrolling(QWidget())
        self._area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        header = QHBoxLayout()
        header.addWidget(self.title, 1)
        header.addWidget(self.reset)
        layout = column_layout(self, spacing=0)
        layout.addLayout(header)
        layout.addWidget(self._area)
        editor.events.watch(Change.VIEW, self._show)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:  # as when the type changes size
            self._fit_height()
        return False

    def _show(self) -> None:
        viewing = self._viewing
        held = viewing.slice.held_and_read
        self.setVisible(bool(held) and viewing.lens.kind == "slice")
        if self.isHidden():
            return
        shown = {axis.title: held[axis] for axis in list(held)[:_MOST_COLUMNS]}
        if (wanted := (self._editor.document.source, list(shown))) != self._built_for:
            self._built_for = wanted
            self._build(list(shown))
        for name, value in shown.items():
            self.rows[name].show_value(value)
        some = f"{len(shown)} of {len(held):,} held" if len(held) > len(shown) else "Held"
        self.title.setText(f"{some} at (or click a point):")
        self.reset.setEnabled(bool(viewing.lens.held))

    def _build(self, names: list[str]) -> None:
        profiles, content = self._editor.document.source.profiles, QWidget()
        layout = column_layout(content, spacing=2)
        self.rows = {
            name: HeldColumn(self._editor.events, self._viewing, profiles[name]) for name in names
        }
        for row in self.rows.values():
            layout.addWidget(row)
        self._area.setWidget(content)
        order_tabs([self.reset, *(each for row in self.rows.values() for each in row.controls)])
        content.installEventFilter(self)
        self._fit_height()

    def _fit_height(self) -> None:
        if content := self._area.widget():
            pitch = (content.sizeHint().height() + 2) / len(self.rows)
            self._area.setFixedHeight(round(pitch * min(len(self.rows), _ROWS_IN_SIGHT)))
