"""The parts of a typed formula that need not leave it a kernel, and what can be proved of them.

The rules are Schoenberg's, as in chapter 3 of Berg, Christensen and Ressel (1984), *Harmonic
Analysis on Semigroups*.
"""

import math
from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta

from svmstudio.learners.svm.kernels import program
from svmstudio.learners.svm.kernels.composed import Power, Rescaled, Scaled, Unary, bracketed
from svmstudio.learners.svm.kernels.kernels import MAX_DEGREE, Kernel
from svmstudio.learners.svm.kernels.program import Formula


class FreeForm(Kernel):
    """It is not PSD unless a subclass proves it."""

    needs_brackets = True

    @property
    def psd(self) -> bool:
        return False


@dataclass(frozen=True)
class Distance(FreeForm):
    """‖x − z‖ to a power."""

    exponent: Annotated[float, Meta(gt=0, le=MAX_DEGREE)]

    name = "distance"

    def formula(self) -> Formula:
        return _to_the(program.squared_distance, self.exponent / 2)

    @property
    def depends_on_origin(self) -> bool:
        return False

    @property
    def least_as_distance(self) -> float | None:
        return 0.0 if self.exponent <= 2 else None

    def __str__(self) -> str:
        return "|x-z|" if self.exponent == 1 else f"|x-z|^{self.exponent!r}"


@dataclass(frozen=True)
class Affine(Rescaled, FreeForm):
    """One of the two numbers is negative."""

    factor: float
    offset: float = 0.0

    name = "affine"

    def __str__(self) -> str:
        factor = {1.0: "", -1.0: "-"}.get(self.factor, f"{self.factor!r}*")
        offset = f" {'-' if self.offset < 0 else '+'} {abs(self.offset)!r}" if self.offset else ""
        return f"{factor}{bracketed(self.inner)}{offset}"


@dataclass(frozen=True)
class RealPower(Unary, FreeForm):
    """K to a power that is negative or not whole."""

    exponent: Annotated[float, Meta(ge=-MAX_DEGREE, le=MAX_DEGREE)]

    name = "real_power"

    def formula(self) -> Formula:
        return _to_the(self.inner.formula(), self.exponent)

    @property
    def psd(self) -> bool:
        return self.exponent < 0 and (self.inner.least_as_distance or 0) > 0

    @property
    def least_as_distance(self) -> float | None:
        least = self.inner.least_as_distance
        if least is None or least < 0 or not 0 < self.exponent <= 1:
            return None
        return math.pow(least, self.exponent)

    def __str__(self) -> str:
        return f"{bracketed(self.inner)}^{self.exponent!r}"


class Logarithm(Unary, FreeForm):
    name, needs_brackets = "log", False

    def formula(self) -> Formula:
        return program.log(self.inner.formula())

    @property
    def least_as_distance(self) -> float | None:
        least = self.inner.least_as_distance or 0
        return math.log(least) if least > 0 else None

    def __str__(self) -> str:
        return f"log({self.inner})"


class Tanh(Unary, FreeForm):
    name, needs_brackets = "tanh", False

    def formula(self) -> Formula:
        return program.tanh(self.inner.formula())

    def __str__(self) -> str:
        return f"tanh({self.inner})"


KINDS: list[type[Kernel]] = [Distance, Affine, RealPower, Logarithm, Tanh]


def affine(kernel: Kernel, factor: float, offset: float = 0.0) -> Kernel:
    return (Scaled if factor >= 0 and offset >= 0 else Affine)(kernel, factor, offset)


def raised(kernel: Kernel, exponent: float) -> Kernel:
    is_whole = exponent >= 1 and exponent.is_integer()
    return Power(kernel, int(exponent)) if is_whole else RealPower(kernel, exponent)


def _to_the(base: Formula, exponent: float) -> Formula:
    if exponent == 1:
        return base
    return program.sqrt(base) if exponent == 0.5 else base**exponent
