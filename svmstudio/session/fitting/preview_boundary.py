"""The boundary that other settings would give, to be drawn over the one that stands."""

from collections.abc import Callable
from dataclasses import replace

from svmstudio.core.errors import SVMStudioError
from svmstudio.learners.fit import fit as fit_model
from svmstudio.learners.learner import Fit
from svmstudio.session.document import Document
from svmstudio.session.geometry.scene import Scene, build_scene
from svmstudio.session.geometry.view import View
from svmstudio.session.jobs.lanes import Job, Lane

_CELL = 5.0


class PreviewBoundary:
    def __init__(
        self, lane: Lane, on_change: Callable[[], None], on_failure: Callable[[Exception], None]
    ) -> None:
        self.scene: Scene | None = None
        self._lane = lane
        self._on_change = on_change
        self._on_failure = on_failure
        self._warm: Fit | None = None  # touched by the lane's thread alone

    def request(self, document: Document, view: View) -> None:
        def draw(job: Job) -> None:
            recipe = replace(document.recipe, probability=False)
            self._warm = fit = fit_model(
                document.visible.training, recipe, document.validation, task=job, warm=self._warm
            )
            job.deliver(self._show, fit.model and build_scene(fit.model, view, _CELL, job))

        self._lane.cancel()
        self._lane.submit(draw, self._fail)

    def remove(self) -> None:
        self._lane.cancel()
        self._show(None)

    def _show(self, scene: Scene | None) -> None:
        if scene is not self.scene:
            self.scene = scene
            self._on_change()

    def _fail(self, error: Exception) -> None:
        self._show(None)
        if not isinstance(error, SVMStudioError):  # such settings simply have no boundary
            self._on_failure(error)
