"""A vector of float64 for Numba, with arithmetic.

LLVM vectorises neither an argmax nor a loop blocked for registers, so the hot loops spell their
vectors out. LLVM maps them onto whatever the processor has.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import config, types
from numba.core import cgutils
from numba.core.codegen import get_host_cpu_features
from numba.extending import intrinsic, models, overload, register_model

_FEATURES = get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES
LANES = 8 if "+avx512f" in _FEATURES else 4
_DOUBLES = ir.VectorType(ir.DoubleType(), LANES)
_INTEGERS = ir.VectorType(ir.IntType(64), LANES)


class _VectorType(types.Type):  # type: ignore[misc]
    pass


_VECTOR = _VectorType("Vector")
register_model(_VectorType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _DOUBLES))


def _as_vector(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    if kind == _VECTOR:
        return value
    number = context.cast(builder, value, kind, types.float64)
    first = builder.insert_element(_DOUBLES(ir.Undefined), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)([0] * LANES))


def _emit(build: Callable[..., Any], *kinds: Any, result: Any = _VECTOR) -> tuple[Any, Any]:
    """An intrinsic's signature and code, with plain numbers spread over the lanes."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pairs = zip(values, signature.args, strict=True)
        return build(builder, *(_as_vector(context, builder, *pair) for pair in pairs))

    return result(*kinds), generate


def _llvm(name: str, result: Any = _DOUBLES) -> Callable[..., Any]:
    def call(builder: Any, *values: Any) -> Any:
        kind = ir.FunctionType(result, [value.type for value in values])
        function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{LANES}f64")
        return builder.call(function, values)

    return call


def _define_operator(python_operator: Any, instruction: str) -> None:
    def build(builder: Any, a: Any, b: Any) -> Any:
        return getattr(builder, instruction)(a, b, flags=("contract",))

    apply = intrinsic(lambda _, a, b: _emit(build, a, b))
    overload(python_operator)(
        lambda a, b: (lambda a, b: apply(a, b)) if _VECTOR in (a, b) else None
    )


_define_operator(operator.add, "fadd")
_define_operator(operator.sub, "fsub")
_define_operator(operator.mul, "fmul")
_define_operator(operator.truediv, "fdiv")


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, values[0]).data
    return builder.bitcast(builder.gep(data, [values[1]]), _DOUBLES.as_pointer())


def _load(_: Any, array: Any, index: Any) -> tuple[Any, Any]:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values), align=8)

    return _VECTOR(array, types.intp), generate


def _store(_: Any, array: Any, index: Any, vector: Any) -> tuple[Any, Any]:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, signature, values), align=8)

    return types.void(array, types.intp, _VECTOR), generate


def _prefetch(_: Any, array: Any, index: Any) -> tuple[Any, Any]:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = _address(context, builder, signature, values)
        to_read_soon = [ir.IntType(32)(flag) for flag in (0, 3, 1)]
        arguments = [builder.bitcast(address, cgutils.voidptr_t), *to_read_soon]
        kind = ir.FunctionType(ir.VoidType(), [value.type for value in arguments])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, arguments)

    return types.void(array, types.intp), generate


def _polynomial(_: Any, coefficients: Any, x: Any) -> tuple[Any, Any]:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        total, *lower = (
            _as_vector(context, builder, value, types.float64)
            for value in cgutils.unpack_tuple(builder, values[0])
        )
        for coefficient in lower:
            total = _llvm("fmuladd")(builder, total, values[1], coefficient)
        return total

    return _VECTOR(coefficients, _VECTOR), generate


def _if_above(builder: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b), then, otherwise)


def _shift(instruction: str) -> Callable[..., Any]:
    def build(builder: Any, vector: Any) -> Any:
        bits = builder.bitcast(vector, _INTEGERS)
        return builder.bitcast(getattr(builder, instruction)(bits, _INTEGERS(52)), _DOUBLES)

    return build


def _bitwise(instruction: str) -> Callable[..., Any]:
    def build(builder: Any, *vectors: Any) -> Any:
        bits = (builder.bitcast(vector, _INTEGERS) for vector in vectors)
        return builder.bitcast(getattr(builder, instruction)(*bits), _DOUBLES)

    return build


# These take a C-contiguous array of any shape and a flat index, and check no bounds.
load = intrinsic(_load)
store = intrinsic(_store)
prefetch = intrinsic(_prefetch)

# Horner's rule, unrolled, on a tuple of coefficients from the highest power down.
polynomial = intrinsic(_polynomial)

spread = intrinsic(lambda _, x: _emit(lambda builder, vector: vector, x))
lane_numbers = intrinsic(lambda _: _emit(lambda builder: _DOUBLES(list(map(float, range(LANES))))))
if_above = intrinsic(lambda _, a, b, then, otherwise: _emit(_if_above, a, b, then, otherwise))
maximum = intrinsic(lambda _, a, b: _emit(lambda ir, x, y: _if_above(ir, x, y, x, y), a, b))
sqrt = intrinsic(lambda _, x: _emit(_llvm("sqrt"), x))
largest_lane = intrinsic(
    lambda _, x: _emit(_llvm("vector.reduce.fmax", ir.DoubleType()), x, result=types.float64)
)

# For exp and log, which move a whole number into and out of the exponent's bits.
low_bits_to_exponent = intrinsic(lambda _, x: _emit(_shift("shl"), x))
exponent_to_low_bits = intrinsic(lambda _, x: _emit(_shift("lshr"), x))
bits_and = intrinsic(lambda _, a, b: _emit(_bitwise("and_"), a, b))
bits_or = intrinsic(lambda _, a, b: _emit(_bitwise("or_"), a, b))
