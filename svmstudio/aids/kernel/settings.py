"""What the Kernel page shows."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal, Self

from svmstudio.core.settings import Span, choice, number
from svmstudio.session.aids.settings import AidSettings, Position

ViewName = Literal["matrix", "bump", "editor", "reproduce", "pair", "span"]
PERPENDICULAR = Span(-1.5, 1.5, 30)


@dataclass(frozen=True)
class KernelChoices(AidSettings):
    """`centred` shows the centred matrix's eigenvalues.

    `draft` is the editor's text, which need not parse. None stands for the model's kernel.
    `pair` has the row ids of x and z.
    """

    key = "kernel"
    view: Annotated[ViewName, choice("the view on show", ViewName)] = "matrix"
    centred: bool = False
    draft: str | None = None
    machine: Position = 0
    pair: tuple[int, ...] = ()
    perpendicular: Annotated[
        float,
        number(
            "the length of a part outside the span, in lengths of the normal vector",
            f"from {PERPENDICULAR.low} to {PERPENDICULAR.high}",
            lambda value: abs(value) <= PERPENDICULAR.high,
        ),
    ] = 0.0

    @property
    def file_version(self) -> int:
        return 1 if self.view in ("matrix", "bump", "editor") else 2

    def for_other_points(self) -> Self:
        return replace(self, pair=())
