import math
from dataclasses import dataclass
from typing import Literal, get_args

from svmstudio.errors import SVMStudioError

Subject = Literal["C", "gamma", "smo"]


@dataclass(frozen=True)
class Play:
    """A sweep runs from `start` to `stop`. None leaves that end to suit the data.

    `step` is the number of SMO's updates that are shown as made, or all if there are fewer.
    `machine` is the one that it solves, of three or more classes.
    """

    subject: Subject = "C"
    start: float | None = None
    stop: float | None = None
    step: int = 0
    machine: int = 0

    def __post_init__(self) -> None:
        if self.subject not in get_args(Subject):
            raise SVMStudioError(f"C, gamma or smo can be played, not {self.subject!r}.")
        for end in (self.start, self.stop):
            if end is not None and not 0 < end < math.inf:
                raise SVMStudioError(f"A sweep's ends must be finite and above 0, not {end:g}.")
        if self.step < 0 or self.machine < 0:
            raise SVMStudioError("Steps and machines are counted from 0.")
