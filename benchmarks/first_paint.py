"""Starts `studio` or a `bare` pyqtgraph window, and prints when its first line is on the screen."""

import os
import sys
import time
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from typing import Any


def report() -> None:
    print(f'{{"at": {time.time()}}}', flush=True)
    os._exit(0)


def after_first_line(
    kind: type, has_line: Callable[[Any], object], then: Callable[[], None]
) -> None:
    from PySide6.QtCore import QTimer

    paint, waiting = kind.paint, [then]

    def paint_and_tell(item: object, *arguments: object) -> None:
        paint(item, *arguments)
        if waiting and has_line(item):
            QTimer.singleShot(0, waiting.pop())  # once the picture has gone to the screen

    kind.paint = paint_and_tell


def bare() -> None:
    import pyqtgraph

    after_first_line(pyqtgraph.PlotCurveItem, lambda item: True, report)
    application = pyqtgraph.mkQApp()
    plot = pyqtgraph.PlotWidget()
    plot.plot([0, 1, 4, 9])
    plot.show()
    application.exec()


def studio() -> None:
    """The hook waits for its module, so that the application imports in its own order."""
    execute = SourceFileLoader.exec_module

    def execute_and_hook(loader: SourceFileLoader, module: Any) -> None:
        execute(loader, module)
        if module.__name__ == "svmstudio.gui.canvas.scene_items":
            del SourceFileLoader.exec_module
            after_first_line(module.ContourItem, lambda i: i.shown and i.shown.boundaries, report)

    SourceFileLoader.exec_module = execute_and_hook
    from svmstudio.cli import main

    main([])


if __name__ == "__main__":
    {"bare": bare, "studio": studio}[sys.argv[1]]()
    sys.exit("The window closed before it had painted a line.")
