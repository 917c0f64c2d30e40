from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class LossChoices:
    view: Literal["losses", "terms", "platt", "path"] = "losses"
