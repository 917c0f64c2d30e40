"""Runs calls that cannot be cancelled in child processes, which can be ended and are used again.

`process_main` is the child. multiprocessing would run the user's script again in each child, and
joblib's pool can end only all of its calls at once, and outlives a parent that is killed.
"""

import os
import pickle
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from queue import Empty, LifoQueue, SimpleQueue
from typing import TypeVar, cast

from svmstudio.core import parallel
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.tasks import Task

Result = TypeVar("Result")
Item = TypeVar("Item")

APP_ARGUMENT = "--serve-calls"
# A child takes a second to start, so it is given this long to drop a call before it is killed.
_GRACE_SECONDS = 0.2
_CHECK_SECONDS, _PATIENCE_SECONDS = 0.005, 0.5
# Then the children of a finished search give their memory back.
_BACKGROUND_IDLE_SECONDS = 120


def call_in_process(call: Callable[[], Result], task: Task, *, all_cores: bool = False) -> Result:
    """Its result or its error. Each thread that calls has a child to itself, at its priority."""
    return run_in_process(lambda _: call(), task, all_cores=all_cores)


def run_in_process(
    work: Callable[[Task], Result], task: Task, *, all_cores: bool = False
) -> Result:
    """The same for long work: the fractions that it reports reach `task`."""
    import cloudpickle

    threads = parallel.CORES if all_cores and parallel.sharers() == 1 else 1
    request = cloudpickle.dumps((work, threads))
    pool = _pool(os.getpid(), parallel.is_background())
    # Children that were idle may have ended meanwhile. Then another takes the call.
    for _ in range(2 * parallel.CORES + 4):
        child = pool.take(task)
        try:
            answer = child.ask(request, task)
        finally:
            if child.process.poll() is None:
                pool.give_back(child)
        if answer is not None:
            result, error = pickle.loads(answer)
            if error is not None:
                raise error
            return cast(Result, result)
        if not child.has_started:
            raise SVMStudioError("The process that fits the model ended as it was starting.")
        if child.has_begun_call:
            break
    raise SVMStudioError("The process that fits the model ended, perhaps for lack of memory.")


def python_module(module: str, app_argument: str) -> tuple[list[str], dict[str, str]]:
    """The command and the environment that run a module. The app has an argument for each."""
    if getattr(sys, "frozen", False):
        return [sys.executable, app_argument], dict(os.environ)
    path = os.pathsep.join(map(os.path.abspath, sys.path))
    return [sys.executable, "-P", "-m", module], os.environ | {"PYTHONPATH": path}


class _Child:
    """Is sent a request, or None to drop it. Says None when it is ready or begins, then answers.

    Before the answer, a float is how far it is.
    """

    def __init__(self, idle_seconds: int, when_ready: Callable[["_Child"], None]) -> None:
        command, environment = python_module(f"{__package__}.process_main", APP_ARGUMENT)
        try:
            self.process = subprocess.Popen(
                [*command, str(idle_seconds)],
                env=environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
                # Ctrl-C is the parent's. In a session of its own, Linux would ignore its priority.
                process_group=0,
            )
        except OSError as error:
            raise SVMStudioError(f"No process could be started to fit the model: {error}") from None
        self.has_started = self.has_begun_call = False
        self._fractions: deque[float] = deque(maxlen=1)
        self._answers: SimpleQueue[bytes | None] = SimpleQueue()
        threading.Thread(target=self._listen, args=[when_ready], name="child", daemon=True).start()

    def ask(self, request: bytes, task: Task) -> bytes | None:
        """None if the process has ended."""

        def answer(timeout: float) -> bytes | None:
            if self._fractions:
                task.report(self._fractions.pop())
            return self._answers.get(timeout=timeout)

        self.has_begun_call = False
        self._fractions.clear()
        try:
            self._send(request)
        except BaseException:  # Half a request cannot be taken back.
            self._kill()
            raise
        try:
            return _wait_for(answer, task)
        except BaseException:
            self._drop_call()
            raise

    def _drop_call(self) -> None:
        try:
            self._send(None)
            self._answers.get(timeout=_GRACE_SECONDS)
        except BaseException:
            self._kill()

    def _kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def _send(self, message: bytes | None) -> None:
        assert self.process.stdin
        with suppress(OSError, ValueError):  # It has ended, as `_listen` tells.
            pickle.dump(message, self.process.stdin)
            self.process.stdin.flush()

    def _listen(self, when_ready: Callable[["_Child"], None]) -> None:
        assert self.process.stdout
        with suppress(EOFError, OSError, pickle.UnpicklingError), self.process:
            try:
                pickle.load(self.process.stdout)
                self.has_started = True
            finally:
                when_ready(self)
            while True:
                if (answer := pickle.load(self.process.stdout)) is None:
                    self.has_begun_call = True
                elif isinstance(answer, float):
                    self._fractions.append(answer)
                else:
                    self._answers.put(answer)
        self._answers.put(None)


class _Pool:
    """A caller takes whichever child is ready first, which need not be the one that it started.

    There are more children than cores only if a caller has waited in vain: most calls take far
    less than a start, and children that start together hold each other up.
    """

    def __init__(self, idle_seconds: int) -> None:
        self._idle_seconds = idle_seconds
        self._ready: LifoQueue[_Child] = LifoQueue()
        self._lock = threading.Lock()
        self._children: list[_Child] = []
        self._callers: set[object] = set()  # that wait

    def take(self, task: Task) -> _Child:
        patience_ends = time.perf_counter() + _PATIENCE_SECONDS

        def get(timeout: float) -> _Child:
            nonlocal patience_ends
            with self._lock:
                self._children = [each for each in self._children if each.process.poll() is None]
                if starting := sum(not each.has_started for each in self._children):
                    patience_ends = time.perf_counter() + _PATIENCE_SECONDS
                is_due = len(self._children) < parallel.CORES or time.perf_counter() > patience_ends
                if is_due and starting + self._ready.qsize() < len(self._callers):
                    self._children.append(_Child(self._idle_seconds, self._ready.put))
            return self._ready.get(timeout=timeout)

        task.check()
        self._callers.add(get)
        try:
            return _wait_for(get, task)
        finally:
            self._callers.remove(get)

    def give_back(self, child: _Child) -> None:
        self._ready.put(child)


@cache
def _pool(process: int, background: bool) -> _Pool:
    """A forked process must not use its parent's children."""
    return _Pool(_BACKGROUND_IDLE_SECONDS if background else 0)


def _wait_for(get: Callable[..., Item], task: Task) -> Item:
    while True:
        with suppress(Empty):
            return get(timeout=_CHECK_SECONDS)
        task.check()
