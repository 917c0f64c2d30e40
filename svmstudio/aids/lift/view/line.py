"""The view of points on a line, lifted onto a parabola."""

from functools import partial

from svmstudio.aids.lift.line import PARABOLA, LiftedLine, plan_line, why_no_parabola
from svmstudio.aids.lift.view.base import LiftView
from svmstudio.aids.shared.view.diagram_chart import DiagramChart
from svmstudio.aids.shared.view.formula import Formula
from svmstudio.gui.widgets.basic import column_layout, plain_label
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.session.workspace import Workspace


class LineView(LiftView):
    side_width = 380
    chart_at_side = True

    def __init__(self, workspace: Workspace, appearance: Appearance) -> None:
        super().__init__(workspace, appearance)
        tip = "Each point at (x, x²). Click one, or use the arrow keys, and drag it on the canvas."
        self.chart = DiagramChart(workspace.editor, appearance, "The lifted line", tip)
        column_layout(self.picture).addWidget(self.chart)
        tip = "Raise the points from their line onto the parabola."
        self.rise = self.add_lifting(self.controls, tip, 20)
        self.formula = Formula(workspace.events, appearance, "The fitted function")
        self.words = plain_label(wrap=True)
        self.controls.addWidget(self.formula, 1)
        self.controls.addWidget(self.words)
        tip = f"Set the kernel to {PARABOLA}. Undo brings the model back."
        self.offer = self.offer_kernel(
            "Use x and x²", tip, lambda: {"kernel": PARABOLA}, why_no_parabola
        )
        self.worker = self.follow_finding(partial(plan_line, workspace), self._show)

    def _show(self, shown: LiftedLine | None) -> None:
        self.chart.show_diagram(shown.diagram if shown else None)
        self.formula.show_lines(shown.lines if shown else ())
        self.words.setText(shown.verdict if shown else "")
