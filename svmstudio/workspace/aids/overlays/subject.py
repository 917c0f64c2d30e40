"""What every overlay starts from, and what it comes to."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Generic, TypeVar

import numpy as np

from svmstudio.data.edits import Ids, look_up
from svmstudio.learn.insight.terms import Terms
from svmstudio.learn.model import Model
from svmstudio.learn.training import Training
from svmstudio.workspace.aids.fitted import Fitted
from svmstudio.workspace.aids.sketch import Dots, Segments, Shape, Sketch
from svmstudio.workspace.view import Layer, Points, View

Value = TypeVar("Value")
_LONGEST_NAME = 14


@dataclass(frozen=True)
class Modelled(Fitted):
    """A fit that has a model."""

    model: Model

    @property
    def training(self) -> Training:
        return _training(self)

    def terms(self, position: int | None = 0) -> Terms:
        return _terms(self, position)

    def ink_of(self, label: int) -> int:
        """The colour of the class at this position in the model's."""
        return self.document.dataset.classes.index(self.model.classes[label])


@lru_cache(maxsize=1)
def _training(fitted: Modelled) -> Training:
    return Training.of_dataset(fitted.dataset, fitted.recipe, fitted.model.preparation)


@lru_cache(maxsize=1)
def _terms(fitted: Modelled, position: int | None) -> Terms:
    return Fitted.terms(fitted, position)


@dataclass(frozen=True)
class Subject:
    """`machine` is the only one of two classes, or the one chosen of many."""

    fitted: Modelled
    view: View
    machine: int | None


@dataclass(frozen=True, eq=False)
class Drawn:
    """`note` is a short line for the strip, `detail` says more, and `numbers` has its figures.

    Each of `riders` has a dot, or the start of a segment, on each of its rows wherever they move.
    """

    note: str
    shapes: tuple[Shape, ...] = ()
    riders: tuple[tuple[Ids, Dots | Segments], ...] = ()
    conceals: frozenset[Layer] = frozenset()
    numbers: Mapping[str, float] = field(default_factory=dict)
    detail: str = ""

    def sketch(self, row_ids: Ids, places: Points) -> Sketch:
        shapes = list(self.shapes)
        for ids, shape in self.riders:
            now = look_up(row_ids, places, ids, np.nan)
            shapes.append(
                replace(shape, points=now)
                if isinstance(shape, Dots)
                else replace(shape, starts=now)
            )
        return Sketch(tuple(shapes), self.conceals, self.note if shapes else "")


class Memo(Generic[Value]):
    """The last of some slow work, for one lane's thread alone."""

    def __init__(self) -> None:
        self._last: tuple[Hashable, Value] | None = None

    def get(self, key: Hashable, work: Callable[[], Value]) -> Value:
        if self._last is None or self._last[0] != key:
            self._last = key, work()
        return self._last[1]


def evenly(rows: Ids, most: int) -> Ids:
    """No more than `most` of them."""
    return rows if len(rows) <= most else rows[np.linspace(0, len(rows) - 1, most).astype(np.intp)]


def short(name: str) -> str:
    name = " ".join(name.split())
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…"


def machine_title(model: Model, machine: int) -> str:
    """The positive class comes first."""
    negative, positive = model.pairs[machine]
    other = "the rest" if negative is None else short(model.classes[negative])
    return f"{short(model.classes[positive])} against {other}"


def figure(value: float, sign: str = "") -> str:
    """Three digits, with a proper minus sign."""
    return f"{float(f'{value:.3g}') + 0.0:{sign}g}".replace("-", "−")
