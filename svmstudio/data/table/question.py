"""What is asked of a table: how its label becomes classes, and which rows count."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal, Self

from svmstudio.core.errors import SVMStudioError
from svmstudio.core.phrases import quote

Cuts = tuple[float, ...] | Literal["median"]
OPERATORS = ("=", "!=", "<", "<=", ">", ">=")
_MOST_CUTS = 199
_CONDITION = re.compile(r"""("[^"]*" *|'[^']*' *|[^<>=!]+|.+?)(<=|>=|!=|==|=|<|>)(.*)""", re.DOTALL)


@dataclass(frozen=True)
class Condition:
    """A test of one column's cells. An empty `value` stands for a missing cell."""

    column: str
    operator: str
    value: str

    @classmethod
    def parse(cls, text: str) -> Self:
        match = _CONDITION.fullmatch(text.strip())
        if match is None or not match[3].strip():
            raise SVMStudioError(
                f"{quote(text)} is not a condition. Write COL OP VALUE, such as 'age >= 18', "
                f"where OP is one of {' '.join(OPERATORS)}."
            )
        return cls(_unquoted(match[1]), match[2].replace("==", "="), _unquoted(match[3]))

    def __str__(self) -> str:
        """As `parse` reads it."""
        column, value = self.column, self.value
        if re.search("""[<>=!]|^["']""", column):
            column = f"'{column}'" if '"' in column else f'"{column}"'
        if not value or value != _unquoted(value):
            value = f'"{value}"'
        return f"{column} {self.operator} {value}"


@dataclass(frozen=True)
class Question:
    """Its steps are taken in the order of its fields.

    A row must meet all of `where`. `cuts` make classes of a quantity, and a value on a cut goes to
    the lower class. `merged` pairs a class with its new name, and `dropped` goes by the new names.
    """

    where: tuple[Condition, ...] = ()
    cuts: Cuts = ()
    merged: tuple[tuple[str, str], ...] = ()
    dropped: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if any(condition.operator not in OPERATORS for condition in self.where):
            raise SVMStudioError(f"A condition's operator must be one of {' '.join(OPERATORS)}.")
        if not all(name.strip() for _, name in self.merged):
            raise SVMStudioError("A class needs a name.")
        if len(dict(self.merged)) < len(set(self.merged)):
            raise SVMStudioError("A class can be merged into only one other.")
        if self.cuts == "median":
            return
        if len(self.cuts) > _MOST_CUTS:
            raise SVMStudioError(f"Give at most {_MOST_CUTS} cuts.")
        shown = [float(cut_text(cut)) for cut in self.cuts]
        if not all(map(math.isfinite, shown)) or any(a >= b for a, b in pairwise(shown)):
            raise SVMStudioError("The cuts must be finite numbers that ascend.")

    @property
    def changes_classes(self) -> bool:
        return bool(self.cuts or self.merged or self.dropped)

    def with_cuts(self, cuts: Cuts) -> "Question":
        """Other cuts, or another label, make other classes, so merges and drops are forgotten."""
        return Question(self.where, cuts)

    def merging(self, names: Sequence[str], name: str) -> Self:
        """These classes, of which some may be merged already, become one."""
        earlier = {new for _, new in self.merged}
        merged = {old: name if new in names else new for old, new in self.merged}
        merged |= {own: name for own in names if own not in earlier}
        dropped = tuple(each for each in self.dropped if each not in names)
        return replace(self, merged=tuple(merged.items()), dropped=dropped)

    def unmerged(self) -> Self:
        """The parts of a dropped class stay dropped."""
        new_names = {new for _, new in self.merged}
        dropped = [name for name in self.dropped if name not in new_names]
        dropped += [old for old, new in self.merged if new in self.dropped]
        return replace(self, merged=(), dropped=tuple(dropped))


def parse_cuts(text: str) -> Cuts:
    if text.strip().casefold() == "median":
        return "median"
    try:
        return tuple(sorted({float(part) for part in text.split(",")}))
    except ValueError:
        raise SVMStudioError(
            f"The cuts must be 'median', or numbers with commas between them, not {quote(text)}."
        ) from None


def cut_text(cut: float) -> str:
    return f"{cut:.12g}"


def cut_names(cuts: Sequence[float]) -> tuple[str, ...]:
    """The classes that these cuts make, from the lowest."""
    texts = list(map(cut_text, cuts))
    between = (f"{low} to {high}" for low, high in pairwise(texts))
    return (f"up to {texts[0]}", *between, f"over {texts[-1]}")


def _unquoted(text: str) -> str:
    text = text.strip()
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'" else text
