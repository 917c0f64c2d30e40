"""The view of points on a line, lifted onto a parabola."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt

from svmstudio.aids.lift.line import PARABOLA, LiftedLine, plan_line, why_no_parabola
from svmstudio.aids.lift.view.base import LiftView
from svmstudio.aids.points.view.formula import Formula
from svmstudio.aids.shared.view.base import in_a_row
from svmstudio.aids.shared.view.diagram_chart import DiagramChart
from svmstudio.gui.widgets.basic import column_layout, described, plain_label
from svmstudio.gui.widgets.sliders import Slider
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.session.change import Change
from svmstudio.session.workspace import Workspace

_STEPS = 20


class LineView(LiftView):
    side_width = 380
    chart_at_side = True

    def __init__(self, workspace: Workspace, appearance: Appearance) -> None:
        super().__init__(workspace, appearance)
        tip = "Each point at (x, x²). Click one, or use the arrow keys, and drag it on the canvas."
        self.chart = DiagramChart(workspace.editor, appearance, "The lifted line", tip)
        column_layout(self.picture).addWidget(self.chart)
        tip = "Raise the points from their line onto the parabola. The fit stays the same."
        self.rise = described(Slider(Qt.Orientation.Horizontal), "Lifting", tip)
        self.rise.setRange(0, _STEPS)
        self.rise.valueChanged.connect(lambda step: self.adjust(height=step / _STEPS))
        self.formula = Formula(workspace.events, appearance, "The fitted function")
        self.words = plain_label(wrap=True)
        self.controls.addLayout(in_a_row(plain_label("Flat"), self.rise, plain_label("Lifted")))
        self.controls.addWidget(self.formula, 1)
        self.controls.addWidget(self.words)
        tip = f"Set the kernel to {PARABOLA}. Undo brings the model back."
        self.offer = self.offer_kernel(
            "Use x and x²", tip, lambda: {"kernel": PARABOLA}, why_no_parabola
        )
        self.worker = self.follow_finding(partial(plan_line, workspace), self._show)
        self.watch(Change.AIDS, self._show_height)

    def _show_height(self) -> None:
        with QSignalBlocker(self.rise):
            self.rise.setValue(round(self.chosen.height * _STEPS))

    def _show(self, shown: LiftedLine | None) -> None:
        self.chart.show_diagram(shown.diagram if shown else None)
        self.formula.show_lines(shown.lines if shown else ())
        self.words.setText(shown.verdict if shown else "")
