from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class LiftChoices:
    view: Literal["points", "surface", "features", "series"] = "points"
