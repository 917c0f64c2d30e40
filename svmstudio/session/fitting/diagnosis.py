"""Diagnoses each settled fit on a worker of its own."""

from svmstudio.analysis.diagnose import diagnose_fit
from svmstudio.core.errors import Notice, SVMStudioError
from svmstudio.learners.learner import Fit
from svmstudio.session.change import Change
from svmstudio.session.document import Document
from svmstudio.session.events import Events
from svmstudio.session.jobs.lanes import Job


class Diagnosis:
    """Notices stand until the next fit settles, so that a drag does not make them blink."""

    def __init__(self, events: Events) -> None:
        self._events = events
        self._lane = events.new_lane("diagnosis")
        self._diagnosed: Fit | None = None
        self.notices: list[Notice] = []

    def follow(self, document: Document, fit: Fit | None, *, up_to_date: bool) -> None:
        if fit is None or fit.model is None or not up_to_date:
            self._lane.cancel()
            self._diagnosed = None
            if fit is None or fit.model is None:
                self._show([])
        elif fit is not self._diagnosed:
            self._diagnosed = fit

            def work(job: Job) -> None:
                found = diagnose_fit(
                    document.training,
                    document.recipe,
                    fit,
                    job,
                    validation=document.validation,
                    drawn=document.is_drawing,
                    scored=True,
                )
                found += document.validation.parted_groups(document.dataset)
                job.deliver(self._show, found)

            self._lane.cancel()
            self._lane.submit(work, self._fail)

    def _show(self, notices: list[Notice]) -> None:
        if notices != self.notices:
            self.notices = notices
            self._events.emit(Change.MESSAGES)

    def _fail(self, error: Exception) -> None:
        self._show([])
        if not isinstance(error, SVMStudioError):
            self._events.report(error)
