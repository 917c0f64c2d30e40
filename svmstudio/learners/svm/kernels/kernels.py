"""What a kernel is, and those that have a name. A new one is a Named class in KERNELS."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Annotated, Any, ClassVar

import numpy as np
from msgspec import Meta

from svmstudio.core.arrays import Floats
from svmstudio.core.errors import SVMStudioError
from svmstudio.learners.svm.kernels import defaults, program
from svmstudio.learners.svm.kernels.monomials import (
    lift_power,
    monomial_count,
    with_constant,
)
from svmstudio.learners.svm.kernels.program import Formula, dot, exp, sqrt, squared_distance, tanh

MAX_EXPLICIT_FEATURES = 10_000
MAX_DEGREE = 100
# Few enough for Python's recursion limit.
MAX_PARTS = 401

# A field's type is what a model file may hold there.
Positive = Annotated[float, Meta(gt=0)]
NotNegative = Annotated[float, Meta(ge=0)]
Degree = Annotated[int, Meta(ge=1, le=MAX_DEGREE)]


@dataclass(frozen=True)
class Kernel(ABC):
    """Its `name` and its fields are its form in a model file, so they never change."""

    name: ClassVar[str]
    # Whether its text does, as a factor or a base.
    needs_brackets: ClassVar[bool] = False

    @abstractmethod
    def formula(self) -> Formula:
        """K(x, z)."""

    def between(self, x: Floats, z: Floats) -> Floats:
        """K(x, z) along the last axis, broadcasting over the others."""

        def compare(step: program.Step) -> Floats:
            pair = (x, z) if step.operation == program.DOT else (x - z,) * 2
            lifted = map(step.lifted.lift, pair) if step.lifted else pair
            return np.asarray(np.einsum("...k,...k->...", *lifted))

        return program.follow(self.formula().steps, compare, program.IN_NUMPY)

    def __str__(self) -> str:
        given = ", ".join(f"{field.name}={getattr(self, field.name)!r}" for field in fields(self))
        return f"{self.name}({given})" if given else self.name

    @property
    def parts(self) -> tuple["Kernel", ...]:
        return ()

    @property
    def size(self) -> int:
        """How many kernels it is made of, itself included."""
        return 1 + sum(part.size for part in self.parts)

    def contains(self, kind: type) -> bool:
        return isinstance(self, kind) or any(part.contains(kind) for part in self.parts)

    @property
    def psd(self) -> bool:
        """Whether it is positive semi-definite on any data at all."""
        return all(part.psd for part in self.parts)

    @property
    def conditionally_psd(self) -> bool:
        """Whether its centred matrix is, on any data at all. The problem is then convex."""
        return self.psd

    @property
    def least_as_distance(self) -> float | None:
        """Its least value, if −K is conditionally PSD, as for ‖x − z‖² and ‖x − z‖."""
        return None

    @property
    def depends_on_origin(self) -> bool:
        """Whether shifting all the points changes its values."""
        return any(part.depends_on_origin for part in self.parts) or not self.parts

    @property
    def may_be_centred(self) -> bool:
        """Whether shifting all the points changes the fitted function's intercept at most."""
        return not self.depends_on_origin

    @property
    def vanishes(self) -> bool:
        """Whether it falls to 0 with distance, so that even its tiniest values are not rounding."""
        return False

    def lift_width(self, columns: int) -> float:
        """The length of the feature map Φ, or infinity where `lift` has none to give."""
        return math.inf

    def lift(self, points: Floats) -> Floats:
        """Φ of each row, with K(x, z) = ⟨Φ(x), Φ(z)⟩."""
        raise TypeError(f"{self} has no finite feature map")

    def listed_width(self, columns: int) -> int:
        """`lift_width`, where the features are to be listed for every row."""
        if (width := self.lift_width(columns)) > MAX_EXPLICIT_FEATURES:
            raise SVMStudioError(
                f"{self} makes more than {MAX_EXPLICIT_FEATURES:,} features of these columns. "
                "The polynomial kernel reaches the same terms without listing them."
            )
        return int(width)


