import gc
import time
from itertools import chain, repeat

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QEventLoop, QPoint, Qt, QTimer
from PySide6.QtGui import QGuiApplication, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QGraphicsView, QLineEdit

from svmstudio.gui.panels.notices import NoticeCard
from svmstudio.gui.runtime.bridge import bridge
from svmstudio.gui.shell.window import MainWindow

# Only reached on failure. It allows for a first compilation on a busy machine.
PATIENCE_MS = 180_000
# Most waits are short. In a long one, looking often would take time from the workers.
_FIRST_PAUSES_MS = (2,) * 15 + (4,) * 25
LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


class User:
    """Works the window with the mouse and the keyboard."""

    def __init__(self, window):
        self.window = window
        self.workspace = window.workspace
        self.canvas = window.stage.canvas

    def wait(self, condition):
        deadline = time.perf_counter() + PATIENCE_MS / 1000
        loop, tick = QEventLoop(), QTimer(singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        tick.timeout.connect(loop.quit)
        for pause in chain(_FIRST_PAUSES_MS, repeat(10)):
            if condition():
                return
            assert time.perf_counter() < deadline, "It never happened."
            tick.start(pause)
            loop.exec()

    def settle(self):
        """All work ends with a call through the bridge, so this sleeps between events."""
        alarm = QTimer(singleShot=True)
        alarm.start(PATIENCE_MS)
        while not self._is_at_rest():
            assert alarm.isActive(), "It never came to rest."
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)  # as a loop would
        return self.workspace.slot.fit

    def _is_at_rest(self):
        """A result can change the layout, and that asks for a new picture."""
        for _ in range(3):
            QApplication.processEvents()
            if self.workspace.busy or bridge().has_waiting:
                return False
        return True

    @property
    def points(self):
        return self.workspace.viewing.plane.locate(self.workspace.editor.dataset)

    @property
    def cards(self):
        cards = self.window.notices.findChildren(NoticeCard)
        return [card for card in cards if card.notice is not None]

    @property
    def messages(self):
        return " ".join(card.message.text() for card in self.cards)

    def figure(self, name):
        return self.window.result.figures[name].value.text()

    def pixel(self, place):
        return QPoint(*np.rint(self.canvas.to_pixels(np.array(place, float))).astype(int).tolist())

    def click(self, place, modifier=PLAIN):
        QTest.mouseClick(self.canvas.viewport(), LEFT, modifier, self.pixel(place))

    def hover(self, place):
        QTest.mouseMove(self.canvas.viewport(), self.pixel(place))

    def drag(self, start, end, button=LEFT, each_step=lambda: None):
        self.drag_on(self.canvas.viewport(), self.pixel(start), self.pixel(end), button, each_step)

    def drag_on(self, widget, start, end, button=LEFT, each_step=lambda: None):
        QTest.mousePress(widget, button, PLAIN, start)
        for step in range(1, 7):
            QTest.mouseMove(widget, start + (end - start) * (step / 6))
            each_step()
        QTest.mouseRelease(widget, button, PLAIN, end)

    def press(self, button):
        self.let_it_follow()
        assert button.isVisible()
        QTest.mouseClick(button, LEFT, PLAIN, QPoint(8, button.height() // 2))
        self.let_it_follow()

    def let_it_follow(self):
        """Give the window its next turns, without waiting for any worker."""
        QApplication.processEvents()
        while bridge().has_waiting:
            time.sleep(0.001)  # The bridge is pausing.
            QApplication.processEvents()

    def keys(self, *sequences):
        for sequence in sequences:
            key = QKeySequence(sequence)[0]
            QTest.keyClick(self.window.focusWidget(), key.key(), key.keyboardModifiers())
            self.let_it_follow()

    def type(self, field, text):
        self.let_it_follow()
        assert field.isVisible()
        field.setFocus()
        field.selectAll()
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Qt.Key.Key_Return)

    def choose(self, choice, title):
        """Pick from the drop-down's list, without passing through the other entries."""
        assert choice.isVisible()
        assert choice.findText(title) >= 0
        choice.showPopup()
        choice.view().setCurrentIndex(choice.model().index(choice.findText(title), 0))
        QTest.keyClick(choice.view(), Qt.Key.Key_Return)
        self.activate()

    def sample(self, title):
        menu = self.window.commands.samples
        action = next(action for action in menu.actions() if action.text() == title)
        menu.popup(QPoint())
        QTest.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(action).center())
        self.activate()
        return self.settle()

    def save_and_reopen(self, path):
        self.workspace.saving.save(path)
        self.settle()
        self.sample("Circles")
        self.workspace.opening.open_file(path)
        self.settle()

    def mathematics(self, title):
        """Pick a page from the Mathematics tab."""
        drawer = self.window.drawer
        self.press(drawer.mathematics)
        place = drawer.menu.actionGeometry(drawer.commands[title]).center()
        QTest.mouseClick(drawer.menu, LEFT, PLAIN, place)
        self.activate()
        self.let_it_follow()

    def paste(self, text):
        QGuiApplication.clipboard().setText(text)
        self.canvas.setFocus()
        self.keys("Ctrl+V")
        return self.settle()

    @property
    def file_dialog(self):
        (dialog,) = (d for d in self.window.findChildren(QFileDialog) if d.isVisible())
        return dialog

    def name_file(self, path, settle=True):
        """Answer the file dialog that is open."""
        field = self.file_dialog.findChild(QLineEdit, "fileNameEdit")
        # Without the focus, Qt also selects a file of that name in the folder that it shows.
        self.file_dialog.activateWindow()
        field.setFocus()
        self.wait(field.hasFocus)
        field.setText(str(path))
        QTest.keyClick(field, Qt.Key.Key_Return)
        if settle:
            self.settle()
        if QApplication.activeModalWidget() is None:
            self.activate()

    def activate(self):
        QApplication.processEvents()
        self.window.activateWindow()
        self.wait(lambda: QApplication.activeWindow() is self.window)


@pytest.fixture
def state(tmp_path_factory, monkeypatch):
    """A state folder that no other test's window has used."""
    folder = tmp_path_factory.mktemp("state")
    monkeypatch.setenv("XDG_STATE_HOME", str(folder))
    return folder / "svmstudio"


@pytest.fixture
def user(qtbot, state):
    gc.disable()  # as in the application: a worker thread must not free plot items
    window = MainWindow()
    window.resize(1350, 724)
    window.show()
    user = User(window)
    user.activate()
    user.settle()
    yield user
    window.project.interrupt()
    assert window.workspace.close(PATIENCE_MS / 1000)
    QApplication.processEvents()
    window.deleteLater()
    for _ in range(3):  # the window, a page that was not yet placed in it, and that page's chart
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not [w for w in QApplication.allWidgets() if isinstance(w, QGraphicsView)]
    gc.collect(1)
    assert window.workspace.events.failure is None


@pytest.fixture(scope="module", autouse=True)
def _collect_on_this_thread():
    yield
    gc.collect()
    gc.freeze()  # What is left came with imports, and would only slow the next search.
    gc.enable()


@pytest.fixture
def more(user):
    """The folded part of the model panel, unfolded."""
    assert not user.window.model.more.isVisible()
    user.press(user.window.model.unfold)
    return user.window.model.more
