"""A place for a widget that is slow to build, so that its page can open before it is there."""

import time
from collections.abc import Callable
from typing import Generic, TypeVar

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from svmstudio.gui.widgets import column_layout

Content = TypeVar("Content", bound=QWidget)
_PAUSE_MS = 25


class Later(QWidget, Generic[Content]):
    """Builds its content soon after it is first shown, or when asked, and then calls `fill`."""

    _last_built = 0.0

    def __init__(self, build: Callable[[], Content], fill: Callable[[], None]) -> None:
        super().__init__()
        self._build, self._fill = build, fill
        self.built: Content | None = None
        self._layout = column_layout(self)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._timer = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._timer.timeout.connect(self._build_in_turn)

    @property
    def content(self) -> Content:
        if self.built is None:
            self.built = self._build()
            self._layout.addWidget(self.built)
            self.built.show()
            self._fill()
            Later._last_built = time.monotonic()
        return self.built

    def showEvent(self, event: QShowEvent) -> None:
        if self.built is None:
            self._timer.start()

    def _build_in_turn(self) -> None:
        if time.monotonic() - Later._last_built < _PAUSE_MS / 1000:
            self._timer.start()
        elif self.isVisible():
            self.content.update()
