from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class KernelChoices:
    view: Literal["matrix", "bump", "editor"] = "matrix"
