"""The boundary that other settings would give, to be drawn over the one that stands."""

from dataclasses import replace

from svmstudio.learners.fit import fit as fit_model
from svmstudio.learners.learner import Fit
from svmstudio.session.change import Change
from svmstudio.session.document import Document
from svmstudio.session.events import Events
from svmstudio.session.fitting.inquiry import Inquiry
from svmstudio.session.geometry.scene import Scene, build_scene
from svmstudio.session.geometry.view import View
from svmstudio.session.jobs.lanes import Job

_CELL = 5.0


class PreviewBoundary(Inquiry[Scene]):
    def __init__(self, events: Events) -> None:
        super().__init__(events, "preview", Change.PREVIEW)
        self._warm: Fit | None = None  # touched by the lane's thread alone

    def request(self, document: Document, view: View) -> None:
        def draw(job: Job) -> Scene | None:
            recipe = replace(document.recipe, probability=False)
            self._warm = fit = fit_model(
                document.visible.training, recipe, document.validation, task=job, warm=self._warm
            )
            return build_scene(fit.model, view, _CELL, job) if fit.model else None

        self._lane.cancel()
        self.ask(draw)
