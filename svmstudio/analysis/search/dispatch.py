"""Run paths on this machine's cores, or on any Executor."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future
from queue import Empty, SimpleQueue
from typing import Generic, TypeVar

from svmstudio.core import parallel
from svmstudio.core.tasks import Part, Task

Path = TypeVar("Path")
Score = TypeVar("Score")
# Gets a path's position, a setting's position in it, and its score. Never runs twice at once.
Receiver = Callable[[int, int, Score], None]
_SECONDS_BETWEEN_CHECKS = 0.05


class Walker(ABC, Generic[Path, Score]):
    """What all the paths have in common, such as the rows. A cluster is sent it once."""

    @abstractmethod
    def walk(self, path: Path, task: Task) -> Iterator[Score]: ...


def run_paths(
    walker: Walker[Path, Score],
    paths: Sequence[Path],
    receive: Receiver[Score],
    task: Task,
    executor: Executor | None,
) -> None:
    if executor is None:
        _run_here(walker, paths, receive, task)
    else:
        _run_on(executor, walker, paths, receive, task)


def _run_here(
    walker: Walker[Path, Score], paths: Sequence[Path], receive: Receiver[Score], task: Task
) -> None:
    lock = threading.Lock()
    own = Part(task)

    def walk(position: int) -> None:
        try:
            for step, score in enumerate(walker.walk(paths[position], own)):
                with lock:
                    receive(position, step, score)
        except KeyboardInterrupt:
            # It reaches the main thread alone, which would wait for the others' long fits.
            own.cancel()
            raise

    with parallel.single_threaded_blas():
        parallel.share(walk, range(len(paths)))


def _run_on(
    executor: Executor,
    walker: Walker[Path, Score],
    paths: Sequence[Path],
    receive: Receiver[Score],
    task: Task,
) -> None:
    finished: SimpleQueue[Future[list[Score]]] = SimpleQueue()
    positions: dict[Future[list[Score]], int] = {}
    try:
        for position, path in enumerate(paths):
            future = executor.submit(score_path, walker, path)
            positions[future] = position
            future.add_done_callback(finished.put)
        while positions:
            task.check()
            try:
                future = finished.get(timeout=_SECONDS_BETWEEN_CHECKS)
            except Empty:
                continue
            position = positions.pop(future)
            for step, score in enumerate(future.result()):
                receive(position, step, score)
    finally:
        for future in positions:
            future.cancel()


def score_path(walker: Walker[Path, Score], path: Path) -> list[Score]:
    """An Executor's task. It takes one core, and one core's share of the kernel cache."""
    with parallel.single_threaded_blas(), parallel.one_of(parallel.CORES):
        return list(walker.walk(path, Task()))
