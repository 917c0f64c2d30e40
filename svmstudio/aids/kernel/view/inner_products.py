"""The views of a kernel as an inner product: a chart, formulas and a verdict."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from svmstudio.aids.kernel.explanation import Explanation
from svmstudio.aids.kernel.pair import PairTest, pair_test
from svmstudio.aids.kernel.representer import WithPerpendicular, with_perpendicular
from svmstudio.aids.kernel.reproducing import Reproduction, reproduction
from svmstudio.aids.kernel.settings import PERPENDICULAR, KernelChoices
from svmstudio.aids.shared.aid_worker import Plan
from svmstudio.aids.shared.fitted import fitted_svm
from svmstudio.aids.shared.view.base import FIT_AND_CANVAS, SettingsView, in_a_row
from svmstudio.aids.shared.view.diagram_chart import DiagramChart
from svmstudio.aids.shared.view.drag_chart import chart_of_slider
from svmstudio.aids.shared.view.formula import Formula
from svmstudio.aids.shared.view.notes import Notes
from svmstudio.gui.widgets.basic import column_layout, plain_label, push_button
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.session.change import Change
from svmstudio.session.workspace import Workspace


class _ExplainingView(SettingsView[KernelChoices]):
    kind = KernelChoices

    def explain(self, plan: Plan[Any], chart: DiagramChart, *controls: QWidget) -> None:
        self.chart, self.notes = chart, Notes()
        self.formula = Formula(self.workspace.events, self.appearance, "The numbers")
        self.formula.setContentsMargins(8, 6, 8, 0)
        column = column_layout(side := QWidget(), spacing=0)
        column.setContentsMargins(6, 0, 8, 6)
        column.addWidget(self.formula, 5)
        column.addWidget(self.notes, 4)
        column.addLayout(in_a_row(*controls))
        self.arrange((chart, 1), (side, 1))
        self.worker = self.follow(FIT_AND_CANVAS | Change.DATA | Change.RECIPE, plan, self._show)

    def _show(self, shown: Explanation | None) -> None:
        self.chart.show_diagram(shown.diagram if shown else None)
        self.formula.show_lines(shown.lines if shown else ())
        self.notes.show_words(shown.words if shown else None)
        self.workspace.aids.draw(type(self).__name__, shown.sketch if shown else None)


class ReproducingView(_ExplainingView):
    def __init__(self, workspace: Workspace, appearance: Appearance) -> None:
        super().__init__(workspace, appearance)
        tip = "Each point's bump as the tip of an arrow. Click one, or use the arrow keys."
        chart = DiagramChart(workspace.editor, appearance, "Bumps as arrows", tip)
        self.explain(self._plan, chart, self.machine_choice(KernelChoices))

    def _plan(self) -> partial[Reproduction]:
        slot, machine = self.workspace.slot, self.chosen.machine
        selection = slot.editor.selection
        return partial(reproduction, fitted_svm(slot), machine, selection, slot.live.view)


class PairView(_ExplainingView):
    def __init__(self, workspace: Workspace, appearance: Appearance) -> None:
        super().__init__(workspace, appearance)
        tip = "Drag x or z on the canvas. Select another point to make it z, or two for both."
        chart = DiagramChart(workspace.editor, appearance, "Similarity and its limit", tip)
        tip = "Choose the two points that break the inequality most, or come nearest to it."
        self.worst = push_button("Show the worst pair", tip, self._choose_worst)
        self.explain(self._plan, chart, self.worst, plain_label())
        workspace.events.watch(Change.SELECTION, self._follow_selection)

    def _plan(self) -> partial[PairTest]:
        slot = self.workspace.slot
        return partial(pair_test, slot.editor.document, self.chosen.pair, slot.live.view)

    def _choose_worst(self) -> None:
        if shown := self.worker.result:
            self.workspace.editor.select(shown.worst.ids[:0])
            self.adjust(pair=tuple(shown.worst.ids.tolist()))

    def _follow_selection(self) -> None:
        """The pair is kept apart from the selection, since a drag moves all that is selected."""
        selected, shown = self.workspace.editor.selection[:3].tolist(), self.worker.result
        if shown and len(selected) <= 2 and set(selected) - set(pair := shown.pair.ids.tolist()):
            self.adjust(pair=(pair[0], *selected)[-2:])


class SpanView(_ExplainingView):
    def __init__(self, workspace: Workspace, appearance: Appearance) -> None:
        super().__init__(workspace, appearance)
        tip = "The length of the perpendicular part v, as a share of the normal vector's."
        self.slider = self.slider_for("perpendicular", "Part v", tip, PERPENDICULAR)
        tip = "Drag sideways, or use the arrow keys, to add a part that no point can see."
        chart = chart_of_slider(self, self.slider, "The span and a perpendicular", tip)
        machine = self.machine_choice(KernelChoices)
        self.explain(self._plan, chart, machine, plain_label("Part v"), self.slider)

    def _plan(self) -> partial[WithPerpendicular]:
        slot, chosen = self.workspace.slot, self.chosen
        fitted = fitted_svm(slot)
        return partial(
            with_perpendicular, fitted, chosen.machine, chosen.perpendicular, slot.live.view
        )
