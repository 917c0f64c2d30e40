"""Lets the owner's thread do a piece of work while the workers wait.

A worker that runs Python takes turns with it at the GIL, which makes the piece last twice as long.
"""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# The owner may be in a dialog, or be waiting for a worker.
_LONGEST_SECONDS = 0.1


class WorkerPause:
    """While it is `waived`, as in a drag, the workers' results matter as much as the owner."""

    def __init__(self) -> None:
        self.waived = False
        self._free = threading.Event()
        self._free.set()
        self._ends = 0.0
        self._owner: int | None = None
        self._latest: object = None

    def hold(self) -> Callable[[], None]:
        """Gives the call that lets the workers go on, unless a later hold has taken over."""
        self._latest = mine = object()
        if not self.waived:
            self._owner, self._ends = threading.get_ident(), time.perf_counter() + _LONGEST_SECONDS
            self._free.clear()
        return lambda: self._free.set() if self._latest is mine else None

    @contextmanager
    def held(self) -> Iterator[None]:
        """Within another hold, it leaves the release to that."""
        is_held = not self._free.is_set() and time.perf_counter() < self._ends
        release = None if is_held else self.hold()
        try:
            yield
        finally:
            if release:
                release()

    def wait(self) -> None:
        while not self._free.is_set() and threading.get_ident() != self._owner:
            if (left := self._ends - time.perf_counter()) <= 0:
                return
            self._free.wait(left)


# One for the process, as the GIL is.
worker_pause = WorkerPause()


def pause_between_imports() -> None:
    """A library takes a second to import, and never calls a Task's `check`. This is for good."""
    sys.addaudithook(lambda event, _: worker_pause.wait() if event == "import" else None)
