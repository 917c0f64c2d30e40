"""What the refits came to, and the learning curve, under the canvas."""

from functools import partial

from PySide6.QtWidgets import QFrame, QWidget

from svmstudio.aids.draw_again.following import Following
from svmstudio.aids.draw_again.settings import DrawAgain
from svmstudio.aids.draw_again.view.errors import ErrorsView
from svmstudio.aids.shared.view.base import in_a_row
from svmstudio.gui.canvas.stage import Stage
from svmstudio.gui.pages.tune.curves import LearningChart
from svmstudio.gui.widgets.basic import column_layout, described, plain_label, tool_button
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.session.change import Change
from svmstudio.session.views.captions import said_of
from svmstudio.session.workspace import Workspace

_WAITING = "Working it out…"
_TIP = (
    "Boundaries that lie far apart show variance: the model follows the luck of its sample. An "
    "average that misses the shape of the classes shows bias. A bootstrap sample is drawn from "
    "your rows with repeats. The average is the class that most of the fits give."
)


class DrawAgainStrip(QFrame):
    """Its height never depends on a result, since another size of canvas means more drawing."""

    def __init__(self, workspace: Workspace, appearance: Appearance, stage: Stage) -> None:
        super().__init__()
        self.setObjectName("card")
        self._workspace, aids = workspace, workspace.aids
        self.following = Following(workspace, self._show)
        self.note = described(plain_label(wrap=True), "What the other samples show", _TIP)
        self.verdict = plain_label(wrap=True)
        self.chart = LearningChart(appearance)
        self.errors = ErrorsView(workspace, appearance, self.following)
        self.again = tool_button(
            "Again",
            "Draw again",
            "Draw other samples.",
            lambda: aids.adjust(DrawAgain, seed=aids.chosen[DrawAgain].seed + 1),
        )
        hide_lines, hide_curve = (
            tool_button("✕", "Close", tip, partial(aids.adjust, DrawAgain, **{part: False}))
            for part, tip in (("boundaries", "Hide the lines."), ("curve", "Hide the curve."))
        )
        self._lines, self._curve = QWidget(), QWidget()
        in_a_row((self.note, 1), self.errors.choice, self.again, hide_lines, parent=self._lines)
        in_a_row((self.chart, 3), (self.verdict, 2), hide_curve, parent=self._curve)
        layout = column_layout(self, spacing=2)
        layout.setContentsMargins(8, 3, 4, 3)
        layout.addWidget(self._lines)
        layout.addWidget(self.errors)
        layout.addWidget(self._curve)
        stage.add_strip(self)
        appearance.watch(lambda theme: self._set_heights(theme.scale))
        self.following.start()
        workspace.events.watch(
            Change.AIDS | Change.RECIPE | Change.MODELS | Change.NOTATION, self._show
        )

    def _set_heights(self, scale: float) -> None:
        self._lines.setFixedHeight(round(50 * scale))
        self.errors.setFixedHeight(round(150 * scale))
        self._curve.setFixedHeight(round(170 * scale))

    def _show(self) -> None:
        chosen = self._workspace.aids.chosen[DrawAgain]
        self.setVisible(chosen.boundaries or chosen.curve)
        self._lines.setVisible(chosen.boundaries)
        self._curve.setVisible(chosen.curve)
        lines, learning = self.following.boundaries, self.following.learning
        self.errors.refresh()
        said = said_of(self._workspace.slot, lines.result.caption) if lines.result else ""
        if not self.errors.isHidden():  # The chart has the errors.
            said = said.partition(" True error")[0]
        self.note.setText(said or lines.problem or _WAITING)
        if chosen.curve:
            found = learning.result
            self.verdict.setText((found and found.words) or learning.problem or _WAITING)
            self.chart.show_curve(found.curve if found else {}, found.study if found else None)
