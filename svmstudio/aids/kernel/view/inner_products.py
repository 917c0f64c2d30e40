"""The views of a kernel as an inner product: a chart, formulas and a verdict."""

from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QWidget

from svmstudio.aids.kernel.explanation import Explanation
from svmstudio.aids.kernel.pair import PairTest, pair_test
from svmstudio.aids.kernel.representer import Detour, detour
from svmstudio.aids.kernel.reproducing import Reproduction, reproduction
from svmstudio.aids.kernel.settings import PERPENDICULAR, KernelChoices
from svmstudio.aids.points.view.formula import Formula
from svmstudio.aids.shared.aid_worker import Plan
from svmstudio.aids.shared.fitted import fitted_svm
from svmstudio.aids.shared.view.base import View, in_a_row
from svmstudio.aids.shared.view.diagram_chart import DiagramChart
from svmstudio.aids.shared.view.notes import Notes
from svmstudio.aids.shared.view.slider_chart import SliderChart
from svmstudio.gui.widgets.basic import column_layout, described, plain_label, push_button
from svmstudio.gui.widgets.sliders import Slider
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.session.change import Change
from svmstudio.session.workspace import Workspace

_CHANGES = Change.OUTCOME | Change.AIDS | Change.SELECTION | Change.VIEW | Change.VIEWPORT


class _ExplainingView(View):
    @property
    def chosen(self) -> KernelChoices:
        return self.workspace.aids.chosen[KernelChoices]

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
        self.worker = self.follow(_CHANGES | Change.DATA | Change.RECIPE, plan, self._show)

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
            self.workspace.aids.adjust(KernelChoices, pair=tuple(shown.worst.ids.tolist()))

    def _follow_selection(self) -> None:
        """The pair is kept apart from the selection, since a drag moves all that is selected."""
        selected, shown = self.workspace.editor.selection[:3].tolist(), self.worker.result
        if shown and len(selected) <= 2 and set(selected) - set(pair := shown.pair.ids.tolist()):
            self.workspace.aids.adjust(KernelChoices, pair=(pair[0], *selected)[-2:])


class _SpanChart(SliderChart):
    slider: Slider

    def move_to(self, x: float) -> None:
        self.slider.setValue(PERPENDICULAR.step(x))

    def move_by(self, steps: int) -> None:
        self.slider.setValue(self.slider.value() + steps)


class SpanView(_ExplainingView):
    def __init__(self, workspace: Workspace, appearance: Appearance) -> None:
        super().__init__(workspace, appearance)
        tip = "Drag sideways, or use the arrow keys, to add a part that no point can see."
        chart = _SpanChart(workspace.editor, appearance, "The span and a perpendicular", tip)
        tip = "The length of the perpendicular part v, as a share of the normal vector's."
        self.slider = chart.slider = described(Slider(Qt.Orientation.Horizontal), "Part v", tip)
        self.slider.setRange(0, PERPENDICULAR.steps)
        self.slider.valueChanged.connect(self._set)
        machine = self.machine_choice(KernelChoices)
        self.explain(self._plan, chart, machine, plain_label("Part v"), self.slider)
        self.watch(Change.AIDS, self._show_setting)

    def _plan(self) -> partial[Detour]:
        slot, chosen = self.workspace.slot, self.chosen
        fitted = fitted_svm(slot)
        return partial(detour, fitted, chosen.machine, chosen.perpendicular, slot.live.view)

    def _set(self, step: int) -> None:
        self.workspace.aids.adjust(KernelChoices, perpendicular=PERPENDICULAR.value(step))

    def _show_setting(self) -> None:
        with QSignalBlocker(self.slider):
            self.slider.setValue(PERPENDICULAR.step(self.chosen.perpendicular))
