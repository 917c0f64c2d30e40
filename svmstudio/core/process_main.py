"""The child of `processes`: answers one call after another, and ends when its parent does."""

import _thread
import gc
import os
import pickle
import signal
import sys
import threading
import traceback
from contextlib import suppress
from queue import Empty, SimpleQueue
from types import FrameType

from svmstudio.core.tasks import Task


class _Dropped(BaseException):
    """Unwinds a call that is no longer wanted. No library catches it."""


class _Server:
    def __init__(self) -> None:
        # The pipes get numbers of their own. Then nothing that is printed gets into an answer, and
        # on Windows a library that looks at stdin can load while a read is pending.
        self._incoming, self._outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        nowhere = os.open(os.devnull, os.O_RDWR)
        os.dup2(nowhere, 0)
        os.dup2(nowhere, 1)
        self._requests: SimpleQueue[bytes] = SimpleQueue()
        self._working = self._unwanted = False

    def serve(self, idle_seconds: int) -> None:
        signal.signal(signal.SIGINT, self._interrupt)
        threading.Thread(target=self._listen, daemon=True).start()
        gc.disable()  # What imports make lasts, so searching it for garbage is time lost.
        # Before it is ready, because a call that is dropped in mid-import costs the process.
        import sklearn.ensemble  # noqa: F401
        from threadpoolctl import ThreadpoolController

        gc.freeze()
        gc.enable()
        self._thread_pools = ThreadpoolController()
        self._send(None)
        with suppress(Empty):
            while True:
                request = self._requests.get(timeout=idle_seconds or None)
                self._send(None)
                try:
                    self._send(self._answer(request))
                except _Dropped:
                    self._send(b"")
                del request

    def _answer(self, request: bytes) -> bytes:
        import cloudpickle
        from joblib import parallel_config

        self._working = True
        try:
            if self._unwanted:
                raise _Dropped
            work, threads = pickle.loads(request)
            with (
                self._thread_pools.limit(limits=threads),
                parallel_config("threading", n_jobs=threads),
            ):
                task = Task(lambda fraction, _: self._send(float(fraction)))
                return bytes(cloudpickle.dumps((work(task), None)))
        except Exception as error:
            error.add_note(traceback.format_exc())
            return bytes(cloudpickle.dumps((None, error)))
        finally:
            self._working = False

    def _send(self, message: bytes | float | None) -> None:
        pickle.dump(message, self._outgoing)
        self._outgoing.flush()

    def _listen(self) -> None:
        try:
            while True:
                request = pickle.load(self._incoming)
                self._unwanted = request is None
                if request is None:
                    _thread.interrupt_main()
                else:
                    self._requests.put(request)
        finally:
            os._exit(0)

    def _interrupt(self, number: int, frame: FrameType | None) -> None:
        # Half an import would spoil later calls.
        files = (caller.f_code.co_filename for caller, _ in traceback.walk_stack(frame))
        if self._working and self._unwanted and not any("importlib" in file for file in files):
            self._working = False
            raise _Dropped


def main() -> None:
    """The last argument is how many seconds it may be idle, with 0 for no limit."""
    try:
        _Server().serve(int(sys.argv[-1]))
    finally:
        # An orderly exit would wait for the lock of the pipe that is being read.
        os._exit(0)


if __name__ == "__main__":
    main()
