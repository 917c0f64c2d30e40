"""Controls that change one field of an aid's settings."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox

from svmstudio.aids.shared.machines import machine_names, or_first
from svmstudio.core.settings import Span
from svmstudio.gui.widgets.basic import Choice, described
from svmstudio.gui.widgets.sliders import Slider
from svmstudio.learners.predictor import Predictor
from svmstudio.session.aids.aiding import Aiding
from svmstudio.session.change import Change


class MachineChoice(Choice):
    """Sets `machine`, and with it the `others`. It is hidden while there is only one."""

    def __init__(self, aids: Aiding, kind: Any, **others: object) -> None:
        super().__init__(lambda at: aids.adjust(kind, machine=at, **others))
        self._aids, self._kind = aids, kind
        tip = "Many classes take several two-class machines. The class named first has y = +1."
        described(self, "Machine", tip)
        self.setMinimumContentsLength(12)
        self.hide()

    def show_model(self, model: Predictor | None) -> None:
        names = machine_names(model) if model else ()
        self.offer(enumerate(names), or_first(self._aids.chosen[self._kind].machine, len(names)))
        self.setVisible(len(names) > 1)


class SpanSlider(Slider):
    """Only the user's own moves reach `on_value`."""

    def __init__(self, name: str, tip: str, span: Span, on_value: Callable[[float], None]) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.span = span
        described(self, name, tip).setRange(0, span.steps)
        self.valueChanged.connect(lambda step: on_value(span.value(step)))

    def show_value(self, value: float) -> None:
        with QSignalBlocker(self):
            self.setValue(self.span.step(value))


def setting_box(aids: Aiding, kind: Any, name: str, title: str, tip: str) -> QCheckBox:
    box = described(QCheckBox(title), title, tip)
    box.clicked.connect(lambda on: aids.adjust(kind, **{name: on}))
    aids.editor.events.watch(Change.AIDS, lambda: box.setChecked(getattr(aids.chosen[kind], name)))
    return box
