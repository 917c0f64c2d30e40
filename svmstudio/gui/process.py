"""Settings of the whole process that a window with worker threads needs."""

import gc
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QMessageLogContext, QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from svmstudio.gui.icons import application_icon
from svmstudio.gui.window import MainWindow


def create_application() -> QApplication:
    qInstallMessageHandler(_print_without_aborting)
    application = QApplication(["svmstudio"])
    qInstallMessageHandler(None)
    application.setApplicationName("SVM Studio")
    application.setWindowIcon(application_icon())
    return application


def _print_without_aborting(kind: QtMsgType, context: QMessageLogContext, message: str) -> None:
    if kind == QtMsgType.QtFatalMsg:
        print("SVM Studio could not open its window on this screen.", file=sys.stderr, flush=True)
        os._exit(1)
    print(message, file=sys.stderr)


@contextmanager
def guard_process(window: MainWindow) -> Iterator[None]:
    """Send uncaught errors to the window, let Ctrl-C close it, and keep the GUI thread prompt."""
    hook, interval = sys.excepthook, sys.getswitchinterval()
    sys.excepthook = lambda kind, error, trace: window.workspace.report(error)
    stop = window.project.interrupt
    interrupt = signal.signal(signal.SIGINT, lambda *_: QTimer.singleShot(0, stop))
    # By default a worker that runs Python may keep the GUI thread waiting 5 ms for each call.
    sys.setswitchinterval(0.0005)
    # Python's own collector could free plot items on a worker thread, which crashes Qt.
    collector = GarbageCollector()
    gc.freeze()
    try:
        yield
    finally:
        collector.timer.stop()
        sys.setswitchinterval(interval)
        signal.signal(signal.SIGINT, interrupt)
        sys.excepthook = hook
