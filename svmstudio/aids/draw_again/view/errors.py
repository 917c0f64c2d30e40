"""The chart of the refits' errors, with the choice of which."""

from PySide6.QtWidgets import QWidget

from svmstudio.aids.draw_again import errors
from svmstudio.aids.draw_again.following import Following
from svmstudio.aids.draw_again.settings import EACH_FIT, DrawAgain
from svmstudio.aids.shared.diagram import Words
from svmstudio.aids.shared.view.base import in_a_row
from svmstudio.aids.shared.view.diagram_chart import DiagramChart
from svmstudio.aids.shared.view.notes import Notes
from svmstudio.aids.shared.view.slider_chart import SliderChart
from svmstudio.aids.shared.wording import sliders_of
from svmstudio.core.notation import plain
from svmstudio.gui.widgets.basic import Choice, described
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.session.workspace import Workspace

_KEY_STEPS = 24
_PARTS = "Bias is what the average fit loses to the best possible, and variance what one fit adds."


class SweepChart(SliderChart):
    def __init__(self, workspace: Workspace, appearance: Appearance, following: Following) -> None:
        tip = f"{_PARTS} Click, drag or use ← → to change the setting."
        super().__init__(workspace.editor, appearance, "Error along a setting", tip)
        self._aids, self._along = workspace.aids, following.along

    @property
    def value(self) -> object:
        return getattr(self._editor.recipe.learner, self._aids.chosen[DrawAgain].chart, None)

    def move_to(self, x: float) -> None:
        if swept := self._along.result:
            self._set(swept, swept.step_at(x))

    def move_by(self, steps: int) -> None:
        if swept := self._along.result:
            span, value = swept.span, self.value
            now = span.step(value) if isinstance(value, int | float) else span.steps // 2
            self._set(swept, now + steps * max(span.steps // _KEY_STEPS, 1))

    def _set(self, swept: errors.Sweep, step: int) -> None:
        value = swept.span.value(min(max(step, 0), swept.span.steps))
        change = {self._aids.chosen[DrawAgain].chart: value}
        self._editor.edit_recipe(change, f"change “{plain(swept.label)}”")


class ErrorsView(QWidget):
    """Its `choice` goes where it can be seen while there is no chart."""

    def __init__(self, workspace: Workspace, appearance: Appearance, following: Following) -> None:
        super().__init__()
        self._workspace, self._following = workspace, following
        tip = "Chart how often the fits are wrong on points that they never saw."
        self.choice = Choice(lambda chart: workspace.aids.adjust(DrawAgain, chart=chart))
        described(self.choice, "Chart of errors", tip).setMinimumContentsLength(14)
        tip = "Every model that is shown is fitted to the same samples."
        self.fits = DiagramChart(workspace.editor, appearance, "Error of each fit", tip)
        # A longer name moves the axes, which would leave their old numbers behind.
        self.fits.setViewportUpdateMode(self.fits.ViewportUpdateMode.FullViewportUpdate)
        self.along, self.notes = SweepChart(workspace, appearance, following), Notes()
        in_a_row((self.fits, 3), (self.along, 3), (self.notes, 2), parent=self)

    def refresh(self) -> None:
        chosen, models = self._workspace.aids.chosen[DrawAgain], self._workspace.editor.models
        sliders = sliders_of(self._workspace.editor.recipe.learner)
        titles = {"": "No chart", EACH_FIT: "Error of each fit"}
        titles |= {name: f"Error by {plain(each.label)}" for name, each in sliders.items()}
        chart = chosen.chart if chosen.boundaries and chosen.chart in titles else ""
        self.choice.offer(titles.items(), chart)
        self.setVisible(bool(chart))
        self.fits.setVisible(chart == EACH_FIT)
        self.along.setVisible(chart in sliders)
        redrawn, along = self._following.boundaries.result, self._following.along
        found = redrawn.errors if redrawn else {}
        if chart == EACH_FIT:
            named = {models.names[e.id]: found[e.id] for e in models.shown if e.id in found}
            self.fits.show_diagram(errors.fits_diagram(named) if named else None)
            self.notes.show_words(errors.fits_words(named) if named else None)
        elif chart:
            swept, now = along.result, found.get(models.chosen)
            self.along.show_diagram(
                errors.sweep_diagram(swept, self.along.value) if swept else None
            )
            words = errors.parts_words(now, _PARTS) if now else Words(aside=_PARTS)
            self.notes.show_words(Words(body=along.problem) if along.problem else words)
