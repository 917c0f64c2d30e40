from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class PointsChoices:
    view: Literal["rows", "problem"] = "rows"
