"""Lines of mathematics for the formula widget, and the LaTeX of numbers."""

import math
from dataclasses import dataclass

from svmstudio.aids.shared.terms import Terms

# Stands for the theme's accent colour, which marks the numbers that follow the fit.
ACCENT = "#ff0000"


@dataclass(frozen=True)
class Plain:
    """Plain text, in the window's font. Names from the user's data go here, never into LaTeX."""

    text: str
    muted: bool = True


Piece = str | Plain


@dataclass(frozen=True)
class Line:
    """Pieces of LaTeX or Plain. The line may wrap between them, but not inside a tuple.

    Each piece is typeset once and remembered, so a number that changes is best a piece of its own.
    """

    pieces: tuple[Piece | tuple[Piece, ...], ...]
    label: str = ""

    @property
    def groups(self) -> list[tuple[Piece, ...]]:
        return [piece if isinstance(piece, tuple) else (piece,) for piece in self.pieces]

    def __str__(self) -> str:
        pieces = [self.label, *(piece for group in self.groups for piece in group)]
        return " ".join(p.text if isinstance(p, Plain) else p for p in pieces).strip()


def number(value: float, digits: int = 4) -> str:
    if math.isinf(value):
        return r"\infty" if value > 0 else r"{-\infty}"
    mantissa, _, exponent = f"{value + 0.0:.{digits}g}".partition("e")
    if exponent and 0 < int(exponent) < 6:
        return f"{value:.0f}"
    if exponent:
        power = f"10^{{{int(exponent)}}}"
        return power if mantissa == "1" else rf"{mantissa}\times {power}"
    return mantissa


def live(value: float, digits: int = 4) -> str:
    """A number in the accent colour."""
    return rf"\textcolor{{{ACCENT}}}{{{number(value, digits)}}}"


def signed(value: float, digits: int = 4) -> tuple[str, str]:
    """A number that is added to what stands before it."""
    return "-" if value < 0 else "+", live(abs(value), digits)


def factor(value: float, digits: int = 4) -> str:
    """A number that is multiplied, or raised to a power."""
    text = live(value, digits)
    return f"({text})" if value < 0 or "^" in text else f"{{{text}}}"


def own_cost(terms: Terms) -> str:
    """That of row i."""
    return r"\cost \, s_i" if terms.is_weighted else r"\cost"
