"""Leaves the frames of a drag to the canvas: the panels need not follow every one."""

import time
from collections.abc import Callable

_PAUSE_SECONDS = 0.08


class CalmListeners:
    def __init__(self) -> None:
        self._holding = False
        self._owed: dict[Callable[[], None], None] = {}
        self._due = 0.0

    def hold(self) -> None:
        self._holding = True

    def release(self) -> None:
        self._holding = False
        self.catch_up()

    def call(self, listener: Callable[[], None]) -> None:
        self._owed[listener] = None
        if not self._holding or time.monotonic() >= self._due:
            self.catch_up()

    def catch_up(self) -> None:
        owed, self._owed = self._owed, {}
        self._due = time.monotonic() + _PAUSE_SECONDS
        for listener in owed:
            listener()
