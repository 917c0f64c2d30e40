from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Play:
    subject: Literal["C", "gamma", "smo"] = "C"
