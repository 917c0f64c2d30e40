"""How an aid's work shares the time of a drag."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

from svmstudio.aids.shared.fitted import Fitted
from svmstudio.core import parallel
from svmstudio.core.tasks import Task
from svmstudio.session.jobs.lanes import Job

Result = TypeVar("Result")
# A chart follows a drag at some twenty pictures a second, and leaves the rest to the canvas.
_REST_SECONDS = 0.04
_DRAFT_SECONDS = 0.05
_PATIENCE_SECONDS = 0.3
_REPORT_SECONDS = 0.15


def deliver_and_rest(result: Result, fitted: Fitted, task: Task) -> Result:
    """Hand the result over at once, and in mid-drag rest before the next is begun."""
    if not fitted.settled:
        task.report(1.0, result)
        time.sleep(_REST_SECONDS)
    return result


@contextmanager
def frame_of_a_drag(task: Task) -> Iterator[None]:
    """It keeps to one core and rests twice as long. What follows yields to a newer request."""
    started = time.perf_counter()
    try:
        with parallel.one_of(2):
            yield
    finally:
        if isinstance(task, Job):
            worked = time.perf_counter() - started
            task.pause(min(max(2 * worked, _REST_SECONDS), _PATIENCE_SECONDS))
    if isinstance(task, Job):
        task.rest(_REST_SECONDS)
        task.begin_refining()


def deadline_for(fitted: Fitted, job: Job) -> float | None:
    """In mid-drag a further fit is cut short. Otherwise it runs until a newer one is asked for."""
    if fitted.settled:
        job.begin_refining()
        return None
    return time.perf_counter() + _DRAFT_SECONDS


class YieldingTask(Task):
    """Quick work is finished, so that it follows a drag. Slow work yields to a newer request.

    Once it is slow, each new `meanwhile` is shown, so that an outdated result does not linger.
    """

    def __init__(self, task: Task, meanwhile: object = None) -> None:
        super().__init__()
        self.meanwhile = meanwhile
        self._task = task
        self._due = time.perf_counter() + _PATIENCE_SECONDS

    def check(self) -> None:
        if time.perf_counter() > self._due:
            if self.meanwhile is not None:
                self._due = time.perf_counter() + _REPORT_SECONDS
                shown, self.meanwhile = self.meanwhile, None
                self._task.report(0.0, shown)
            if isinstance(self._task, Job):
                self._task.begin_refining()
        self._task.check()
