"""Compiles the solver's loops, all together and once, so that no fit stalls on it midway.

The first time on a machine this takes seconds; after that they load from Numba's cache. Numba
notices a change only in the file of an entry point, so after editing a helper in another file,
delete this folder's __pycache__.

Importing this module does not import Numba.
"""

import ctypes
import importlib
import importlib.util
import os
import pickle
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

from svmstudio.core.parallel import scipy_ready
from svmstudio.core.tasks import Task

Function = TypeVar("Function", bound=Callable[..., Any])

# Up to this many rows are solved with NumPy alone while the loops are not there.
UNCOMPILED_ROWS = 500

_entry_points: list[tuple[Any, str]] = []
_lock = threading.Lock()
_ready = threading.Event()
_released = threading.Event()
_released.set()
_background: threading.Thread | None = None


def compiled(signature: str) -> Callable[[Function], Function]:
    """An entry point: free of the GIL, and cached on disk where a folder is writable."""

    def decorate(function: Function) -> Function:
        from numba import njit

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
    from numba import njit

    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "_nrt": False}
    return cast(Function, njit(error_model="numpy", forceinline=True, **options)(function))


def compile_now() -> None:
    for module in ("smo_loop", "shapley_loop"):
        importlib.import_module(f"svmstudio.learners.svm.compiled.{module}")
    with _lock:
        while _entry_points:
            dispatcher, signature = _entry_points[0]
            try:
                _load_or_compile(dispatcher, signature)
            except OSError:
                # Only saving it failed, as on a full disk.
                if not dispatcher.signatures:
                    raise
            dispatcher.disable_compile()
            del _entry_points[0]
    _ready.set()
    scipy_ready.set()


def _load_or_compile(dispatcher: Any, signature: str) -> None:
    try:
        dispatcher.compile(signature)
    except (EOFError, pickle.UnpicklingError):
        # A power cut can leave a file of the cache short. This empties the cache's index.
        dispatcher.recompile()
        dispatcher.compile(signature)


def compile_in_background(*, held: bool = False) -> None:
    """Meanwhile small problems are solved with NumPy alone, and large ones wait.

    If `held`, nothing begins until `release` is called or a problem needs the loops.
    """
    global _background
    if _background is None and not _ready.is_set():
        if held:
            _released.clear()
        scipy_ready.clear()
        # Not a daemon: LLVM may crash if the interpreter shuts down under it.
        _background = threading.Thread(target=_compile_apart, name="compiler", daemon=False)
        _background.start()


def release() -> None:
    _released.set()


def _compile_apart() -> None:
    """Compiling holds the GIL for long, so what is not in the cache is left to another process."""
    try:
        while not _released.wait(0.1):
            if not threading.main_thread().is_alive():
                return
        _load_llvm()
        from svmstudio.learners.svm.compiled import cache

        try:
            with cache.only_from_cache():
                compile_now()
        except cache.NotCached:
            scipy_ready.set()
            if all(dispatcher.stats.cache_path for dispatcher, _ in _entry_points):
                cache.fill_in_child()
            compile_now()
    finally:
        scipy_ready.set()


def _load_llvm() -> None:
    """Python would hold the GIL while it loads this large library, for 0.1 s from a cold disk."""
    package = importlib.util.find_spec("llvmlite")
    if sys.platform != "win32" and package and package.origin:
        for library in Path(package.origin).parent.glob("binding/libllvmlite.*"):
            with suppress(AttributeError):  # An old C library keeps dlopen elsewhere.
                ctypes.CDLL(None).dlopen(bytes(library), os.RTLD_NOW)


def is_busy() -> bool:
    return not _ready.is_set() and _background is not None and _background.is_alive()


def is_importing() -> bool:
    """Whether Numba and SciPy's linear algebra are still to be loaded in the background."""
    return is_busy() and not scipy_ready.is_set()


def require(task: Task) -> None:
    """Return once the compiled loops can be called."""
    while is_busy():
        release()
        task.check()
        _ready.wait(0.02)
    if not _ready.is_set():
        compile_now()
