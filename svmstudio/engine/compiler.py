"""Compiles the engine's loops, all together and once, so that no fit stalls on it midway.

The first time on a machine this takes seconds; after that they load from Numba's cache. Numba
notices a change only in the file of an entry point, so after editing a helper in another file,
delete this folder's __pycache__.
"""

import importlib
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit

from svmstudio.tasks import Task

Function = TypeVar("Function", bound=Callable[..., Any])

_entry_points: list[tuple[Any, str]] = []
_lock = threading.Lock()
_ready = threading.Event()
_background: threading.Thread | None = None


def compiled(signature: str) -> Callable[[Function], Function]:
    """An entry point: free of the GIL, and cached on disk where a folder is writable."""

    def decorate(function: Function) -> Function:
        if getattr(sys, "frozen", False):
            _file_under_executable(function)
        options = {"nogil": True, "error_model": "numpy"}
        try:
            dispatcher = njit(cache=True, **options)(function)
        except RuntimeError:
            dispatcher = njit(**options)(function)
        _entry_points.append((dispatcher, signature))
        return cast(Function, dispatcher)

    return decorate


def _file_under_executable(function: Callable[..., Any]) -> None:
    """Numba names its cache after the source's folder, which in the app is a relative path.

    This gives each executable one cache in the user's folder, whatever the working directory.
    Numba renews it when the executable changes, and the executable holds all the code.
    """
    code = function.__code__
    file = Path(sys.executable, Path(code.co_filename).name)
    function.__code__ = code.replace(co_filename=str(file))


def helper(function: Function) -> Function:
    """A function that only compiled code calls. It owns no array, so it counts no references."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "_nrt": False}
    return cast(Function, njit(error_model="numpy", forceinline=True, **options)(function))


def compile_now() -> None:
    importlib.import_module("svmstudio.engine.smo_loop")
    with _lock:
        while _entry_points:
            dispatcher, signature = _entry_points[0]
            try:
                dispatcher.compile(signature)
            except OSError:
                # Only saving it failed, as on a full disk.
                if not dispatcher.signatures:
                    raise
            dispatcher.disable_compile()
            del _entry_points[0]
    _ready.set()


def compile_in_background() -> None:
    """Meanwhile small problems are solved with NumPy alone, and large ones wait."""
    global _background
    if _background is None and not _ready.is_set():
        # Not a daemon: LLVM may crash if the interpreter shuts down under it.
        _background = threading.Thread(target=compile_now, name="compiler", daemon=False)
        _background.start()


def is_busy() -> bool:
    return not _ready.is_set() and _background is not None and _background.is_alive()


def require(task: Task) -> None:
    """Return once the compiled loops can be called."""
    while is_busy():
        task.check()
        _ready.wait(0.02)
    if not _ready.is_set():
        compile_now()
