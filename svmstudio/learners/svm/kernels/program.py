"""A kernel's formula as steps for a stack machine, so that no kernel needs compiling.

NumPy, the compiled loops, the exports and the typeset formula all follow the same steps.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

import numpy as np

from svmstudio.core.arrays import Floats

Value = TypeVar("Value")

# The first two push a value, the next two combine the top two, and the rest transform the top one.
DOT, SQUARED_DISTANCE, ADD, MULTIPLY, AFFINE, POWER, EXP, SQRT, TANH, SPLINE, LOG = range(11)


class Step(NamedTuple):
    """A DOT with a `lifted` kernel is the dot product of that kernel's features."""

    operation: int
    a: float = 0.0
    b: float = 0.0
    lifted: Any = None


@dataclass(frozen=True)
class Formula:
    """Made of `dot` and `squared_distance` with +, *, ** and the functions below."""

    steps: tuple[Step, ...]

    def then(self, operation: int, a: float = 0.0, b: float = 0.0) -> "Formula":
        return Formula((*self.steps, Step(operation, a, b)))

    def factored(self) -> tuple[float, "Formula"]:
        """A constant factor and the rest, so that the next step can take the factor in."""
        operation, factor, offset, _ = self.steps[-1]
        is_multiple = operation == AFFINE and not offset
        return (factor, Formula(self.steps[:-1])) if is_multiple else (1.0, self)

    def __add__(self, other: "Formula | float") -> "Formula":
        if isinstance(other, Formula):
            return Formula(self.steps + other.steps).then(ADD)
        factor, rest = self.factored()
        return rest.then(AFFINE, factor, other)

    def __mul__(self, other: "Formula | float") -> "Formula":
        if isinstance(other, Formula):
            return Formula(self.steps + other.steps).then(MULTIPLY)
        return self.then(AFFINE, other)

    __radd__, __rmul__ = __add__, __mul__

    def __pow__(self, exponent: float) -> "Formula":
        return self.then(POWER, exponent)


dot = Formula((Step(DOT),))
squared_distance = Formula((Step(SQUARED_DISTANCE),))


def dot_of_features(kernel: Any) -> Formula:
    return Formula((Step(DOT, lifted=kernel),))


def exp(inner: Formula) -> Formula:
    factor, rest = inner.factored()
    return rest.then(EXP, factor)


def sqrt(inner: Formula) -> Formula:
    return inner.then(SQRT)


def log(inner: Formula) -> Formula:
    return inner.then(LOG)


def tanh(inner: Formula) -> Formula:
    return inner.then(TANH)


def spline(squared: Formula, gamma: float) -> Formula:
    """(γr)² log(γr) of r², and 0 at r = 0."""
    return squared.then(SPLINE, gamma)


def follow(
    steps: Iterable[Step],
    compare: Callable[[Step], Value],
    operations: Mapping[int, Callable[..., Value]],
) -> Value:
    """The formula's value. ADD and MULTIPLY get two values, and the others one with a and b."""
    stack: list[Value] = []
    for step in steps:
        if step.operation in (DOT, SQUARED_DISTANCE):
            stack.append(compare(step))
        elif step.operation in (ADD, MULTIPLY):
            stack[-2:] = [operations[step.operation](*stack[-2:])]
        else:
            stack[-1] = operations[step.operation](stack[-1], step.a, step.b)
    return stack[0]


def _spline(squared: Floats, gamma: float, _: float) -> Floats:
    squared = gamma * gamma * squared
    return np.asarray(0.5 * squared * np.log(np.where(squared > 0, squared, 1.0)))


IN_NUMPY: dict[int, Callable[..., Floats]] = {
    ADD: np.add,
    MULTIPLY: np.multiply,
    AFFINE: lambda x, a, b: a * x + b,
    POWER: lambda x, a, _: x**a,
    EXP: lambda x, a, _: np.exp(a * x),
    SQRT: lambda x, *_: np.sqrt(x),
    TANH: lambda x, *_: np.tanh(x),
    SPLINE: _spline,
    LOG: lambda x, *_: np.log(x),
}


class Program:
    """The steps as the compiled loops take them, for rows of `columns` numbers.

    There a comparison is over the columns a to b of the rows as `widen` gives them.
    """

    def __init__(self, formula: Formula, columns: int) -> None:
        self.steps: list[tuple[int, float, float]] = []
        self.width = columns
        self._lifts: list[Callable[[Floats], Floats]] = []
        for operation, a, b, lifted in formula.steps:
            if lifted is not None:
                a, b = self.width, self.width + lifted.listed_width(columns)
                self.width = int(b)
                self._lifts.append(lifted.lift)
            elif operation in (DOT, SQUARED_DISTANCE):
                a, b = 0, columns
            self.steps.append((operation, a, b))

    def widen(self, points: Floats) -> Floats:
        """The rows, followed by the explicit features that the steps read."""
        if not self._lifts:
            return points
        return np.hstack([points, *(lift(points) for lift in self._lifts)])


def interpret(steps: Floats, rows: Floats, columns: Floats) -> Floats:
    """A Program's K(rows, columns) with NumPy: slow, but there before the compiled loops are."""

    def compare(step: Step) -> Floats:
        x, z = rows[:, int(step.a) : int(step.b)], columns[:, int(step.a) : int(step.b)]
        if step.operation == DOT:
            return np.asarray(np.einsum("ik,jk->ij", x, z))
        differences = x[:, :, None] - np.ascontiguousarray(z.T)
        return np.asarray(np.einsum("ikj,ikj->ij", differences, differences))

    with np.errstate(all="ignore"):
        return follow((Step(*step) for step in steps.tolist()), compare, IN_NUMPY)
