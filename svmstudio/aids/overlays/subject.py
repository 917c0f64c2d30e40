"""What an overlay starts from, and what it comes to."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar, cast

import numpy as np

from svmstudio.aids.shared.fitted import SVMFitted
from svmstudio.data.table.edits import Ids, look_up
from svmstudio.session.aids.sketch import Dots, Segments, Shape, Sketch
from svmstudio.session.geometry.view import Layer, Points, View

Value = TypeVar("Value")


@dataclass(frozen=True)
class Subject:
    """`machine` is the only one of two classes, or the one chosen of many."""

    fitted: SVMFitted
    view: View
    machine: int | None


@dataclass(frozen=True, eq=False)
class Drawn:
    """`note` is a short line for the strip, `detail` says more, and `numbers` has its figures.

    The shapes `on_rows` have a dot, or a segment's start, on each of those rows as they move.
    """

    note: str
    shapes: tuple[Shape, ...] = ()
    on_rows: tuple[tuple[Ids, Dots | Segments], ...] = ()
    conceals: frozenset[Layer] = frozenset()
    numbers: Mapping[str, float] = field(default_factory=dict)
    detail: str = ""

    def sketch(self, row_ids: Ids, places: Points) -> Sketch:
        shapes = list(self.shapes)
        for ids, shape in self.on_rows:
            now = look_up(row_ids, places, ids, np.nan)
            shapes.append(
                replace(shape, points=now)
                if isinstance(shape, Dots)
                else replace(shape, starts=now)
            )
        return Sketch(tuple(shapes), self.conceals, self.note if shapes else "")


class Memo:
    """The last of each kind of an overlay's slow work, for its lane's thread alone."""

    def __init__(self) -> None:
        self._last: dict[str, tuple[Hashable, Any]] = {}

    def get(self, kind: str, key: Hashable, work: Callable[[], Value]) -> Value:
        if kind not in self._last or self._last[kind][0] != key:
            self._last[kind] = key, work()
        return cast(Value, self._last[kind][1])
