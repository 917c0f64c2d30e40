"""The parts of the window that a web page shows, on no display, with a lesson open."""

import gc
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from svmstudio.core.errors import SVMStudioError
from svmstudio.gui.canvas.stage import Stage
from svmstudio.gui.figures.formats import start_without_display
from svmstudio.gui.lessons.switches import Switches
from svmstudio.gui.pages.compare.page import ComparePage
from svmstudio.gui.pages.evaluate.page import EvaluatePage
from svmstudio.gui.pages.tune.page import TunePage
from svmstudio.gui.panels.data import SampleControls
from svmstudio.gui.panels.model import ModelPanel
from svmstudio.gui.panels.result import ResultPanel
from svmstudio.gui.runtime.bridge import bridge
from svmstudio.gui.shell.aid_loader import AidLoader
from svmstudio.gui.shell.drawer import Drawer
from svmstudio.gui.shell.teach_menu import TeachMenu
from svmstudio.gui.widgets.flat_style import dress
from svmstudio.gui.widgets.theme import LIGHT, Appearance
from svmstudio.session.document import empty_drawing
from svmstudio.session.files.course import Course
from svmstudio.session.lessons.everyday import EVERYDAY
from svmstudio.session.pages.comparing import Comparing
from svmstudio.session.pages.evaluating import Evaluating
from svmstudio.session.project.snapshot import Lesson
from svmstudio.session.workspace import Workspace

# In pixels: one canvas, each of several, and the open page.
_CANVAS, _CELL, _PAGE = (640, 480), (400, 350), (900, 310)
_POLL_SECONDS = 0.002


class Offscreen:
    """Rows is not among its pages, since that lists columns that the model does not use."""

    def __init__(self, lesson: Lesson, owner: QWidget) -> None:
        self._calls: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self.workspace = work = Workspace(empty_drawing(), self._calls.put)
        editor, appearance = work.editor, Appearance(owner, LIGHT)
        dress(owner, LIGHT)
        self.stage, self.drawer = Stage(work, appearance), Drawer()
        self.model = ModelPanel(work.slot, work.scores, appearance)
        self.result = ResultPanel(work.scores, work.aids)
        self.sample = SampleControls(editor)
        self._teach = TeachMenu(QMenu(owner), editor, work.aids)
        self.switches = Switches(self._teach.actions)
        pages: dict[str, Callable[[], QWidget]] = {
            "Compare": lambda: ComparePage(editor, Comparing(editor, work.scores), appearance),
            "Tune": lambda: TunePage(work, appearance),
            "Evaluate": lambda: EvaluatePage(
                editor, work.aids, Evaluating(editor), appearance, lambda: None
            ),
        }
        for title, build in pages.items():
            self.drawer.add(title, "", "", build)
        self._aids = AidLoader(work, appearance, self.stage, self.drawer)
        for part in (self.stage, self.drawer, *self.panels):
            part.setParent(owner)
            part.resize(*_PAGE)
        self.stage.grid.setUpdatesEnabled(False)  # Its shapes are read, and need no painting.
        owner.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        owner.show()
        work.aids.present(True)
        self._course = Course(lesson, lesson)
        work.teaching.take_over(self._course)

    @property
    def page(self) -> QWidget | None:
        return self.drawer.page(self.drawer.current) if self.drawer.current else None

    @property
    def panels(self) -> tuple[QWidget, ...]:
        return self.sample, self.model, self.switches, self.result

    @property
    def strips(self) -> list[QWidget]:
        return [*self._aids.strips.values()]

    def show_step(self, position: int) -> None:
        """As the lesson has it."""
        self._course.position = position
        step = self._course.step
        count = len(step.state.document.models.shown)
        columns = 2 if count == 4 else min(count, 3)
        width, height = _CELL if count > 1 else _CANVAS
        self.stage.grid.setFixedSize(columns * width, -(-count // columns) * height)
        self.stage.resize(max(columns * width + 10, _PAGE[0]), 2000)
        for panel in (self.model, self.result, self.switches):
            panel.restrict(step.controls)
        self.stage.use_everyday_words(EVERYDAY in step.controls)
        self.sample.setVisible("data" in step.controls and bool(step.state.document.source.sample))
        self.workspace.teaching.reset()
        self.drawer.show_tabs(False)
        self.drawer.resize(*_PAGE)
        self.settle()

    def settle(self) -> None:
        """Until all work is done and shown. Pauses that spare a user's eyes are cut short."""
        quiet = 0
        while quiet < 2:
            with suppress(Empty):
                self._calls.get(timeout=_POLL_SECONDS * self.workspace.busy)()
                while True:
                    self._calls.get_nowait()()
            QApplication.processEvents()
            is_busy = self.workspace.busy or bridge().has_waiting or not self._calls.empty()
            quiet = 0 if is_busy or self._hurry() else quiet + 1
        if failure := self.workspace.events.failure:
            raise SVMStudioError(f"It could not be worked out: {failure.splitlines()[-1]}")

    def _hurry(self) -> bool:
        timers = self.page.findChildren(QTimer) if self.page else []
        due = [timer for timer in timers if timer.isActive() and timer.isSingleShot()]
        for timer in due:
            timer.stop()
            timer.timeout.emit()
        return bool(due)


@contextmanager
def offscreen(lesson: Lesson) -> Iterator[Offscreen]:
    """For a process of its own, whose application it makes."""
    os.environ["QT_SCALE_FACTOR"] = "1.5"  # so that pictures are sharp
    start_without_display()
    gc.disable()  # On a worker, the collector could free plot items, which crashes Qt.
    owner = QWidget()
    parts = Offscreen(lesson, owner)
    try:
        yield parts
    finally:
        parts.workspace.close(timeout=1.0)
        for canvas in parts.stage.grid.canvases:
            canvas.box.unregister()
        owner.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()
        gc.enable()
