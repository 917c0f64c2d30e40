"""The real process: what its start waits for, how it rests, and how it ends."""

import gc
import signal
import subprocess
import sys
import weakref

import pytest

from svmstudio.gui.runtime.collector import Collector
from svmstudio.gui.shell.window import MainWindow
from svmstudio.gui.widgets.theme import DARK, LIGHT

# Prints the slow libraries that are loaded when the pages have been imported, and then only rests.
UNTIL_WARMED_UP = """
import sys
from svmstudio.cli import main
from svmstudio.gui.shell import warm_up, window
from svmstudio.session.fitting.scores import Scores

Scores._run = lambda *_, **__: None  # They come later, on a lane of low priority.

class Scripted(window.MainWindow):
    def showEvent(self, event):
        warm_up.WarmUp._load_scipy = self.tell

    def tell(self):
        slow = {"numba", "scipy", "sklearn", "PIL", "ziamath"} & set(sys.modules)
        has_line = bool(self.workspace.slot.outcome.scene.boundaries)
        print(has_line, "svmstudio.aids.lift.view.series" in sys.modules, *slow, flush=True)

window.MainWindow = Scripted
sys.exit(main([]))
"""


@pytest.mark.skipif(sys.platform == "win32", reason="Windows sends no SIGINT to one process")
def test_the_first_boundary_and_the_pages_need_no_slow_library_and_ctrl_c_ends_the_rest(state):
    with subprocess.Popen([sys.executable, "-c", UNTIL_WARMED_UP], stdout=subprocess.PIPE) as app:
        try:
            assert app.stdout.readline().split() == [b"True", b"True"]
            app.send_signal(signal.SIGINT)
            assert app.wait(60) == 0
        finally:
            app.kill()


def test_garbage_is_collected_when_the_event_loop_rests(qtbot):
    class Ring:
        def __init__(self):
            self.itself = self

    collector = Collector()
    try:
        rings = [weakref.ref(Ring()) for _ in range(5000)]
        assert all(ring() for ring in rings)
        qtbot.wait(20)
        assert not any(ring() for ring in rings)
    finally:
        collector.stop()
        gc.unfreeze()


@pytest.mark.parametrize(
    ("damage", "theme"), [(None, DARK), (b'["dark"]', LIGHT), (b"\xff", LIGHT)]
)
def test_the_next_window_has_the_theme_that_was_chosen(user, state, qtbot, damage, theme):
    user.window.commands.themes.actions()[-1].trigger()
    user.settle()
    if damage:
        (state / "theme.json").write_bytes(damage)
    qtbot.addWidget(later := MainWindow())
    assert later.appearance.theme is theme
    assert later.commands.themes.checkedAction().text() == ("S&ystem theme" if damage else "&Dark")
    assert later.workspace.close(60)
