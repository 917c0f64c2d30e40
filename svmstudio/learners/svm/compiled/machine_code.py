"""Takes the machine code from Numba's compiled functions, and calls it without importing Numba.

That import, with the tables that Numba then builds, takes longer than most fits. The code needs
only llvmlite to link it, and two of Numba's libraries in C.
"""

import builtins
import ctypes
import marshal
import math
import sys
from collections.abc import Callable
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from typing import Any

import llvmlite.binding as llvm
import numpy as np

from svmstudio.learners.svm.compiled.cache import numba_folder

# Numba wraps each function for CPython: it takes a closure, the arguments and the keywords.
_WRAPPER = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, ctypes.py_object, ctypes.c_void_p)
# NumPy's flags of an array.
_LAYOUTS, _ALIGNED, _WRITEABLE = {"A": 0, "C": 0x1, "F": 0x2}, 0x100, 0x400
# The code lives as long as its engine does.
_engines: list[Any] = []


def dump(loops: dict[str, dict[str, Any]]) -> bytes:
    """Of modules' constants and compiled functions."""
    return marshal.dumps(_with_each_function(loops, callable, _describe))


def _with_each_function(
    loops: dict[str, dict[str, Any]],
    is_function: Callable[[Any], bool],
    change: Callable[[Any], Any],
) -> dict[str, dict[str, Any]]:
    return {
        module: {name: change(v) if is_function(v) else v for name, v in named.items()}
        for module, named in loops.items()
    }


def _describe(dispatcher: Any) -> tuple[Any, ...]:
    (result,) = dispatcher.overloads.values()
    if result.environment.consts or result.library.has_dynamic_globals:
        raise TypeError(f"{dispatcher.__name__} needs objects of the process that compiled it")
    code, bitcode = result.library.serialize_using_object_code()[2]
    module = llvm.parse_bitcode(bitcode)
    symbols = (*module.functions, *module.global_variables)
    needs = [s.name for s in symbols if s.is_declaration and not s.name.startswith("llvm.")]
    names = result.fndesc.llvm_cpython_wrapper_name, result.fndesc.env_name
    return dispatcher.__name__, code, needs, *names, list(map(_demand, result.signature.args))


def _demand(kind: Any) -> Any:
    """For an array its dtype, dimensions and flags; for a tuple a list; for a number None."""
    from numba import types

    if isinstance(kind, types.Array):
        flags = _ALIGNED | _LAYOUTS[kind.layout] | _WRITEABLE * kind.mutable
        return str(kind.dtype), kind.ndim, flags
    return [_demand(part) for part in kind] if isinstance(kind, types.BaseTuple) else None


def load(content: bytes) -> dict[str, dict[str, Any]]:
    """What `dump` was given. It is empty if this Numba's libraries are not as they are expected."""
    try:
        _add_symbols()
        loops = marshal.loads(content)
        return _with_each_function(loops, lambda v: isinstance(v, tuple), lambda v: _link(*v))
    except (ImportError, AttributeError):
        return {}


def _add_symbols() -> None:
    """Tell LLVM of what Numba's code calls, under the names that Numba uses."""
    helpers, runtime = _library("_helperlib"), _library("core.runtime._nrt_python")
    runtime.memsys_use_cpython_allocator()
    symbols = {"_Py_NoneStruct": id(None)}
    for name, value in vars(builtins).items():
        if isinstance(value, type) and issubclass(value, BaseException):
            symbols[f"PyExc_{name}"] = id(value)
    for name, address in helpers.c_helpers.items():
        symbols[f"numba_{name}"] = address
        if hasattr(math, name.removesuffix("f")):  # Windows may have several C libraries loaded.
            symbols[name] = address
    for name, address in runtime.c_helpers.items():
        symbols[name if name.startswith("_") else f"NRT_{name}"] = address
    for name, address in symbols.items():
        llvm.add_symbol(name, address)


def _library(name: str) -> Any:
    """One of Numba's extension modules, without the package around it."""
    if loaded := sys.modules.get(full_name := f"numba.{name}"):
        return loaded
    spec = PathFinder.find_spec(full_name, [str(numba_folder().joinpath(*name.split(".")[:-1]))])
    if spec is None:
        raise ImportError(full_name)
    module = module_from_spec(spec)
    sys.modules.pop(full_name, None)  # Numba may yet be imported in the usual way.
    return module


def _link(
    name: str, code: bytes, needs: list[str], wrapper: str, environment: str, demands: list[Any]
) -> Callable[..., Any]:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(jit=True)
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
    _engines.append(engine)
    # LLVM would end the process.
    if missing := [symbol for symbol in needs if not llvm.address_of_symbol(symbol)]:
        raise ImportError(f"{name} needs {missing}")
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    # The wrapper refuses to run without an environment, though these functions read none.
    ctypes.c_void_p.from_address(engine.get_global_value_address(environment)).value = id(None)
    function, accepts = _WRAPPER(engine.get_function_address(wrapper)), _check_of(demands)

    def call(*arguments: Any) -> Any:
        if not accepts(arguments):
            raise TypeError(f"The arguments of {name} do not match its signature: {demands}")
        return function(None, arguments, None)

    return call


def _check_of(demands: list[Any]) -> Callable[[tuple[Any, ...]], bool]:
    """Numba's wrapper checks the numbers, but would take any array for one of the right kind."""
    tuples = [(at, _check_of(part)) for at, part in enumerate(demands) if isinstance(part, list)]
    arrays: list[Any] = [
        (at, np.dtype(part[0]), *part[1:])
        for at, part in enumerate(demands)
        if isinstance(part, tuple)
    ]

    def accepts(values: tuple[Any, ...]) -> bool:
        if len(values) != len(demands):
            return False
        for at, dtype, dimensions, flags in arrays:
            array = values[at]
            if array.dtype != dtype or array.ndim != dimensions or array.flags.num & flags != flags:
                return False
        return not tuples or all(check(values[at]) for at, check in tuples)

    return accepts
