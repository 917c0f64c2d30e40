"""Stand-ins for the modules of loops, which would bring Numba with them if they were imported."""

from typing import TYPE_CHECKING, Any

from svmstudio.learners.svm.compiled import compiler

__all__ = [
    "active_set",
    "shapley_loop",
    "simd",
    "smo_loop",
    "smo_sets",
    "smo_steps",
    "sparse_loops",
    "tiles",
]


class _StandIn:
    """Has a module's entry points and constants. The first use of one waits for the compiler."""

    def __init__(self, module: str) -> None:
        self._module = module

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in compiler.contents(self._module):
            raise AttributeError(f"{name} is no entry point or constant")
        value = self.__dict__[name] = compiler.contents(self._module)[name]
        return value


if TYPE_CHECKING:
    from svmstudio.learners.svm.compiled import (
        active_set,
        shapley_loop,
        simd,
        smo_loop,
        smo_sets,
        smo_steps,
        sparse_loops,
        tiles,
    )
else:
    globals().update({module: _StandIn(module) for module in __all__})
