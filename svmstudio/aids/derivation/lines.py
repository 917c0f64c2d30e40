"""The lines that separate two classes, and the margin that each direction leaves."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmstudio.aids.derivation.illustration import Illustration, Subject
from svmstudio.aids.derivation.offers import HARD_LINE, SEPARABLE, Unsuited
from svmstudio.aids.derivation.on_canvas import OnCanvas
from svmstudio.aids.shared.diagram import Diagram, level
from svmstudio.aids.shared.machines import normal_of
from svmstudio.aids.shared.polygons import convex_hull, gap_between
from svmstudio.aids.shared.sampling import GOLDEN
from svmstudio.aids.shared.terms import ON_MARGIN
from svmstudio.aids.shared.tex import Line, Plain, live
from svmstudio.core.arrays import Floats
from svmstudio.core.notation import plain
from svmstudio.session.aids.sketch import Area, Dots, Label, Lines, Shape, Sketch

_MANY = 24


@dataclass(frozen=True, eq=False)
class Directions:
    """Of lines between two hulls, by their turn in degrees from the one whose normal is `best`."""

    negative: Floats
    positive: Floats
    best: Floats

    def normal(self, turn: float) -> Floats:
        turned = complex(*self.best) * np.exp(1j * math.radians(turn))
        return np.array([turned.real, turned.imag])

    def edges(self, turn: float) -> tuple[float, float]:
        """How far along the normal the negative class ends, and the positive one begins."""
        normal = self.normal(turn)
        return float((self.negative @ normal).max()), float((self.positive @ normal).min())

    def margin(self, turn: float) -> float:
        """Of the line midway between the edges. It is negative where no line separates."""
        low, high = self.edges(turn)
        return (high - low) / 2

    @cached_property
    def limits(self) -> tuple[float, float]:
        """The turns between which some line separates."""
        return self._last_towards(-90.0), self._last_towards(90.0)

    def _last_towards(self, outside: float) -> float:
        inside = 0.0
        for _ in range(40):
            middle = (inside + outside) / 2
            inside, outside = (middle, outside) if self.margin(middle) > 0 else (inside, middle)
        return inside


def directions_of(subject: Subject) -> Directions:
    terms = subject.terms
    if terms.points.shape[1] != 2:
        raise Unsuited("Lines need a model of exactly two columns of numbers.", SEPARABLE)
    negative, positive = (convex_hull(terms.points[terms.y == y]) for y in (-1, 1))
    if gap_between(negative, positive) is None:
        raise Unsuited("No line separates these classes.", SEPARABLE)
    normal = normal_of(subject.fitted.model, terms.position)
    has_slack = terms.loss != "hinge" or (not terms.hard and terms.slack.max() > ON_MARGIN)
    if normal is None or has_slack or not normal.any():
        raise Unsuited("Lines separate these classes, but the model is not the widest.", HARD_LINE)
    return Directions(negative, positive, normal / np.hypot(*normal))


def illustrate(subject: Subject) -> Illustration:
    found, turn, canvas = directions_of(subject), subject.chosen.turn, OnCanvas.of(subject)
    own, widest = found.margin(turn), found.margin(0)
    verdict = (r"\margin", "=", live(own, 3)) if own > 0 else (Plain("none separates"),)
    lines = (
        Line((r"\margin = \min_i \, y_i f(\mathbf{x}_i) / \| \w \|",), "margin"),
        Line((verdict,), "turned"),
        Line(((r"\margin", "=", live(widest, 3)),), "widest"),
    )
    remark = "Every grey line separates the classes. The violet one is the best in its direction."
    return Illustration(
        (lines,),
        (_diagram(found, turn),),
        remark if canvas else "To see the lines themselves, view the two columns as a slice.",
        _sketch(found, turn, canvas) if canvas else None,
    )


def _diagram(found: Directions, turn: float) -> Diagram:
    (low, high), widest = found.limits, found.margin(0)
    reach = min(1.3 * max(-low, high, 1), 90)
    across = -reach, reach
    turns = np.union1d(np.linspace(*across, 121), (low, high))
    curve = np.column_stack([turns, [found.margin(each) for each in turns]])
    place = np.array([[np.clip(turn, *across), max(found.margin(turn), -0.3 * widest)]])
    shapes = (
        Area((curve[(turns >= low) & (turns <= high)],), "muted"),
        level(0, across),
        Lines((curve,)),
        Dots(np.array([[0, widest]]), 4.0, filled=True),
        Label((0, widest), "widest", offset=(0, -17)),
        Dots(place, 7.0, "violet", filled=True),
    )
    titles = "turn from the widest line, in degrees", plain(r"margin \margin")
    return Diagram(*titles, across, (-0.35 * widest, 1.3 * widest), shapes)


def _sketch(found: Directions, turn: float, canvas: OnCanvas) -> Sketch:
    many = []
    for count, each in enumerate(np.linspace(*found.limits, _MANY + 2)[1:-1]):
        low, high = found.edges(each)
        share = 0.05 + 0.9 * (count * GOLDEN % 1)
        many.append(canvas.line(found.normal(each), low + share * (high - low)))
    normal, (low, high) = found.normal(turn), found.edges(turn)
    shapes: list[Shape] = [Lines(tuple(many), "muted", 1.0, title="separating lines", opacity=0.5)]
    if low < high:
        band = np.vstack([canvas.line(normal, low), canvas.line(normal, high)[::-1]])
        shapes.append(Area((band,), "violet", 0.16))
    middle = canvas.line(normal, (low + high) / 2)
    shapes.append(Lines((middle,), "violet", 3.0, "solid" if low < high else "dashed", "turned"))
    return Sketch(tuple(shapes), frozenset({"shading", "margins"}))
