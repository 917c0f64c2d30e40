"""The canvas's figure with no display, from the same parts as the window's."""

import gc
from queue import SimpleQueue
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QApplication, QWidget

from svmstudio.errors import Notice, SVMStudioError
from svmstudio.gui.canvas.stage import Stage
from svmstudio.gui.figures.canvas import canvas_figure
from svmstudio.gui.figures.formats import Page, start_without_display
from svmstudio.gui.theme import Appearance
from svmstudio.learn.scoring import require_model
from svmstudio.tasks import Task
from svmstudio.workspace.document import empty_drawing
from svmstudio.workspace.project.snapshot import Snapshot
from svmstudio.workspace.workspace import Workspace

if TYPE_CHECKING:
    from collections.abc import Callable


def plot(snapshot: Snapshot, page: Page) -> tuple[bytes, tuple[Notice, ...]]:
    """The file's content, and the notices that the window would show."""
    start_without_display()
    calls: SimpleQueue[Callable[[], None]] = SimpleQueue()
    workspace, owner = Workspace(empty_drawing(), calls.put), QWidget()
    collecting = gc.isenabled()
    gc.disable()  # On a worker, the collector could free plot items, which crashes Qt.
    stage = Stage(workspace, Appearance(owner))
    try:
        stage.setParent(owner)
        stage.resize(page.width, page.height)
        owner.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        owner.show()
        workspace.saving.restore(snapshot, None)
        while workspace.busy:
            calls.get()()
        if workspace.failure or workspace.fit is None:
            problem = workspace.outcome.problem if workspace.outcome else None
            raise SVMStudioError(problem or "The figure could not be made.")
        require_model(workspace.fit)
        return canvas_figure(workspace, stage, page)(Task()), workspace.notices
    finally:
        workspace.close(timeout=1.0)
        owner.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if collecting:
            gc.enable()
