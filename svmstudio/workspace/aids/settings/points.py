from dataclasses import dataclass
from typing import Literal, get_args

from svmstudio.errors import SVMStudioError

PointsView = Literal["rows", "primal", "dual", "function"]
RowFilter = Literal["all", "support", "on_margin", "slack", "misclassified"]
SortKey = Literal["row", "class", "alpha", "cost", "margin", "slack", "case"]


@dataclass(frozen=True)
class PointsChoices:
    """`machine` is the position of the two-class machine that Points and Notation describe."""

    view: PointsView = "rows"
    machine: int = 0
    only: RowFilter = "all"
    sorted_by: SortKey = "alpha"
    descending: bool = True

    def __post_init__(self) -> None:
        for name, choices in (("view", PointsView), ("only", RowFilter), ("sorted_by", SortKey)):
            if (value := getattr(self, name)) not in (allowed := get_args(choices)):
                raise SVMStudioError(f"{name} must be one of {', '.join(allowed)}, not {value!r}.")
        if self.machine < 0:
            raise SVMStudioError(f"machine must be 0 or more, not {self.machine}.")
