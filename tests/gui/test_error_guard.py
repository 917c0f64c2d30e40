import inspect
import pkgutil
import subprocess
import sys
from importlib import import_module

import pytest
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QGraphicsItem

import svmstudio.gui
from svmstudio.gui.runtime.error_guard import guarded

CALLED_FROM_WITHIN = {
    *("paint", "paintEvent", "drawForeground"),
    *("showEvent", "hideEvent", "resizeEvent", "changeEvent"),
}

# Breaks a function for good. Prints what the window says, once it has stopped saying it again.
WITH_A_FAULT = """
import sys
from PySide6.QtCore import QTimer
from svmstudio.gui.shell import app
from svmstudio.gui.shell import window
from svmstudio.gui.canvas import legend, marker_item

faults = []

def fail(*_):
    faults.append(0)
    1 / faults[0]

class Scripted(window.MainWindow):
    def showEvent(self, event):
        self.counted = 0
        self.timer = QTimer(self, interval=300, timeout=self.tell)
        self.timer.start()

    def tell(self):
        if self.workspace.events.failure and self.counted == len(faults):
            self.timer.stop()
            print(self.workspace.events.failure)
            self.close()
        self.counted = len(faults)

{function}, window.MainWindow = fail, Scripted
sys.exit(app.run(None))
"""


@pytest.mark.parametrize("function", ["marker_item.use_pixels", "legend.paint_entry"])
def test_an_error_in_painting_is_shown_and_the_window_comes_to_rest(state, function):
    command = [sys.executable, "-c", WITH_A_FAULT.format(function=function)]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert ended.returncode == 0, ended.stderr
    assert "ZeroDivisionError" in ended.stdout


def test_every_override_that_qt_calls_from_within_python_is_contained():
    found = pkgutil.walk_packages(svmstudio.gui.__path__, "svmstudio.gui.")
    overrides = {
        f"{kind.__name__}.{name}": vars(kind)[name].__code__
        for module in found
        for _, kind in inspect.getmembers(import_module(module.name), inspect.isclass)
        if kind.__module__ == module.name and issubclass(kind, (QObject, QGraphicsItem))
        for name in CALLED_FROM_WITHIN & set(vars(kind))
    }
    assert "SketchItem.paint" in overrides
    assert [name for name, code in overrides.items() if code != guarded(print).__code__] == []
