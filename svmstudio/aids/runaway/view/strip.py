"""The length of w along the run, under the canvas. The chart chooses the step."""

from PySide6.QtWidgets import QFrame

from svmstudio.aids.runaway.following import Following
from svmstudio.aids.runaway.pictures import length_diagram, step_words
from svmstudio.aids.runaway.settings import STEPS, Runaway
from svmstudio.aids.shared.diagram import Words
from svmstudio.aids.shared.view.base import in_a_row
from svmstudio.aids.shared.view.notes import Notes
from svmstudio.aids.shared.view.slider_chart import SliderChart
from svmstudio.gui.canvas.stage import Stage
from svmstudio.gui.widgets.basic import tool_button
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.session.aids.aiding import Aiding
from svmstudio.session.change import Change
from svmstudio.session.workspace import Workspace


class StepChart(SliderChart):
    def __init__(self, aids: Aiding, appearance: Appearance) -> None:
        tip = "The length of the normal vector. Click, drag or use ← → to choose a step."
        super().__init__(aids.editor, appearance, "Steps without a penalty", tip)
        self._aids = aids

    def move_to(self, x: float) -> None:
        self._aids.adjust(Runaway, step=min(max(round(x), 1), STEPS))

    def move_by(self, steps: int) -> None:
        self.move_to(self._aids.chosen[Runaway].step + steps)


class RunawayStrip(QFrame):
    def __init__(self, workspace: Workspace, appearance: Appearance, stage: Stage) -> None:
        super().__init__()
        self.setObjectName("card")
        self._aids = aids = workspace.aids
        self.following = Following(workspace, self._show)
        self.chart, self.notes = StepChart(aids, appearance), Notes()
        close = tool_button(
            "✕", "Close", "Show the fit again.", lambda: aids.switch(Runaway(), on=False)
        )
        row = in_a_row((self.chart, 3), (self.notes, 2), close, parent=self)
        row.setContentsMargins(8, 3, 4, 3)
        stage.add_strip(self)
        appearance.watch(lambda theme: self.setFixedHeight(round(160 * theme.scale)))
        workspace.events.watch(Change.AIDS, self.following.switch)
        workspace.events.watch(Change.AIDS | Change.NOTATION, self._show)

    def _show(self) -> None:
        chosen, worker = self._aids.chosen.get(Runaway), self.following.run
        self.setVisible(chosen is not None)
        if chosen and worker.result:
            self.chart.show_diagram(length_diagram(worker.result, chosen.step))
            self.notes.show_words(step_words(worker.result, chosen.step))
        else:
            self.chart.show_diagram(None)
            self.notes.show_words(Words(body=worker.problem or ""))
