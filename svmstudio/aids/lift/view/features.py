"""A kernel beside its feature map."""

import math
from functools import partial

import numpy as np
from PySide6.QtWidgets import QWidget

from svmstudio.aids.lift.feature_lines import feature_lines
from svmstudio.aids.lift.features import POLYNOMIAL, Explicit, plan_features, why_no_map
from svmstudio.aids.lift.view.base import LiftView
from svmstudio.aids.shared.diagram import Diagram
from svmstudio.aids.shared.view.diagram_chart import DiagramChart
from svmstudio.aids.shared.view.formula import Formula
from svmstudio.aids.shared.wording import power_of_ten, scientific
from svmstudio.gui.widgets.basic import column_layout, plain_label, plain_tip, say
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.learners.svm.kernels.kernels import Polynomial
from svmstudio.session.aids.sketch import Area
from svmstudio.session.workspace import Workspace


class FeaturesView(LiftView):
    side_width = 230
    chart_at_side = True

    def __init__(self, workspace: Workspace, appearance: Appearance) -> None:
        super().__init__(workspace, appearance)
        self.formula = Formula(workspace.events, appearance, "The kernel and its features")
        self.formula.setToolTip(plain_tip("Select two points to make them x and z."))
        self.verdict = plain_label(wrap=True)
        self._sheet = sheet = QWidget()
        column = column_layout(sheet, spacing=3)
        column.setContentsMargins(14, 6, 6, 4)
        column.addWidget(self.formula, 1)
        column.addWidget(self.verdict)
        column.addWidget(self.remarks)  # The chart leaves them no room at the side.
        column_layout(self.picture).addWidget(sheet)
        tip = (
            "How many features a polynomial kernel has on this data at each degree, on a "
            "logarithmic scale. The kernel costs the same at every degree."
        )
        self.growth = DiagramChart(workspace.editor, appearance, "Number of features", tip)
        self.controls.addWidget(self.growth)
        self.offer = self.offer_kernel(
            "Use the polynomial kernel",
            "Change the model to (⟨x, z⟩ + 1)², whose features can be listed.",
            lambda: POLYNOMIAL,
            why_no_map,
        )
        self.worker = self.follow_finding(partial(plan_features, workspace, {}), self._show)

    def _show(self, explicit: Explicit | None) -> None:
        self.side.setVisible(explicit is not None)
        self._sheet.setVisible(explicit is not None)
        if explicit is None:
            return
        self.growth.show_diagram(_growth(explicit))
        self.formula.show_lines(feature_lines(explicit))
        verdict = ""
        if explicit.difference is not None:
            verdict = (
                "One fit through the kernel matrix, one linear on Φ: "
                f"on the points, their f differs by at most {scientific(explicit.difference)}."
            )
        say(self.verdict, verdict)


def _growth(explicit: Explicit) -> Diagram:
    own = explicit.kernel.degree if isinstance(explicit.kernel, Polynomial) else 0
    powers, bars = [math.log10(count) for count in explicit.counts], []
    for degree, power in enumerate(powers, 1):
        left, right = degree - 0.35, degree + 0.35
        bar = np.array([[left, -0.1], [right, -0.1], [right, power], [left, power]])
        bars.append(Area((bar,), "accent", 1.0) if degree == own else Area((bar,), "muted", 0.4))
    top, count = max(math.ceil(powers[-1]), 1), len(powers)
    degrees = tuple((each, str(each)) for each in range(1, count + 1, math.ceil(count / 10)))
    decades = tuple((each, power_of_ten(each)) for each in range(0, top + 1, math.ceil(top / 4)))
    x, y = (0.4, count + 0.6), (-0.1, 1.07 * top)
    return Diagram("Polynomial's degree", "Features", x, y, tuple(bars), None, degrees, decades)
