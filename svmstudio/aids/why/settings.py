"""What the Why page shows."""

import math
from dataclasses import dataclass, replace
from typing import Annotated, Literal, Self

from svmstudio.core.settings import choice, require, whole
from svmstudio.session.aids.settings import AidSettings

ViewName = Literal["row", "rows", "column"]
# A row's id, and whether it is in the test file.
RowKey = tuple[int, bool]
# Columns with the number or the category that each is given.
Edits = tuple[tuple[str, float | str], ...]
ALL_ROWS = 10**9


@dataclass(frozen=True)
class WhyChoices(AidSettings):
    """`explained` names one of over two classes. `what_if` is tried on `edited_row` alone."""

    key = "why"
    view: Annotated[ViewName, choice("the view on show", ViewName)] = "row"
    explained: str | None = None
    column: str | None = None
    background: Annotated[int, whole("the most rows in the background", 1, 1000)] = 100
    rows: Annotated[int, whole("the most rows to explain", 1, ALL_ROWS)] = 1000
    edited_row: RowKey | None = None
    what_if: Edits = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        finite = all(isinstance(value, str) or math.isfinite(value) for _, value in self.what_if)
        require(self, "what_if", finite, "finite numbers or categories")

    def edits_of(self, row: RowKey) -> Edits:
        return self.what_if if row == self.edited_row else ()

    def for_other_points(self) -> Self:
        return replace(self, explained=None, column=None, edited_row=None, what_if=())
