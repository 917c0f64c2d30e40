"""What the user has chosen for each teaching aid.

Projects store these classes by their field names, so those are promised for good. A field may be
added if it has a default. Values out of range raise SVMStudioError.
"""

from dataclasses import dataclass, field

from svmstudio.workspace.aids.settings.kernel import KernelChoices
from svmstudio.workspace.aids.settings.lift import LiftChoices
from svmstudio.workspace.aids.settings.loss import LossChoices
from svmstudio.workspace.aids.settings.overlays import Overlay, Overlays
from svmstudio.workspace.aids.settings.play import Play
from svmstudio.workspace.aids.settings.points import PointsChoices
from svmstudio.workspace.aids.settings.trial import OwnLine

__all__ = [
    "Aids",
    "KernelChoices",
    "LiftChoices",
    "LossChoices",
    "Overlay",
    "Overlays",
    "OwnLine",
    "Play",
    "PointsChoices",
]


@dataclass(frozen=True)
class Aids:
    """`page` is the title of the drawer's open page."""

    overlays: Overlays = field(default_factory=Overlays)
    own_line: OwnLine | None = None
    play: Play | None = None
    page: str | None = None
    points: PointsChoices = field(default_factory=PointsChoices)
    kernel: KernelChoices = field(default_factory=KernelChoices)
    loss: LossChoices = field(default_factory=LossChoices)
    lift: LiftChoices = field(default_factory=LiftChoices)