class Named(Kernel):
    """A kernel that the window offers and a comparison tries.

    The fields gamma, degree and coef0 follow the settings. Any other needs a default, and is
    set in an expression.
    """

    title: ClassVar[str]  # As it is written within a sentence.
    also_called: ClassVar[str] = ""
    html: ClassVar[str]
    # The settings that choosing it brings. Kernels with none hand their γ on to each other.
    start: ClassVar[Mapping[str, Any]] = {}
    gamma_is_inverse_length: ClassVar[bool] = False
    default_gamma = staticmethod(defaults.inverse_variance)
    # What a search tries first, as powers of ten about the usual C and γ.
    cost_powers: ClassVar[tuple[int, int]] = (-2, 3)
    gamma_powers: ClassVar[tuple[float, ...]] = (-2, -1, 0, 1, 2)
    convex_only_to_default_gamma: ClassVar[bool] = False

    @classmethod
    def heading(cls) -> str:
        return cls.title[0].upper() + cls.title[1:]

    @classmethod
    def sigma(cls, gamma: float) -> float | None:
        """The same setting as a length, if γ stands for one."""
        return 1 / gamma if cls.gamma_is_inverse_length else None


@dataclass(frozen=True)
class Radial(Named):
    """A function of the distance alone."""

    gamma: Positive

    @property
    def depends_on_origin(self) -> bool:
        return False


class Bump(Radial):
    """A radial kernel that falls to 0."""

    @property
    def vanishes(self) -> bool:
        return True


class Linear(Named):
    name, title, html = "linear", "linear", "⟨x, z⟩"

    def formula(self) -> Formula:
        return dot

    @property
    def may_be_centred(self) -> bool:
        return True

    def lift_width(self, columns: int) -> float:
        return columns

    def lift(self, points: Floats) -> Floats:
        return points


@dataclass(frozen=True)
class Polynomial(Named):
    gamma: Positive
    degree: Degree
    coef0: float

    name, title, html = "poly", "polynomial", "(γ⟨x, z⟩ + c)<sup>d</sup>"
    start: ClassVar = {"gamma": 1.0, "coef0": 1.0}
    # Its values grow as γ to the degree, so a small step goes a long way.
    cost_powers, gamma_powers = (-2, 2), (-1, -0.5, 0, 0.5)

    def formula(self) -> Formula:
        return (self.gamma * dot + self.coef0) ** self.degree

    @property
    def psd(self) -> bool:
        return self.coef0 >= 0

    def lift_width(self, columns: int) -> float:
        return monomial_count(columns + (self.coef0 > 0), self.degree) if self.psd else math.inf

    def lift(self, points: Floats) -> Floats:
        base = math.sqrt(self.gamma) * points
        if self.coef0 > 0:
            base = with_constant(base, math.sqrt(self.coef0))
        return lift_power(base, self.degree)


class RBF(Bump):
    name, title, also_called, html = "rbf", "RBF", "Gaussian", "exp(−γ‖x − z‖²)"

    def formula(self) -> Formula:
        return exp(-self.gamma * squared_distance)

    @classmethod
    def sigma(cls, gamma: float) -> float:
        return math.sqrt(0.5 / gamma)


class Laplace(Bump):
    name, title, html = "laplace", "Laplace", "exp(−γ‖x − z‖)"
    gamma_is_inverse_length = True

    def formula(self) -> Formula:
        return exp(-self.gamma * sqrt(squared_distance))


class ThinPlate(Radial):
    name, title, html = "thin_plate", "thin plate", "(γr)² log(γr), r = ‖x − z‖"
    start: ClassVar = {"gamma": "scale"}
    gamma_is_inverse_length = convex_only_to_default_gamma = True
    default_gamma = staticmethod(defaults.inverse_double_diameter)
    cost_powers, gamma_powers = (0, 5), (-1, -0.5, 0)

    def formula(self) -> Formula:
        return program.spline(squared_distance, self.gamma)

    @property
    def psd(self) -> bool:
        return False


@dataclass(frozen=True)
class Sigmoid(Named):
    gamma: Positive
    coef0: float

    name, title, html = "sigmoid", "sigmoid", "tanh(γ⟨x, z⟩ + c)"
    start: ClassVar = {"gamma": 0.1, "coef0": 0.0}
    gamma_powers = (-3, -2, -1, 0)

    def formula(self) -> Formula:
        return tanh(self.gamma * dot + self.coef0)

    @property
    def psd(self) -> bool:
        return False


KERNELS: dict[str, type[Named]] = {
    kind.name: kind for kind in (Linear, Polynomial, RBF, Laplace, ThinPlate, Sigmoid)
}
