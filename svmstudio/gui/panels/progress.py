"""The progress of work in the batch lane, with its Stop button."""

from typing import Any

from PySide6.QtWidgets import QGridLayout, QProgressBar, QWidget

from svmstudio.gui.widgets.basic import ElidedLabel, described, push_button
from svmstudio.session.change import Change
from svmstudio.session.events import Events
from svmstudio.session.jobs.batch import Batch


def progress_bar() -> QProgressBar:
    return described(QProgressBar(textVisible=False), "Progress", "How much of the work is done.")


def show_fraction(bar: QProgressBar, fraction: float) -> None:
    """Left to itself, a bar would paint the window at once, in the middle of other changes."""
    if (value := round(100 * fraction)) != bar.value():
        bar.setUpdatesEnabled(False)
        bar.setValue(value)
        bar.setUpdatesEnabled(True)


class Progress(QWidget):
    """Visible only while its work runs."""

    def __init__(self, events: Events, batch: Batch[Any], parent: QWidget) -> None:
        super().__init__(parent)
        self._batch = batch
        self.title = ElidedLabel()
        self.bar = progress_bar()
        self.cancel = push_button("Stop", "Stop this. Nothing is changed.", batch.cancel)
        layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.title, 0, 0, 1, 2)
        layout.addWidget(self.bar, 1, 0)
        layout.addWidget(self.cancel, 1, 1)
        events.watch(Change.PROGRESS, self._show)

    def _show(self) -> None:
        self.setVisible(self._batch.running)
        self.title.setText(f"{self._batch.title}…")
        show_fraction(self.bar, self._batch.fraction)
