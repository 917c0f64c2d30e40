"""Keeps a fit and its picture in step with the edits, without ever making the owner wait."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from svmstudio.engine.status import Status
from svmstudio.errors import SVMStudioError
from svmstudio.learn.fit import fit as fit_model
from svmstudio.learn.result import Fit
from svmstudio.workspace.document import Document
from svmstudio.workspace.lanes import Job, Lane, Post
from svmstudio.workspace.scene import SHARP_CELL, Scene, build_scene
from svmstudio.workspace.view import Plane, View, Viewport

FRAME_SECONDS = 0.012
# How long a fit may take before something unfinished is shown in its place.
PATIENCE_SECONDS = 0.2
# How long the mouse must rest in mid-drag before the picture is refined.
REST_SECONDS = 0.08
_LONGEST_FRAME = 0.1
_DRAFT_CELLS = (6.0, 8.0, 11.0, 16.0, 24.0)


@dataclass(frozen=True, eq=False)
class Outcome:
    """What came of fitting a Document. Without a `fit`, `problem` says why."""

    document: Document
    fit: Fit | None
    scene: Scene | None
    settled: bool
    problem: str | None = None

    @property
    def unfinished(self) -> bool:
        """The fit only ran out of its frame's time, and the solver is going on with it."""
        return not self.settled and self.fit is not None and self.fit.status == Status.stopped_early


class _Pace:
    """Learns from the last frames how much solving and how fine a grid a frame can afford."""

    def __init__(self) -> None:
        self.seconds = FRAME_SECONDS
        self._scene_seconds = FRAME_SECONDS * 0.6
        self._level = 0
        self._recent: list[float] = []

    @property
    def cell(self) -> float:
        return _DRAFT_CELLS[self._level]

    def note_fit(self, seconds: float) -> None:
        # On a hard problem, fewer true boundaries are worth more than many wrong ones.
        self.seconds = min(max(2 * seconds, 0.9 * self.seconds, FRAME_SECONDS), _LONGEST_FRAME)
        # Beside a slow fit, a coarser grid would lose its looks and gain little speed.
        self._scene_seconds = max(0.2 * self.seconds, 0.6 * FRAME_SECONDS)

    def note_scene(self, seconds: float) -> None:
        # The fastest of a few frames tells the grid's cost; the others met a busy machine.
        self._recent.append(seconds)
        if seconds > _LONGEST_FRAME / 2 or len(self._recent) >= 4:
            fastest, self._recent = min(self._recent), []
            if fastest > self._scene_seconds:
                self._level = min(self._level + 1, len(_DRAFT_CELLS) - 1)
            elif fastest < self._scene_seconds / 2:
                self._level = max(self._level - 1, 0)


class LiveFit:
    """The live lane fits and drafts a Scene. A second lane redraws it for pan, zoom and detail."""

    def __init__(
        self, post: Post, on_change: Callable[[], None], on_failure: Callable[[Exception], None]
    ) -> None:
        self.outcome: Outcome | None = None
        self.solver_ready = False
        self.viewport = Viewport()
        self._on_change = on_change
        self._on_failure = on_failure
        self._fitting = Lane("live", post)
        self._drawing = Lane("drawing", post)
        self.lanes = (self._fitting, self._drawing)
        self._pace = _Pace()
        self._warm: Fit | None = None  # touched by the live lane's thread alone

    def request(self, document: Document, *, dragging: bool) -> None:
        work = partial(self._fit, document, dragging)
        self._fitting.submit(work, partial(self._fail, document))

    def cancel(self, *, keep_picture: bool) -> None:
        for lane in self.lanes:
            lane.cancel()
        if not keep_picture:
            self.outcome = None

    def look_at(self, viewport: Viewport) -> None:
        if viewport != self.viewport:
            self.viewport = viewport
            self._redraw()

    # On the workers

    def _fit(self, document: Document, dragging: bool, job: Job) -> None:
        seconds = self._pace.seconds if dragging else PATIENCE_SECONDS
        started = time.monotonic()
        fit = self._solve(document, job, started + seconds)
        if dragging:
            self._pace.note_fit(time.monotonic() - started)
        job.deliver(self._show, Outcome(document, fit, self._draft(document, fit, job), False))
        if dragging:
            job.superseded.wait(REST_SECONDS)
        job.begin_refining()
        fit = self._solve(document, job, None)
        job.deliver(self._show, Outcome(document, fit, self._draft(document, fit, job), True))

    def _solve(self, document: Document, job: Job, deadline: float | None) -> Fit:
        fit = fit_model(
            document.training, document.recipe, task=job, warm=self._warm, deadline=deadline
        )
        self._warm = fit
        return fit

    def _draft(self, document: Document, fit: Fit, job: Job) -> Scene | None:
        if fit.model is None:
            return None
        started = time.perf_counter()
        view = View(Plane.of(document), self.viewport)
        scene = build_scene(fit.model, view, self._pace.cell, job)
        self._pace.note_scene(time.perf_counter() - started)
        return scene

    def _draw(self, outcome: Outcome, job: Job) -> None:
        fit, shown = outcome.fit, outcome.scene
        if fit is None or fit.model is None or shown is None:
            return
        view = replace(shown.view, viewport=self.viewport)
        if view != shown.view:
            job.deliver(self._show_redrawn, fit, self._draft(outcome.document, fit, job))
            job.superseded.wait(REST_SECONDS)
        job.begin_refining()
        if outcome.settled:
            job.deliver(self._show_redrawn, fit, build_scene(fit.model, view, SHARP_CELL, job))

    # On the owner's thread

    def _show(self, outcome: Outcome) -> None:
        self.outcome = outcome
        self.solver_ready |= not outcome.unfinished
        self._drawing.cancel()
        if outcome.scene and (outcome.settled or outcome.scene.view.viewport != self.viewport):
            self._redraw()
        self._on_change()

    def _redraw(self) -> None:
        if self.outcome:
            self._drawing.submit(partial(self._draw, self.outcome), self._on_failure)

    def _show_redrawn(self, fit: Fit, scene: Scene) -> None:
        if self.outcome and self.outcome.fit is fit:
            self.outcome = replace(self.outcome, scene=scene)
            self._on_change()

    def _fail(self, document: Document, error: Exception) -> None:
        expected = isinstance(error, SVMStudioError)
        problem = str(error) if expected else "The model could not be fitted."
        self._show(Outcome(document, None, None, settled=True, problem=problem))
        if not expected:
            self._on_failure(error)
