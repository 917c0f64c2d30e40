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
        self._usual_threads: dict[str, tuple[Any, int]] = {}

    @contextmanager
    def __call__(self) -> Iterator[None]:
        libraries = _blas_libraries("scipy.linalg.lapack" in sys.modules)
        with self._lock:
            self._users += 1
            for library in libraries:
                if library.filepath not in self._usual_threads:
                    self._usual_threads[library.filepath] = library, library.num_threads
                    _set_threads(library, 1)
        try:
            yield
        finally:
            with self._lock:
                self._users -= 1
                while self._usual_threads and not self._users:
                    _set_threads(*self._usual_threads.popitem()[1])


@cache
def _blas_libraries(with_scipy: bool) -> list[Any]:
    """SciPy has a BLAS of its own, which is found only once it is loaded."""
    from threadpoolctl import ThreadpoolController

    return list(ThreadpoolController().select(user_api="blas").lib_controllers)


def _set_threads(library: Any, count: int) -> None:
    library.set_num_threads(count)
    # Since threadpoolctl 3.8, other threads' limits are ignored until the first does this.
    if hasattr(library, "clear_controlling_thread"):
        library.clear_controlling_thread()


# Idle BLAS threads spin, and take the cores from `share` and from the window.
single_threaded_blas = _BlasLimit()
