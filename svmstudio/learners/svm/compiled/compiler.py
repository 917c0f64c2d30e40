"""Declares the solver's loops, and has them compiled, all together and once on each computer.

A child process compiles them into the cache, and later processes load them without Numba.
Importing this module loads neither Numba nor LLVM.
"""

import os
import pkgutil
import threading
from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from typing import Any, TypeVar, cast

from svmstudio.core.tasks import Task

Function = TypeVar("Function", bound=Callable[..., Any])
# For each module, its entry points and constants by name.
Loops = dict[str, dict[str, Any]]

# Up to this many rows are solved with NumPy alone while the loops are not there.
UNCOMPILED_ROWS = 500
WAITING = "Compiling the solver for this computer. This happens once, and takes under a minute."

_signatures: dict[Any, str] = {}
_loops: Loops = {}


def compiled(signature: str) -> Callable[[Function], Function]:
    """An entry point, free of the GIL. It takes arrays, numbers and tuples, and returns numbers."""

    def decorate(function: Function) -> Function:
        from numba import njit

        dispatcher = njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function)
        _signatures[dispatcher] = signature
        return cast(Function, dispatcher)

    return decorate


def helper(function: Function) -> Function:
    """A function that only compiled code calls. It owns no array, so it counts no references."""
    from numba import njit

    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "_nrt": False}
    return cast(Function, njit(error_model="numpy", forceinline=True, **options)(function))


def is_ready() -> bool:
    """Whether the loops can be called. If not, a child process is compiling them by now."""
    return bool(_loops) or _loader(os.getpid()).try_loading()


def is_awaited() -> bool:
    """Whether some thread is waiting for the compiler."""
    return bool(_loader(os.getpid()).waiting)


def does_without(rows: int) -> bool:
    """Whether a problem of this size is to be solved with NumPy alone, rather than wait."""
    return not is_ready() and rows <= UNCOMPILED_ROWS


def require(task: Task) -> None:
    """Return once the loops can be called."""
    if not is_ready():
        _loader(os.getpid()).wait(task)


def compile_now() -> None:
    require(Task())


def contents(module: str) -> dict[str, Any]:
    """The entry points and constants of a module of this package. It waits for them."""
    compile_now()
    return _loops[module]


def compile_here(between: Callable[[], None]) -> Loops:
    """With Numba, in this process. It calls `between` before each entry point."""
    names = [found.name for found in pkgutil.iter_modules(import_module(__package__).__path__)]
    loops: Loops = {}
    for name in names:
        named = vars(import_module(f"{__package__}.{name}")).items()
        loops[name] = {k: v for k, v in named if k.isupper() and type(v) in (int, float, str)}
    # In the order of declaration, so that one that another calls has its signature by then.
    for dispatcher, signature in _signatures.items():
        between()
        dispatcher.disable_compile(False)
        dispatcher.compile(signature)
        dispatcher.disable_compile()
        loops[dispatcher.__module__.rpartition(".")[2]][dispatcher.__name__] = dispatcher
    return loops


class _Loader:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._has_looked = self._has_told = False
        self._child: threading.Thread | None = None
        self._code: bytes | None = None
        self.waiting: list[Task] = []

    def try_loading(self) -> bool:
        from svmstudio.learners.svm.compiled import cache, machine_code

        with self._lock:
            if not self._has_looked:
                self._has_looked, self._code = True, cache.read()
                if self._code is None:
                    # Not on the thread, which a short command may not give the time.
                    fetch = partial(self._fetch, cache.start_child())
                    self._child = threading.Thread(target=fetch, name="compiler", daemon=True)
                    self._child.start()
            if code := self._code:
                self._code = None
                _loops.update(machine_code.load(code))
        return bool(_loops)

    def wait(self, task: Task) -> None:
        import logging

        if not self._has_told:
            self._has_told = True
            logging.getLogger("svmstudio").warning(WAITING)
        self.waiting.append(task)
        try:
            while self._child and self._child.is_alive():
                task.check()
                self._child.join(0.02)
            if not self.try_loading():
                with self._lock:  # The child has failed. Here the cause shows, if it recurs.
                    _loops.update(compile_here(task.check))
        finally:
            self.waiting.remove(task)

    def _fetch(self, child: Any) -> None:
        from svmstudio.learners.svm.compiled import cache

        self._code = cache.code_from(child)


@cache
def _loader(process: int) -> _Loader:
    """A forked process has neither its parent's threads nor its children."""
    return _Loader()
