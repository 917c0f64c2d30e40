"""Notices and progress for places that are wide and low."""

from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QWidget

from svmstudio.core.errors import Fix, Notice, gravest_first
from svmstudio.gui.panels.notices import show_fix
from svmstudio.gui.panels.progress import progress_bar, show_fraction
from svmstudio.gui.widgets.basic import (
    ElidedLabel,
    column_layout,
    plain_label,
    push_button,
    set_tone,
)
from svmstudio.session.change import Change
from svmstudio.session.events import Events
from svmstudio.session.jobs.batch import Batch


class NoticeStrip(QFrame):
    def __init__(self, on_fix: Callable[[Fix], None] | None, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("card")
        self.notice: Notice | None = None
        self._on_fix = on_fix
        self.message = plain_label(wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.fix = push_button("", "", self._apply_fix)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(8, 3, 4, 3)
        layout.addWidget(self.message, 1)
        layout.addWidget(self.fix)

    def show_notice(self, notice: Notice | None) -> None:
        self.notice = notice
        self.setVisible(notice is not None)
        if notice is not None:
            self.message.setText(notice.message)
            set_tone(self, notice.level)
            show_fix(self.fix, notice.fix if self._on_fix else None)

    def _apply_fix(self) -> None:
        if self._on_fix and self.notice and self.notice.fix:
            self._on_fix(self.notice.fix)


class NoticeStrips(QWidget):
    def __init__(self, on_fix: Callable[[Fix], None] | None = None) -> None:
        super().__init__()
        self._on_fix = on_fix
        self._strips: list[NoticeStrip] = []
        self._layout = column_layout(self, spacing=3)

    @property
    def strips(self) -> list[NoticeStrip]:
        return [strip for strip in self._strips if strip.notice is not None]

    def show_notices(self, notices: Sequence[Notice]) -> None:
        while len(self._strips) < len(notices):
            self._strips.append(NoticeStrip(self._on_fix, self))
            self._layout.addWidget(self._strips[-1])
        for strip, notice in zip_longest(self._strips, gravest_first(notices)):
            strip.show_notice(notice)


class ProgressStrip(QWidget):
    """The first of these batches that is running. It keeps its room while none is."""

    def __init__(self, events: Events, batches: Sequence[Batch[Any]]) -> None:
        super().__init__()
        self._batches = batches
        self.title = ElidedLabel("muted")
        self.title.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.bar = progress_bar()
        self.bar.setFixedWidth(70)
        self.cancel = push_button("Stop", "Stop this. Nothing is changed.", self._cancel)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.title, 1)
        layout.addWidget(self.bar)
        layout.addWidget(self.cancel)
        events.watch(Change.PROGRESS, self._show)

    def _cancel(self) -> None:
        for batch in self._batches:
            batch.cancel()

    def _show(self) -> None:
        batch = next((batch for batch in self._batches if batch.running), None)
        self.title.setText(f"{batch.title}…" if batch else "")
        show_fraction(self.bar, batch.fraction if batch else 0)
        self.bar.setVisible(batch is not None)
        self.cancel.setVisible(batch is not None)
