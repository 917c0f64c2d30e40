"""The canvas's figure and the report with no display, from the same parts as the window's."""

import gc
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from queue import SimpleQueue

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QApplication, QWidget

from svmstudio.analysis.importance import Importance
from svmstudio.analysis.scoring import require_model
from svmstudio.core.errors import Notice, SVMStudioError
from svmstudio.core.tasks import Task
from svmstudio.gui.canvas.markers import point_radius
from svmstudio.gui.canvas.stage import Stage
from svmstudio.gui.figures.canvas import canvas_figure
from svmstudio.gui.figures.formats import Page, start_without_display
from svmstudio.gui.shell.report_draft import ReportDraft
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.session.aids.declaration import StripAid, declared_aids
from svmstudio.session.change import Change
from svmstudio.session.document import empty_drawing
from svmstudio.session.exports.model_exports import Text
from svmstudio.session.pages.report import Report
from svmstudio.session.project.snapshot import Snapshot
from svmstudio.session.workspace import Workspace


def _draw_aids(workspace: Workspace) -> None:
    """What the window's strips would put on the canvas. The workspace keeps them as watchers."""
    for aid in declared_aids():
        if isinstance(aid, StripAid) and aid.drawing:
            aid.load(aid.drawing)(workspace, point_radius)
    workspace.events.emit(Change.AIDS)


def plot(snapshot: Snapshot, page: Page) -> tuple[bytes, tuple[Notice, ...]]:
    """The file's content, and the notices that the window would show."""
    with _settled(snapshot, page) as (workspace, stage):
        return canvas_figure(workspace, stage, page)(Task()), workspace.events.notices


def html_of(
    report: Report,
    importances: tuple[Importance, ...] | None,
    notices: Sequence[Notice],
    command: str,
    task: Task,
) -> bytes:
    with _settled(Snapshot(report.request.document), Page()) as (workspace, stage):
        assert workspace.slot.fit
        notices = [*notices, *workspace.events.notices]
        draft = ReportDraft(workspace, stage, workspace.slot.fit, notices, importances)
        draft.work_out(lambda task: report, task)
        draft.draw()
        return draft.compose(Text(command, "Run it in the same folder."), task)


@contextmanager
def _settled(snapshot: Snapshot, page: Page) -> Iterator[tuple[Workspace, Stage]]:
    """The work, once its model is fitted and drawn."""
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
        workspace.saving.take_up(snapshot, None)
        _draw_aids(workspace)
        while workspace.busy:
            calls.get()()
        if workspace.events.failure or workspace.slot.fit is None:
            problem = workspace.slot.outcome.problem if workspace.slot.outcome else None
            raise SVMStudioError(problem or "The figure could not be made.")
        require_model(workspace.slot.fit)
        yield workspace, stage
    finally:
        workspace.close(timeout=1.0)
        for canvas in stage.grid.canvases:
            canvas.box.unregister()  # Or pyqtgraph uses it at exit, and PySide6 6.8 warns.
        owner.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if collecting:
            gc.enable()
