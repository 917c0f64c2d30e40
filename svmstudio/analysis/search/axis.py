"""The values that a search tries for one setting, with the scale that its declaration implies."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, Self

from svmstudio.core.errors import SVMStudioError
from svmstudio.core.settings import Setting, settings_of
from svmstudio.core.spacing import halfway, tidy
from svmstudio.learners.learner import Learner, Recipe

# Two places on an axis. On a logarithmic one, a number's place is its logarithm.
Stretch = tuple[float, float]
_SMALLEST, _LARGEST = 1e-100, 1e100
_ACROSS_A_BOX, _MOST_HALVINGS = 4, 7
# Values are rounded, so one on the border of a box may lie just outside.
_SLACK = math.log10(1.02)


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _unevenness(places: Iterable[float]) -> float:
    steps = [b - a for a, b in pairwise(sorted(places))]
    return max(steps) / min(steps)


def tried_settings(learner: Learner) -> dict[str, Setting]:
    """Those that a search tries unasked."""
    return {name: each for name, each in settings_of(learner).items() if each.in_search == "tried"}


@dataclass(frozen=True)
class Axis:
    """Numbers ascend, and words follow them. Only a `stepped` axis is widened and refined."""

    name: str
    values: tuple[Any, ...]
    setting: Setting = field(compare=False, repr=False)
    stepped: bool = field(compare=False, repr=False)

    @classmethod
    def of(cls, learner: Learner, name: str, values: Iterable[Any]) -> Self:
        """Raises SVMStudioError for what cannot be searched."""
        setting = (settings_of(learner) | settings_of(Recipe)).get(name)
        if setting is None or setting.in_search == "unused":
            raise SVMStudioError(f"A search of {learner.title} cannot try {name!r}.")
        # Each further axis would multiply the cells of every finer grid.
        axis = cls(name, (), setting, name in list(tried_settings(learner))[:2])
        checked = list(map(axis._checked, values))
        if len({(type(value), value) for value in checked}) > len(set(checked)):
            raise SVMStudioError(f"One search cannot try both 1 and 1.0 for {name}.")
        return axis._with(checked)

    def _checked(self, value: Any) -> Any:
        if not self.setting.allows(value):
            raise SVMStudioError(f"{self.name} must be {self.setting.wanted}, not {value!r}.")
        if is_number(value) and value and not _SMALLEST <= abs(value) <= _LARGEST:
            raise SVMStudioError(
                f"Each {self.name} of a search must be finite, from {_SMALLEST:g} to "
                f"{_LARGEST:g} in size, not {value!r}."
            )
        # Reading it gives a number its declared type.
        return self.setting.value_of(str(value)) if is_number(value) else value

    def _with(self, values: Iterable[Any]) -> Self:
        return replace(self, values=tuple(sorted(set(values), key=self._order)))

    def _order(self, value: Any) -> tuple[int, float, str]:
        if is_number(value):
            return 0, value, ""
        if isinstance(value, tuple):
            return 1, sum(value), str(value)
        known = [*self.setting.tried, *(self.setting.choices or ()), value]
        return 2, known.index(value), str(value)

    # Words

    @property
    def title(self) -> str:
        """Short, and as in the middle of a sentence: "C" for "Cost C". A symbol keeps its case."""
        label = self.setting.shown_label or self.name
        if self.name.lower() in label.lower().split():
            return self.name
        return label[0].lower() + label[1:] if label[1:2].islower() else label

    @property
    def heading(self) -> str:
        return self.title[0].upper() + self.title[1:] if self.title[1:2].islower() else self.title

    def text(self, value: Any) -> str:
        if isinstance(value, float):
            return f"{float(f'{value:.4g}'):g}"
        return self.setting.text_of(value)

    def phrase(self, value: Any) -> str:
        is_unlimited = value is None and None in self.setting.tried
        return f"{self.title} = {'no limit' if is_unlimited else self.text(value)}"

    # The scale

    @cached_property
    def whole(self) -> bool:
        return not any(isinstance(value, float) for value in self.values)

    @cached_property
    def logarithmic(self) -> bool:
        """Whichever spaces the declared values more evenly, or else as its slider is."""
        span, tried = self.setting.span, self.setting.tried
        if len(numbers := [v for v in tried if isinstance(v, int | float) and v > 0]) > 2:
            return _unevenness(map(math.log, numbers)) < _unevenness(numbers)
        return span.logarithmic if span else not (self.whole or self.setting.allows(0.0))

    @cached_property
    def rises(self) -> bool:
        """Whether a larger number makes a rougher model."""
        numbers = [value for value in self.setting.tried if is_number(value)]
        return numbers == sorted(numbers, key=self._order)

    def roughness(self, value: Any) -> tuple[int, float, str]:
        """Sorts the smoother model first. A word is rough, unless the declaration leads with it."""
        kind, size, text = self._order(value)
        if kind == 0:
            return kind, size if self.rises else -size, text
        return -1 if value in self.setting.tried[:1] else kind, size, text

    def _on_scale(self, value: Any) -> bool:
        return is_number(value) and (0 if self.logarithmic else -math.inf) < value < math.inf

    def place(self, value: Any) -> float:
        """NaN for a value that is neither on the scale nor listed."""
        if self._on_scale(value):
            return math.log10(value) if self.logarithmic else float(value)
        return self._off_scale.get(value, math.nan)

    @cached_property
    def _off_scale(self) -> dict[Any, float]:
        """Words lie in steps past the last number, and a logarithmic 0 before the first."""
        on = [value for value in self.values if self._on_scale(value)] or [1]
        first, last = self.place(on[0]), self.place(on[-1])
        step = (last - first) / max(len(on) - 1, 1) or 1.0
        below = [value for value in self.values[::-1] if is_number(value) and value not in on]
        words = [value for value in self.values if not is_number(value)]
        return {value: first - step * n for n, value in enumerate(below, 1)} | {
            word: last + step * n for n, word in enumerate(words, 1)
        }

    def nearest(self, value: Any) -> Any:
        """The listed value that is closest to this one."""
        return min(self.values, key=lambda own: abs(self.place(own) - self.place(value)))

    # Wider and finer

    def beyond(self, upper: bool) -> float | None:
        """The next value outwards, if there is one: as far as the last step, within reason."""
        ends = self.values[-2:] if upper else self.values[1::-1]
        if not self.stepped or len(ends) < 2 or not all(map(self._on_scale, ends)):
            return None
        inner, outer = ends
        if self.logarithmic:
            ratio = min(max(outer / inner, inner / outer, 2), 10)
            value = tidy(outer * ratio if upper else outer / ratio)
        else:
            value = round(2 * outer - inner, 6)
        # Values that follow the data have no slider's range to keep to.
        if self.setting.tried and (span := self.setting.span):
            value = min(max(value, span.low), span.high)
        value = round(value) if self.whole else float(value)
        further = value > outer if upper else value < outer
        sound = self.setting.allows(value) and (not value or _SMALLEST <= abs(value) <= _LARGEST)
        return value if further and sound else None

    def widened(self, upper: bool) -> Self:
        return self._with((*self.values, self.beyond(upper)))

    def around(self, centre: Any) -> Self:
        """Half the step, out to the neighbours of the value nearest `centre`."""
        if not self.stepped:
            return self._with([centre])
        position = self.values.index(self.nearest(centre))
        return self._with(self._halved(self.values[max(position - 1, 0) : position + 2]))

    def within(self, stretch: Stretch) -> Self:
        """Halving keeps to the values that other grids have, so their cells serve again."""
        slack = _SLACK if self.logarithmic else 1e-9
        low, high, values = min(stretch) - slack, max(stretch) + slack, self.values
        for _ in range(_MOST_HALVINGS):
            first = max(bisect_left(values, low, key=self.place) - 1, 0)
            values = self._halved(values[first : bisect_right(values, high, key=self.place) + 1])
            inside = [value for value in values if low <= self.place(value) <= high]
            if len(inside) >= _ACROSS_A_BOX:
                break
        return self._with(inside or values[:1])

    def _halved(self, values: tuple[Any, ...]) -> tuple[Any, ...]:
        pairs = pairwise(filter(self._on_scale, values)) if self.stepped else ()
        middles = [halfway(a, b) if self.logarithmic else round((a + b) / 2, 6) for a, b in pairs]
        return self._with((*values, *(map(round, middles) if self.whole else middles))).values
