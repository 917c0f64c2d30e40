"""What the Kernel page shows."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal, Self

from svmstudio.core.settings import Span, choice
from svmstudio.session.aids.settings import AidSettings, Position, within

ViewName = Literal["matrix", "bump", "editor", "reproduce", "pair", "span"]
PERPENDICULAR = Span(-1.5, 1.5, 30)


@dataclass(frozen=True)
class KernelChoices(AidSettings):
    """`centred` shows the centred matrix's eigenvalues.

    `draft` is the editor's text, which need not parse. None stands for the model's kernel.
    `pair` has the row ids of x and z. `perpendicular` is the part v outside the span.
    """

    key = "kernel"
    view: Annotated[ViewName, choice("the view on show", ViewName)] = "matrix"
    centred: bool = False
    draft: str | None = None
    machine: Position = 0
    pair: tuple[int, ...] = ()
    perpendicular: Annotated[float, within("v, in lengths of the normal vector", PERPENDICULAR)] = (
        0.0
    )

    @property
    def file_version(self) -> int:
        return 1 if self.view in ("matrix", "bump", "editor") else 2

    def for_other_points(self) -> Self:
        return replace(self, pair=())
