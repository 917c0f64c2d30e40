"""Share work between the cores without oversubscribing them."""

import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache, partial
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
_this_thread = threading.local()


@cache
def _pool(process: int, background: bool) -> ThreadPoolExecutor:
    """One for each process: a forked child inherits no threads. They inherit their priority."""
    return ThreadPoolExecutor(CORES, thread_name_prefix="svmstudio-core")


def step_back() -> None:
    """From now on this thread, and those that it starts or shares work with, yield the cores."""
    # Only on Linux is this the thread's priority, and not the whole process's.
    if sys.platform == "linux" and not is_background():
        _this_thread.background = True
        with suppress(OSError):
            os.nice(10)


def is_background() -> bool:
    return bool(getattr(_this_thread, "background", False))


def sharers() -> int:
    """How many threads are running items of the `share` call that this one is in."""
    return int(getattr(_this_thread, "sharers", 1))


@contextmanager
def one_of(threads: int) -> Iterator[None]:
    """This thread is one of several at work, so it keeps to one core and its share of memory."""
    before, _this_thread.sharers = sharers(), threads
    try:
        yield
    finally:
        _this_thread.sharers = before


def share(function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """`function` of each item, in order. Calls made from inside an item run on their own thread.

    The caller works too, and never waits for a thread to become free, so a live fit is not held
    up by a search that occupies the pool.
    """
    threads = min(CORES, len(items))
    if threads < 2 or sharers() > 1:
        return [function(item) for item in items]
    results: list[Any] = [None] * len(items)
    # A helper that never starts stays queued. Only these two lists tie it to the caller's arrays.
    waiting = [(position, partial(function, item)) for position, item in enumerate(items)][::-1]

    def work() -> None:
        try:
            while True:
                try:
                    position, call = waiting.pop()
                except IndexError:
                    return
                with one_of(threads):
                    results[position] = call()
        finally:
            # After a failure the other threads take no more items.
            waiting.clear()

    helpers = [_pool(os.getpid(), is_background()).submit(work) for _ in range(threads - 1)]
    try:
        work()
    finally:
        failures = [helper.exception() for helper in helpers if not helper.cancel()]
    for failure in failures:
        if failure is not None:
            raise failure
    answers = results.copy()
    results.clear()
    return answers


class _BlasLimit:
    """BLAS has one thread count for the whole process, so overlapping users are counted."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._users = 0
        self._controller: Any = None
        self._limit: Any = None
        self._has_scipy = False

    @contextmanager
    def __call__(self) -> Iterator[None]:
        # SciPy has a BLAS of its own, which is found only if it was loaded before this call.
        with_scipy = "scipy.linalg.lapack" in sys.modules
        with self._lock:
            renew = self._controller is None or (with_scipy and not self._has_scipy)
            if renew:
                from threadpoolctl import ThreadpoolController

                if self._users:
                    self._limit.restore_original_limits()
                    self._give_up_control()
                self._controller = ThreadpoolController().select(user_api="blas")
                self._has_scipy = with_scipy
            if renew or self._users == 0:
                self._limit = self._controller.limit(limits=1)
                self._give_up_control()
            self._users += 1
        try:
            yield
        finally:
            with self._lock:
                self._users -= 1
                if self._users == 0:
                    self._limit.restore_original_limits()
                    self._give_up_control()

    def _give_up_control(self) -> None:
        """Since threadpoolctl 3.8, other threads' limits are ignored until the first does this."""
        for library in self._controller.lib_controllers:
            if hasattr(library, "clear_controlling_thread"):
                library.clear_controlling_thread()


# Idle BLAS threads spin, and take the cores from `share` and from the window.
single_threaded_blas = _BlasLimit()
