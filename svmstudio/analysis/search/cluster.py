"""A Dask cluster as the Executor of a search or a comparison."""

import contextlib
import logging
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future, InvalidStateError
from functools import partial
from typing import Any, TypeVar

from svmstudio.analysis.search.dispatch import Walker
from svmstudio.core.errors import SVMStudioError, how_to_get

Result = TypeVar("Result")
# How long to wait for the scheduler to answer, and for a worker when there is none.
PATIENCE_SECONDS = 10.0
_COLLECT_SECONDS, _WATCH_SECONDS = 0.01, 0.5


@contextlib.contextmanager
def connect(address: str) -> Iterator[Executor]:
    """Raises SVMStudioError if the cluster cannot be used, now or midway."""
    if not address.strip():  # Dask would start a cluster of its own.
        raise SVMStudioError("The Dask address is empty.")
    try:
        from distributed import Client
    except ImportError:
        raise SVMStudioError(f"Working on a cluster needs Dask. {how_to_get('cluster')}") from None
    # Dask logs with a traceback what is reported here in one line.
    for name in ("distributed", "distributed.client"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=PATIENCE_SECONDS, set_as_default=False)
    except OSError:
        raise SVMStudioError(
            f"No Dask scheduler answers at {address}. Start one with `dask scheduler`."
        ) from None
    except (ValueError, TypeError, RuntimeError) as error:
        raise SVMStudioError(f"Cannot use {address!r} as a Dask address: {error}") from None
    with client, _Cluster(client, address) as cluster:
        yield cluster


class _Cluster(Executor):
    """Sends each Walker once. Dask's own executor would send it with every task."""

    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address = client, address
        self._sent: tuple[Walker[Any, Any], Any] | None = None
        self._open: dict[Future[Any], Any] = {}
        self._closed = threading.Event()
        self._check_workers()
        # Not Dask's callbacks: one that is fetching when the client closes never returns, and
        # its thread keeps the process from ending.
        for duty in (self._collect, self._watch):
            threading.Thread(target=duty, name="cluster", daemon=True).start()

    def submit(self, fn: Callable[..., Result], /, *args: Any, **kwargs: Any) -> Future[Result]:
        future: Future[Result] = Future()
        try:
            sent = [self._send(arg) if isinstance(arg, Walker) else _Whole(arg) for arg in args]
            remote = self._client.submit(_call, partial(fn, **kwargs), *sent, pure=False)
        except Exception as error:
            raise self._failure(error) from error
        self._open[future] = remote
        # Dask drops a task that nothing refers to, so this also cancels it.
        future.add_done_callback(lambda done: self._open.pop(done, None))
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._closed.set()

    def _check_workers(self) -> None:
        try:
            self._client.wait_for_workers(1, timeout=PATIENCE_SECONDS)
        except TimeoutError:
            raise SVMStudioError(
                f"The Dask scheduler at {self._address} has no workers. "
                f"Start one with `dask worker {self._address}`."
            ) from None
        from importlib.metadata import version  # too slow for every command

        own = version("svmstudio")
        for worker, found in self._client.run(version, "svmstudio", on_error="return").items():
            if found != own and not isinstance(found, OSError):
                raise SVMStudioError(f"Install svmstudio {own} on the Dask worker at {worker}.")

    def _send(self, walker: Walker[Any, Any]) -> Any:
        if self._sent is None or self._sent[0] is not walker:
            # As a task, not scattered: the scheduler can then make it again if its worker is lost.
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Sending large graph")
                self._sent = walker, self._client.submit(_Whole, walker, pure=False)
        return self._sent[1]

    def _collect(self) -> None:
        while not self._closed.wait(_COLLECT_SECONDS):
            for future, remote in self._open.copy().items():
                if remote.done() and not self._closed.is_set():
                    self._settle(future, remote)

    def _settle(self, future: Future[Any], remote: Any) -> None:
        with contextlib.suppress(InvalidStateError):  # It was cancelled meanwhile.
            try:
                future.set_result(remote.result())
            except Exception as error:
                future.set_exception(self._failure(error))

    def _watch(self) -> None:
        """Dask would wait for ever once its last worker is gone."""
        last_seen = time.perf_counter()
        while not self._closed.wait(_WATCH_SECONDS):
            with contextlib.suppress(Exception):
                if self._client.nthreads():
                    last_seen = time.perf_counter()
            if time.perf_counter() - last_seen > PATIENCE_SECONDS:
                lost = SVMStudioError(f"The Dask cluster at {self._address} has no workers left.")
                for future in list(self._open):
                    with contextlib.suppress(InvalidStateError):
                        future.set_exception(lost)

    def _failure(self, error: BaseException) -> SVMStudioError:
        if isinstance(error, OSError | CancelledError):
            return SVMStudioError(f"The connection to the Dask cluster at {self._address} is lost.")
        cause = str(error).partition("\n")[0] or type(error).__name__
        return SVMStudioError(f"The Dask cluster at {self._address} failed: {cause}")


class _Whole:
    """Keeps Dask from looking for tasks inside a value, and from rebuilding its tuples."""

    def __init__(self, value: Any) -> None:
        self.value = value


def _call(function: Callable[..., Result], *arguments: _Whole) -> Result:
    return function(*(argument.value for argument in arguments))
