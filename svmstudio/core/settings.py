"""Settings that are declared once, as `Annotated[type, Setting]` fields of a frozen dataclass.

Their checks, flags, controls, saved form and part in a search all follow from the declaration.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from functools import cache
from numbers import Integral, Real
from typing import Annotated, Any, Literal, TypedDict, Unpack, get_args, get_origin

from svmstudio.core.errors import SVMStudioError
from svmstudio.core.notation import plain

# A search keeps a setting as it is, tries a list of values for it, or scores without it.
InSearch = Literal["kept", "tried", "unused"]


@dataclass(frozen=True)
class Span:
    """A slider's range. Typed values may lie outside it."""

    low: float
    high: float
    steps: int
    logarithmic: bool = False
    whole: bool = False

    def value(self, step: int) -> float:
        share = step / self.steps
        if self.logarithmic:
            value = float(f"{self.low * (self.high / self.low) ** share:.3g}")
        else:
            value = round(self.low + share * (self.high - self.low), 6)
        return round(value) if self.whole else value

    def step(self, value: float) -> int:
        value = min(max(value, self.low), self.high)
        if self.logarithmic:
            return round(self.steps * math.log(value / self.low, self.high / self.low))
        return round(self.steps * (value - self.low) / (self.high - self.low))


@dataclass(frozen=True)
class Setting:
    """`wanted` completes "must be …". `read` parses typed text, and a switch has none.

    With a `label` it has a control in the window: a slider if it has a `span`. `words` are what
    may be typed in place of a number, with the value of each. `tried` are the values that a
    search begins with, from the smoothest model to the roughest. `titles` name the `choices` for
    people, where their own words would not do. `contrasted` are a few values that show side by
    side what it does, if those `tried` would not.
    """

    help: str
    wanted: str
    allows: Callable[[Any], bool]
    read: Callable[[str], object] | None
    choices: tuple[str, ...] | None = None
    words: Mapping[str, object] = field(default_factory=dict)
    label: str = ""
    span: Span | None = None
    titles: tuple[str, ...] = ()
    in_search: InSearch = "kept"
    tried: tuple[object, ...] = ()
    contrasted: tuple[object, ...] = ()

    @property
    def shown_label(self) -> str:
        """The label, which may hold macros, in the notation in force."""
        return plain(self.label)

    @property
    def telling_values(self) -> tuple[object, ...]:
        tried = self.tried
        return self.contrasted or (tried and (tried[0], tried[len(tried) // 2], tried[-1]))

    def value_of(self, text: str) -> object:
        if self.read is not None:
            return self.read(text)
        if text.lower() not in ("true", "false"):
            raise SVMStudioError(f"give true or false, not {text!r}")
        return text.lower() == "true"

    def text_of(self, value: object) -> str:
        """What `value_of` reads back as this value."""
        if isinstance(value, tuple):
            return ",".join(map(str, value))
        words = (word for word, meant in self.words.items() if meant == value)
        return next(words, str(value).lower() if isinstance(value, bool | None) else str(value))


class Uses(TypedDict, total=False):
    """Where a setting shows, as in `Setting`."""

    label: str
    span: Span
    titles: tuple[str, ...]
    in_search: InSearch
    tried: tuple[object, ...]
    contrasted: tuple[object, ...]


def number(
    help: str,
    wanted: str,
    allows: Callable[[float], bool],
    words: Mapping[str, object] | None = None,
    **uses: Unpack[Uses],
) -> Setting:
    return _numeric(float, help, wanted, allows, words or {}, uses)


def positive(help: str, words: Mapping[str, object] | None = None, **uses: Unpack[Uses]) -> Setting:
    return number(help, "a finite number above 0", lambda x: 0 < x < math.inf, words, **uses)


def whole(
    help: str,
    least: int,
    most: int,
    words: Mapping[str, object] | None = None,
    **uses: Unpack[Uses],
) -> Setting:
    wanted = f"a whole number from {least:,} to {most:,}"
    return _numeric(int, help, wanted, lambda value: least <= value <= most, words or {}, uses)


def choice(help: str, literal: Any, **uses: Unpack[Uses]) -> Setting:
    words = get_args(literal)
    return Setting(help, f"one of {', '.join(words)}", _is_among(words), str, words, **uses)


def switch(help: str, **uses: Unpack[Uses]) -> Setting:
    return Setting(help, "True or False", (True, False).__contains__, None, **uses)


def _numeric(
    kind: type[float],
    help: str,
    wanted: str,
    allows: Callable[[float], bool],
    words: Mapping[str, object],
    uses: Uses,
) -> Setting:
    is_word, numbers = _is_among(tuple(words.values())), Integral if kind is int else Real

    def is_allowed(value: Any) -> bool:
        return allows(float(value)) if isinstance(value, numbers) else is_word(value)

    def read(text: str) -> object:
        try:
            return words[text.lower()] if text.lower() in words else kind(text)
        except ValueError:
            kinds = ["a whole number" if kind is int else "a number", *map(repr, words)]
            raise SVMStudioError(f"give {' or '.join(kinds)}, not {text!r}") from None

    wanted = " or ".join([*map(repr, words.values()), wanted])
    return Setting(help, wanted, is_allowed, read, None, words, **uses)


def _is_among(words: tuple[object, ...]) -> Callable[[object], bool]:
    # An array would be compared entry by entry.
    return lambda value: isinstance(value, str | None) and value in words


def settings_of(declared: Any) -> dict[str, Setting]:
    """Those of a dataclass or of one of its instances, by name."""
    return dict(_declared_by(declared if isinstance(declared, type) else type(declared)))


@cache
def _declared_by(kind: type) -> dict[str, Setting]:
    return {f.name: get_args(f.type)[1] for f in fields(kind) if get_origin(f.type) is Annotated}


def check_settings(chosen: Any) -> None:
    for name, setting in settings_of(chosen).items():
        require(chosen, name, setting.allows(getattr(chosen, name)), setting.wanted)


def require(chosen: Any, name: str, holds: bool, wanted: str) -> None:
    if not holds:
        raise SVMStudioError(f"{name} must be {wanted}, not {getattr(chosen, name)!r}.")
