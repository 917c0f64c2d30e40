"""What a teaching aid draws on the canvas, in the plane's units and free of any toolkit.

Widths, radii and offsets are in pixels at the normal size; a presentation magnifies them.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from svmstudio.session.geometry.view import Layer, Points, Viewport

# A colour of the theme by its name, or a class's by its position in the dataset's classes.
Ink = Literal["ink", "muted", "accent", "good", "warning", "error", "violet"] | int


@dataclass(frozen=True, eq=False)
class Lines:
    """Each line is an (n, 2) array. With a `title`, a shape has an entry in the legend."""

    lines: tuple[Points, ...]
    ink: Ink = "ink"
    width: float = 2.0
    dash: Literal["solid", "dashed", "dotted"] = "solid"
    title: str = ""
    opacity: float = 1.0


@dataclass(frozen=True, eq=False)
class Segments:
    """Straight strokes, cheap by the thousand."""

    starts: Points
    ends: Points
    ink: Ink = "ink"
    width: float = 1.5
    arrows: Literal["none", "end", "both"] = "none"
    title: str = ""


@dataclass(frozen=True, eq=False)
class Area:
    """The inside of these outlines, by the even-odd rule. It lies beneath the points."""

    outlines: tuple[Points, ...]
    ink: Ink = "ink"
    opacity: float = 0.15
    hatched: bool = False
    title: str = ""


@dataclass(frozen=True, eq=False)
class Dots:
    """Filled in a class's ink, they have its shape."""

    points: Points
    radii: Points | float
    ink: Ink = "ink"
    filled: bool = False
    title: str = ""
    opacity: float = 1.0


class Halos(Dots):
    """Dots that lie beneath the points and the lines."""


@dataclass(frozen=True, eq=False)
class Label:
    """Plain text, centred `offset` to the right of and below `place`.

    If it is `plated`, it lies on a plate and gives way to the labels before it.
    """

    place: tuple[float, float]
    text: str
    ink: Ink = "ink"
    offset: tuple[float, float] = (0.0, 0.0)
    plated: bool = True


@dataclass(frozen=True, eq=False)
class Wash:
    """Shading on a grid like a Scene's: `choice` is a position in `inks`, `opacity` 0 to 1.

    `ramp` is its colour key in the legend: inks with their opacities, from left to right.
    """

    viewport: Viewport
    inks: tuple[Ink, ...]
    choice: NDArray[np.intp]
    opacity: Points
    title: str = ""
    ramp: tuple[tuple[Ink, float], ...] = ()


Shape = Lines | Segments | Area | Dots | Label | Wash


@dataclass(frozen=True, eq=False)
class Sketch:
    """`conceals` has the fit's own layers that it stands in for, or must not give away.

    `caption` is what the reader of an exported figure must be told about it. It lies on the chosen
    model's canvas, and `beside` has sketches for the other canvases, by their models' ids.
    """

    shapes: tuple[Shape, ...] = ()
    conceals: frozenset[Layer] = frozenset()
    caption: str = ""
    beside: Mapping[int, "Sketch"] = field(default_factory=dict)
