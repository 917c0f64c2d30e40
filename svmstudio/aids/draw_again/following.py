"""Keeps the refits and the learning curve in step with the work, once the hand rests."""

from collections.abc import Callable
from functools import partial

from svmstudio.aids.draw_again.errors import Sweep, sweep
from svmstudio.aids.draw_again.learning import Learning, trace
from svmstudio.aids.draw_again.refits import Redrawn, Refits, draw_refits
from svmstudio.aids.draw_again.settings import DrawAgain
from svmstudio.aids.shared.aid_worker import AidWorker, NotYet, ready
from svmstudio.aids.shared.wording import sliders_of
from svmstudio.analysis.unseen import Tester
from svmstudio.core.errors import SVMStudioError
from svmstudio.learners.learner import Recipe
from svmstudio.session.change import Change
from svmstudio.session.workspace import Workspace

_CHANGES = Change.DATA | Change.RECIPE | Change.OUTCOME | Change.DRAG_END | Change.AIDS


class Following:
    """`on_change` is called when the result or the problem of any worker changes."""

    def __init__(self, workspace: Workspace, on_change: Callable[[], None]) -> None:
        self._workspace, self._on_change, events = workspace, on_change, workspace.events
        self._refits: list[Refits] = []
        self._rows = workspace.editor.dataset
        self._plane = workspace.viewing.plane
        moves = _CHANGES | Change.VIEW | Change.VIEWPORT | Change.MODELS
        self.boundaries = AidWorker(events, "draw again", moves, self._plan_refits, self._draw)
        self.learning = AidWorker(events, "learning curve", _CHANGES, self._plan_curve, on_change)
        self.along = AidWorker(events, "errors along", _CHANGES, self._plan_sweep, on_change)

    def start(self) -> None:
        self._workspace.events.watch(Change.AIDS | Change.VIEW, self._switch)

    def _switch(self) -> None:
        chosen, plane = self._workspace.aids.chosen[DrawAgain], self._workspace.viewing.plane
        if not plane.continues(self._plane):  # Lines of another plane must not stand in.
            self.boundaries.set_active(False)
        self._plane = plane
        self.boundaries.set_active(chosen.boundaries)
        self.learning.set_active(chosen.curve)
        self.along.set_active(chosen.boundaries)

    def _subject(self) -> tuple[Tester, Recipe]:
        slot = self._workspace.slot
        if slot.editor.dragging or not slot.up_to_date:
            raise NotYet
        if slot.fit is None or slot.fit.model is None:
            raise SVMStudioError("There is no fitted model yet.")
        return self._workspace.scores.tester, slot.document.recipe

    def _plan_refits(self) -> partial[Redrawn]:
        tester, seed = self._subject()[0], self._workspace.aids.chosen[DrawAgain].seed
        models, view = self._workspace.editor.models, ready(self._workspace.slot.live.view)
        known = [each for each in self._refits if (each.tester, each.seed) == (tester, seed)]
        shown = {
            entry.id: next((each for each in known if each.recipe == entry.recipe), None)
            or Refits(tester, entry.recipe, seed)
            for entry in models.shown
        }
        self._refits = [*shown.values()]
        return partial(draw_refits, shown, models.chosen, view)

    def _plan_sweep(self) -> partial[Sweep]:
        """It stays while its own setting is dragged, and waits while the points are."""
        editor, chosen = self._workspace.editor, self._workspace.aids.chosen[DrawAgain]
        span = ready(ready(sliders_of(editor.recipe.learner).get(chosen.chart)).span)
        if editor.dragging and editor.dataset is not self._rows:
            raise NotYet
        self._rows, recipe = editor.dataset, editor.recipe.changed(**{chosen.chart: span.value(0)})
        return partial(sweep, self._workspace.scores.tester, recipe, chosen.chart, chosen.seed)

    def _plan_curve(self) -> partial[Learning]:
        return partial(trace, *self._subject())

    def _draw(self) -> None:
        self._workspace.aids.draw(DrawAgain.key, self.boundaries.result)
        self._on_change()


def draw_in_figure(workspace: Workspace, radius: Callable[[int], float]) -> None:
    following = Following(workspace, lambda: None)
    following.boundaries.set_active(workspace.aids.chosen[DrawAgain].boundaries)
