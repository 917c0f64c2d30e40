"""Presentation mode: the whole screen, magnified, with nothing that opens a dialog."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QFontInfo
from PySide6.QtWidgets import QApplication, QMainWindow

from svmstudio.gui.lessons.speaker_commands import SpeakerCommands
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.session.aids.aiding import Aiding
from svmstudio.session.change import Change
from svmstudio.session.events import Events

# The height of a 16:9 screen, in lines of the smallest type.
_LINES = 47
_LEAST_SCALE = 1.15
# Each press of a key for the size of the text, and how many of them it takes at most.
_SIZE_STEP, _SMALLEST, _LARGEST = 1.1, -3, 4


class Presenting:
    """`kept` are the commands whose keys go on working, and `barred` those that must not."""

    def __init__(
        self,
        window: QMainWindow,
        events: Events,
        aids: Aiding,
        appearance: Appearance,
        kept: Iterable[QAction],
        barred: Iterable[QAction],
        speaker: SpeakerCommands,
    ) -> None:
        self._window, self._events, self._aids, self._appearance = window, events, aids, appearance
        self._barred = list(barred)
        self._presenting = False
        self._state = Qt.WindowState.WindowNoState
        window.addActions(list(kept))  # The keys of a hidden menu do nothing.
        self._size = 0
        speaker.larger.triggered.connect(lambda: self._resize(1))
        speaker.smaller.triggered.connect(lambda: self._resize(-1))
        events.watch(Change.AIDS, self._follow)

    def _resize(self, by: int) -> None:
        size = min(max(self._size + by, _SMALLEST), _LARGEST)
        if size != self._size:
            self._size = size
            self._appearance.magnify(self._scale())

    def _follow(self) -> None:
        window, presenting = self._window, self._aids.presenting
        if presenting == self._presenting:
            return
        self._presenting = presenting
        for action in self._barred:
            action.setVisible(not presenting)
        window.menuBar().setVisible(not presenting)
        window.setAcceptDrops(not presenting)
        # These two, and moving the panels, each lay the whole window out: too much for one turn.
        self._events.soon(partial(self._appearance.magnify, self._scale() if presenting else 1.0))
        self._events.soon(partial(self._fill_screen, presenting))

    def _fill_screen(self, filling: bool) -> None:
        if filling:
            self._state = self._window.windowState()
        self._window.setWindowState(Qt.WindowState.WindowFullScreen if filling else self._state)

    def _scale(self) -> float:
        size = self._window.screen().size()
        wanted = min(size.height(), size.width() * 9 / 16) / _LINES
        usual = max(_LEAST_SCALE, wanted / QFontInfo(QApplication.font()).pixelSize())
        return round(usual * _SIZE_STEP**self._size, 2)
