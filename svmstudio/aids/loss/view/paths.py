"""The views along the path of C, on whose charts the mouse and the arrow keys set C."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from svmstudio.aids.loss import path as paths
from svmstudio.aids.loss.cost_path import CostPath
from svmstudio.aids.loss.losses import paid, terms_words
from svmstudio.aids.loss.settings import LossChoices
from svmstudio.aids.loss.tracing import plan_path
from svmstudio.aids.shared.diagram import Diagram, Words
from svmstudio.aids.shared.view.base import View
from svmstudio.aids.shared.view.controls import setting_box
from svmstudio.aids.shared.view.notes import Notes
from svmstudio.aids.shared.view.slider_chart import SliderChart
from svmstudio.core.notation import in_force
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
        self._drawn: object = None

    def show_path(self, draw: Callable[..., Diagram], path: CostPath | None, *more: object) -> None:
        """Most frames of a drag bring no new path, and must not cost a painting."""
        cost = paths.current_cost(self._workspace)
        if (wanted := (path, cost, more, in_force())) != self._drawn:
            self._drawn = wanted
            self.show_diagram(draw(path, cost, *more) if path else None)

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
        plan = partial(plan_path, workspace)
        self.path = self.follow(_PATH_CHANGES, plan, lambda path: self._show())
        self.worker = self.follow_machine(LossChoices, paid, lambda found: self._show())
        self.watch(Change.RECIPE, self._show)

    def _show(self) -> None:
        path, found = self.path.result, self.worker.result
        self.chart.show_path(paths.terms_diagram, path)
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
        plan = partial(plan_path, workspace)
        self.path = self.follow(_PATH_CHANGES, plan, lambda path: self._show())
        self.watch(Change.RECIPE | Change.AIDS | Change.SELECTION, self._show)
        workspace.events.watch_throttled(
            Change.OUTCOME, lambda: self._show() if self.isVisible() else None
        )

    def _show(self) -> None:
        workspace, path = self.workspace, self.path.result
        as_share = workspace.aids.chosen[LossChoices].alpha_as_share
        selected = tuple(workspace.editor.selection[: paths.MOST_STRESSED].tolist())
        self.chart.show_path(paths.alpha_diagram, path, selected, as_share)
        self.margin.show_path(paths.margin_diagram, path)
        self.notes.show_words(paths.path_words(path, workspace))
