"""The smallest problem with a multiplier: min x² subject to x ≥ t."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from svmstudio.aids.derivation.illustration import Illustration
from svmstudio.aids.derivation.settings import MULTIPLIER, DerivationChoices
from svmstudio.aids.shared.diagram import Diagram, level, upright
from svmstudio.aids.shared.tex import Line, live
from svmstudio.aids.shared.wording import figure
from svmstudio.core.arrays import Floats
from svmstudio.session.aids.sketch import Area, Dots, Ink, Label, Lines, Shape

_ACROSS, _UP = (-2.6, 3.2), (-3.0, 6.5)


@dataclass(frozen=True)
class Constraint:
    """`limit` is t, and `alpha` the multiplier on trial."""

    limit: float
    alpha: float

    @classmethod
    def of(cls, chosen: DerivationChoices) -> Self:
        tried = cls(chosen.limit, chosen.multiplier)
        return cls(chosen.limit, tried.best_alpha) if chosen.best_multiplier else tried

    @property
    def best_x(self) -> float:
        return max(self.limit, 0.0)

    @property
    def best_alpha(self) -> float:
        return 2 * self.best_x

    @property
    def least(self) -> float:
        return self.best_x**2

    @property
    def floor(self) -> float:
        """The dual at `alpha`, which the Lagrangian reaches at x = α/2."""
        return self.alpha * self.limit - self.alpha**2 / 4

    @property
    def gap(self) -> float:
        """`least` − `floor`, in a form that is exactly 0 at the best α."""
        return (self.best_x - self.alpha / 2) ** 2 + self.alpha * (self.best_x - self.limit)

    def lagrangian(self, x: Floats) -> Floats:
        return x**2 - self.alpha * (x - self.limit)


def illustrate(chosen: DerivationChoices) -> Illustration:
    found = Constraint.of(chosen)
    state = "binds" if found.limit > 0 else "is idle"
    primal = (
        Line(("x^2",), "minimise"),
        Line(((r"x \geq t", "=", live(found.limit)),), "subject to"),
        Line((("x", "=", live(found.best_x) + ","), ("x^2", "=", live(found.least))), "solution"),
    )
    if not chosen.priced:
        return Illustration((primal, ()), (_primal(found, False),), f"The constraint {state}.")
    dual = (
        Line((("L = x^2 -", live(found.alpha), "(x - t)"),), "Lagrangian"),
        Line(((r"x = \alpha / 2", "=", live(found.alpha / 2)),), "lowest at"),
        Line(((r"\alpha t - \alpha^2 / 4", "=", live(round(found.floor, 9))),), "dual"),
    )
    remark = f"It {state}. The gap is {figure(found.gap)}."
    return Illustration((primal, dual), (_primal(found, True), _dual(found)), remark)


def _dot(x: float, y: float, ink: Ink, radius: float = 6.0) -> Dots:
    return Dots(np.array([[x, y]]), radius, ink, filled=True)


def _primal(found: Constraint, priced: bool) -> Diagram:
    xs, t, (bottom, top) = np.linspace(*_ACROSS, 117), found.limit, _UP
    barred = np.array([(_ACROSS[0], bottom), (t, bottom), (t, top), (_ACROSS[0], top)])
    shapes: list[Shape] = [
        Area((barred,), "muted"),
        level(0, _ACROSS),
        upright(t, _UP, "accent", 2.5),
        Label((t, bottom + 0.5), f"x ≥ {figure(t)}", "accent", (38, 0)),
        Lines((np.column_stack([xs, xs**2]),), width=2.5),
        Label((-2.2, 2.2**2), "x²", offset=(-14, 14)),
        _dot(found.best_x, found.least, "ink", 8.0),
    ]
    if priced:
        shapes += [
            Lines((np.column_stack([xs, found.lagrangian(xs)]),), "violet", 2.5),
            _dot(found.alpha / 2, found.floor, "violet", 5.0),
            Label((found.alpha / 2, found.floor), "lowest L", "violet", (-14, -24)),
        ]
    return Diagram("x", "", _ACROSS, _UP, tuple(shapes))


def _dual(found: Constraint) -> Diagram:
    across = -0.2, MULTIPLIER.high + 0.2
    alphas = np.linspace(0, across[1], 105)
    floors = [Constraint(found.limit, alpha).floor for alpha in alphas]
    shapes = (
        level(0, across),
        Lines((np.column_stack([across, [found.least] * 2]),), width=1.5, dash="dashed"),
        Label((across[1], found.least), "least allowed x²", offset=(-60, -14)),
        Lines((np.column_stack([alphas, floors]),), "violet", 2.5),
        upright(found.alpha, _UP, "violet"),
        _dot(found.alpha, found.floor, "violet", 7.0),
    )
    return Diagram("multiplier α", "dual: the lowest L", across, _UP, shapes)
