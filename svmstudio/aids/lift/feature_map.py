"""A kernel's feature map, written out."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import combinations_with_replacement, islice

from svmstudio.aids.lift.term import typeset
from svmstudio.aids.shared.wording import subscript, superscript
from svmstudio.core.arrays import Floats
from svmstudio.learners.svm.kernels.composed import Features, Powers
from svmstudio.learners.svm.kernels.kernels import Kernel, Linear, Polynomial

_MOST_SORTED = 100


def written_features(kernel: Kernel, columns: int, most: int) -> tuple[str, ...]:
    """The first entries of Φ(x), in the order of `mapped`. A compound kernel gives none."""
    order = _reading_order(kernel, columns)
    if order is None:
        return tuple(islice(_features(kernel, columns), most))
    entries = list(_features(kernel, columns))
    return tuple(entries[position] for position in order[:most])


def mapped(kernel: Kernel, points: Floats) -> Floats:
    """Φ of each row."""
    order, features = _reading_order(kernel, points.shape[1]), kernel.lift(points)
    return features if order is None else features[:, order]


def _reading_order(kernel: Kernel, columns: int) -> list[int] | None:
    """A short polynomial goes by falling degree, with its pure powers first."""
    if not isinstance(kernel, Polynomial) or kernel.lift_width(columns) > _MOST_SORTED:
        return None
    ranks = [
        (powers[columns], len(powers))
        for _, powers in _monomials(columns, kernel.coef0 > 0, kernel.degree)
    ]
    return sorted(range(len(ranks)), key=ranks.__getitem__)


def feature_counts(kernel: Kernel, columns: int, degrees: range) -> tuple[int, ...]:
    """At each degree: of this polynomial kernel, or else of one with a constant."""
    has_constant = not isinstance(kernel, Polynomial) or kernel.coef0 > 0
    return tuple(math.comb(columns + has_constant + degree - 1, degree) for degree in degrees)


def _features(kernel: Kernel, columns: int) -> Iterator[str]:
    match kernel:
        case Linear():
            yield from _features(Powers(1), columns)
        case Features(terms):
            yield from (typeset(text) for text, _ in terms)
        case Powers(degree):
            yield from filter(None, (name for name, _ in _monomials(columns, True, degree)))
        case Polynomial(gamma, degree, coef0):
            for name, powers in _monomials(columns, coef0 > 0, degree):
                orderings = math.factorial(degree) / math.prod(map(math.factorial, powers.values()))
                constants = powers[columns]
                square = orderings * gamma ** (degree - constants) * coef0**constants
                factor = _root(square)
                yield name if name and factor == "1" else "·".join(filter(None, (factor, name)))


def _monomials(columns: int, constant: bool, degree: int) -> Iterator[tuple[str, Counter[int]]]:
    """Each one's text, and the power of each variable. The constant is the last variable."""
    for factors in combinations_with_replacement(range(columns + constant), degree):
        powers = Counter(factors)
        parts = (
            f"x{subscript(variable + 1)}{superscript(power) if power > 1 else ''}"
            for variable, power in powers.items()
            if variable < columns
        )
        yield "".join(parts), powers


def _root(square: float) -> str:
    root = math.sqrt(square)
    if square < 1000 and float(square).is_integer() and not root.is_integer():
        return f"√{square:g}"
    return f"{root:.3g}"
