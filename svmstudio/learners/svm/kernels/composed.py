"""Kernels that an expression puts together, from feature terms or from other kernels."""

import math
from dataclasses import dataclass

import numpy as np

from svmstudio.core.arrays import Floats
from svmstudio.learners.svm.kernels import program
from svmstudio.learners.svm.kernels.kernels import Degree, Kernel, NotNegative
from svmstudio.learners.svm.kernels.monomials import (
    all_powers,
    lift_power,
    monomial_count,
    with_constant,
)
from svmstudio.learners.svm.kernels.program import Formula, exp
from svmstudio.learners.svm.kernels.terms import Term


class _Explicit(Kernel):
    """A kernel that is defined by its feature map."""

    def formula(self) -> Formula:
        return program.dot_of_features(self)


@dataclass(frozen=True)
class Features(_Explicit):
    """Chosen terms, each with the text that it was typed as."""

    terms: tuple[tuple[str, Term], ...]

    name = "features"

    def lift_width(self, columns: int) -> float:
        return len(self.terms)

    def lift(self, points: Floats) -> Floats:
        return np.stack([term(points) for _, term in self.terms], axis=-1)

    def __str__(self) -> str:
        return f"features({', '.join(text for text, _ in self.terms)})"


@dataclass(frozen=True)
class Powers(_Explicit):
    """Every product of 1 to `degree` columns."""

    degree: Degree

    name = "powers"

    def lift_width(self, columns: int) -> float:
        return monomial_count(columns + 1, self.degree) - 1

    def lift(self, points: Floats) -> Floats:
        return all_powers(points, self.degree)


@dataclass(frozen=True)
class _Binary(Kernel):
    left: Kernel
    right: Kernel

    @property
    def parts(self) -> tuple[Kernel, ...]:
        return self.left, self.right


class Sum(_Binary):
    name, needs_brackets = "sum", True

    def formula(self) -> Formula:
        return self.left.formula() + self.right.formula()

    @property
    def may_be_centred(self) -> bool:
        return self.left.may_be_centred and self.right.may_be_centred

    @property
    def conditionally_psd(self) -> bool:
        return self.left.conditionally_psd and self.right.conditionally_psd

    @property
    def least_as_distance(self) -> float | None:
        left, right = self.left.least_as_distance, self.right.least_as_distance
        return None if left is None or right is None else left + right

    @property
    def vanishes(self) -> bool:
        return self.left.vanishes and self.right.vanishes

    def lift_width(self, columns: int) -> float:
        return self.left.lift_width(columns) + self.right.lift_width(columns)

    def lift(self, points: Floats) -> Floats:
        return np.concatenate([self.left.lift(points), self.right.lift(points)], axis=-1)

    def __str__(self) -> str:
        return f"{self.left} + {self.right}"


class Product(_Binary):
    name, needs_brackets = "product", True

    def formula(self) -> Formula:
        return self.left.formula() * self.right.formula()

    @property
    def vanishes(self) -> bool:
        return self.left.vanishes or self.right.vanishes

    def lift_width(self, columns: int) -> float:
        return float(self.left.lift_width(columns)) * self.right.lift_width(columns)

    def lift(self, points: Floats) -> Floats:
        outer = self.left.lift(points)[..., :, None] * self.right.lift(points)[..., None, :]
        return outer.reshape(*points.shape[:-1], outer.shape[-2] * outer.shape[-1])

    def __str__(self) -> str:
        return f"{bracketed(self.left)}*{bracketed(self.right)}"


@dataclass(frozen=True)
class Unary(Kernel):
    inner: Kernel

    @property
    def parts(self) -> tuple[Kernel, ...]:
        return (self.inner,)


class Rescaled(Unary):
    """factor·K + offset."""

    factor: float
    offset: float

    needs_brackets = True

    def formula(self) -> Formula:
        return self.factor * self.inner.formula() + self.offset

    @property
    def may_be_centred(self) -> bool:
        return self.inner.may_be_centred

    @property
    def conditionally_psd(self) -> bool:
        if self.factor < 0:
            return self.inner.least_as_distance is not None
        return self.inner.conditionally_psd

    @property
    def least_as_distance(self) -> float | None:
        least = self.inner.least_as_distance
        return None if least is None or self.factor < 0 else self.factor * least + self.offset


@dataclass(frozen=True)
class Scaled(Rescaled):
    """Neither number is negative."""

    factor: NotNegative
    offset: NotNegative = 0.0

    name = "scaled"

    @property
    def vanishes(self) -> bool:
        return self.inner.vanishes and not self.offset

    def lift_width(self, columns: int) -> float:
        return self.inner.lift_width(columns) + (self.offset > 0)

    def lift(self, points: Floats) -> Floats:
        scaled = math.sqrt(self.factor) * self.inner.lift(points)
        return with_constant(scaled, math.sqrt(self.offset)) if self.offset > 0 else scaled

    def __str__(self) -> str:
        text = str(self.inner) if self.factor == 1 else f"{self.factor!r}*{bracketed(self.inner)}"
        return f"{text} + {self.offset!r}" if self.offset else text


@dataclass(frozen=True)
class Power(Unary):
    exponent: Degree

    name, needs_brackets = "power", True

    def formula(self) -> Formula:
        return self.inner.formula() ** self.exponent

    @property
    def vanishes(self) -> bool:
        return self.inner.vanishes

    def lift_width(self, columns: int) -> float:
        return monomial_count(self.inner.lift_width(columns), self.exponent)

    def lift(self, points: Floats) -> Floats:
        return lift_power(self.inner.lift(points), self.exponent)

    def __str__(self) -> str:
        return f"{bracketed(self.inner)}^{self.exponent}"


class Exponential(Unary):
    name = "exp"

    def formula(self) -> Formula:
        return exp(self.inner.formula())

    @property
    def psd(self) -> bool:
        return self.inner.conditionally_psd

    def __str__(self) -> str:
        return f"exp({self.inner})"


UNNAMED: list[type[Kernel]] = [Features, Powers, Sum, Product, Scaled, Power, Exponential]


def bracketed(kernel: Kernel) -> str:
    return f"({kernel})" if kernel.needs_brackets else str(kernel)
