"""The newest fit with the rows that it was made on, and how work on it shares a drag's time."""

import time
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self, TypeVar

from svmstudio.data.dataset import Dataset
from svmstudio.errors import SVMStudioError
from svmstudio.learn.insight.terms import Terms, terms_of
from svmstudio.learn.recipe import Recipe
from svmstudio.learn.result import Fit
from svmstudio.tasks import Task
from svmstudio.workspace.document import Document
from svmstudio.workspace.lanes import Job
from svmstudio.workspace.live import Outcome

if TYPE_CHECKING:
    from svmstudio.workspace.workspace import Workspace

Result = TypeVar("Result")
# A chart follows a drag at some twenty pictures a second, and leaves the rest to the canvas.
_REST_SECONDS = 0.04
_PATIENCE_SECONDS = 0.3
_REPORT_SECONDS = 0.15


@dataclass(frozen=True)
class Fitted:
    """An Outcome without its picture, so that a redrawn one compares equal."""

    document: Document
    fit: Fit
    sampled: bool
    settled: bool

    @classmethod
    def of(cls, outcome: Outcome) -> Self:
        """An outcome that has no Fit raises its problem."""
        if outcome.fit is None:
            raise SVMStudioError(outcome.problem or "There is no fit.")
        return cls(outcome.document, outcome.fit, outcome.sampled, outcome.settled)

    @classmethod
    def with_model(cls, outcome: Outcome | None) -> Self:
        """Without a model, it raises the reason."""
        if outcome is None:
            raise SVMStudioError("The model is being fitted.")
        work = cls.of(outcome)
        if work.fit.model is None:
            reason = work.fit.notices[0].message if work.fit.notices else outcome.problem
            raise SVMStudioError(reason or "There is no fit.")
        return work

    @property
    def dataset(self) -> Dataset:
        return (self.document.visible if self.sampled else self.document).training

    @property
    def recipe(self) -> Recipe:
        return self.document.recipe

    def terms(self, position: int | None = 0) -> Terms:
        """For a worker. The rows are positions in `dataset`."""
        return terms_of(self.dataset, self.recipe, self.fit, position)


def latest_fit(workspace: "Workspace") -> Fitted | None:
    """None before the first outcome. One that has no Fit raises its problem."""
    return Fitted.of(workspace.outcome) if workspace.outcome else None


def paced(result: Result, work: Fitted, task: Task) -> Result:
    """Hand the result over at once, and in mid-drag rest before the next is begun."""
    if not work.settled:
        task.report(1.0, result)
        time.sleep(_REST_SECONDS)
    return result


class Patient(Task):
    """Quick work is finished, so that it follows a drag. Slow work yields to a newer request.

    Once it is slow, each new `meanwhile` is shown, so that an outdated result does not linger.
    """

    def __init__(self, task: Task, meanwhile: object = None) -> None:
        super().__init__()
        self.meanwhile = meanwhile
        self._task = task
        self._due = time.monotonic() + _PATIENCE_SECONDS

    def check(self) -> None:
        if time.monotonic() > self._due:
            if isinstance(self._task, Job):
                self._task.begin_refining()
            if self.meanwhile is not None:
                self._due = time.monotonic() + _REPORT_SECONDS
                shown, self.meanwhile = self.meanwhile, None
                self._task.report(0.0, shown)
        self._task.check()
