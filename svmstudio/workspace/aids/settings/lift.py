from dataclasses import dataclass
from typing import Literal

from svmstudio.errors import SVMStudioError
from svmstudio.learn.insight.lifting import lifted_kernel

MOST_TERMS = 60


@dataclass(frozen=True)
class LiftChoices:
    """`term` is the third coordinate, and `height` how far the points have risen, from 0 to 1.

    `turn` goes round the upright axis and `tilt` is the eye's angle above the floor, in degrees.
    `edge_on` overrules them, to look along the plane wherever it goes. `series_terms` is k.
    `machine` is a position among the machines of three or more classes; one that is gone means
    the first.
    """

    view: Literal["points", "surface", "features", "series"] = "points"
    term: str = "x1^2 + x2^2"
    height: float = 1.0
    turn: float = 30.0
    tilt: float = 13.0
    edge_on: bool = False
    series_terms: int = 4
    machine: int = 0

    def __post_init__(self) -> None:
        lifted_kernel(self.term)
        for name, value, low, high in (
            ("The lift's height", self.height, 0, 1),
            ("The turn", self.turn, -180, 180),
            ("The tilt", self.tilt, -90, 90),
            ("The number of terms", self.series_terms, 1, MOST_TERMS),
        ):
            if not low <= value <= high:
                raise SVMStudioError(f"{name} must be from {low} to {high}, not {value:g}.")
        if not isinstance(self.series_terms, int):
            raise SVMStudioError(f"The number of terms must be whole, not {self.series_terms:g}.")
        if self.machine < 0:
            raise SVMStudioError(f"Machines are counted from 0, so there is no {self.machine}.")
