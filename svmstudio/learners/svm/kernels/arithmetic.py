"""What the signs and functions of an expression do to numbers, points and kernels."""

import math
from collections.abc import Callable
from typing import NamedTuple

from svmstudio.learners.svm.kernels import composed, free_forms
from svmstudio.learners.svm.kernels.free_forms import Distance, affine, raised
from svmstudio.learners.svm.kernels.kernels import MAX_DEGREE, Kernel, Linear


class Vector(NamedTuple):
    """So many times the first point, plus so many times the second."""

    x: float
    z: float


Value = float | Vector | Kernel
_ONLY_TOGETHER = "The points can only be used together, as <x,z> or |x-z|."


class Meaningless(Exception):
    """The operation does not apply to these values."""


def add(left: Value, right: Value) -> Value:
    match left, right:
        case (float(first), float(second)):
            return first + second
        case (Kernel() as a, Kernel() as b):
            return composed.Sum(a, b)
        case (Kernel() as kernel, float(number)) | (float(number), Kernel() as kernel):
            return affine(kernel, 1.0, number)
        case (Vector() as u, Vector() as v):
            return Vector(u.x + v.x, u.z + v.z)
    raise Meaningless(_ONLY_TOGETHER)


def multiply(left: Value, right: Value) -> Value:
    match left, right:
        case (float(first), float(second)):
            return first * second
        case (Kernel() as a, Kernel() as b):
            return composed.Product(a, b)
        case (Kernel() as kernel, float(number)) | (float(number), Kernel() as kernel):
            return affine(kernel, number)
        case (Vector() as point, float(number)) | (float(number), Vector() as point):
            return Vector(number * point.x, number * point.z)
    return inner_product(left, right)


def inner_product(left: Value, right: Value) -> Kernel:
    if isinstance(left, Vector) and isinstance(right, Vector):
        xx, zz, xz = left.x * right.x, left.z * right.z, left.x * right.z + left.z * right.x
        if xx == zz == 0:
            return affine(Linear(), xz)
        if xx == zz == -xz / 2:
            return affine(Distance(2.0), xx)
    raise Meaningless(_ONLY_TOGETHER)


def power(base: Value, exponent: Value) -> Value:
    match base, exponent:
        case (float(first), float(second)):
            return math.pow(first, second)
        case (Kernel() as kernel, float(number)):
            if not 0 < abs(number) <= MAX_DEGREE:
                raise Meaningless(f"A power must be from −{MAX_DEGREE} to {MAX_DEGREE}, and not 0.")
            return raised(kernel, number)
        case (float(number), Kernel() as kernel):
            return composed.Exponential(affine(kernel, math.log(number)))
        case (Kernel(), Kernel()):
            raise Meaningless("The power of a kernel must be a number.")
    if exponent == 2:
        return inner_product(base, base)
    raise Meaningless(_ONLY_TOGETHER)


def size(value: Value) -> Value:
    """The length of a vector, or an absolute value."""
    return abs(value) if isinstance(value, float) else power(power(value, 2.0), 0.5)


def _function(
    of_number: Callable[[float], float], of_kernel: Callable[[Kernel], Kernel]
) -> Callable[[Value], Value]:
    def apply(value: Value) -> Value:
        if isinstance(value, Vector):
            raise Meaningless(_ONLY_TOGETHER)
        return of_kernel(value) if isinstance(value, Kernel) else of_number(value)

    return apply


FUNCTIONS: dict[str, Callable[[Value], Value]] = {
    "abs": size,
    "norm": size,
    "sqrt": lambda value: power(value, 0.5),
    "exp": _function(math.exp, composed.Exponential),
    "log": _function(math.log, free_forms.Logarithm),
    "ln": _function(math.log, free_forms.Logarithm),
    "tanh": _function(math.tanh, free_forms.Tanh),
}
