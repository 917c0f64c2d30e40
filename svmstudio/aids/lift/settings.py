"""What the Feature space page shows, and from where."""

from dataclasses import dataclass
from typing import Annotated, Literal

from svmstudio.aids.lift.term import lifted_kernel
from svmstudio.core.settings import Span, choice, whole
from svmstudio.learners.svm.kernels.expression import outline
from svmstudio.session.aids.settings import AidSettings, Position, within

ViewName = Literal["points", "surface", "features", "series", "line"]
MOST_TERMS = 60
HEIGHT, _TURN, _TILT = Span(0, 1, 100), Span(-180, 180, 360), Span(-90, 90, 180)


@dataclass(frozen=True)
class LiftChoices(AidSettings):
    """`term` is the third coordinate. `edge_on` looks along the plane, whatever the angles."""

    key = "lift"
    view: Annotated[ViewName, choice("the view on show", ViewName)] = "points"
    term: str = "x1^2 + x2^2"
    height: Annotated[float, within("how far the points have risen", HEIGHT)] = 1.0
    turn: Annotated[float, within("degrees round the upright axis", _TURN)] = 30.0
    tilt: Annotated[float, within("the eye's degrees above the floor", _TILT)] = 13.0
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
