"""exp, log and tanh of a vector, to within a few units in the last place."""

import math
from typing import Any

import numpy as np

from svmstudio.learners.svm.compiled import simd
from svmstudio.learners.svm.compiled.compiler import helper
from svmstudio.learners.svm.compiled.simd import if_above

Vector = Any

_LOG2_E = 1 / math.log(2)
_LN2_HIGH, _LN2_LOW = 0.6931471803691238, 1.9082149292705877e-10
# Adding this rounds to a whole number and leaves it, with the exponent's bias, in the low bits.
_ROUNDER = 1.5 * 2.0**52 + 1023
_MANTISSA_BITS = float(np.array(2**52 - 1).view(np.float64))
_LARGEST = float(np.finfo(np.float64).max)
_EXP_SERIES = tuple(1 / math.factorial(k) for k in range(12, -1, -1))
_ATANH_SERIES = tuple(2 / k for k in range(21, 0, -2))
_TANH_SERIES = (62 / 2835, -17 / 315, 2 / 15, -1 / 3, 1.0)


@helper
def exp(x: Vector) -> Vector:
    rounded = x * _LOG2_E + _ROUNDER
    twos = rounded - _ROUNDER
    rest = x - twos * _LN2_HIGH - twos * _LN2_LOW
    value = simd.polynomial(_EXP_SERIES, rest) * simd.low_bits_to_exponent(rounded)
    # Flushing at e^-600 keeps later products out of the slow subnormal range.
    return if_above(-600.0, x, 0.0, if_above(x, 709.0, np.inf, value))


@helper
def log(x: Vector) -> Vector:
    """For x > 0. At 0 it is finite, so that x·log(x) is 0 there."""
    twos = simd.bits_or(simd.exponent_to_low_bits(x), 2.0**52) - (2.0**52 + 1023)
    mantissa = simd.bits_or(simd.bits_and(x, _MANTISSA_BITS), 1.0)
    twos = if_above(mantissa, 2**0.5, twos + 1.0, twos)
    mantissa = if_above(mantissa, 2**0.5, mantissa * 0.5, mantissa)
    ratio = (mantissa - 1.0) / (mantissa + 1.0)
    return ratio * simd.polynomial(_ATANH_SERIES, ratio * ratio) + twos * (1 / _LOG2_E)


@helper
def checked_log(x: Vector) -> Vector:
    """For any x, with the infinities and NaNs that NumPy gives."""
    not_positive = if_above(0.0, x, np.nan, x - np.inf)
    return if_above(x, 0.0, if_above(x, _LARGEST, x, log(x)), not_positive)


@helper
def tanh(x: Vector) -> Vector:
    near_zero = x * simd.polynomial(_TANH_SERIES, x * x)
    return if_above(x * x, 0.002, 1.0 - 2.0 / (exp(x + x) + 1.0), near_zero)
