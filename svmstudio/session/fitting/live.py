"""Keeps a fit and its picture in step with the edits, without ever making the owner wait."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from math import inf

from svmstudio.core import parallel
from svmstudio.core.arrays import Scratch
from svmstudio.core.errors import Notice, SVMStudioError
from svmstudio.learners.fit import fit as fit_model
from svmstudio.learners.learner import Fit, Status
from svmstudio.session.document import Document, Source
from svmstudio.session.fitting.structure import Picture, draw_fit
from svmstudio.session.fitting.verdicts import Verdicts, judge_tests
from svmstudio.session.geometry.scene import SHARP_CELL
from svmstudio.session.geometry.view import Plane, View, Viewport
from svmstudio.session.jobs.frame_budget import FrameBudget
from svmstudio.session.jobs.lanes import Job, Lane

# How long a fit may take before something unfinished is shown in its place.
PATIENCE_SECONDS = 0.2
# How long the mouse must rest in mid-drag before the picture is refined.
REST_SECONDS = 0.08
_LONGEST_PAUSE = 1.5


@dataclass(frozen=True, eq=False)
class Outcome:
    """What came of fitting a Document. Without a `fit`, `problem` says why.

    If `sampled`, the fit has only the Document's visible rows, and one on all is to follow.
    """

    document: Document
    fit: Fit | None
    scene: Picture | None
    settled: bool
    problem: str | None = None
    sampled: bool = False
    verdicts: Verdicts | None = None

    @property
    def unfinished(self) -> bool:
        """The fit only ran out of its frame's time, and the solver is going on with it."""
        going_on = not self.settled and self.document.recipe.learner.is_resumable
        return going_on and self.fit is not None and self.fit.status == Status.stopped_early


