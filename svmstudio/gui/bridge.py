"""The one way from a worker thread back to the GUI thread."""

import time
from collections import deque
from collections.abc import Callable

from PySide6.QtCore import QAbstractEventDispatcher, QObject, Qt, QTimer, Signal, Slot

_TURN_SECONDS = 0.01


class Bridge(QObject):
    """Qt goes on with posted events for as long as new ones come, and meanwhile takes no input.

    So once a turn of the event loop has done this much work, calls wait for the next turn.
    """

    _posted = Signal(object)

    def __init__(self) -> None:
        # No parent: a worker may still post after the window is gone.
        super().__init__()
        self._waiting: deque[Callable[[], None]] = deque()
        self._next_turn = QTimer(self, singleShot=True, interval=0)
        self._next_turn.timeout.connect(self._catch_up)
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)
        QAbstractEventDispatcher.instance().awake.connect(self._begin_turn)
        self._begin_turn()

    def post(self, call: Callable[[], None]) -> None:
        """Run `call` on the GUI thread. Safe on any thread."""
        self._posted.emit(call)

    @Slot()
    def _begin_turn(self) -> None:
        self._turn_ends = time.thread_time() + _TURN_SECONDS

    @Slot(object)
    def _call(self, call: Callable[[], None]) -> None:
        self._waiting.append(call)
        self._catch_up()

    @Slot()
    def _catch_up(self) -> None:
        try:
            while self._waiting and time.thread_time() < self._turn_ends:
                self._waiting.popleft()()
        finally:
            if self._waiting and not self._next_turn.isActive():
                self._next_turn.start()
