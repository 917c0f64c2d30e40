"""Find the named kernels in a typed formula, so that it gets their fast paths and exports."""

import math
from dataclasses import fields, replace

from svmstudio.learners.svm.kernels.composed import Exponential, Power, Product, Rescaled
from svmstudio.learners.svm.kernels.free_forms import Distance, RealPower, Tanh, affine
from svmstudio.learners.svm.kernels.kernels import (
    MAX_DEGREE,
    RBF,
    Kernel,
    Laplace,
    Linear,
    Polynomial,
    Sigmoid,
)


def simplified(kernel: Kernel) -> Kernel:
    """The same function of x and z."""
    parts = {}
    for field in fields(kernel):
        if isinstance(part := getattr(kernel, field.name), Kernel):
            parts[field.name] = simplified(part)
    match kernel := replace(kernel, **parts):
        case Rescaled(inner=inner, factor=factor, offset=offset):
            return _affine(inner, factor, offset)
        case Product(left, right):
            return _product(left, right)
        case Power(inner, exponent) | RealPower(inner, exponent):
            return _power(inner, exponent) or kernel
        case Exponential(inner):
            return _exponential(inner)
        case Tanh(inner):
            core, factor, offset = _split(inner)
            return Sigmoid(factor, offset) if core == Linear() and factor > 0 else kernel
    return kernel


def _split(kernel: Kernel) -> tuple[Kernel, float, float]:
    """As factor·core + offset."""
    if isinstance(kernel, Rescaled):
        return kernel.inner, kernel.factor, kernel.offset
    return kernel, 1.0, 0.0


def _affine(kernel: Kernel, factor: float, offset: float = 0.0) -> Kernel:
    core, own_factor, own_offset = _split(kernel)
    factor, offset = factor * own_factor, factor * own_offset + offset + 0.0
    if not math.isfinite(factor + offset):
        raise OverflowError
    return core if (factor, offset) == (1, 0) else affine(core, factor, offset)


def _product(left: Kernel, right: Kernel) -> Kernel:
    """With the factors outside, where two minus signs cancel."""
    (first, a, left_offset), (second, b, right_offset) = _split(left), _split(right)
    if left_offset or right_offset:
        return Product(left, right)
    return _affine(Product(first, second), a * b)


def _power(base: Kernel, exponent: float) -> Kernel | None:
    core, factor, offset = _split(base)
    if exponent == 1:
        return base
    if core == Linear() and factor > 0 and isinstance(exponent, int):
        return Polynomial(factor, exponent, offset)
    if offset or factor <= 0:
        return None
    if isinstance(core, Distance) and 0 < core.exponent * exponent <= MAX_DEGREE:
        core = Distance(core.exponent * exponent)
    elif isinstance(core, RBF | Laplace) and 0 < core.gamma * exponent < math.inf:
        core = replace(core, gamma=core.gamma * exponent)
    elif isinstance(core, Exponential):
        core = _exponential(_affine(core.inner, exponent))
    else:
        return None
    return _affine(core, math.pow(factor, exponent))


def _exponential(inner: Kernel) -> Kernel:
    core, factor, offset = _split(inner)
    if isinstance(core, Distance) and core.exponent in (1, 2) and factor < 0:
        return _affine((RBF if core.exponent == 2 else Laplace)(-factor), math.exp(offset))
    return Exponential(inner)
