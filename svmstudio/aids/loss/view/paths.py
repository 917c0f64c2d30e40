"""The views along the path of C, on whose charts the mouse and the arrow keys set C."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from svmstudio.aids.loss import path as paths
from svmstudio.aids.loss.losses import paid, terms_words
from svmstudio.aids.loss.settings import LossChoices
from svmstudio.aids.shared.diagram import Words
from svmstudio.aids.shared.view.base import View
from svmstudio.aids.shared.view.controls import setting_box
from svmstudio.aids.shared.view.notes import Notes
from svmstudio.aids.shared.view.slider_chart import SliderChart
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.session.change import Change
from svmstudio.session.workspace import Workspace

_PATH_CHANGES = Change.DATA | Change.RECIPE | Change.AIDS
_KEY_STEPS_IN_A_DECADE = 6


class CostChart(SliderChart):
    def __init__(self, workspace: Workspace, appearance: Appearance, name: str, tip: str) -> None:
        tip += " Click, drag or use ← → to set the cost."
        super().__init__(workspace.editor, appearance, name, tip)
        self._workspace = workspace

    def move_to(self, x: float) -> None:
        paths.set_cost(self._editor, x)

    def move_by(self, steps: int) -> None:
        now = np.clip(math.log10(paths.current_cost(self._workspace) or 1.0), *paths.LOG_COSTS)
        self.move_to((round(now * _KEY_STEPS_IN_A_DECADE) + steps) / _KEY_STEPS_IN_A_DECADE)


class TermsView(View):
    def __init__(self, workspace: Workspace, appearance: Appearance) -> None:
        super().__init__(workspace, appearance)
        self.machine = self.machine_choice(LossChoices)
        self.notes = Notes(self.machine)
        tip = "The fit makes penalty + cost × Σ loss as small as it can."
        self.chart = CostChart(workspace, appearance, "Loss and penalty along the cost", tip)
        self.arrange((self.chart, 5), (self.notes, 3))
        plan = partial(paths.plan_path, workspace)
        self.path = self.follow(_PATH_CHANGES, plan, lambda path: self._show())
        self.worker = self.follow_machine(LossChoices, paid, lambda found: self._show())
        self.watch(Change.RECIPE, self._show)

    def _show(self) -> None:
        path, found = self.path.result, self.worker.result
        self.chart.show_diagram(
            paths.terms_diagram(path, paths.current_cost(self.workspace)) if path else None
        )
        words = terms_words(found) if found else Words(body=self.worker.problem or "")
        note = paths.path_note(path, self.workspace.editor.document)
        self.notes.show_words(replace(words, aside=f"{words.aside} {note}".strip()))


class PathView(View):
    def __init__(self, workspace: Workspace, appearance: Appearance) -> None:
        super().__init__(workspace, appearance)
        tip = "Divide each α by its row's own cost, or else show α itself on a logarithmic scale."
        self.share = setting_box(
            workspace.aids, LossChoices, "alpha_as_share", "α as a share of the cost", tip
        )
        self.machine = self.machine_choice(LossChoices)
        self.notes = Notes(self.machine, self.share)
        self.chart = CostChart(workspace, appearance, "α along the cost", "A line for each point.")
        tip = "The full width of the margin."
        self.margin = CostChart(workspace, appearance, "Margin along the cost", tip)
        self.arrange((self.chart, 8), (self.margin, 7), (self.notes, 5))
        plan = partial(paths.plan_path, workspace)
        self.path = self.follow(_PATH_CHANGES, plan, lambda path: self._show())
        self.watch(Change.RECIPE | Change.AIDS | Change.SELECTION | Change.OUTCOME, self._show)

    def _show(self) -> None:
        workspace, path = self.workspace, self.path.result
        as_share, cost = (
            workspace.aids.chosen[LossChoices].alpha_as_share,
            paths.current_cost(workspace),
        )
        self.chart.show_diagram(
            paths.alpha_diagram(path, cost, workspace.editor.selection, as_share) if path else None
        )
        self.margin.show_diagram(paths.margin_diagram(path, cost) if path else None)
        self.notes.show_words(paths.path_words(path, workspace))
