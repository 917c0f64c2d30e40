"""What every model file holds, as docs/model-format.md describes it.

Files in this form must open for good, so nothing here may change or follow the learners' classes.
Every field is required, so that a damaged key cannot quietly become a default, except those that
the first files lack. Without those, a model matches fewer spellings, and its second class is the
positive one.
"""

from collections.abc import Iterable
from typing import Annotated, Any, Literal

from msgspec import Meta, Raw, Struct, field

from svmstudio.data.table.question import Question

FORMAT = "svmstudio-model"

Positive = Annotated[float, Meta(gt=0)]
Index = Annotated[int, Meta(ge=0, lt=2**31)]


class Header(Struct):
    format: str = ""
    version: int = 0


class Node(Struct, tag_field="kind"):
    pass


class Number(Node, tag="number"):
    name: str
    fill: float
    offset: float
    scale: Positive


class Category(Node, tag="category", omit_defaults=True):
    name: str
    levels: Annotated[list[str | None], Meta(min_length=1)]
    pooled: bool
    any_spelling: bool = False


class Sparse(Node, tag="sparse"):
    name: str
    first: Annotated[int, Meta(ge=0, le=1)]
    indices: list[Index]
    scales: list[Positive] | None


class Kernel(Node, tag="kernel"):
    name: str
    references: Index


Input = Number | Category | Sparse | Kernel


class Reading(Struct, frozen=True, omit_defaults=True):
    """How the training table was written, so that later ones are understood alike."""

    format: str | None
    columns: tuple[str, ...]
    header: bool
    weight: str | None
    separator: str | None
    decimal: Literal[".", ","] | None
    day_first: bool | None
    missing: tuple[str, ...]
    text_missing: tuple[str, ...]
    dates: tuple[str, ...]
    serial_dates: tuple[str, ...]
    encoding: str | None = None
    typed_header: tuple[str, ...] = ()
    spellings: dict[str, tuple[str, ...]] = field(default_factory=dict)
    lines_above: Index = 0
    header_rows: tuple[tuple[str, ...], ...] = ()
    cell_names: tuple[str, ...] = ()
    irregular: tuple[str, ...] = ()


class ModelFile(Struct):
    format: str
    version: int
    status: Literal["optimal", "fitted", "approximate", "stationary", "stopped_early"]
    label: str
    classes: Annotated[list[str], Meta(min_length=2)]
    threshold: float
    recipe: dict[str, Any]  # as `storage.recipes` writes it, but for the threshold
    reading: Reading
    columns: Annotated[list[Input], Meta(min_length=1)]
    positive: str | None = None
    question: Question = field(default_factory=Question)


def lines(items: Iterable[bytes], brackets: bytes = b"[]") -> Raw:
    """A list or an object with a line for each entry."""
    return Raw(b"%c\n  %s\n %c" % (brackets[0], b",\n  ".join(items), brackets[1]))
