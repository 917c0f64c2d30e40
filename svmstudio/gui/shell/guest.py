"""A window in a process that is the user's, and that goes on after the window has closed."""

import atexit
import gc
from contextlib import ExitStack

from PySide6.QtCore import QEvent, QEventLoop, QThread, QTimer
from PySide6.QtWidgets import QApplication

from svmstudio.gui.shell.first_page import FirstPage
from svmstudio.gui.shell.process import (
    create_application,
    errors_and_interrupts_to,
    prompt_gui_thread,
)
from svmstudio.gui.shell.warm_up import WarmUp
from svmstudio.gui.shell.window import MainWindow
from svmstudio.session.document import Document

_CLOSING_SECONDS = 10
_open: set[MainWindow] = set()
_while_any_is_open = ExitStack()


def open_window(document: Document, *, is_hosted: bool) -> None:
    """Unless another runs Qt's loop, this does so until the window is closed."""
    if QApplication.instance() is None:
        create_application()
    if not _open:
        _while_any_is_open.callback(_resume_collecting, gc.isenabled())
        _while_any_is_open.enter_context(prompt_gui_thread())
    window = MainWindow(document)
    _open.add(window)
    FirstPage(window)
    WarmUp(window.workspace.slot, window)
    window.show()
    if is_hosted or QThread.currentThread().loopLevel():
        window.closed.connect(lambda: QTimer.singleShot(0, lambda: _dispose_of(window)))
        return
    loop = QEventLoop()
    window.closed.connect(loop.quit)
    with errors_and_interrupts_to(window):
        loop.exec()
    _dispose_of(window)


@atexit.register
def _close_all() -> None:
    """Python ends with windows open. Their unsaved work is offered at the next start."""
    for window in [*_open]:
        window.project.interrupt()
        _dispose_of(window)


def _dispose_of(window: MainWindow) -> None:
    if window not in _open:
        return
    window.workspace.close(_CLOSING_SECONDS)
    window.deleteLater()
    for _ in range(3):  # the window, a page that was not yet placed in it, and that page's chart
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    _open.discard(window)
    if not _open:
        _while_any_is_open.close()


def _resume_collecting(automatically: bool) -> None:
    gc.unfreeze()
    gc.collect()
    if automatically:
        gc.enable()
