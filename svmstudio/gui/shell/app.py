"""Starts the window. Qt is imported late, so that a missing library can be explained."""

import gc
import os
import sys
from pathlib import Path

from svmstudio.gui.runtime.plain_imports import use_plain_imports
from svmstudio.gui.shell.system import why_qt_cannot_start


def run(path: Path | None) -> int:
    """Show the window, on this file if one is given, and return the exit status."""
    if problem := why_qt_cannot_start():
        print(problem, file=sys.stderr)
        return 1

    gc.disable()  # Starting makes many objects and little garbage.
    use_plain_imports()
    from svmstudio.gui.shell.desktop import join_desktop
    from svmstudio.gui.shell.first_page import FirstPage
    from svmstudio.gui.shell.process import create_application, guard_process
    from svmstudio.gui.shell.warm_up import WarmUp
    from svmstudio.gui.shell.window import MainWindow
    from svmstudio.session.jobs.pause_workers import pause_between_imports

    application = create_application()
    pause_between_imports()
    window = MainWindow()
    FirstPage(window)
    WarmUp(window.workspace.slot, window)
    join_desktop(application, window.workspace.opening.open_file)
    with guard_process(window):
        window.show()
        if path is not None:
            window.workspace.opening.open_file(path)
        status = application.exec()
    window.workspace.recovery.join(None)
    if not window.workspace.close(timeout=1.0):
        # A worker that will not stop may crash if the interpreter shuts down under it.
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)
    return status
