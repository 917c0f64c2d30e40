"""The length of w along the run, under the canvas. The chart chooses the step."""

from PySide6.QtWidgets import QFrame

from svmstudio.aids.runaway.following import Following
from svmstudio.aids.runaway.pictures import length_diagram, step_words
from svmstudio.aids.runaway.settings import STEPS, Runaway
from svmstudio.aids.shared.diagram import Words
from svmstudio.aids.shared.view.base import in_a_row
from svmstudio.aids.shared.view.drag_chart import DragChart
from svmstudio.aids.shared.view.notes import Notes
from svmstudio.gui.canvas.stage import Stage
from svmstudio.gui.widgets.basic import tool_button
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.session.change import Change
from svmstudio.session.workspace import Workspace


class RunawayStrip(QFrame):
    def __init__(self, workspace: Workspace, appearance: Appearance, stage: Stage) -> None:
        super().__init__()
        self.setObjectName("card")
        self._aids = aids = workspace.aids
        self.following = Following(workspace, self._show)
        self.chart = DragChart(
            workspace.editor,
            appearance,
            "Steps without a penalty",
            "The length of the normal vector. Click, drag or use ← → to choose a step.",
            lambda x, y: self._go(x),
            lambda right, up: self._go(aids.chosen[Runaway].step + right + up),
        )
        self.notes = Notes()
        close = tool_button(
            "✕", "Close", "Show the fit again.", lambda: aids.switch(Runaway(), on=False)
        )
        row = in_a_row((self.chart, 3), (self.notes, 2), close, parent=self)
        row.setContentsMargins(8, 3, 4, 3)
        stage.add_strip(self)
        appearance.watch(lambda theme: self.setFixedHeight(round(160 * theme.scale)))
        workspace.events.watch(Change.AIDS, self.following.switch)
        workspace.events.watch(Change.AIDS | Change.NOTATION, self._show)

    def _go(self, step: float) -> None:
        self._aids.adjust(Runaway, step=min(max(round(step), 1), STEPS))

    def _show(self) -> None:
        chosen, worker = self._aids.chosen.get(Runaway), self.following.run
        self.setVisible(chosen is not None)
        if chosen and worker.result:
            self.chart.show_diagram(length_diagram(worker.result, chosen.step))
            self.notes.show_words(step_words(worker.result, chosen.step))
        else:
            self.chart.show_diagram(None)
            self.notes.show_words(Words(body=worker.problem or ""))
