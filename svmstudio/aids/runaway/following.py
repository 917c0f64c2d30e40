"""Keeps the run and its picture in step with the work."""

from collections.abc import Callable
from functools import partial

from svmstudio.aids.runaway.newton import Run, run_without_penalty
from svmstudio.aids.runaway.pictures import draw_step
from svmstudio.aids.runaway.settings import Runaway
from svmstudio.aids.shared.aid_worker import AidWorker, ready
from svmstudio.session.aids.sketch import Sketch
from svmstudio.session.change import Change
from svmstudio.session.workspace import Workspace


class Following:
    """`on_change` is called when the run, or the reason that there is none, changes."""

    def __init__(self, workspace: Workspace, on_change: Callable[[], None]) -> None:
        self._workspace, self._on_change, events = workspace, on_change, workspace.events
        edits, moves = Change.DATA | Change.RECIPE, Change.AIDS | Change.VIEW | Change.VIEWPORT
        self.run = AidWorker(events, "runaway", edits, self._plan_run, self._follow_run)
        self.picture = AidWorker(events, "its step", moves, self._plan_picture, self._draw)

    def switch(self) -> None:
        for worker in (self.run, self.picture):
            worker.set_active(self._workspace.aids.chosen.get(Runaway) is not None)

    def _plan_run(self) -> partial[Run]:
        return partial(run_without_penalty, self._workspace.editor.document)

    def _plan_picture(self) -> partial[Sketch]:
        step, view = self._workspace.aids.chosen[Runaway].step, self._workspace.slot.live.view
        return partial(draw_step, ready(self.run.result), step, ready(view))

    def _follow_run(self) -> None:
        self.picture.refresh()
        self._on_change()

    def _draw(self) -> None:
        self._workspace.aids.draw(Runaway.key, self.picture.result)


def draw_in_figure(workspace: Workspace, radius: Callable[[int], float]) -> None:
    Following(workspace, lambda: None).switch()
