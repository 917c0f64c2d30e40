"""Which overlays are shown."""

from dataclasses import dataclass
from typing import Annotated, Literal

from svmstudio.core.settings import whole
from svmstudio.session.aids.settings import AidSettings, Position, some_of

Overlay = Literal[
    "slack", "normal", "alpha", "hulls", "probability",
    "bayes", "machines", "without", "contributions", "folds",
]  # fmt: skip


@dataclass(frozen=True)
class Overlays(AidSettings):
    """The other overlays follow `machine` too, but only while "machines" is shown."""

    key = "overlays"
    shown: Annotated[frozenset[Overlay], some_of("those that are on", Overlay)] = frozenset()
    machine: Annotated[
        int | None, whole("the one to draw; one that is gone means all", 0, 2**53, {"all": None})
    ] = None
    fold: Position = 0
    by_distance: bool = False
