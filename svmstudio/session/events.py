"""How the parts of a window's work hear of each other, run jobs and tell the user things.

All of it belongs to the thread that `post` runs on.
"""

import logging
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from svmstudio.core.errors import Notice, SVMStudioError, gravest_first
from svmstudio.session.change import Change
from svmstudio.session.jobs.batch import Batch
from svmstudio.session.jobs.lanes import Lane, Post
from svmstudio.session.jobs.pause_workers import worker_pause
from svmstudio.session.jobs.throttled_listeners import ThrottledListeners

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class _Watcher:
    changes: int
    listener: Callable[[], None]
    at_once: bool = False


class Events:
    def __init__(self, post: Post) -> None:
        self.post = post
        self.throttled = ThrottledListeners()
        self.remarks: tuple[Notice, ...] = ()  # on the last action; the next edit clears them
        self.failure: str | None = None  # the traceback of an unexpected error
        self._watchers: list[_Watcher] = []
        self._holding = False
        self._owed: set[_Watcher] = set()  # have yet to hear of what was made `as_one_change`
        self._when_whole: dict[Callable[[], None], None] = {}
        self._notice_sources: list[Callable[[], Iterable[Notice]]] = []
        self._lanes: list[Lane] = []
        self._calls_to_come = 0
        self._closed = False

    # Listeners

    def watch(
        self, changes: Change, listener: Callable[[], None], *, at_once: bool = False
    ) -> None:
        """Call `listener` now, and again after any of these changes.

        One that resets some state is called `at_once` even within `as_one_change`, where it would
        otherwise undo the rest of that change.
        """
        self._watchers.append(_Watcher(changes.value, listener, at_once))
        listener()

    def watch_throttled(self, changes: Change, listener: Callable[[], None]) -> None:
        """The same, but in mid-drag only as often as words and figures can be read."""
        self._watchers.append(_Watcher(changes.value, partial(self.throttled.call, listener)))
        listener()

    def emit(self, changes: Change) -> None:
        bits = changes.value
        for watcher in self._watchers:
            if watcher.changes & bits:
                if self._holding and not watcher.at_once:
                    self._owed.add(watcher)
                else:
                    watcher.listener()

    @contextmanager
    def as_one_change(self) -> Iterator[None]:
        """For a lesson's step or a project. Each listener hears of it once, when it is whole."""
        if self._holding:
            yield
            return
        self._holding = True
        with worker_pause.held():
            try:
                yield
            finally:
                errors = self._tell_those_owed()
                self._holding = False
                self.post(worker_pause.hold())  # until the window has laid itself out anew
                for error in errors:
                    self.report(error)

    def when_whole(self, call: Callable[[], None]) -> None:
        """Now, or within `as_one_change` only once, after the listeners."""
        if self._holding:
            self._when_whole[call] = None
        else:
            call()

    def _tell_those_owed(self) -> list[Exception]:
        """What they change in turn is merged too. One that fails must not leave the rest behind."""
        errors = []
        for listener in self._owed_in_turn():
            try:
                listener()
            except Exception as error:
                errors.append(error)
        return errors

    def _owed_in_turn(self) -> Iterator[Callable[[], None]]:
        while self._owed or self._when_whole:
            if not self._owed:
                yield self._when_whole.popitem()[0]
            for watcher in filter(self._owed.__contains__, self._watchers):
                self._owed.remove(watcher)
                yield watcher.listener

    def soon(self, call: Callable[[], None]) -> None:
        """Once every listener has heard of the present change, and the window has time."""

        def arrive() -> None:
            self._calls_to_come -= 1
            if not self._closed:
                call()

        self._calls_to_come += 1
        self.post(arrive)

    # Jobs

    def new_lane(self, name: str) -> Lane:
        """A worker thread that ends with `close`."""
        self._lanes.append(Lane(name, self.post))
        return self._lanes[-1]

    def new_batch(self, name: str) -> Batch[Any]:
        batch: Batch[Any] = Batch(name, self.post, partial(self.emit, Change.PROGRESS), self.report)
        self._lanes.append(batch.lane)
        return batch

    @property
    def busy(self) -> bool:
        return any(lane.busy for lane in self._lanes) or self._calls_to_come > 0

    def close(self, timeout: float | None) -> bool:
        """Cancel all work, wait for each thread, and tell whether all have ended."""
        self._closed = True
        for lane in self._lanes:
            lane.close()
        return all(lane.join(timeout) for lane in self._lanes)

    # Messages

    @property
    def notices(self) -> tuple[Notice, ...]:
        """Remarks on the last action, then the rest with the gravest first."""
        notices = gravest_first([n for source in self._notice_sources for n in source()])
        return tuple({notice.message: notice for notice in (*self.remarks, *notices)}.values())

    def add_notices(self, source: Callable[[], Iterable[Notice]]) -> None:
        """Show these too. Their owner emits Change.MESSAGES when they change."""
        self._notice_sources.append(source)

    def remark(self, *notices: Notice) -> None:
        self.remarks = notices
        self.emit(Change.MESSAGES)

    def withdraw_remark(self, code: str) -> None:
        self.remark(*(notice for notice in self.remarks if notice.code != code))

    def report(self, error: BaseException) -> None:
        """Show an error in the window. The work stays as it is."""
        if isinstance(error, SVMStudioError):
            self.remark(Notice("refused", str(error), "error"))
            self.emit(Change.RECIPE)  # so that controls go back to the values that stand
        else:
            log.error("Unexpected error", exc_info=error)
            self.failure = "".join(traceback.format_exception(error))
            self.emit(Change.MESSAGES)

    def dismiss_failure(self) -> None:
        self.failure = None
        self.emit(Change.MESSAGES)
