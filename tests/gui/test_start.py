import json
import os
import subprocess
import sys
import threading

import pytest

from svmstudio.data.samples.shapes import Sample
from svmstudio.gui.shell.system import why_qt_cannot_start
from svmstudio.learners.svm.compiled import cache, compiler
from svmstudio.session.document import from_sample

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux needs these checks")

# Runs the real application, and notes on which threads the heavy work happens.
WATCHED_SESSION = """
import json, sys, threading
from pathlib import Path

path, seen = sys.argv[1], {}

def note(what):
    seen.setdefault(what, set()).add(threading.current_thread() is threading.main_thread())

class Imports:
    def find_spec(self, name, *_):
        if name.partition(".")[0] in ("llvmlite", "scipy", "sklearn") or name == "numba.core":
            note(name.partition(".")[0])

sys.meta_path.insert(0, Imports())
sys.addaudithook(lambda event, args: event == "open" and str(args[0]) == path and note("read"))

from PySide6.QtCore import QTimer
from svmstudio.gui.shell import app
from svmstudio.gui.shell import window
from svmstudio.session.fitting import live

def noted(name, function):
    return lambda *args, **options: note(name) or function(*args, **options)

live.fit_model, live.draw_fit = noted("fit", live.fit_model), noted("field", live.draw_fit)

class Scripted(window.MainWindow):
    def showEvent(self, event):
        work = self.workspace
        probe = lambda: work.slot.probe(work.viewing.plane, (0.0, 0.0))
        steps = [work.tuning.start, work.followups.test, probe, self.quit_in_mid_fit]
        self.timer = QTimer(interval=20)
        self.timer.timeout.connect(lambda: work.busy or steps.pop(0)())
        self.timer.start()

    def quit_in_mid_fit(self):
        self.timer.stop()
        print(json.dumps({what: sorted(threads) for what, threads in seen.items()}))
        self.workspace.editor.open(window.from_sample(window.Sample("overlapping", size=20_000)))
        QTimer.singleShot(50, self.project.interrupt)  # The searched table is unsaved.

window.MainWindow = Scripted
sys.exit(app.run(Path(path)))
"""


def test_the_gui_thread_does_no_heavy_work_and_the_process_ends_cleanly(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("a,b,y\n" + "".join(f"{i % 7}.5,{i * i % 11},{i % 2}\n" for i in range(40)))
    command = [sys.executable, "-c", WATCHED_SESSION, str(path)]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert ended.returncode == 0, ended.stderr
    assert "Traceback" not in ended.stderr
    on_gui_thread = json.loads(ended.stdout)
    # The session may end before SciPy is warmed up.
    assert on_gui_thread.pop("scipy", [False]) == [False]
    assert on_gui_thread == {what: [False] for what in ("llvmlite", "read", "fit", "field")}


def test_imports_do_not_read_the_source_of_what_they_import():
    script = """
import linecache
from svmstudio.gui.runtime.plain_imports import use_plain_imports
use_plain_imports()
import colorsys
assert colorsys.__file__ not in linecache.cache
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_large_table_says_that_it_waits_for_the_compiler(user, monkeypatch):
    loader, loops, done = compiler._Loader(), dict(compiler._loops), threading.Event()
    monkeypatch.setattr(compiler, "_loader", lambda process: loader)
    monkeypatch.setattr(compiler, "_loops", {})
    monkeypatch.setattr(cache, "read", lambda: None)
    monkeypatch.setattr(cache, "start_child", lambda: None)
    monkeypatch.setattr(cache, "code_from", lambda child: done.wait(100) and None)
    try:
        user.workspace.editor.open(from_sample(Sample("moons", size=600)))
        user.wait(lambda: user.canvas.banner.text() == compiler.WAITING)
    finally:
        compiler._loops.update(loops)
        done.set()
    user.wait(lambda: not user.canvas.banner.isVisible())
    assert user.workspace.slot.outcome.fit.model


@linux_only
def test_a_missing_library_is_named_with_its_package():
    def loads(library):
        return library not in ("libEGL.so.1", "libxcb-cursor.so.0")

    on_screen = why_qt_cannot_start({"DISPLAY": ":0"}, loads)
    assert on_screen.endswith("apt-get install libegl1 libxcb-cursor0")
    assert why_qt_cannot_start({"QT_QPA_PLATFORM": "offscreen"}, loads).endswith("install libegl1")
    assert why_qt_cannot_start({"DISPLAY": ":0"}, lambda library: True) is None
    assert "DISPLAY" in why_qt_cannot_start({}, lambda library: True)


@linux_only
def test_a_screen_that_cannot_be_opened_is_an_error_and_no_abort():
    environment = os.environ | {"QT_QPA_PLATFORM": "no-such-platform"}
    command = [sys.executable, "-m", "svmstudio"]
    ended = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=300)
    assert ended.returncode == 1
    assert "could not open its window" in ended.stderr
