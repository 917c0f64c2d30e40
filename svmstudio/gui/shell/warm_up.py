"""What waits until the first boundary is on the screen: the code of the pages, and SciPy."""

import pkgutil
import threading
from collections.abc import Iterator
from importlib import import_module

from PySide6.QtCore import QObject, QTimer

from svmstudio.session.change import Change
from svmstudio.session.fitting.slot import ModelSlot

# Lower layers come first, so that no import brings many others with it.
_PACKAGES = (
    "session.project",
    "session.pages",
    "session.exercises",
    "session.files",
    "storage.exports.export",
    "session.exports",
    "gui.widgets",
    "aids.shared",
    "aids",
    "gui.pages",
    "gui.lessons",
    "gui.help",
    "gui.figures",
    "gui.dialogs",
    "gui.shell.exports",
)
_PAINTING_MS = 60


def page_modules(name: str | None = None) -> Iterator[str]:
    """Import one more module for each name that is taken. None of them may load a slow library."""
    if name is None:
        for package in _PACKAGES:
            yield from page_modules(f"svmstudio.{package}")
        return
    module = import_module(name)
    yield name
    for part in pkgutil.iter_modules(getattr(module, "__path__", ())):
        yield from page_modules(f"{name}.{part.name}")


class WarmUp(QObject):
    """Imports between events, and not on a worker: PySide makes its classes when first asked."""

    def __init__(self, slot: ModelSlot, parent: QObject) -> None:
        super().__init__(parent)
        self._slot = slot
        self._modules = page_modules()
        self._begun = False
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._step)
        slot.events.watch(Change.OUTCOME, self._begin)

    def _begin(self) -> None:
        if not self._begun and self._slot.outcome:
            self._begun = True
            self._timer.start(_PAINTING_MS)

    def _step(self) -> None:
        if next(self._modules, None):
            self._timer.start(1)
        else:
            self._load_scipy()

    def _load_scipy(self) -> None:
        """So that no drag waits for it. Being no part of Qt, it loads on a thread."""
        threading.Thread(target=import_module, args=["scipy.linalg"], name="scipy").start()
