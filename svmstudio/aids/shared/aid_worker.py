"""Keeps one aid's numbers in step with the work, on a lane of its own and only while wanted."""

from collections.abc import Callable
from functools import partial
from typing import Generic, TypeVar

import numpy as np

from svmstudio.core.errors import SVMStudioError
from svmstudio.session.change import Change
from svmstudio.session.events import Events
from svmstudio.session.jobs.lanes import Job

Result = TypeVar("Result")
Plan = Callable[[], partial[Result]]


class NotYet(Exception):
    """A plan has nothing to work on for now, and nothing to say about it."""


def ready(value: Result | None) -> Result:
    if value is None:
        raise NotYet
    return value


class AidWorker(Generic[Result]):
    """After any of `changes`, `plan` gives the work: a partial of a pure function.

    The work runs on a worker with the Job as one more argument, unless it equals the last.
    Only the latest waits, and the running one goes on unless it has called `begin_refining`.
    An SVMStudioError from the plan or the work becomes `problem`. `on_change` is called when
    `result` or `problem` changes.
    """

    def __init__(
        self,
        events: Events,
        name: str,
        changes: Change,
        plan: Plan[Result],
        on_change: Callable[[], None],
    ) -> None:
        self.result: Result | None = None
        self.problem: str | None = None
        self.active = False
        self._events = events
        self._plan = plan
        self._on_change = on_change
        self._lane = events.new_lane(name)
        self._work: partial[Result] | None = None
        events.watch(Change.PLANE, self._drop)
        events.watch(changes | Change.PLANE, self.refresh)
        events.watch(Change.NOTATION, self._reword)

    def set_active(self, active: bool) -> None:
        if active != self.active:
            self.active = active
            self._drop()
            self.refresh()

    def refresh(self) -> None:
        if not self.active:
            return
        try:
            work = self._plan()
        except (NotYet, SVMStudioError) as refusal:
            self._drop(str(refusal) or None)
            return
        if self._work is None or not _same(work, self._work):
            self._work = work
            self._lane.submit(partial(self._run, work), self._fail, self._show_partial)

    def _reword(self) -> None:
        """A result may hold symbols, so equal work is done again."""
        self._work = None
        self.refresh()

    def _run(self, work: partial[Result], job: Job) -> None:
        from svmstudio.core.parallel import single_threaded_blas

        with single_threaded_blas():
            job.conclude(self._show, work(job))

    def _drop(self, problem: str | None = None) -> None:
        self._lane.cancel()
        self._work = None
        self._show(None, problem)

    def _show_partial(self, fraction: float, result: object) -> None:
        if result is not None:
            self._show(result)  # type: ignore[arg-type]

    def _show(self, result: Result | None, problem: str | None = None) -> None:
        if result is not self.result or problem != self.problem:
            self.result, self.problem = result, problem
            self._on_change()

    def _fail(self, error: Exception) -> None:
        expected = isinstance(error, SVMStudioError)
        self._show(None, str(error) if expected else "This could not be worked out.")
        if not expected:
            self._events.report(error)


def _same(one: partial[Result], other: partial[Result]) -> bool:
    mine, theirs = ((work.func, *work.args, *work.keywords.values()) for work in (one, other))
    return len(mine) == len(theirs) and all(map(_equal, mine, theirs))


def _equal(one: object, other: object) -> bool:
    if isinstance(one, np.ndarray) or isinstance(other, np.ndarray):
        return one is other or np.array_equal(one, other)  # type: ignore[arg-type]
    return one is other or one == other
