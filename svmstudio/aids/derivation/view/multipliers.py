"""The views of multipliers: that of one constraint, and those of the fit."""

from svmstudio.aids.derivation import constraint, lagrangian
from svmstudio.aids.derivation.offers import SEPARABLE
from svmstudio.aids.derivation.settings import LIMIT, MULTIPLIER, NUDGE, DerivationChoices
from svmstudio.aids.derivation.view.base import DerivationView, FitView
from svmstudio.aids.shared.view.controls import SpanSlider, setting_box
from svmstudio.aids.shared.view.drag_chart import chart_of_slider
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.session.change import Change
from svmstudio.session.workspace import Workspace


class ConstraintView(DerivationView):
    def __init__(self, workspace: Workspace, appearance: Appearance) -> None:
        super().__init__(workspace, appearance, "The problem", "Its Lagrangian and its dual")
        tip = "The least x that is allowed."
        self.limit = self.slider_for("limit", "Limit t", tip, LIMIT)
        self.multiplier = SpanSlider(
            "α",
            "The price of each unit by which x falls short of t.",
            MULTIPLIER,
            lambda alpha: self.adjust(multiplier=alpha, best_multiplier=False),
        )
        aids, kind = workspace.aids, DerivationChoices
        tip = "Put a price on the constraint, and show the dual."
        self.priced = setting_box(aids, kind, "priced", "Multiplier", tip)
        tip = "Keep α where the dual is highest."
        self.best = setting_box(aids, kind, "best_multiplier", "Best α", tip)
        self.add_slider(self.limit)
        self.add_control(self.priced)
        self._titled_multiplier = self.add_slider(self.multiplier)
        self.add_control(self.best)
        tip = "x² and the Lagrangian. Drag, or use the arrow keys, to move the limit."
        self.add_picture(chart_of_slider(self, self.limit, "Parabola", tip))
        tip = "The lowest Lagrangian at each α. Drag, or use the arrow keys, to move α."
        self.add_picture(chart_of_slider(self, self.multiplier, "Dual against α", tip), 2)
        for formula, share in zip(self.formulas, (4, 5), strict=True):
            self.written.setStretchFactor(formula, share)
        self.watch(Change.AIDS, self._show)

    def _show(self) -> None:
        chosen = self.chosen
        self.multiplier.show_value(constraint.Constraint.of(chosen).alpha)
        for control in (self._titled_multiplier, self.best):
            control.setVisible(chosen.priced)
        self.show_illustration(constraint.illustrate(chosen))


class LagrangianView(FitView):
    def __init__(self, workspace: Workspace, appearance: Appearance) -> None:
        super().__init__(workspace, appearance, "The Lagrangian and its derivatives")
        tip = "Move the numbered point's α away from the fit's, which is in the middle."
        self.nudge = self.slider_for("nudge", "Change one α", tip, NUDGE)
        self.add_slider(self.nudge)
        self.follow_fit(lagrangian.illustrate, SEPARABLE)
