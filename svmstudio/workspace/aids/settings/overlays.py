from dataclasses import dataclass
from typing import Literal

Overlay = Literal[
    "slack",
    "normal",
    "alpha",
    "hulls",
    "probability",
    "bayes",
    "machines",
    "without",
    "contributions",
]


@dataclass(frozen=True)
class Overlays:
    """`machine` is the one two-class machine to draw, or None for all of them."""

    shown: frozenset[Overlay] = frozenset()
    machine: int | None = None
