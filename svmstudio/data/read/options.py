"""How to read a file: the reader's guesses, and the user's corrections of them."""

import codecs
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, Self, get_args

from svmstudio.core.errors import SVMStudioError
from svmstudio.data.table.dataset import Kind
from svmstudio.data.table.question import Question

Format = Literal["delimited", "excel", "parquet", "arff", "libsvm"]
Role = Literal["feature", "label", "weight", "ignored"]
WHITESPACE = " "

# Each guess rests on the ones before it.
_STAGES = (
    ("format",),
    ("encoding", "sheet"),
    ("separator",),
    ("skip_lines",),
    ("header",),
    ("decimal", "missing", "text_missing", "day_first"),
)


@dataclass(frozen=True)
class LabelFile:
    """A second file with the labels in its `column`. With no `key`, rows match by position."""

    path: str
    key: str | None = None
    column: str | None = None


@dataclass(frozen=True)
class ReadOptions:
    """None, or no entry for a column, means "guess". `Table.options` has the guesses filled in.

    `separator` is one character; WHITESPACE stands for any run of spaces and tabs.
    `skip_lines` counts the lines above the header, or above the first row if there is none.
    `missing` are the spellings of a missing cell among numbers, and `text_missing` among text,
    in any letter case. An empty cell is always missing. `target`, and the keys of `kinds` and
    `roles`, are names or positions from 1. The role "label" overrides `target`. Keys that match
    no column are passed over, so that the options outlive a change of separator.
    `renamed` gives columns of a later file the names that a model knows them by.
    """

    format: Format | None = None
    encoding: str | None = None
    sheet: str | None = None
    separator: str | None = None
    skip_lines: int | None = None
    header: bool | None = None
    decimal: Literal[".", ","] | None = None
    missing: tuple[str, ...] | None = None
    text_missing: tuple[str, ...] | None = None
    day_first: bool | None = None
    target: str | None = None
    kinds: Mapping[str, Kind] = field(default_factory=dict)
    roles: Mapping[str, Role] = field(default_factory=dict)
    labels: LabelFile | None = None
    question: Question = field(default_factory=Question)
    renamed: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        _require_choice("format", {self.format} - {None}, get_args(Format))
        _require_choice("decimal mark", {self.decimal} - {None}, (".", ","))
        _require_choice("kind", set(self.kinds.values()), get_args(Kind))
        _require_choice("role", set(self.roles.values()), get_args(Role))
        if self.separator is not None and (len(self.separator) != 1 or self.separator in '"\r\n\0'):
            raise SVMStudioError(f"{self.separator!r} cannot be a separator. Give one character.")
        if self.skip_lines is not None and self.skip_lines < 0:
            raise SVMStudioError("The number of lines to skip cannot be negative.")
        if self.encoding is not None:
            try:
                "a".encode(self.encoding)
                codecs.getincrementaldecoder(self.encoding)("replace").decode(b"a")
            except (LookupError, ValueError):
                raise SVMStudioError(f"{self.encoding!r} is not a known text encoding.") from None

    @property
    def other_files(self) -> tuple[Path, ...]:
        """Those that are read beside the table's own, and that no output may replace."""
        return (Path(self.labels.path),) if self.labels else ()

    def revised(self, **changes: Any) -> Self:
        """Like `dataclasses.replace`, but the choices that rested on a changed one are forgotten.

        Another sheet, say, has its own header, columns and label.
        """
        changed = {name for name, value in changes.items() if getattr(self, name) != value}
        forgotten: dict[str, Any] = {}
        for index, stage in enumerate(_STAGES):
            if changed.intersection(stage):
                forgotten = {name: None for later in _STAGES[index + 1 :] for name in later}
                forgotten |= {"kinds": {}, "roles": {}} | ({"target": None} if forgotten else {})
                break
        if "labels" in changed:
            forgotten["target"] = None
        if "target" in forgotten and "target" not in changes:
            forgotten["question"] = self.question.with_cuts(())
        return replace(self, **(forgotten | changes))

    def with_role(self, names: Sequence[str], role: Role) -> Self:
        """Give these columns a role. The label or weight that they replace is guessed anew."""
        single = role in ("label", "weight")
        roles = {name: old for name, old in self.roles.items() if not (single and old == role)}
        if role == "label":
            (name,) = names
            roles.pop(name, None)
            target: str | None = name
        else:
            roles |= dict.fromkeys(names, role)
            target = None if self.target in set(names) else self.target
        question = self.question if target == self.target else self.question.with_cuts(())
        return replace(self, target=target, roles=roles, question=question)


def _require_choice(name: str, given: set[Any], allowed: tuple[str, ...]) -> None:
    for value in given.difference(allowed):
        choices = ", ".join(map(repr, allowed))
        raise SVMStudioError(f"The {name} must be one of {choices}, not {value!r}.")
