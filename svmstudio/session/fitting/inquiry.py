"""A question about the model that is answered on a lane of its own."""

from collections.abc import Callable
from typing import Generic, TypeVar

from svmstudio.core.errors import SVMStudioError
from svmstudio.session.change import Change
from svmstudio.session.events import Events
from svmstudio.session.jobs.lanes import Job

Answer = TypeVar("Answer")


class Inquiry(Generic[Answer]):
    """Emits `change` for each new `answer`. A question that is refused simply has none."""

    def __init__(self, events: Events, name: str, change: Change) -> None:
        self.answer: Answer | None = None
        self._events, self._change = events, change
        self._lane = events.new_lane(name)

    def ask(self, work: Callable[[Job], Answer | None]) -> None:
        self._lane.submit(lambda job: job.deliver(self._show, work(job)), self._fail)

    def clear(self) -> None:
        self._lane.cancel()
        self._show(None)

    def forget(self) -> None:
        """The same, for an owner that tells the listeners itself."""
        self._lane.cancel()
        self.answer = None

    def _show(self, answer: Answer | None) -> None:
        if answer != self.answer:
            self.answer = answer
            self._events.emit(self._change)

    def _fail(self, error: Exception) -> None:
        self._show(None)
        if not isinstance(error, SVMStudioError):
            self._events.report(error)
