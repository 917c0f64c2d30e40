"""The views of the widest margin: among many lines, and in its two forms."""

from svmstudio.aids.derivation import forms, lines
from svmstudio.aids.derivation.offers import SEPARABLE
from svmstudio.aids.derivation.settings import TURN
from svmstudio.aids.derivation.view.base import FitView
from svmstudio.aids.shared.view.drag_chart import chart_of_slider
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.session.workspace import Workspace


class LinesView(FitView):
    def __init__(self, workspace: Workspace, appearance: Appearance) -> None:
        super().__init__(workspace, appearance, "The margin of each line")
        tip = "Turn the violet line away from the widest."
        self.turn = self.slider_for("turn", "Turn", tip, TURN)
        self.add_slider(self.turn)
        tip = (
            "The margin that each direction leaves. Drag, or use the arrow keys, to turn the line."
        )
        self.add_picture(chart_of_slider(self, self.turn, "Margin against turn", tip))
        self.follow_fit(lines.illustrate, SEPARABLE)


class FormsView(FitView):
    def __init__(self, workspace: Workspace, appearance: Appearance) -> None:
        super().__init__(workspace, appearance, "The widest margin", "The shortest normal vector")
        self.follow_fit(forms.illustrate, SEPARABLE)
