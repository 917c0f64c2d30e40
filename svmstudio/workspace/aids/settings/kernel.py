from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class KernelChoices:
    """`centred` shows the centred matrix's eigenvalues.

    `draft` is the editor's text, which need not parse. None stands for the model's kernel.
    """

    view: Literal["matrix", "bump", "editor"] = "matrix"
    centred: bool = False
    draft: str | None = None
