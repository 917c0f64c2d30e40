"""What the Feature space page shows, and from where."""

from dataclasses import dataclass
from typing import Annotated, Literal

from svmstudio.core.settings import Setting, choice, number, whole
from svmstudio.learners.svm.kernels.expression import outline
from svmstudio.learners.svm.kernels.lifted import lifted_kernel
from svmstudio.session.aids.settings import AidSettings, Position

ViewName = Literal["points", "surface", "features", "series", "line"]
MOST_TERMS = 60


def _within(help: str, low: int, high: int) -> Setting:
    return number(help, f"from {low} to {high}", lambda value: low <= value <= high)


@dataclass(frozen=True)
class LiftChoices(AidSettings):
    """`term` is the third coordinate. `edge_on` looks along the plane, whatever the angles."""

    key = "lift"
    view: Annotated[ViewName, choice("the view on show", ViewName)] = "points"
    term: str = "x1^2 + x2^2"
    height: Annotated[float, _within("how far the points have risen", 0, 1)] = 1.0
    turn: Annotated[float, _within("degrees round the upright axis", -180, 180)] = 30.0
    tilt: Annotated[float, _within("the eye's degrees above the floor", -90, 90)] = 13.0
    edge_on: bool = False
    series_terms: Annotated[int, whole("k, the number of terms", 1, MOST_TERMS)] = 4
    machine: Position = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        lifted_kernel(self.term)

    @property
    def file_version(self) -> int:
        is_basic = outline(f"features({self.term})").is_basic
        return 1 if self.view != "line" and is_basic else 2
