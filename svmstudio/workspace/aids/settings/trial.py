import math
from dataclasses import dataclass

from svmstudio.errors import SVMStudioError

Through = tuple[tuple[float, float], tuple[float, float]]


@dataclass(frozen=True)
class OwnLine:
    """A hyperplane through two places of the plane. With no `through`, it is yet to be placed.

    The positive class is on the right of the way from the first place to the second.
    Unless it is `scored`, it is only a rule: it has no margin, no loss and no best line to reveal.
    """

    through: Through | None = None
    revealed: bool = False
    scored: bool = True

    def __post_init__(self) -> None:
        if self.through is not None:
            first, second = self.through
            if first == second or not all(map(math.isfinite, (*first, *second))):
                raise SVMStudioError("A line needs two different places with finite coordinates.")
