"""The window as a new user finds it, for the scripts that take its picture."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QEventLoop, QTimer

from svmstudio.gui.shell.process import create_application, guard_process
from svmstudio.gui.shell.window import MainWindow
from svmstudio.gui.widgets.theme import LIGHT


@contextmanager
def fresh_window(width: int, height: int) -> Iterator[MainWindow]:
    with tempfile.TemporaryDirectory() as state:
        os.environ["XDG_STATE_HOME"] = state
        create_application()
        window = MainWindow()
        with guard_process(window):
            window.appearance.choose(LIGHT)
            window.resize(width, height)
            window.show()
            try:
                yield window
            finally:
                window.project.interrupt()
                window.workspace.close()


def wait(milliseconds: int) -> None:
    """QTest.qWait keeps Python's lock, so the workers would crawl and their times be wrong."""
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def settle(window: MainWindow) -> None:
    wait(50)
    while window.workspace.busy:
        wait(50)