class LiveFit:
    """The live lane fits and drafts a Scene. A second lane redraws it for pan, zoom and detail.

    A third fits all the rows of a table too large for the first.
    """

    def __init__(
        self,
        new_lane: Callable[[str], Lane],
        on_change: Callable[[], None],
        on_failure: Callable[[Exception], None],
    ) -> None:
        self.outcome: Outcome | None = None
        # While all rows are being fitted, a warning if that will take long.
        self.forecast: Notice | None = None
        # In a drag, a model that is fitted afresh then waits this many times as long as it took.
        self.pauses = 0.0
        self.viewport = Viewport()
        self._plane: Plane | None = None
        self.on_change = on_change
        self._on_failure = on_failure
        self._fitting = new_lane("live")
        self._drawing = new_lane("drawing")
        self._completing = new_lane("full fit")
        self.lanes = (self._fitting, self._drawing, self._completing)
        self._budget = FrameBudget()
        self._scratch = Scratch()
        self._being_completed: Document | None = None
        # Each is touched by its own lane's thread alone.
        self._warm: Fit | None = None
        self._warm_source: Source | None = None
        self._warm_on_all: Fit | None = None
        self._last_afresh: Fit | None = None
        self._frame_seconds = 0.0

    @property
    def view(self) -> View | None:
        plane = self._plane
        return View(plane, self.viewport) if plane else None

    @property
    def is_behind(self) -> bool:
        """Whether an edit is still waiting for the solver, so that another would replace it."""
        return self._fitting.has_waiting

    def request(self, document: Document, *, dragging: bool) -> None:
        self._completing.cancel()
        self._being_completed = self.forecast = None
        fit = self._fit if document.recipe.learner.is_resumable else self._fit_afresh
        self._fitting.submit(partial(fit, document, dragging), partial(self._fail, document))
        if not dragging:
            self._fitting.hurry()

    def complete(self, document: Document) -> None:
        """No drag is going on: refine at once, and fit all rows once their sample has settled."""
        self._fitting.hurry()
        outcome = self.outcome
        if outcome is None or not (outcome.sampled and outcome.settled):
            return
        if outcome.document == document and self._being_completed is None:
            self._being_completed = document
            self._completing.submit(partial(self._fit_all, document), partial(self._fail, document))

    def cancel(self, *, keep_picture: bool) -> None:
        for lane in self.lanes:
            lane.cancel()
        self.forecast = None
        if not keep_picture:
            self.outcome = None

    def look_at(self, viewport: Viewport) -> None:
        if viewport != self.viewport:
            self.viewport = viewport
            self._redraw()

    def turn_to(self, plane: Plane | None) -> None:
        """Draw the same fit on another plane, or with None not at all."""
        self._plane = plane
        if self.outcome:
            self.outcome = replace(self.outcome, scene=self._if_in_view(self.outcome.scene))
            self._redraw()

    # On the workers

    def _fit(self, document: Document, dragging: bool, job: Job) -> None:
        seconds = self._budget.seconds if dragging else PATIENCE_SECONDS
        started = time.perf_counter()
        if document.source is not self._warm_source:
            # A file may open in mid-drag, and must not be held to the last one's scaling.
            self._warm, self._warm_source = None, document.source
        visible = document.visible
        solve = partial(fit_model, visible.training, document.recipe, document.validation, task=job)
        first = partial(solve, warm=self._warm, deadline=started + seconds, hold_scale=dragging)
        with parallel.single_threaded_blas():
            # Handing out the parts of a light frame costs more than it saves.
            alone = dragging and self._budget.is_light
            with parallel.one_of(2 if alone else 1):
                self._warm = fit = first(scratch=self._scratch if alone else None)
            if dragging:
                self._budget.note_fit(time.perf_counter() - started)
            job.deliver(self._show, self._outcome(document, visible, fit, job, settled=False))
        if dragging:
            job.rest(REST_SECONDS)
        job.begin_refining()
        self._warm = fit = solve(warm=fit)
        job.deliver(self._show, self._outcome(document, visible, fit, job, settled=True))

    def _fit_afresh(self, document: Document, dragging: bool, job: Job) -> None:
        """A newer job ends it: at once, or in a drag only when it has been unusually slow."""
        job.yield_after(PATIENCE_SECONDS + 2 * self._frame_seconds)
        started, visible, recipe = time.perf_counter(), document.visible, document.recipe
        solve = partial(fit_model, visible.training, recipe, document.validation, task=job)
        # What takes cross-validation to choose stays as it was, until the mouse rests.
        last = self._last_afresh
        is_alike = last and last.recipe and last.recipe.learner.name == recipe.learner.name
        is_draft = dragging and is_alike and (recipe.target or recipe.select == "auto")
        with parallel.single_threaded_blas():
            try:
                self._last_afresh = fit = solve(warm=last, deadline=inf) if is_draft else solve()
                if dragging:
                    self._budget.note_fit(time.perf_counter() - started)
                outcome = self._outcome(document, visible, fit, job, settled=not dragging)
            finally:
                # Also of a frame that was ended, so that the next is spared for longer.
                self._frame_seconds = time.perf_counter() - started
        job.deliver(self._show, outcome)
        if dragging:
            job.pause(min(self.pauses * self._frame_seconds, _LONGEST_PAUSE))
            job.rest(REST_SECONDS)
            job.begin_refining()
            if is_draft:
                with parallel.single_threaded_blas():
                    self._last_afresh = fit = solve()
            job.deliver(self._show, self._outcome(document, visible, fit, job, settled=True))

    def _fit_all(self, document: Document, job: Job) -> None:
        recipe = document.recipe
        if slow := recipe.learner.foresee(document.training, recipe, document.validation, job):
            job.deliver(self._warn, slow)
        fit = fit_model(
            document.training,
            document.recipe,
            document.validation,
            task=job,
            warm=self._warm_on_all,
        )
        self._warm_on_all = fit
        job.deliver(self._show, self._outcome(document, document, fit, job, settled=True))

    def _outcome(
        self, document: Document, fitted: Document, fit: Fit, job: Job, *, settled: bool
    ) -> Outcome:
        verdicts = judge_tests(fitted, fit.model, job, hurried=not settled) if fit.model else None
        view = self.view
        if settled and fit.model and view and self._budget.is_quick_at(SHARP_CELL):
            # Sharp at once, before the work that waits for a settled fit takes the cores.
            scene = draw_fit(fit, document, view, SHARP_CELL, job)
        else:
            scene = self._draft(fit, document, view, job)
        return Outcome(document, fit, scene, settled, None, fitted is not document, verdicts)

    def _draft(self, fit: Fit, document: Document, view: View | None, job: Job) -> Picture | None:
        if fit.model is None or view is None:
            return None
        started = time.perf_counter()
        scene = draw_fit(fit, document, view, self._budget.cell, job)
        self._budget.note_scene(time.perf_counter() - started)
        return scene

    def _draw(self, outcome: Outcome, job: Job) -> None:
        fit, shown, view = outcome.fit, outcome.scene, self.view
        if fit is None or fit.model is None or view is None:
            return
        if shown is None or view != shown.view:
            job.deliver(self._show_redrawn, fit, self._draft(fit, outcome.document, view, job))
            job.rest(REST_SECONDS)
        job.begin_refining()
        if outcome.settled:
            sharp = draw_fit(fit, outcome.document, view, SHARP_CELL, job)
            job.deliver(self._show_redrawn, fit, sharp)

    # On the owner's thread

    def _warn(self, forecast: Notice) -> None:
        self.forecast = forecast
        self.on_change()

    def _show(self, outcome: Outcome) -> None:
        self.forecast = None
        scene = self._if_in_view(outcome.scene)
        self.outcome = outcome if scene is outcome.scene else replace(outcome, scene=None)
        self._drawing.cancel()
        if scene is None or scene.view != self.view or (outcome.settled and not scene.is_sharp):
            self._redraw()
        self.on_change()

    def _if_in_view(self, scene: Picture | None) -> Picture | None:
        return scene if scene and self._plane and self._plane.continues(scene.view.plane) else None

    def _redraw(self) -> None:
        if self.outcome:
            self._drawing.submit(partial(self._draw, self.outcome), self._on_failure)

    def _show_redrawn(self, fit: Fit, scene: Picture) -> None:
        if self.outcome and self.outcome.fit is fit and self._if_in_view(scene):
            self.outcome = replace(self.outcome, scene=scene)
            self.on_change()

    def _fail(self, document: Document, error: Exception) -> None:
        expected = isinstance(error, SVMStudioError)
        problem = str(error) if expected else "The model could not be fitted."
        self._show(Outcome(document, None, None, settled=True, problem=problem))
        if not expected:
            self._on_failure(error)
