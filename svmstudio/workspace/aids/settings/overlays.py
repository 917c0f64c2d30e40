from dataclasses import dataclass
from typing import Literal, get_args

from svmstudio.errors import SVMStudioError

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
    "folds",
]


@dataclass(frozen=True)
class Overlays:
    """`machine` is the position of the one two-class machine to draw, or None for all of them.

    It counts only while "machines" is shown, and the other overlays then follow it too.
    `fold` is the position of the fold that "folds" holds back.
    """

    shown: frozenset[Overlay] = frozenset()
    machine: int | None = None
    fold: int = 0

    def __post_init__(self) -> None:
        if unknown := sorted(set(self.shown) - set(get_args(Overlay))):
            raise SVMStudioError(f"There is no overlay named {unknown[0]!r}.")
        if self.machine is not None and self.machine < 0:
            raise SVMStudioError(f"A machine's position must be 0 or more, not {self.machine}.")
        if self.fold < 0:
            raise SVMStudioError(f"A fold's position must be 0 or more, not {self.fold}.")
