"""A small chart made of a Sketch's shapes, and the words beside it, free of any toolkit."""

import math
from dataclasses import dataclass

import numpy as np

from svmstudio.aids.shared.sampling import by_class
from svmstudio.aids.shared.wording import figure, power_of_ten
from svmstudio.core.arrays import Indices
from svmstudio.session.aids.sketch import Dots, Ink, Label, Lines, Shape
from svmstudio.session.geometry.view import Points, Range

Ticks = tuple[tuple[float, str], ...]
MOST_MARKS = 2000


@dataclass(frozen=True, eq=False)
class Marks:
    """Rows in their classes' shapes. A click selects one."""

    points: Points
    labels: Indices
    ids: Indices

    def thinned(self, selection: Indices) -> "Marks":
        """No more than a chart can show, and always some of the selected ones."""
        if len(self.ids) <= MOST_MARKS:
            return self
        selected = np.flatnonzero(np.isin(self.ids, selection))[:MOST_MARKS]
        kept = np.union1d(by_class(self.ids, self.labels, MOST_MARKS), selected)
        return Marks(self.points[kept], self.labels[kept], self.ids[kept])


@dataclass(frozen=True, eq=False)
class Diagram:
    """Without ticks, an axis finds its own. `backdrop` is drawn faintly, beneath the rest."""

    across: str = ""
    up: str = ""
    x: Range = (0.0, 1.0)
    y: Range = (0.0, 1.0)
    shapes: tuple[Shape, ...] = ()
    marks: Marks | None = None
    x_ticks: Ticks | None = None
    y_ticks: Ticks | None = None
    backdrop: tuple[Shape, ...] = ()


@dataclass(frozen=True)
class Words:
    """`tone` colours the heading. `aside` is small print."""

    heading: str = ""
    body: str = ""
    aside: str = ""
    tone: str = ""


def decade_ticks(span: Range, most: int = 4) -> Ticks:
    """For an axis of logarithms."""
    first, last = math.ceil(span[0]), math.floor(span[1])
    if span[1] - span[0] < 2:
        values = [step * 10.0**e for e in range(first - 1, last + 1) for step in (1, 2, 5)]
        return tuple((math.log10(value), figure(value)) for value in values)
    stride = max(math.ceil((last - first + 1) / most), 1)
    return tuple((e, power_of_ten(e)) for e in range(first, last + 1) if e % stride == 0)


def padded(low: float, high: float, share: float = 0.06) -> Range:
    room = share * (high - low) or max(abs(high), 1.0) * share
    return low - room, high + room


def upright(x: float, span: Range, ink: Ink = "muted", width: float = 1.0) -> Lines:
    return Lines((np.array([[x, span[0]], [x, span[1]]]),), ink, width, "dashed")


def level(y: float, span: Range) -> Lines:
    return Lines((np.array([[span[0], y], [span[1], y]]),), "muted", 1.0, "dotted")


def lettered(places: Points, letters: str, ink: Ink = "violet") -> list[Shape]:
    """Rings around the rows that a page names by these letters."""
    named = zip(letters, places.tolist(), strict=True)
    return [Dots(places, 12.0, ink), *(Label((x, y), n, ink, (22, -16)) for n, (x, y) in named)]


def thinning_note(count: int) -> str:
    return f"About {MOST_MARKS:,} of the {count:,} rows are drawn. " if count > MOST_MARKS else ""
