"""Where a step of the derivation does not apply: why, and a state in which it does."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svmstudio.core.errors import SVMStudioError
from svmstudio.data.read.files import read_text
from svmstudio.data.table.dataset import Dataset
from svmstudio.session.document import DRAWING_RECIPE, Document, Source, from_table

Places = Sequence[tuple[float, ...]]


@dataclass(frozen=True)
class Offer:
    """`make` gives the Document that takes the present one's place."""

    title: str
    make: Callable[[Document], Document]


class Unsuited(SVMStudioError):
    def __init__(self, reason: str, offer: Offer) -> None:
        super().__init__(reason)
        self.offer = offer


def _settings(title: str, **changes: Any) -> Offer:
    return Offer(title, lambda document: document.with_recipe(document.recipe.changed(**changes)))


def _drawing(a: Places, b: Places, cost: float) -> Document:
    dataset = Dataset.from_points(np.array([*a, *b]), np.repeat([0, 1], [len(a), len(b)]), "AB")
    return Document(dataset, DRAWING_RECIPE.changed(kernel="linear", C=cost), Source("Drawing"))


def separable_points() -> Document:
    a = (3.5, 4.0), (5.75, 1.0), (1.4, 1.8), (2.0, 4.7)
    return _drawing(a, ((5.5, 4.0), (6.4, 5.3), (8.4, 4.4), (8.6, 1.6)), math.inf)


def three_points(cost: float = 1.0) -> Document:
    """From a cost of 0.5 up, α is 0.25, 0.25 and 0.5, and f = x₁ − 5."""
    return _drawing(((4.0, 1.5), (4.0, 4.5)), ((6.0, 3.0),), cost)


def points_in_space() -> Document:
    """Their hard margin is f = 0.25x₁ + 0.25x₂ + x₃ − 5. No line parts them in x₁ and x₂."""
    a = (2, 2, 3), (8, 2, 1.5), (4, 8, 1), (1, 6, 1.5), (6, 5, 0.5), (4, 1, 1), (2, 4, 0.5)
    b = (5, 3, 4), (2, 7, 4.5), (8, 7, 3.5), (7, 1, 5), (3, 5, 5.5), (9, 4, 4.5), (6, 8, 5)
    rows = (
        f"{x},{y},{z},{name}" for name, own in zip("AB", (a, b), strict=True) for x, y, z in own
    )
    document = from_table(read_text("\n".join(("x1,x2,x3,class", *rows))), "Points in space")
    recipe = document.recipe.changed(kernel="linear", C=100.0, scale="none")
    return replace(document, recipe=recipe)


LINEAR = _settings("Use the linear kernel", kernel="linear")
HINGE = _settings("Use the hinge loss with a cost", loss="hinge", budget=None)
HARD_LINE = _settings(
    "Use a line with a hard margin", kernel="linear", loss="hinge", budget=None, C=math.inf
)
SEPARABLE = Offer("Open points that a line separates", lambda _: separable_points())
THREE_POINTS = Offer("Open three points", lambda _: three_points())
IN_SPACE = Offer("Open points in three dimensions", lambda _: points_in_space())
