"""Words for a step whose reader knows no terms or symbols yet. It has the control EVERYDAY."""

from typing import NamedTuple

from svmstudio.core.settings import Span
from svmstudio.session.geometry.view import Layer

EVERYDAY = "everyday"


class Ends(NamedTuple):
    """A slider that is named by what its two ends do, and shows no number."""

    low: str
    high: str
    tip: str
    span: Span


SLIDERS = {
    "C": Ends(
        "Forgiving",
        "Strict",
        "How hard the line tries to get every point right.",
        Span(1e-2, 1e3, 350, logarithmic=True),
    ),
    "gamma": Ends(
        "Smooth", "Wiggly", "How sharply the line may bend.", Span(1e-2, 1e2, 280, logarithmic=True)
    ),
}
# For the legend, by layer.
LAYERS: dict[Layer, str] = {
    "boundary": "dividing line",
    "margins": "edge of the gap",
    "support": "holds the line in place",
    "errors": "on the wrong side",
}
